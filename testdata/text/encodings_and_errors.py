def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as e:
            print(type(e).__name__, ascii(str(e)))


names = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "ascii", "latin-1", "cp1252", "cp437",
         "unicode_escape", "raw_unicode_escape"]
for name in names:
    print(name)
    for errors in ["strict", "replace", "backslashreplace", "surrogateescape", "surrogatepass"]:
        show(
            lambda: "aé€😀\udc80".encode(name, errors),
            lambda: b"a\xc3\xa9\x81\xed\xa0\x80\\u12".decode(name, errors),
        )

show(
    lambda: "é世".encode("ascii", "xmlcharrefreplace"),
    lambda: "é\ud800".encode("ascii", "namereplace"),
    lambda: b"\xfe\xff\xd8\x3d\xde\x00".decode("UTF16"),
    lambda: rb"\N{BULLET}\101\x41\n\\".decode("unicode-escape"),
    lambda: b"\xf0\x9f\x98".decode(),
    lambda: b"a\xffb".decode(errors="ignore"),
    lambda: "a".encode("nothing"),
    lambda: "a".encode("hex"),
    lambda: "é".encode("ascii", "nothing"),
)

try:
    "abé世c".encode("ascii")
except UnicodeEncodeError as e:
    print(e.encoding, e.start, e.end, e.reason)

show(lambda: "Привет".encode("koi8-r"), lambda: b"\xa4".decode("ISO-8859-15"), lambda: "a-1".encode("gbk"))
