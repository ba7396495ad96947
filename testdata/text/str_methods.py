def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as e:
            print(type(e).__name__, ascii(str(e)))


for s in ["", "  Hello, big World \n", "ΟΔΟΣ straße ǆ İ\u2028世😀", "a\ud800\udc00\x1cb"]:
    print(ascii([s.lower(), s.upper(), s.title(), s.capitalize(), s.swapcase(), s.casefold(), repr(s)]))
    print(ascii([s.split(), s.rsplit(None, 1), s.split(" ", 2), s.rsplit("l"), s.splitlines(True)]))
    print(ascii([s.strip(), s.lstrip(" HΟ"), s.rstrip("😀b\n"), s.partition("a"), s.rpartition(" ")]))
    print(ascii([s[::-1], s[1:-1], s[1::3], s[-2:2:-2], list(s[-3:]), s * 2, s.replace("", "|", 3)]))
    print([s.find("b"), s.rfind("l", 0, -5), s.find("", 50), s.count(""), s.count("l", 5), s.find("世")])
    print(s.startswith(("x", "H"), 2), s.endswith("b"), s.removeprefix("  ") == s, "ß" in s, s < "b")

for s in ["", "a1", "²", "½", "٣", " \x1c", "Ab Cd", "AB", "_é", "\x7f"]:
    tests = [s.isalnum, s.isalpha, s.isascii, s.isdecimal, s.isdigit, s.isidentifier, s.islower,
             s.isnumeric, s.isprintable, s.isspace, s.istitle, s.isupper]
    print("".join("1" if test() else "0" for test in tests))

wide = "aé世" * 100
print(wide.find("世", 200), wide.rindex("é"), ascii(wide[150:154]), len(wide.split("é")))
print(("ab" * 500).find("ab" * 40 + "a", 3), ("ab" * 500).rfind("ba" * 40))

show(
    lambda: ["ab".center(5, "é"), "a".center(4), "a".ljust(3, "."), "a".rjust(-1), "-7".zfill(4)],
    lambda: "a\tbc\t\n\td".expandtabs(4),
    lambda: "é".join(str(i) for i in range(3)),
    lambda: "aXbé".translate(str.maketrans("ab", "é1", "X")),
    lambda: "abc".translate(str.maketrans({"a": "xyz", 98: None})),
    lambda: "aaa".replace("a", "b", count=2),
    lambda: [repr("'"), repr("'\""), str(b"a"), str(b"\xe9", "latin-1"), str()],
    lambda: "a".index("b"),
    lambda: "a".find(1),
    lambda: "a".split(""),
    lambda: "a".startswith([]),
    lambda: "a".center(3, "ab"),
    lambda: "a".join(["b", 1]),
    lambda: "a"[1],
    lambda: "a"["b"],
    lambda: "a" + 1,
    lambda: 1 in "a",
    lambda: "a".translate({97: 1.5}),
    lambda: str("a", "ascii"),
)


class Name(str):
    def __str__(self):
        return "named"


name = Name("ab")
print([type(v).__name__ for v in (name.lower(), name[:], name * 1, name + "", name.strip(), "".join([name]))])
print(f"{name} {name:>3}", "%s" % name, {name: 1}["ab"])
