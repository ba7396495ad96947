import io

with io.StringIO("héllo\nwörld\n") as f:
    print(f.read(2), f.tell(), f.readline(), list(f), f.read())
    f.seek(1)
    print(f.write("e😀"), repr(f.getvalue()), f.truncate(4), f.seek(6), f.write("!"), repr(f.getvalue()))
    print("a", 1, sep="-", file=f)
    f.writelines(["x", "y"])
    print(repr(f.getvalue()), f.seek(0, io.SEEK_END), isinstance(f, io.TextIOBase), isinstance(f, io.IOBase))
print(f.closed)

f = io.BytesIO(b"ab\ncd")
target = bytearray(2)
print(f.readline(), f.readinto(target), target, f.seek(2, io.SEEK_END), f.write(b"z"), f.getvalue())
view = f.getbuffer()
view[0] = 65
view.release()
print(f.getvalue(), f.seek(-3, io.SEEK_CUR), f.read1())

raw = io.BytesIO()
text = io.TextIOWrapper(raw, encoding="utf-16", newline="\r\n")
text.write("é\n")
text.write("b")
text.flush()
print(raw.getvalue(), text.seek(0), text.readlines(), text.encoding, text.buffer is raw)
text = io.TextIOWrapper(io.BytesIO("é\r\nb\rc".encode()), encoding="utf-8")
print([text.readline()], text.tell(), [text.read()])


class Shouting(io.StringIO):
    def write(self, s):
        return super().write(s.upper())


class Lines(io.TextIOBase):
    def __init__(self):
        self.lines = []

    def write(self, s):
        self.lines.append(s)

    def readline(self):
        return self.lines.pop(0) if self.lines else ""


class Letters(io.RawIOBase):
    left = b"ab\ncdef"

    def readinto(self, buffer):
        count = min(len(buffer), len(self.left))
        buffer[:count], self.left = self.left[:count], self.left[count:]
        return count


f = Shouting()
f.writelines("ab")
f.name = "loud"
print(f.getvalue(), f.name)
with Lines() as f:
    print("a", "b", file=f)
    print(f.readlines(), f.closed, f.seekable())
print(f.closed)
f = Letters()
print(f.readline(), f.read(1), f.read())

f = io.BufferedRandom(io.BytesIO(b"ab\ncdefg\nh"), 4)
print(f.peek(), f.readline(), f.read(2), f.tell(), f.write(b"E"), f.seek(0), list(f), f.raw.getvalue())
print(io.TextIOWrapper(io.BufferedReader(io.BytesIO(b"a\r\nb")), "ascii").readlines())
