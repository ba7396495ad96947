# Uses of real libraries that must print what they print in CPython. They run in order, in one executor.

# %% imports
import collections, collections.abc, copy, datetime, io, json, math, numbers, re, statistics
import numpy as np, numpy.linalg, pandas as pd, sympy as sp
from numpy.linalg import norm
from bs4 import BeautifulSoup, NavigableString, Tag
from PIL import Image
df = pd.DataFrame({"k": ["a", "b", "a"], "v": [1, 2, 3], "tags": [["x"], [], ["y", "z"]]})
print(numpy.linalg.norm is norm, np is numpy, type(np).__name__, callable(np.sum), callable(df))
# %% printing by the library
print("before")
df.info(memory_usage=False)
sp.pprint(sp.Symbol("x") ** 2, use_unicode=False)
print("after")
# %% classes
print(type(df), type(df) is pd.DataFrame, type(df).__name__, isinstance(df, (pd.Series, pd.DataFrame)), isinstance(3, pd.Series))
print(issubclass(np.int32, np.integer), issubclass(np.float64, float), issubclass(int, np.integer), isinstance(np.int64(1), int))
print(isinstance(df.v, collections.abc.Iterable), isinstance(np.int8(1), numbers.Integral), np.dtype(int).type, df.v.dtype == int)
print(isinstance(sp.Integer(2), sp.Basic), sp.sin, isinstance(sp.sin(1), sp.sin), pd.Timestamp.fromisoformat("2024-01-02").day_name())
# %% builtins as arguments
print(df.v.agg(sum), df.v.astype(float).tolist(), df.k.map(str.upper).tolist(), df.tags.apply(len).tolist(), df.v.map(math.sqrt)[0])
print(np.array([1], dtype=object), df.select_dtypes(include=[int]).columns.tolist(), df.v.map(type)[0], df.v.map("{:03d}".format)[0])
print(df.k.map(collections.Counter("aab")).tolist(), df.k.map({"a": 1}.get).tolist(), df.groupby("k").v.agg(list).to_dict())
print(df.groupby("k").v.agg([min, lambda g: g.max()]).columns.tolist(), df.v.apply(np.sqrt).round(1).tolist())
# %% numbers
i, f, b = np.int64(7), np.float64(2.5), np.bool_(True)
print([i, f, b, i + 1, 1 + i, i / 2, i // 2, -i // 2, i % 4, f * i, 3 - f, i < f, f == 2.5, i**2, -f, abs(-i), ~i, i & 3, b + b, b + 1])
print([divmod(i, 2), round(f), round(f, 1), math.floor(f), complex(f), pow(i, 2), np.int64(2**62) + 1, np.float32(0.1) + 1, np.uint8(3) * 2])
print({i: "x"}[7], {2.5: "y"}[f], "%d %.1f %s" % (i, f, f), f"{i:03d} {f} {f!r} {b}", hex(i), [0] * np.int64(2), i * "ab", "abcdefgh"[i:])
print(json.dumps([f]), statistics.mean([1.0, 2.0]), sum([i, i]), bool(np.float64(0)), datetime.timedelta(days=int(i)), copy.deepcopy([i, f]))
with np.errstate(all="ignore"):
    print([f / 0, i // 0, np.float64(1e308) * 10, np.float64("nan") == np.float64("nan"), np.int64(2**62) * 4])
try:
    json.dumps(i)
except TypeError as e:
    print(e)
# %% operators
a = np.arange(4)
alias = a
a += 1
a[1:3] *= 2
print(alias, [1, 1, 1, 1] + a, 10 - a, a @ a, 2**a, a >> 1, divmod(a, 3), +a, 3 in a, list(reversed(a)), 2 < a, a != [1, 4, 0, 0])
try:
    bool(a)
except ValueError as e:
    print(e)
try:
    hash(a)
except TypeError as e:
    print(str(e).split(":")[0])
first, *rest = a
print(first, rest, dict(df.v), {**df.iloc[0][["k"]]}, "{k}".format(**df.iloc[0]), next(iter(df)), list(zip(df.k, df.v)))
# %% containers that the host keeps
df.attrs["source"] = "test"
df.attrs.setdefault("seen", []).append(1)
df.tags[0].append("w")
print(df.attrs, df.tags.tolist(), json.dumps(df.attrs), isinstance(df.attrs, dict), df.attrs == {"source": "test", "seen": [1]})
print(["v"] + df.tags[0], df.tags[0] + ["v"], sorted(df.tags[2], reverse=True), {"z": 1} | df.attrs, copy.deepcopy(df.attrs))
mine = other = []
mine += df.tags[2]
print(other, df.tags.apply(lambda tags: isinstance(tags, list) and "y" in tags).tolist())
match df.attrs:
    case {"seen": [n]}:
        print(n)
# %% containers that the host changes
rows = [{"n": 1}, {"n": 2}, {"n": 3}]
one = rows[0]
np.random.default_rng(3).shuffle(rows)
print(rows, any(row is one for row in rows))
# %% a loop that changes what it goes over
a = np.zeros(40, dtype=int)
for index, value in enumerate(a):
    if index == 25:
        a[26] = 9
    if value:
        print(index)
items = iter(np.arange(30))
print([int(next(items)) for _ in range(3)], np.fromiter(items, dtype=int).size)
# %% callbacks
class Scale:
    def __init__(self, by):
        self.by = by
    def __call__(self, value):
        return value * self.by
    def __repr__(self):
        return f"Scale({self.by})"
seen = []
df.v.apply(seen.append)
scale = Scale(2)
print(df.v.apply(scale).tolist(), seen, pd.Series([scale])[0] is scale, np.array([scale]), df.groupby("k").v.apply(lambda g: g.apply(scale).sum()).tolist())
print(pd.DataFrame(zip("ab", (n for n in range(2)))).shape, pd.Series({"a": 1}.values()).sum(), np.array(range(3)), pd.Series({scale: 1}).size)
# %% exceptions through the library
class Mine(ValueError):
    pass
error = Mine("no")
def fail(value):
    raise error
try:
    df.v.apply(fail)
except Mine as e:
    print(e is error)
try:
    pd.read_csv(io.StringIO('a,b\n1,2\n1,2,3,4'))
except ValueError as e:
    print(type(e).__name__, isinstance(e, pd.errors.ParserError), e.args == (str(e),))
try:
    raise pd.errors.ParserError("mine")
except pd.errors.ParserError as e:
    print(repr(e))
try:
    pd.read_csv("/no/such/file.csv")
except OSError as e:
    print(type(e).__name__, e.errno, e.filename, e)
try:
    from numpy import nothing
except ImportError as e:
    print(type(e).__name__)
print(hasattr(df, "nothing"), getattr(df, "_nothing", 1), "head" in dir(df))
# %% with
try:
    with pd.option_context("display.precision", 1):
        print(pd.Series([1.234]))
        raise KeyError("k")
except KeyError as e:
    print(e, pd.get_option("display.precision"))
# %% times
when = pd.Timestamp("2024-03-01 12:00", tz="UTC")
print(repr(when), isinstance(when, datetime.datetime), when.date(), datetime.datetime(2024, 3, 2, tzinfo=datetime.timezone.utc) - when)
print(f"{when:%Y}", pd.NaT, pd.isna(pd.NaT), pd.Timedelta("1h").total_seconds(), when.tz_convert(datetime.timezone(datetime.timedelta(hours=1))))
# %% text that is a node
soup = BeautifulSoup("<p>one <b>two</b></p>", "html.parser")
text = soup.b.string
print(isinstance(text, str), isinstance(text, NavigableString), isinstance(soup.b, Tag), text == "two", {"two": 1}[text], text + "!", "<" + text)
print(re.sub("t", "T", text), json.dumps(text), text.upper(), text.parent.name, [type(child).__name__ for child in soup.p.children], len(text))
# %% buffers
buffer = io.BytesIO()
np.save(buffer, np.arange(2))
print(bytes(np.ones(2, dtype=np.uint8)), buffer.tell(), pd.read_csv(io.BytesIO(b"a\n1\n")).a[0])
text = io.StringIO("skip\na\n1\n")
text.readline()
print(pd.read_csv(text).columns.tolist(), text.read())
# %% methods as values
head = df.head
print(head(1).shape, head == df.head, repr(df.v.sum)[:30], df.plot.bar is not None, list(map(np.abs, [-1])), np.add.reduce([1, 2]))
# %% the script's dataclasses
import dataclasses, functools
@dataclasses.dataclass
class Row:
    x: int
    _id: list
print(pd.DataFrame([Row(1, [2]), Row(3, [])]), pd.Series([Row(1, [])]).map(lambda row: row.x).tolist())
# %% classes that are not granted
small, day = pd.DataFrame({"a": [1, 2]}), pd.Timestamp("2024-03-01")
print(type(small.iterrows()), type(small.itertuples()), type(pd), f"{type(day.isocalendar())}", [type(day.timetuple())], type(pd).__name__)
# %% partials and dicts with a default
class Loud(dict):
    def __missing__(self, key):
        return f"{key}!"
print(small.a.agg([functools.partial(np.quantile, q=0.5), functools.partial(lambda s, n: s.sum() * n, n=2)]))
print(small.a.map(Loud({1: "one"})).tolist())
# %% a callback gets the script's own containers
seen, cache = [], {}
def note(v, items, known):
    seen.append(v)
    known[v] = items is seen
    return len(items)
print(small.a.apply(note, args=(seen,), known=cache).tolist(), seen, cache)
# %% underflow
with np.errstate(all="raise"):
    for compute in (lambda: np.float64(1e-300) * 1e-300, lambda: 1e-300 / np.float64(1e300)):
        try:
            print(compute())
        except FloatingPointError as e:
            print(e)
# %% star
from sympy import *
x = symbols("x")
print(integrate(cos(x), x), Rational(1, 2) + 1, {x: 1}[Symbol("x")], sorted([Integer(2), Integer(1)]), sum([x, x]), int(Integer(3)))
