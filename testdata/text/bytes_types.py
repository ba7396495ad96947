def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as e:
            print(type(e).__name__, ascii(str(e)))


for kind in bytes, bytearray:
    b = kind(b" It's\x1c\xe9 A\r\n")
    print(b, b.split(), b.title(), b.strip(), b.splitlines(), b.partition(b"s"), b[::-2], b[1], b * 2)
    print(b.find(65), b.count(b" "), b"It" in b, 233 in b, b.hex(":", 2), b.center(13, b"*"), list(b[:2]))
    print(b.translate(kind.maketrans(b"IA", b"ia"), b"\r\n"), kind(b",").join([b"a", memoryview(b"b")]))
    print(kind(2), kind([1, 2]), kind("é", "utf-8"), kind.fromhex("61 fF"), b == bytes(b), b + b"!" > b)
    show(
        lambda: kind("a"),
        lambda: kind(-1),
        lambda: kind([256]),
        lambda: kind(1.5),
        lambda: kind.fromhex("6x"),
        lambda: b[99],
        lambda: b + "a",
        lambda: b.find("a"),
        lambda: b.index(b"zz"),
        lambda: hash(b) == hash(bytes(b)),
    )

b = bytearray(b"abcdef")
b.append(103)
b.extend(b)
b.insert(-1, 48)
b.remove(97)
b[1:3] = b
del b[::3]
b[::-4] = b"12345"
b += b"xy"
b *= 2
b.reverse()
print(b.pop(), b.pop(0), b)
b.resize(3)
b.resize(5)
print(b, b.copy() is b)
show(lambda: b.append(256), lambda: b.remove(1), lambda: b.extend("a"), lambda: bytearray().pop())

queue = bytearray(range(256)) * 20
total = 0
while len(queue) > 3:
    total += queue.pop(0)
    del queue[:2]
print(total, queue)

data = bytearray(b"abcdefgh")
with memoryview(data) as view:
    view[0] = 65
    view[1::2] = view[:4]
    words = view.cast("h")
    words[-1] = -2
    print(data, words.tolist(), view[::-3].tobytes(), view[2:4] == b"cb", words.nbytes, view[::2].strides)
    show(lambda: view[8], lambda: view[:3].cast("i"), lambda: hash(view), lambda: view.index(99))
show(lambda: len(view), lambda: memoryview("a"), lambda: hash(memoryview(b"a")) == hash(b"a"))
