def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def every(a, b=2, /, c=3, *rest, d, e=5, **more):
    return a, b, c, rest, d, e, more
attempt(every, 1, d=4)
attempt(every, 1, 2, 3, 4, 5, d=6, e=7, a=8, b=9)
attempt(every, 1, c=0, d=0)
attempt(every)
attempt(every, 1)
attempt(every, 1, 2, 3, c=1, d=1)

def none(): pass
def one(a): return a
def three(a, b, c): return a, b, c
def optional(a, b=1): return a, b
def keywords(*, a, b, c=0): return a, b, c
def positional(a, b, /): return a, b
def mixed(a, *, key=1): return a, key
attempt(none, 1)
attempt(none, 1, 2)
attempt(none, a=1)
attempt(one, 1, 2)
attempt(one, 1, a=2)
attempt(three)
attempt(three, 1)
attempt(three, b=1, a=2)
attempt(three, c=1, b=2, a=3)
attempt(optional, 1, 2, 3)
attempt(keywords)
attempt(keywords, 1)
attempt(keywords, 1, a=1, b=2)
attempt(positional, a=1, b=2)
attempt(positional, 1, b=2)
attempt(mixed, 1, 2, key=3)
attempt(mixed, 1, kye=3)
attempt(lambda x: x)
class C:
    def method(self, a): return a
    def private(self, __p=1, *, __q=2): return __p, __q
attempt(C().method)
attempt(C().method, 1, 2)
attempt(C().private, _C__p=3, _C__q=4)
attempt(C().private)
attempt(C, 1)

def shared(items=[]):
    items.append(len(items))
    return items
shared()
print(shared(), shared([]))

def log(v):
    print("evaluate", v)
    return v
def order(a=log(1), *, b=log(2)): pass
def collect(*args, **kwargs): return args, kwargs
print(collect(log(1), *log([2]), log(3), k=log(4), *log([5]), **log({"z": 6}), j=log(7)))
print(collect(*"ab", *range(2), **{"x": 1}, **{"y": 2}), collect(*()), collect(**{}), collect(*(i for i in "xy")))
source = {"a": 1}
collect(**source)[1]["b"] = 2
print(source, "-".join(*[["a", "b"]]), "{x}".format(**{"x": 1}), [3, 1, 2].index(*(1,)))
class Mapping:
    def keys(self): return ["p", "q"]
    def __getitem__(self, key): return key * 2
print(collect(**Mapping()), {**Mapping()})
attempt(lambda: collect(*1))
attempt(lambda: collect(0, *1))
attempt(lambda: collect(**1))
attempt(lambda: collect(**{1: 2}))
attempt(lambda: collect(a=1, **{"a": 2}))
attempt(lambda: collect(**{"a": 1}, a=2))
attempt(lambda: collect(**{"a": 1}, **{"a": 2}))
attempt(lambda: (1).real())
attempt(lambda: None())
print(len(collect(*range(1000))[0]), (lambda *a, k=1, **kw: (a, k, kw))(1, z=2), (lambda: (yield))().send(None))
