"""An instruction that has got used to some types still does right by others."""
import collections
import collections.abc
import itertools
import math
import operator

for _ in range(40_000):  # a run that has gone on for a while gives each instruction its own handler
    pass


def outcome(function, *args):
    try:
        return repr(function(*args))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


class Odd:
    def __repr__(self):
        return "Odd()"

    def __radd__(self, other):
        return 0.5

    def __len__(self):
        return 0


NAN, INF = float("nan"), float("inf")
VALUES = [0, 2, -3, 2**53 + 1, 2**63 - 1, 2**70, True, False, 0.0, -0.0, 2.0, 2.0**53, 1e200, INF, NAN, None, "", "a", "ab", "b", "é",
          "a" * 17 + "b", "a" * 17 + "c", (), (1, 2), (1, 2.0), (1, "a"), [], [1, [2, 3]], [1, [2, 4]], [True], [False], {1}, {1: 2}, Odd()]


def branch(a, b):
    return ("<" if a < b else "") + ("<=" if a <= b else "") + (">" if a > b else "") + (">=" if a >= b else "")


def equal(a, b):
    return ("==" if a == b else "") + ("!=" if a != b else ""), a == b, a != b


def times(a, b):
    if isinstance(a, (str, tuple, list)) or isinstance(b, (str, tuple, list)):
        return None
    return a * b


for name, function in [("add", lambda a, b: a + b), ("subtract", lambda a, b: a - b), ("times", times), ("branch", branch),
                       ("equal", equal), ("less", lambda a, b: (a < b, a >= b))]:
    for a in VALUES:
        print(name, repr(a), *(outcome(function, a, b).partition(":")[0] for b in VALUES))

for function in [lambda a: "yes" if a else "no", lambda a: not a, lambda a: ~a if a is not True and a is not False else 0, lambda a: a**2,
                 lambda a: "two" if a == 2 else "other", lambda a: a[1:], lambda a: a[::-1], lambda a: [item for item in a],
                 int, float, str, abs, round, math.sqrt, lambda a: math.gcd(a, 6), lambda a: int(a), lambda a: float(a), lambda a: str(a)]:
    print(*(outcome(function, a) for a in VALUES), sep=" | ")


def halves(source):
    return [(first, second) for first, second in source]


def items(source):
    return [item for item in source]


class Stops:
    def __getitem__(self, index):
        if index == 2:
            raise StopIteration
        return index, index


table = {"ab": 1, "cd": 2, "ef": 3}
gapped = dict(table, gh=4)
del gapped["cd"]
for function in halves, items:
    for make in [table.items, table.keys, table.values, gapped.items, lambda: reversed(table.items()), lambda: zip("ab", "cd"),
                 lambda: zip("ab", "cd", "ef"), lambda: (pair for pair in ["ab"]), lambda: {(1, 2)}, lambda: enumerate("ab"), Stops,
                 lambda: map(lambda _: next(iter(())), "ab"), lambda: itertools.pairwise("abc"), collections.Counter("aab").items,
                 lambda: collections.OrderedDict(table).items(), lambda: zip("a", "bc", strict=True)]:
        print(outcome(function, make()))


def grow(kind):
    mapping = kind()
    mapping[1] = mapping[2] = 0
    for key in mapping:
        mapping[key + 5] = 1


class Lenient(collections.Counter):
    def __contains__(self, key):
        return True

    def __setitem__(self, key, value):
        dict.update(self, {key: -value})


def use(mapping):
    mapping["a"] = 1
    key = "a"
    mapping[key] += 2
    return "b" in mapping, "in" if key in mapping else "out", mapping[key], outcome(operator.getitem, mapping, "b"), sorted(mapping)


for kind in dict, collections.Counter, collections.OrderedDict, lambda: collections.defaultdict(list), Lenient:
    print(outcome(grow, kind), use(kind()))

for start, stop, step in (3, 0, -1), (0, 3, -1), (0, 3, 1), (0, 7, 3), (-2**63, -2**63 + 2, 1), (2**63 - 1, 2**63 - 3, -1), (3, 0, -1.0), (3, 0, 0):
    print(outcome(lambda: [i for i in range(start, stop, step)]))

for function, sequence in [(sum, [1, 0.1, 0.2, 3, 1e100, 1.0, -1e100]), (sum, [0.5, Odd(), 0.1, 0.2]), (sum, [0.1, 0.2, 1j, 0.3]), (sum, [0.5, "a"]),
                           (sum, [0.5, 2**2000]), (sum, [INF, 1.0]), (min, [2.5, NAN, 1.5, 1]), (max, [NAN, 1.0]), (max, [1, 1.0, 0.5]), (min, [1.0, 1, "a"])]:
    print(outcome(lambda: function(item for item in sequence)), outcome(function, dict(enumerate(sequence)).values()))
print(sum(sum(x * y for x in (0.1, 0.2)) for y in (0.3, 0.7, 1.1)))


def split(method):
    return method(sep=",", maxsplit=1)


for method in "a,b,c".split, "a,b,c".rsplit, "a,b".strip, b"a,b".split, lambda maxsplit, sep: (sep, maxsplit), dict, "a,b,c".split:
    print(outcome(split, method))
for text in "a,b,c", b"a,b", "d,e,f":
    print(outcome(lambda: text.split(maxsplit=1, sep=",")), outcome(lambda: text.split(",", sep=",")), outcome(lambda: round(ndigits=1)))
for text in "12", "é", "-1", "a\tb", "\ud800":
    print(ascii([outcome(text.encode, name) for name in ("ascii", "latin-1", "utf8")]), ascii(text.zfill(4)), ascii(text.expandtabs(2)))
for text in "a\nb\tc\\", "it's\n", '"\n', "é\n", "\r\n", "Ab", "abcab", "éaéb":
    print(repr(text), [(c.islower(), c.isupper(), c.istitle()) for c in text[:2]], *(outcome(getattr(text, name), part)
          for name in ("find", "rfind", "index", "rindex") for part in ("a", "é", "")))
for a in None, int, str, 0, collections.abc.Sized:
    print([equal(a, b) for b in (None, int, collections.abc.Sized)], outcome(branch, a, a), bool(a))
print([outcome(function, a, b) for function in (operator.lt, operator.floordiv, operator.pow, operator.matmul) for a, b in [(7, -2), (1, 0), (2**62, 2)]])


class Declining:
    def __init__(self, name):
        self.name = name

    def __lt__(self, other):
        print("lt", self.name)
        return NotImplemented

    def __gt__(self, other):
        print("gt", self.name)
        return True

    def __eq__(self, other):
        print("eq", self.name)
        return NotImplemented


print(min(Declining("a"), Declining("b")).name, [Declining("c")] == [Declining("d")], outcome(hash, Declining("e")))
