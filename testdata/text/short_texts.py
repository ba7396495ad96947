"""Methods on short texts agree with the same methods on a subclass, at the lengths where their ways part."""


class Text(str):
    pass


TEXTS = ["", " ", "a", "é", "ß", "Σ", "ǅ", "\x1c a\x1f", " a,b,,c ", ",", "Two Words", "12", "٣", "naïve café", "a\ud800", "ab" * 44, " ," * 44, "xy " * 30]
CALLS = [
    lambda s: s.split(), lambda s: s.split(","), lambda s: s.split(" "), lambda s: s.split(None), lambda s: s.split("é"),
    lambda s: (s.strip(), s.lstrip(), s.rstrip(), s.strip(""), s.strip(" a,"), s.strip("éa"), s.strip(None)),
    lambda s: (s.lower(), s.upper(), s.title(), s.casefold(), s.swapcase(), s.capitalize()),
    lambda s: (s.isalpha(), s.isdigit(), s.isalnum(), s.isspace(), s.isdecimal(), s.isupper()),
    lambda s: [(s.find(p), s.count(p), s.startswith(p), s.endswith(p), p in s) for p in ("", "a", "b,", "é", "fé")],
    lambda s: (s.replace("a", "zzzz"), s.replace("ab", ""), s.replace(",", "é"), s.replace("a", "z", 1), s.replace("a", "zzzzz")),
    lambda s: (s[::-1], s[5:1:-1], s[1:], s[-3:2], s[-99:99], s[::2], s[::-3], s[True:]),
    lambda s: (s.join([s, "-", ""]), s.join(["", ""]), "%s|%d|%s|%5s" % (s, 1, 2, s), f"{s:*^7}"),
    lambda s: [s[i] for i in (*range(len(s)), *range(-1, -len(s) - 1, -5))],
    lambda s: [(c.upper(), c.lower(), c.isalpha(), ord(c)) for c in s[:12]],
]
for text in TEXTS:
    results = [call(text) for call in CALLS]
    assert results == [call(Text(text)) for call in CALLS], ascii(text)
    print(ascii(results)[:700], len(ascii(results)))

wide = "añ東🙂" * 30
print(all(wide[i] == "añ東🙂"[i % 4] and wide[i:] == ("añ東🙂" * 31)[i:120] for i in range(120)), wide.upper()[-5:], ("ǆ ßİ" * 60).title()[-9:])
print([float(t) for t in ("1", "0.1", ".5", "5.", "123456789012345", "0.3000000000001", "1234567.1234567")])
for bad in (".", "1.2.3", "1:"):
    try:
        float(bad)
    except ValueError as error:
        print(error)
print(("x" * 70 + "\x0b" + "y" * 9 + "\u2028" + "z" * 8 + "\r\n").splitlines())

for piece in ("a", "ab", "é", "東京"):
    built = ""
    for _ in range(100):
        built += piece
    print(built == piece * 100, built[len(built) // 2], len(built))

for _ in range(2):
    print([format(value, spec) for spec in ("06", "<6", "6", "^+8", "\0>4") for value in (12, True, 1.5, 2 ** 70, 1j) if not (spec == "06" and value == 1j)])
    print([format("ab", spec) for spec in ("06", "<6", "6", ".1")], [int(text) for text in ("007", "9" * 18, "9" * 19, " 1", "-1", "1_0")])
