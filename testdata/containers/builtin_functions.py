def show(case):
    try:
        print(repr(case()))
    except Exception as e:
        print(type(e).__name__, e)


def after(value, change):
    change(value)
    return value


show(lambda: abs(-2**63))
show(lambda: abs("a"))
show(lambda: len(1))
show(lambda: len())
show(lambda: callable(len))
show(lambda: hash(-1))
show(lambda: ascii("é€😀"))
show(lambda: format(1.5, "05"))
show(lambda: format(1, 2))
show(lambda: (bin(-5), oct(8), hex(255), hex(-2**70), bin(True), bin(0)))
show(lambda: hex(1.0))
show(lambda: chr(233))
show(lambda: chr(-1))
show(lambda: chr(10**30))
show(lambda: chr("a"))
show(lambda: ord("€"))
show(lambda: ord(b"a"))
show(lambda: ord("ab"))
show(lambda: ord(1))
show(lambda: divmod(-7, 2))
show(lambda: divmod(1, 0))
show(lambda: divmod("a", 1))
show(lambda: pow(2, -1))
show(lambda: pow(3, -1, 7))
show(lambda: pow(base=2, exp=5, mod=None))
show(lambda: pow(2.0, 2, 3))
show(lambda: pow(2, 2, 3.0))
show(lambda: pow("a", 2, 3))
show(lambda: pow(2))
show(lambda: (round(2.5), round(2.675, 2), round(1250, -2), round(1.5, None), round(number=3, ndigits=1)))
show(lambda: round("a"))
show(lambda: round())
show(lambda: (all([]), any([]), all([1, 0]), any(x for x in (0, 2))))
show(lambda: all(1))
show(lambda: min())
show(lambda: min(1))
show(lambda: min([]))
show(lambda: min([], default=None))
show(lambda: min(1, 2, default=0))
show(lambda: min(1, "a"))
show(lambda: max(1, "a"))
show(lambda: max([1], cmp=1))
show(lambda: max(1, 1.0, True))
show(lambda: min([3, 2, 2.0, 5, 1.5, 1]))
show(lambda: max("a", "bb", "cc", key=len))
show(lambda: min([1, 2], key=None))
show(lambda: max(range(5)))
show(lambda: max([float("nan"), 1]))
show(lambda: max({1: 5, 2: 3}.items(), key=lambda p: p[1]))
show(lambda: sum([]))
show(lambda: sum([0.1] * 10))
show(lambda: sum([1e100, 1.0, -1e100]))
show(lambda: sum([2**62, 2**62, 1, 2]))
show(lambda: sum([2**63, 0.1, 0.1]))
show(lambda: sum([True, True], start=0.5))
show(lambda: sum([1, 0.1, 2j, 0.2, 3]))
show(lambda: sum([[1], [2]], []))
show(lambda: sum(["a"], ""))
show(lambda: sum([], b""))
show(lambda: sum(["a"]))
show(lambda: sum(1))
show(lambda: sum())
show(lambda: sum([0.5, 10**400]))
show(lambda: sum([-0.0], -0.0))
show(lambda: sum([float("inf"), 1.0]))
show(lambda: iter(1))
show(lambda: iter(1, 2))
show(lambda: list(iter([3, 2, 1].pop, 3)))
show(lambda: next([]))
show(lambda: next(iter([])))
show(lambda: next(iter([]), 5))
show(lambda: next([], 1))
show(lambda: aiter(1))
show(lambda: anext(1))
show(lambda: list(enumerate("ab", start=2**63 - 1)))
show(lambda: enumerate())
show(lambda: enumerate(1))
show(lambda: enumerate([], "a"))
show(lambda: [i + n for i, n in enumerate([5, 6], 1)])
show(lambda: list(zip()))
show(lambda: list(zip("ab")))
show(lambda: list(zip("ab", [1, 2, 3], "xyz")))
show(lambda: zip([], 1))
show(lambda: list(zip("ab", "a", strict=True)))
show(lambda: list(zip("a", "a", "ab", strict=True)))
show(lambda: map(len))
show(lambda: list(map(pow, [2, 3], [2, 2, 2])))
show(lambda: list(map(pow, [2], [2, 2], strict=True)))
show(lambda: list(map(1, [1])))
show(lambda: len(map(len, [])))
show(lambda: map(len, [])[0])
show(lambda: list(filter(None, [0, 1, "", "a"])))
show(lambda: list(filter(str.isupper, "aB")))
show(lambda: filter(None))
show(lambda: list(reversed("aé€")))
show(lambda: list(reversed((1, 2))))
show(lambda: list(reversed(b"ab")))
show(lambda: reversed({1}))
show(lambda: reversed(iter([])))
show(lambda: type(reversed("")).__name__)
show(lambda: isinstance(1, (str, (int,))))
show(lambda: isinstance(1, 1))
show(lambda: isinstance(1, int | str))
show(lambda: issubclass(bool, int))
show(lambda: issubclass(1, int))


class Point:
    def __init__(self):
        self.x = 1

    def __str__(self):
        print("inside")
        return "point"


point = Point()
show(lambda: getattr(point, "y"))
show(lambda: getattr(point, "y", 0))
show(lambda: getattr(point, 1))
show(lambda: (hasattr(point, "x"), hasattr(point, "__init__"), hasattr(point, "__len__")))
show(lambda: setattr(point, "y", 2))
show(lambda: vars(point).update(z=3))
show(lambda: delattr(point, "x"))
show(lambda: delattr(point, "x"))
show(lambda: (vars(point), point.z))
show(lambda: vars(1))
show(lambda: [name for name in dir(point) if name[0] != "_"])
show(lambda: (lambda b, a: (dir(), vars()))(1, 2))


class Recorder(list):
    write = list.append

    def flush(self):
        self.append("flushed")


print(1, point, None, 2.5, sep="|", end="!\n")
show(lambda: print(sep=1))
show(lambda: print(end=b""))
show(lambda: print(file=1))
show(lambda: print(colour=1))
show(lambda: after(Recorder(), lambda r: print(1, "a", file=r, flush=True)))
try:
    exit(3)
except SystemExit as stop:
    print(stop.code)


async def letters():
    yield "a"


async def drain():
    source = aiter(letters())
    return await anext(source), await anext(source, "none")


show(lambda: drain().send(None))
print(hash(""), hash(b""), hash(memoryview(b"")), hash("a"[1:]), hash(("", b"")), list({3, "", 1}), {"": 1, 0: 2, b"": 3}["a"[:0]])
