def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as e:
            print(type(e).__name__, e)


import collections
import collections.abc as abc

NAMES = sorted(name for name in dir(abc) if name[0].isupper() and name not in ("ByteString", "GenericAlias", "EllipsisType", "FunctionType", "ABCMeta"))


async def coroutine(): ...
async def stream(): yield


pending = coroutine()
for value in ([], (), "", b"", bytearray(), range(1), {}, {}.keys(), {}.items(), {}.values(), set(), frozenset(), 1, len,
              iter([]), (x for x in ""), pending, stream(), collections.deque(), collections.OrderedDict(),
              collections.Counter(), collections.UserDict(), collections.UserList(), collections.ChainMap(), memoryview(b"")):
    print(type(value).__name__, [name for name in NAMES if isinstance(value, getattr(abc, name))])
pending.close()
attempt(abc.Mapping, abc.MutableSequence, abc.Iterator, lambda: abc.Mapping[str, int], lambda: abc.Callable[[int, str], None],
        lambda: abc.Callable[..., int], lambda: abc.Callable[int])


class Items(abc.MutableSequence):
    def __init__(self, items): self.items = list(items)
    def __getitem__(self, i): return self.items[i]
    def __setitem__(self, i, v): self.items[i] = v
    def __delitem__(self, i): del self.items[i]
    def __len__(self): return len(self.items)
    def insert(self, i, v): self.items.insert(i, v)


s = Items("abca")
s += "xy"
s.extend(s)
s.remove("b")
s.reverse()
attempt(lambda: list(s), lambda: list(reversed(s)), s.pop, lambda: s.pop(0), lambda: s.index("a", -4), lambda: s.index("q"),
        lambda: s.count("a"), lambda: "c" in s, s.clear, s.pop)
match Items([1, 2]):
    case [a, b]: print(a, b)


class Table(abc.MutableMapping):
    def __init__(self): self.data = {}
    def __getitem__(self, k): return self.data[k]
    def __setitem__(self, k, v): self.data[k] = v
    def __delitem__(self, k): del self.data[k]
    def __iter__(self): return iter(self.data)
    def __len__(self): return len(self.data)
    def __repr__(self): return f"Table({self.data})"


m = Table()
m.update([("a", 1)], b=2)
m.update({"c": 3})
attempt(m.keys, lambda: list(m.items()), lambda: list(m.values()), lambda: m == {"a": 1, "b": 2, "c": 3}, lambda: m != m,
        lambda: ("a", 1) in m.items(), lambda: 4 in m.values(), lambda: m.keys() & {"a", "z"}, lambda: m.get("z", 0),
        lambda: m.setdefault("d"), lambda: m.pop("z"), lambda: m.pop("z", 1), lambda: m.pop("b"), m.popitem,
        lambda: dict(**m), lambda: hash(m), lambda: reversed(m), m.clear, m.popitem)


class Bag(abc.MutableSet):
    def __init__(self, items=()): self.items = list(dict.fromkeys(items))
    def __contains__(self, x): return x in self.items
    def __iter__(self): return iter(self.items[:])
    def __len__(self): return len(self.items)
    def add(self, x): x in self or self.items.append(x)
    def discard(self, x): x in self and self.items.remove(x)
    def __repr__(self): return f"Bag({self.items})"


b = Bag([1, 2, 3])
attempt(lambda: (b & [3, 1], b | {4}, b - [1], b ^ [3, 4], {1, 9} - b), lambda: (b < {1, 2, 3, 4}, b >= {1}, b == {1, 2, 3}, b > b),
        lambda: b < [1], lambda: b | 1, lambda: b.isdisjoint([7]), lambda: b._hash() == hash(frozenset(b)), lambda: b.remove(9))
b |= [4]
b &= [2, 3, 4]
b ^= [4, 5]
b -= [2]
attempt(lambda: b, b.pop, b.clear, b.pop)


class Echo(abc.Generator):
    def send(self, value): return value
    def throw(self, typ, val=None, tb=None): return super().throw(typ, val, tb)


attempt(lambda: next(Echo()), Echo().close, lambda: Echo().throw(KeyError("k")))
