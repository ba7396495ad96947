import codecs
import io


def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


for name, value in [("rot13", "Hello"), ("hex", b"ab"), ("base64", b"ab"), ("quopri", b"a \xe9"), ("utf-16", "é"), ("latin1", "é"), ("unicode_escape", "é\n")]:
    encoded = codecs.encode(value, name)
    print(encoded, repr(codecs.decode(encoded, name)), codecs.lookup(name).name)
print([codecs.lookup(n).name for n in ["UTF8", "windows-1252", "ISO-8859-15", "us-ascii", "utf_8_sig", "koi8_r", "sjis", "macroman"]])
print(codecs.decode(codecs.encode(b"abc", "zlib"), "zlib"), codecs.decode("6162", "hex"), codecs.decode("a\\tb", "unicode_escape"))
attempt(codecs.lookup, "nope")
attempt("a".encode, "nope")
attempt(codecs.decode, b"\xff")
attempt(codecs.decode, "text")
attempt(codecs.encode, b"data")
attempt(codecs.escape_decode, rb"a\x41\n")
attempt(codecs.escape_encode, b"'\"\n")
attempt(codecs.utf_8_decode, b"a\xc3")
for name in ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "unicode_escape"]:
    data = b"".join(codecs.iterencode("aé€😀", name))
    print(data, list(codecs.iterdecode([bytes([b]) for b in data], name)))
attempt(lambda: list(codecs.iterdecode([b"\xc3"], "utf-8")))
codecs.register_error("dash", lambda e: ("-" * (e.end - e.start), e.end))
print("aééb€".encode("ascii", "dash"), b"a\xffb".decode("utf-8", "dash"), codecs.encode("é", "ascii", "dash"))
attempt("é".encode, "ascii", "unknown")
codecs.register(lambda n: codecs.CodecInfo(lambda s, e="": (s[::-1].encode(), len(s)), lambda b, e="": (bytes(b).decode()[::-1], len(b))) if n == "back" else None)
print("abc".encode("back"), b"abc".decode("back"))
file = io.BytesIO()
writer = codecs.getwriter("utf-16")(file)
writer.write("é\r\n")
writer.writelines(["two\n", "three"])
file.seek(0)
reader = codecs.getreader("utf-16")(file)
print(writer.getvalue(), [reader.readline(), reader.read(2), *reader], codecs.BOM_UTF32_BE)
