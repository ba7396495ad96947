from operator import delitem, ior, setitem


def show(case):
    try:
        print(repr(case()))
    except Exception as e:
        print(type(e).__name__, e)


def after(value, change):
    change(value)
    return value


def abc():
    return {"a": 1, "b": 2, "c": 3}


show(lambda: dict(abc(), a=0, z=9))
show(lambda: dict([(1, 2), "ab"]))
show(lambda: dict(1))
show(lambda: dict([1]))
show(lambda: dict(["abc"]))
show(lambda: dict({}, {}))
show(lambda: {}.update(1, 2))
show(lambda: {}.update(None))
show(lambda: dict.fromkeys("aba"))
show(lambda: dict.fromkeys([[]]))
show(lambda: {1: "a", 1.0: "b", True: "c"})
show(lambda: {[]: 1})
show(lambda: {}[{}])
show(lambda: {}[(1, [])])
show(lambda: {}[1, 2])
show(lambda: [] in {})
show(lambda: abc().get("z"))
show(lambda: abc().get("z", 0))
show(lambda: abc().get())
show(lambda: abc().get("a", default=1))
show(lambda: abc().pop("z"))
show(lambda: abc().pop("z", None))
show(lambda: {}.pop([], 1))
show(lambda: abc().popitem())
show(lambda: {}.popitem())
show(lambda: abc().setdefault("a", 5))
show(lambda: after(abc(), lambda d: d.setdefault("z")))
show(lambda: delitem({}, 1))
show(lambda: abc() | {"a": 0})
show(lambda: abc() | [])
show(lambda: ior(abc(), [("z", 1)]))
show(lambda: abc() == dict(c=3, b=2, a=1.0))
show(lambda: abc() < abc())
show(lambda: hash({}))
show(lambda: after({}, lambda d: setitem(d, 1, d)))
show(lambda: after({}, lambda d: setitem(d, 1, d.values())))
show(lambda: abc().keys())
show(lambda: abc().values())
show(lambda: abc().items())
show(lambda: abc().keys()[0])
show(lambda: abc().items().mapping)
show(lambda: [list(reversed(v)) for v in (abc(), abc().values(), abc().items())])
show(lambda: [type(iter(v)).__name__ for v in ({}, {}.values(), {}.items())])
show(lambda: ("a", 1) in abc().items())
show(lambda: ["a", 1] in abc().items())
show(lambda: 2 in abc().values())
show(lambda: abc().values() == abc().values())
show(lambda: sorted(abc().keys() & "abz"))
show(lambda: sorted(abc().keys() | ["z"]))
show(lambda: sorted(["a", "z"] - abc().keys()))
show(lambda: sorted(abc().keys() ^ {"a", "z"}))
show(lambda: abc().keys() & 1)
show(lambda: {1: [], 2: 3}.items() ^ {1: [], 2: 4}.items())
show(lambda: {1: []}.items() | set())
show(lambda: abc().keys() == set("abc"))
show(lambda: set("ab") < abc().keys())
show(lambda: abc().keys() < [])
show(lambda: abc().keys().isdisjoint("xyz"))
show(lambda: abc().items() >= {"a": 1}.items())
show(lambda: hash({}.keys()))
show(lambda: after(abc(), lambda d: [setitem(d, k * 2, 0) for k in d]))
show(lambda: after(abc(), lambda d: [d.pop(k) for k, v in d.items()]))
show(lambda: after(abc(), lambda d: [setitem(d, k, 0) for k in d]))

proxy = abc().keys().mapping
show(lambda: (proxy["a"], proxy.get("z", 0), len(proxy), list(proxy), "a" in proxy, proxy.copy(), str(proxy), list(reversed(proxy))))
show(lambda: setitem(proxy, 1, 2))
show(lambda: proxy == abc())
show(lambda: proxy | {1: 2})
show(lambda: {1: 2} | proxy)
show(lambda: ior(proxy, {}))
show(lambda: type(proxy)([]))
show(lambda: dict(proxy))


class Doubling(dict):
    def __missing__(self, key):
        return key * 2


show(lambda: (Doubling(a=1)["b"], Doubling().get("b"), type(Doubling().copy()).__name__, type(Doubling.fromkeys("a")).__name__))


class Clearing:
    def __hash__(self):
        return 1

    def __eq__(self, other):
        victim.clear()
        return False


victim = {Clearing(): 1}
victim[Clearing()] = 2
print(list(victim.values()))
