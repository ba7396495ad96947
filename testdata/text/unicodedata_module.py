def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as e:
            print(type(e).__name__, ascii(str(e)))


import unicodedata as u

for c in "A(é½²٣각世\u0301\U00010d50\0":
    print(u.name(c, None), u.category(c), u.bidirectional(c), u.combining(c), u.east_asian_width(c), u.mirrored(c),
          repr(u.decomposition(c)), u.decimal(c, None), u.digit(c, None), u.numeric(c, None))

for form in "NFC", "NFD", "NFKC", "NFKD":
    print(ascii(u.normalize(form, "e\u0301\u0323 ﬁ \u212b 각\ud800")), u.is_normalized(form, "é"))

show(
    lambda: u.unidata_version,
    lambda: [u.lookup(name) for name in ("bullet", "LINE FEED", "KEYCAP DIGIT ONE", "HANGUL SYLLABLE GA")],
    lambda: u.lookup("nothing"),
    lambda: u.name("\0"),
    lambda: u.digit("a"),
    lambda: u.category("ab"),
    lambda: u.normalize("NFX", "a"),
)
