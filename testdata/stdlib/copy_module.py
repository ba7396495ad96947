import collections as c
import copy
import dataclasses
import datetime as dt
import decimal
import enum
import fractions
import functools
import random
import re


class Plain:
    def __init__(self, items): self.items = items
    def __repr__(self): return f"{type(self).__name__}({self.items})"
class Slotted:
    __slots__ = ("items", "unset")
    def __init__(self, items): self.items = items
    def __repr__(self): return f"Slotted({self.items})"
class Stateful(Plain):
    def __getstate__(self): return [self.items]
    def __setstate__(self, state): self.items = ["restored", state]
class Reducing(Plain):
    def __reduce__(self): return Plain, (self.items,)
class Hooked(Plain):
    def __copy__(self): return "shallow"
    def __deepcopy__(self, memo): return copy.deepcopy(self.items, memo)
class Zone(dt.tzinfo):
    def __repr__(self): return "Zone"
class Color(enum.Enum):
    RED = 1
@dataclasses.dataclass(frozen=True, slots=True)
class Frozen:
    items: list
Point = c.namedtuple("Point", "x y")
inner = [1]
samples = [
    1, "a", (1, 2), (inner,), [inner], {1: inner}, {1}, frozenset([1]), bytearray(b"a"), range(3), slice(inner), len, int,
    Plain(inner), Slotted(inner), Stateful(inner), Reducing(inner), Hooked(inner), Frozen(inner), Point(inner, 2), Color.RED,
    ValueError(inner), c.deque([inner], 3), c.OrderedDict(a=inner), c.defaultdict(list, a=inner), c.Counter("aab"), c.ChainMap({1: inner}),
    c.UserDict(a=inner), c.UserList([inner]), c.UserString("a"), dt.datetime(2020, 1, 2, tzinfo=dt.UTC), dt.date(1, 1, 1), dt.timedelta(1), Zone(),
    decimal.Decimal("1.5"), fractions.Fraction(1, 3), re.compile("a"), functools.partial(max, inner),
]
for base, content in (list, [inner]), (dict, {1: inner}), (set, [1]), (tuple, [inner]), (str, "a"), (int, 1), (float, 1), (bytearray, b"a"):
    samples.append(type("Sub", (base,), {})(content))
    samples[-1].tag = inner
copies = [(copy.copy(x), copy.deepcopy(x)) for x in samples]
inner.append(2)
for x, pair in zip(samples, copies):
    print([(type(y).__name__, y, y is x, getattr(y, "tag", None)) for y in pair])

cycle = [inner, Hooked(inner)]
cycle.append((cycle,))
twin = copy.deepcopy(cycle)
print(twin[0] is twin[1], twin[2][0] is twin, twin[0] is inner, copy.deepcopy([inner], {id(inner): "kept"}))
generator = random.Random(1)
print(copy.deepcopy(generator).random() == copy.copy(generator).random() == generator.random())
print(copy.replace(Point(1, 2), y=3), copy.replace(Frozen([]), items=1), copy.replace(dt.date.min, day=2))
for f, x in (copy.replace, 1), (copy.copy, (x for x in "")), (copy.deepcopy, re):
    try:
        f(x)
    except TypeError as e:
        print(e)
