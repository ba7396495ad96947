# flags: --scratch-files
import contextlib, csv, errno, gzip, io, json, os, tempfile

def show(f):
    try:
        print(repr(f()))
    except (OSError, ValueError, TypeError) as e:
        print(type(e).__name__, e)

with tempfile.TemporaryDirectory() as d, contextlib.chdir(d):
    with open("a.txt", "w", encoding="utf-8") as f:
        print(f, f.name, f.mode, f.buffer.mode, f.write("é\nb\r\nc"), f.tell(), f.readable(), f.seekable())
        show(f.read)
    show(f.tell)
    print(f.closed, list(open("a.txt")), open("a.txt", newline="").readlines(), open("a.txt", "rb").read())
    show(lambda: open("a.txt").write("x"))
    for mode in "x", "rw", "", "rbt", "q", "rr", 3:
        show(lambda: open("a.txt", mode))
    for name in "none", "none/x", "a.txt/x", "a.txt/", ".", "", "a\0", None, "n" * 300, b"none", 99:
        show(lambda: open(name))
    show(lambda: open("a.txt", "rb", encoding="utf-8"))
    show(lambda: open("a.txt", encoding="ascii").read())
    with open("a.txt", "a+") as f:
        f.seek(0), f.write("!"), f.seek(0)
        print(repr(f.read()))
    with open("a.txt", "r+b") as f:
        print(f.read(2), f.write(b"_"), f.seek(12), f.write(b"z"), f.seek(0), f.read(), f.truncate(3), f.seek(0, 2))
        show(lambda: f.seek(-1))
    for _ in range(2):
        with open("wide", "a", encoding="utf-16") as f:
            f.write("ab")
    with open("wide", "rb", 0) as f:
        room = bytearray(3)
        print(f, isinstance(f, io.FileIO), f.readinto(room), room, f.read(), os.fstat(f.fileno()).st_size)
    with open("rows.csv", "w", newline="") as f:
        csv.writer(f).writerows([["a", "b"], [1, "x\ny"]])
    print(list(csv.DictReader(io.open("rows.csv", newline=""))))
    with gzip.open("z.gz", "wt") as f:
        json.dump({"a": 1}, f)
    print(json.load(gzip.open("z.gz")))
    with open("gone", "w+") as f:
        os.remove("gone"), f.write("still here"), f.seek(0)
        print(f.read(), os.path.exists("gone"))
    fd = os.open("low", os.O_RDWR | os.O_CREAT, 0o600)
    print(os.write(fd, b"abc"), os.lseek(fd, 1, 0), os.read(fd, 9), oct(os.stat("low").st_mode))
    os.fdopen(fd).close()
    show(lambda: os.read(fd, 1))
    with tempfile.NamedTemporaryFile("w+", suffix=".x", dir=".") as f:
        f.write("one\ntwo"), f.flush(), f.seek(0)
        print(list(f), open(f.name).read(), f.name.endswith(".x"), os.path.isabs(f.name))
    print(os.path.exists(f.name))
    for make in tempfile.TemporaryFile, tempfile.SpooledTemporaryFile:
        with make(mode="w+") as f:
            print(f.write("abc"), f.fileno() > 2, f.seek(1), f.read())
print(os.path.exists(d), errno.ENOENT, errno.errorcode[17], os.strerror(errno.EEXIST), len(os.urandom(5)))
print(input(), flush=True)
with open(1, "w", closefd=False) as out:
    out.write("by number\n")
