import io
from array import array, typecodes
from collections.abc import MutableSequence


def attempt(f, *args):
    try:
        print(repr(f(*args)))
    except Exception as e:
        print(type(e).__name__, e)


for code in "bBhHiIlLqQfd":
    a = array(code, [3, 1, 2])
    print(a, a.itemsize, a.typecode, a.tobytes().hex(), memoryview(a).tolist())
    for n in (-1, -129, 2**8, 2**16, -(2**32), 2**32, 2**63, 2**64, 1.1, "x"):
        attempt(array, code, [n])
a = array("i", range(10))
print(a[2:5], a[::-3], a[-1], a[7:2], len(a), 3 in a, 3.0 in a, list(reversed(a)), typecodes)
a[1:3] = a
del a[::3]
a[::5] = array("i", [7, 8, 9])
a.insert(-100, 5)
a.insert(-1, 6)
a.extend(a)
a.remove(7)
print(a, a.pop(), a.pop(0), a.count(8), a.index(8, 5))
a.reverse()
del a[4:]
a *= 2
a += a[:1]
a.byteswap()
print(a, 2 * a[:1], a * 0, a == a[:], a < a[:2], array("i", [1]) == array("d", [1]), a == list(a))
text = array("w", "héllo")
text.fromunicode("!")
print(text, text.tounicode(), text[1], isinstance(text, MutableSequence))
file = io.BytesIO()
a.tofile(file)
file.seek(0)
b = array("i")
attempt(b.fromfile, file, 100)
attempt(b.fromlist, [1, "x"])
print(a == b, bytes(array("H", b"abcd")))
for args in [(), ("x",), (1,), ("i", "a"), ("i", b"a"), ("w", [1]), ("i", text), ("d", a[:1])]:
    attempt(array, *args)
for f in [lambda: a[99], lambda: a["x"], lambda: a + [1], lambda: a + text, array("i").pop, a.tounicode, lambda: hash(a)]:
    attempt(f)


class Samples(array):
    def mean(self):
        return sum(self) / len(self)


print(Samples("d", [1, 2]), Samples("d", [1, 2]).mean())
