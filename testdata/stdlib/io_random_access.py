# Random operations on text that is long enough to cross every internal boundary.
import copy
import hashlib
import io
import random

random.seed(1)


def some_text(alphabet):
    return "".join(random.choices(alphabet, k=random.choice([0, 1, 2, 7, 60, 511, 512, 513, 1500])))


def digest(log):
    return hashlib.md5(ascii(log).encode()).hexdigest()


for newline in None, "", "\n", "\r", "\r\n":
    for alphabet in "ab\n", "aé€😀\ud800" * 40 + "\r\n", "é\r\n", ["\r\n", "\r\n", "x"]:
        stream, log = io.StringIO(some_text(alphabet), newline), []
        for _ in range(300):
            size = random.choice([-1, 0, 1, 2, 9, 511, 512, 513, 2000])
            match random.randrange(9):
                case 0 | 1:
                    log.append(stream.write(some_text(alphabet)))
                case 2:
                    log.append(stream.seek(random.choice([0, 510, 511, 512, 1023, 1024, random.randrange(4000)])))
                case 3:
                    log.append(stream.read(size))
                case 4 | 5 | 6:
                    log.append(stream.readline(size))
                case 7:
                    log.append(stream.truncate(random.choice([None, 512, 1024, random.randrange(6000)])))
                case 8:
                    log.append((stream.getvalue(), stream.tell()))
        print(repr(newline), digest(log), copy.copy(stream).getvalue() == stream.getvalue())

for encoding, alphabet in ("utf-8", "aé€😀\r\n"), ("utf-8", "😀€"), ("latin-1", "aéÃ\r\n"), ("utf-16", "aé😀\r\n"), ("ascii", ["\r\n", "\r\n", "x"]):
    data = "".join(random.choices(alphabet, k=20000)).encode(encoding)
    for newline in None, "", "\n", "\r", "\r\n":
        stream = io.TextIOWrapper(io.BytesIO(data), encoding, newline=newline)
        log = [random.choice([stream.read, stream.readline])(random.choice([1, 2, 5, 300])) for _ in range(300)]
        log += [stream.readline(), stream.read(), stream.newlines, stream.seek(0), list(stream)]
        print(encoding, repr(newline), digest(log))

stream = io.TextIOWrapper(io.BufferedReader(io.BytesIO("".join(f"é{i}€\r\n" for i in range(5000)).encode())), "utf-8")
places = [stream.tell() for _ in iter(stream.readline, "")]
print(digest(places), [(stream.seek(place), stream.readline(), stream.tell()) for place in places[::1000]])
try:
    list(io.TextIOWrapper(io.BytesIO(b"a\n\xe2\x82"), "utf-8"))
except UnicodeDecodeError as e:
    print(e)
