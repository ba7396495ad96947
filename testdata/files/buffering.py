# flags: --scratch-files
import contextlib, csv, io, json, logging, os, shutil, tempfile, threading
import xml.etree.ElementTree as ET

home = tempfile.TemporaryDirectory()
os.chdir(home.name)
size = os.path.getsize


def read(name="a"):
    with open(name) as file:
        return file.read()


print("when a buffer is written")
for mode, buffering, lengths in [
    ("wb", 0, [1, 1]), ("wb", 10, [5, 5, 1, 9, 1]), ("wb", 10, [10, 1]), ("w+b", 10, [3, 25, 5]), ("wb", -1, [131071, 1, 1]),
    ("w", 10, [5, 100, 8086, 1, 1]), ("w", 10, [5, 8192, 1]), ("w", -1, [100000, 31071, 1, 1, 8192]), ("w", -1, [5, 200000, 5]),
]:
    with open("a", mode, buffering) as f:
        print(mode, buffering, [(f.write((b"x" if "b" in mode else "x") * n), size("a"))[1] for n in lengths], end=" ")
    print(size("a"))
with open("a", "w", 1) as f:
    print([(f.write(text), size("a"))[1] for text in ("ab", "c\nd", "e", "\r")])

print("what flushes")
for mode, data in ("w+", "abc"), ("w+b", b"abc"), ("a+b", bytearray(b"abc")):
    os.remove("a")
    for act in (
        lambda: f.flush(), lambda: f.tell(), lambda: f.seek(0), lambda: f.seek(0, 2), lambda: f.read(), lambda: f.truncate(),
        lambda: f.truncate(1), lambda: f.close(), lambda: os.fsync(f.fileno()), lambda: os.fstat(f.fileno()).st_size, lambda: f.writable(),
    ):
        open("a", "w").close()
        with open("a", mode) as f:
            f.write(data)
            print(repr(act()), size("a"), end=", ")
    print()
f = open("a", "w")
f.write("ab")
f.reconfigure(write_through=True)
f.write("c")
print(read(), f.detach().close(), read())
with open("a", "r+") as f:
    f.read(1), f.seek(0), f.write("X")
    print(read(), end=" ")
    print("Y", file=f, end="", flush=True)
    print(read())
with open("a", "r+b") as f:
    f.read(1), f.write(b"Z")
    print(read(), f.tell(), f.read(), read())
number = os.open("a", os.O_WRONLY | os.O_TRUNC)
with open(number, "w", closefd=False) as f:
    f.write("kept open")
print(read(), os.close(number))

print("other ways to look")
with tempfile.NamedTemporaryFile("w") as f:
    reader = open(f.name)
    f.write("late")
    shutil.copy(f.name, "b")
    print(repr(reader.read()), size("b"), f.flush(), reader.read())
with open("a", "w") as first, open("a", "a") as second:
    first.write("1"), second.write("22")
print(read())
with open("a", "wb") as f:
    ET.ElementTree(ET.Element("a")).write(f)
    print(read())
with open("a", "w") as f:
    ET.ElementTree(ET.Element("a")).write(f, "unicode")
    print(repr(read()))
    logging.StreamHandler(f).emit(logging.makeLogRecord({"msg": "m"}))
    print(read())

print("dropping")
open("a", "w").write("at once")
print(read(), open("a", "w").write("in one statement"), open("a").read())
json.dump([1], open("a", "w"))
print(size("a"))
csv.writer(open("a", "w")).writerows([[1, 2]])
print(size("a"))
print("printed", file=open("a", "w"))
print(size("a"))
with contextlib.redirect_stdout(open("a", "w")):
    print("redirected")
print(size("a"))
os.fdopen(os.open("a", os.O_WRONLY | os.O_TRUNC), "w").write("numbered")
print(read())
io.TextIOWrapper(open("a", "wb")).writelines(["wrap", "ped"])
print(read())


def save(text, fails=False):
    file = open("a", "w")
    file.write(text)
    if fails:
        raise ValueError


save("returned")
print(read())
try:
    save("raised", True)
except ValueError:
    pass
print(read())
list(map(save, ["called back"]))
print(sorted(["a"], key=size), read())
f = open("a", "w")
f.write("rebound")
f = open("a")
print(f.read())
f = open("a", "w")
f.write("old")
f = open("a", "w")
f.write("N")
print(repr(read()), f.close(), read())
held = {"file": open("a", "w")}
held["file"].write("held")
print(size("a"), held.clear(), size("a"))
for f in [open(name, "w") for name in "ab"]:
    f.write("looped")
print(size("a"), size("b"))
del f
print(size("b"))
[file.write("comprehended") for file in [open("a", "w")]]
print(read())
thread = threading.Thread(target=open("a", "w").write, args=["threaded"])
thread.start(), thread.join()
print(read())
open("a", "w").write("longer"), open("a", "w").write("s"), open("a", "a").write("t")
os.rename("a", "b")
print(read("b"))
open("a", "w").write("dated")
os.utime("a", (5, 5))
print(os.path.getmtime("a"), read(), os.path.getmtime("a"))
open("a", "w").write("cut short")
os.truncate("a", 3)
print(read())

for i in range(100):
    open(f"n{i}", "w").write("x")
print(sum(size(f"n{i}") for i in range(100)))
for i in range(2000):
    open("log", "a").write("x")
    assert size("log") == i + 1
os.chdir("/")
home.cleanup()
