"""The edges of the paths for short texts: searching, replacing, padding and tabs."""
for size in (0, 1, 7, 8, 9, 87, 88, 89, 254, 255, 256):
    plain, wide = "a" * size, "é" * (size // 2)
    ended = plain[1:] + "b"
    print(size, ended.find("b"), ended.find("c"), "b" in ended, "b" in plain, len(ended.split("b")), len(plain.split("a")), (wide + "b").find("b"))
    for text in (plain, ended, wide):
        results = [text.replace(old, new, count) for old in ("a", "aa", "é", "b") for new in ("", "x", "ñ", "y" * 255) for count in (-1, 0, 2)]
        print([len(result) for result in results], sum(len(result.encode()) for result in results))
print("a-b--c-".replace("-", "é+"), "aaa".replace("aa", "b"), repr("ab".replace("ab", "")), "añb".replace("ñ", "n").isascii(), "abab".replace("ab", "c", 1))

for text, fill in (("ab", "*"), ("", "é"), ("ñ", " "), (b"ab", b"-"), (bytearray(b"ab"), b"-")):
    print([(text.center(width, fill), text.ljust(width, fill), text.rjust(width, fill)) for width in (-1, 1, 2, 5, 6)])
    print([(len(padded), padded.find(text), padded.count(fill)) for width in (34, 35, 67, 2000) for padded in [text.center(width, fill)]])
print("-" * 32, "-" * 33, "é" * 2, repr("-" * 0), b"-" * 3)

for text in ("a\tb", "añb\tc\n\td", "\x01ab\x7f\tc\r\t", "x" * 601 + "\ty", b"a\xffb\tc"):
    print([text.expandtabs(size)[-20:] for size in (0, 1, 4, 8)])

print((1, 2, 3)[1:], (1, "a", 3)[:2], (1, 2)[2:], (1, 2)[5:1], tuple(range(12))[1:11], [True] > [False], sorted([True, False, True]))
print(list(zip()), list(zip("ab")), list(zip("ab", "cd", "ef")), list(map(pow, [2, 3], (3, 2))), list(map(str, iter([1, 2]))))
