"""Text methods round the lengths at which they work in pieces."""
import hashlib


def digest(results):
    return hashlib.md5(ascii(list(results)).encode()).hexdigest()


LENGTHS = (0, 1, 87, 88, 89, 127, 128, 129, 255, 256, 257, 1100)
data = bytes(range(256)) * 5
print(digest(data[:n].hex() for n in LENGTHS))
print(digest(data[:n].hex(":", group) for n in LENGTHS for group in (1, 3, -3, 128, -128)))

print([repr(s) for s in ("", "plain ~", "it's", 'a"b', "a\\b", "\x7f", "\x1f", "é")])
print(digest(repr("x" * n + tail) for n in LENGTHS for tail in ("", "'", "\n")))

spaces = [chr(code) for code in range(0x3100) if chr(code).isspace()]
for letter in ("a", "é", "¡", "д", "ᚁ", "€", "あ", "😀"):
    texts = [f"{space * (n % 131)}{letter * n}{space}ü {letter}{space}" for n in LENGTHS for space in spaces]
    print(digest((s.split(), s.split(None, 1), s.strip(), s.rsplit()) for s in texts))
print(digest(s[:n].split(",", limit) + s[:n].rsplit(",", limit) for s in ("ab,,c" * 300, "é," * 600) for n in LENGTHS for limit in (-1, 0, 2, 40)))
print(digest(kind(data[:n]).split(b"\x05") for kind in (bytes, bytearray) for n in LENGTHS))

pairs = (("é", "e"), ("é", "è"), ("aé", ""), ("a", "é"), ("z", ""), ("", "-"), ("éb", "b"))
for n in (*LENGTHS, 16384, 16385):
    print(digest(("aéb" * n).replace(old, new, limit) for old, new in pairs for limit in (-1, 0, 1, 2, 100)))

tables = (str.maketrans("ab\0\x7f", "b\x7fa\0", "c"), {97: "xy", 98: 233, 233: 98, 99: ""}, {}, {97: 0xD800})
print(digest((("abc\0\x7f" + extra) * n).translate(table) for n in LENGTHS for extra in ("", "é") for table in tables))

for bits in range(60, 1160, 32):
    print(digest(
        (str(n), f"{-n:,}", divmod(n, 10), divmod(n, 2**64 - 1), divmod(n, 2**64), divmod(-n, 7), divmod(5, n))
        for n in (2**bits - 1, 2**bits, 10 ** (bits * 3 // 10), 10 ** (bits * 3 // 10) - 1, 10 ** (bits * 3 // 10) + 1)
    ))
