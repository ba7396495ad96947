"""Case, translation and codecs give the same at every length, whatever the characters' sizes."""
SAMPLES = ["é", "ß", "İ", "ı", "ſ", "ǅ", "Σ", "ΑΣ", "ΑΣ α", "K", "Ⱥ", "ⱥ", "ა", "ﬃ", "東", "힣", "𐐀", "🙂", "ÿ", "µ", "aΩ b"]
METHODS = [str.lower, str.upper, str.casefold, str.title, str.swapcase, str.capitalize]


def digest(text):
    total = len(text)
    for char in text:
        total = (total * 31 + ord(char)) % 1000003
    return total


for sample in SAMPLES:
    print(sample, [method(sample) for method in METHODS], sample.lower(), sample.upper(), sample.casefold())
    for lead in ("Aé", "Яж"):
        texts = [(lead * 70)[:n] + sample + lead for n in (*range(40, 48), *range(58, 66), *range(80, 88), 130)]
        print([digest("".join(map(method, texts + [sample * 100]))) for method in METHODS])

TABLES = [{}, {233: "e", 97: None, 0x6771: 0x897F}, {98: 233, 99.0: "!", True: "one"}, "abc" * 40]
for table in TABLES:
    print([digest(("abc é東🙂\x01" * n).translate(table)) for n in (0, 1, 10, 11, 40)])

for text in ("", "plain", "é" * 16, "é" * 17, "힣한", "é" * 50, "a\ud800", "힣\udfff"):
    for args in ((), ("utf-8",), ("utf-8", "surrogatepass"), ("utf-16-le",)):
        try:
            data = text.encode(*args)
            print(len(data), data.decode(*args) == bytearray(data).decode(*args) == text, end="; ")
        except UnicodeError as error:
            print(error.reason, error.start, end="; ")
    print()
for data in (b"\xed\xa0\x80", b"a\xff", b"\xc3"):
    try:
        data.decode()
    except UnicodeDecodeError as error:
        print(error)
print(bytes([0, 255, True]), bytearray(list(range(250, 256))))

for space in (" ", "\u00a0", "\u3000", "\x1f", "\u2003\t", "\u200b", "。"):
    for count in (1, 21, 40, 70):
        line = space + f"é{space}東, b" * count + " " + space
        parts = [line.split(), line.split(", "), line.split("東"), line.split(space), [line.strip(), line.lstrip(), line.rstrip()]]
        parts.append([line.strip(" b"), line.strip("é" + space), line.upper()])
        parts.append([line[i : i + width] for width in (0, 1, 2, 64, 65) for i in (*range(-3, 40, 3), len(line), 5)])
        print([(sum(map(len, part)), digest("|".join(part))) for part in parts], line.find("b "), line.count("東"))
print(len(("," * 255).split(",")), len(("," * 256).split(",")), ascii([chr(n) for n in (0, 233, 0xD800, 0x10FFFF, True)]))
