import csv
import hashlib
import io
import random

random.seed(1)


def sniff(sample, delimiters=None):
    try:
        d = csv.Sniffer().sniff(sample, delimiters)
        return d.delimiter, d.quotechar, d.doublequote, d.skipinitialspace
    except csv.Error as e:
        return str(e)


def has_header(sample):
    try:
        return csv.Sniffer().has_header(sample)
    except (csv.Error, ValueError) as e:
        return str(e)


for sample in (
    'city,kind\r\nLima,"big, old, dry"\r\n',
    'id,"say ""hi"""\rno,"plain"\r',
    "ab\r\ncd\r\n",
    'a,"x"y",b\n',
    'a,"x,y""z",b\n',
    'a, "x""y", b\n',
    'a  "x""y" b\n',
    '"",""\n',
    "a§'b'§c\n",
    "name;age\rAl;30\rBo;41\r",
):
    print(repr(sample), sniff(sample), has_header(sample))

FIELDS = ["Lima", "New York", "O'Neil", 'say "hi"', "a, b", "x;y", "two\nlines", "", "12:30", "3.5", "é", 7, 42, 1999, "2024-01-02"]


def table():
    out = io.StringIO(newline="")
    writer = csv.writer(
        out,
        delimiter=random.choice(",,;\t| :"),
        quotechar=random.choice("\"\"\"'"),
        quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
        lineterminator=random.choice(["\n", "\r\n", "\r"]),
    )
    columns = [random.sample(FIELDS, random.randint(1, 3)) for _ in range(random.randint(1, 5))]
    writer.writerow(["name", "age", "city", "note", "id"][: len(columns)])
    for _ in range(random.choice([0, 1, 3, 9, 15, 45])):
        writer.writerow([random.choice(column) for column in columns][: 1 if random.random() < 0.03 else None])
    return out.getvalue()[: random.choice([None, None, 100])]


def noise():
    return "".join(random.choices(["a", ",", ",", '"', '"', '""', "'", " ", ";", "\n", "\r"], k=random.randint(1, 14)))


for make in table, noise:
    for _ in range(10):
        samples = [make() for _ in range(100)]
        verdicts = [(sniff(sample), sniff(sample, ",;\t"), make is table and has_header(sample)) for sample in samples]
        print(hashlib.md5(repr(verdicts).encode()).hexdigest())
