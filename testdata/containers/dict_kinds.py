from collections import ChainMap, Counter, OrderedDict, defaultdict
from operator import delitem, iadd, iand, ior, isub, setitem


def show(case):
    try:
        print(repr(case()))
    except Exception as e:
        print(type(e).__name__, e)


def after(value, change):
    change(value)
    return value


show(lambda: defaultdict())
show(lambda: defaultdict(int, {1: 2}, a=3))
show(lambda: defaultdict(1))
show(lambda: defaultdict()[1])
show(lambda: after(defaultdict(list), lambda d: d[1].append(2)))
show(lambda: defaultdict(set).get(1))
show(lambda: defaultdict(int, a=1).copy())
show(lambda: defaultdict(int, a=1) | {1: 2})
show(lambda: {1: 2} | defaultdict(int, a=1))
show(lambda: defaultdict.fromkeys("a"))
show(lambda: defaultdict[str, int])
show(lambda: after(defaultdict(int), lambda d: setattr(d, "default_factory", str))["a"])
show(lambda: setattr(defaultdict(), "other", 1))
show(lambda: after(defaultdict(), lambda d: setitem(d, 1, d)))

word = Counter("abracadabra")
show(lambda: word)
show(lambda: Counter())
show(lambda: Counter({"a": 2}, b=1))
show(lambda: Counter(a=[], b=1))
show(lambda: Counter(1))
show(lambda: Counter([[]]))
show(lambda: Counter(1, 2))
show(lambda: Counter.fromkeys("a"))
show(lambda: hash(word))
show(lambda: (word["z"], "z" in word, word.total(), word.most_common(), word.most_common(2), word.most_common(0), "".join(word.elements())))
show(lambda: after(word.copy(), lambda c: c.subtract("zab", a=9)))
show(lambda: after(word.copy(), lambda c: c.update({"a": 1.5}, z=1)))
show(lambda: delitem(word, "z"))
show(lambda: list(Counter(a=1.5).elements()))
other = Counter(z=2, a=1, b=5, y=-1)
show(lambda: (word + other, word - other, word | other, word & other, +other, -other))
show(lambda: [op(word.copy(), other) for op in (iadd, isub, ior, iand)])
show(lambda: word + {})
show(lambda: other | {1: 2})
show(lambda: (Counter(a=1) == Counter(a=1, b=0), Counter(a=1) == {"a": 1}, Counter("ab") < Counter("abb"), word <= word, word < word, word >= other, word != other))
show(lambda: word < {})


def abc():
    return OrderedDict(a=1, b=2, c=3)


show(lambda: OrderedDict())
show(lambda: abc())
show(lambda: OrderedDict([1]))
show(lambda: OrderedDict(["a"]))
show(lambda: OrderedDict(["abc"]))
show(lambda: OrderedDict(1, 2))
show(lambda: OrderedDict.fromkeys("ab", value=0))
show(lambda: abc().copy())
show(lambda: after(abc(), lambda d: d.move_to_end("a")))
show(lambda: after(abc(), lambda d: d.move_to_end("c", last=False)))
show(lambda: abc().move_to_end("z"))
show(lambda: (abc().popitem(), abc().popitem(last=False), abc().pop("z", default=0), abc().setdefault("z")))
show(lambda: OrderedDict().popitem())
show(lambda: abc().pop("z"))
show(lambda: (abc().keys(), abc().values(), abc().items(), list(reversed(abc().items())), abc().keys() & "a", len(abc().values())))
show(lambda: (abc() == OrderedDict(c=3, b=2, a=1), abc() == dict(c=3, b=2, a=1), abc() != abc()))
show(lambda: abc() | {1: 2})
show(lambda: {1: 2} | abc())
show(lambda: ior(abc(), [(1, 2)]))
show(lambda: after(abc(), lambda d: [d.move_to_end(k) for k in d]))
show(lambda: after(abc(), lambda d: setitem(d, 1, d)))

shuffled = OrderedDict.fromkeys(range(40))
for n in range(2000):
    shuffled.move_to_end(n * n % 37, last=n % 3 == 0)
print(list(shuffled))


class Recent(OrderedDict):
    def __setitem__(self, key, value):
        print("set", key)


class OrderedCounter(Counter, OrderedDict):
    pass


show(lambda: Recent([(1, 2)], a=1))
show(lambda: OrderedCounter("abb"))


def chain():
    return ChainMap({"a": 1}, {"b": 2, "a": 3})


show(lambda: ChainMap())
show(lambda: (chain()["a"], chain().get("z"), len(chain()), list(chain().items()), "b" in chain(), bool(ChainMap({}, {}))))
show(lambda: chain()["z"])
show(lambda: (chain().parents, chain().new_child(), chain().new_child({1: 2}, x=1), chain().copy(), chain().maps, ChainMap.fromkeys("a")))
show(lambda: after(chain(), lambda c: c.update(b=0)))
show(lambda: delitem(chain(), "b"))
show(lambda: chain().pop("b"))
show(lambda: chain().pop("b", 0))
show(lambda: ChainMap().popitem())
show(lambda: after(chain(), ChainMap.clear))
show(lambda: chain() | {1: 2})
show(lambda: {1: 2} | chain())
show(lambda: ior(chain(), {1: 2}))
show(lambda: chain() == {"a": 1, "b": 2})
show(lambda: dict(chain()))
