import re

m = re.search(r"(?P<user>[\w.]+)@(?P<host>\w+)(\.org)?", "écrire à jo.é@example, merci")
print(m, m.span(), m.groups(), m.groups(""), m.groupdict(), m["user"], m.group(0, "host", 3))
print(m.start("host"), m.end(3), m.lastindex, m.lastgroup, m.regs, m.pos, m.endpos, m.re)
print(m.expand(r"\g<host>:\1\3\n"), bool(m), dict(m.re.groupindex))

print(re.findall(r"\d+", "a1b22c٣"), re.findall(r"(a)|(b)", "ab"), re.findall(r"x*", "axb"), re.findall(r"(?a)\d", "1٣"))
print(re.split(r"\W+", "a, b,,c."), re.split(r"(,)|;", "a,b;c"), re.split(r"\b", "a b"), re.split(",", "a,b,c", maxsplit=1))
print(re.sub(r"x*", "-", "abxd"), re.subn(r"(\w)(\w)", r"\2\1", "abcde", count=1), re.sub(rb"\s+", b" ", bytearray(b"a \n b")))
print(re.sub(r"\d+", lambda m: re.sub(r"\d", lambda d: d[0] * 2, m[0]) + str(m.span()), "é12 345"))
print([(x.span(), x[0]) for x in re.finditer(r"|é+", "aéé")])
print(re.compile("^b").search("ab", 1), re.compile("b$").search("abc", 0, 2), re.fullmatch("a|ab", "ab"))
print(re.findall(r"(?im)^k\w*$", "Kelvin\n\u212aelvin\nno"), re.match(r"(?s).+", "a\nb"), re.match(r"(a+)b\1", "aabaa"))
print(re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", "1234567"), re.match(r"(?>a*)a", "aaa"), re.match(r"a*+b", "aab"))
print(re.match(r"""(<)?  \w+  # a word
                   (?(1)>|$)""", "<tag>", re.VERBOSE))

print(re.compile("a") is re.compile("a"), re.compile("a", re.I) == re.compile("a"), len({re.compile("a"), re.compile("a", re.U)}))
print(isinstance(m, re.Match), isinstance(re.I, int), isinstance(re.I | re.M, re.RegexFlag), re.I | re.M is re.M | re.I)
for i in range(600):
    assert re.fullmatch(f"a{{{i}}}", "a" * i)
re.purge()

lexer = re.Scanner([(r"\d+", lambda s, token: int(token)), (r"[a-z]+", lambda s, token: token.upper()), (r"\s+", None)])
print(lexer.scan("12 ab 3 ?rest"))
scanner = re.compile(r"\w|\s").scanner("a b!c")
print([x[0] for x in iter(scanner.match, None)])

for pattern in ["(a", "a\n**", "[z-a]", r"(?<=a+)", r"\8", "(?P<1>a)", b"\\u1234"]:
    try:
        re.compile(pattern)
    except re.error as e:
        print(type(e).__name__, e, e.msg, e.pattern, e.pos, e.lineno, e.colno)
