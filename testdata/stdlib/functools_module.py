# flags: --allow-dunder-attr __name__ --allow-dunder-attr __doc__ --allow-dunder-attr __wrapped__
import operator as op
from collections import abc
from functools import *


def attempt(f, *args, **kwargs):
    try:
        print(f(*args, **kwargs))
    except Exception as e:
        print(type(e).__name__, e)


def show(*args, **kwargs):
    "Shows."
    return args, kwargs


for name in "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor iadd ior lt le eq ne gt ge is_ is_not concat".split():
    attempt(getattr(op, name), 7, 2)
print(op.not_([]), op.truth([0]), op.is_none(None), op.index(True), op.neg(1), op.inv(1), op.call(show, 1, a=2))
print(op.countOf("banana", "a"), op.indexOf("banana", "n"), op.contains([1], 1), op.length_hint(iter([1, 2])), op.length_hint(1, 5))
print(op.itemgetter(1)("ab"), op.itemgetter(-1, 0)([1, 2]), op.attrgetter("real.imag", "real")(3), op.methodcaller("split", sep="a")("bab"))
print(op.itemgetter(1, "a"), op.attrgetter("a.b"), op.methodcaller("a", 1, b=2))
for f, *args in [(op.indexOf, [], 1), (op.itemgetter,), (op.itemgetter(1),), (op.attrgetter, 1), (op.methodcaller,), (op.itemgetter(3), [1]),
                 (partial,), (partial, 1), (partial, show, Placeholder), (partial(show, Placeholder, 1),), (partialmethod, 1),
                 (reduce, show, []), (reduce, show, 1), (reduce, op.mul, range(1, 9)), (reduce, op.add, "ab", "c"),
                 (lru_cache, "a"), (cache(show), []), (total_ordering, object), (singledispatch(show),)]:
    attempt(f, *args)


@wraps(show)
def wrapper(): ...


print(wrapper.__name__, wrapper.__doc__, wrapper.__wrapped__ is show)
p = partial(partial(show, Placeholder, Placeholder, 1, a=1), Placeholder, 2, b=2)
print(p(0, 3, a=5), p.args, p.keywords, partial(max, 1, key=abs))


@cache
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


print(fib(300), fib.cache_info(), fib.__name__, fib.cache_parameters())
for typed in False, True:
    small = lru_cache(2, typed)(show)
    print([small(*a)[0] for a in [(1, 1), (2, 1), (1.0, 1), (3, 1), (2, 1), (1, 1), (), (), (1,)]], small(x=1), small(x=1), small.cache_info())
small.cache_clear()
print(small.cache_info(), sorted("bca", key=cmp_to_key(lambda a, b: ord(b) - ord(a))))

for root in "lt le gt ge".split():
    Ordered = total_ordering(type("Ordered", (), {
        "__init__": lambda s, n: setattr(s, "n", n), "__eq__": lambda s, o: s.n == o.n,
        f"__{root}__": lambda s, o: getattr(op, root)(s.n, o.n)}))
    print([f(Ordered(1), Ordered(n)) for f in (op.lt, op.le, op.gt, op.ge) for n in range(3)])


@singledispatch
def kind(x): return "other"
@kind.register
def _(x: int | None): return "int"
@kind.register(abc.Sequence)
def _(x): return "sequence"
@kind.register
def _(x: "str"): return "str"
kind.register(abc.Sized, lambda x: "sized")
print([kind(x) for x in (True, None, [], "", {}, 1.5)], len(kind.registry), kind.dispatch(tuple)(0), kind.__name__)


class Thing:
    method = show
    first = partialmethod(show, 1, x=2)
    static = partialmethod(staticmethod(show), 1)

    def __repr__(self): return "thing"

    @cached_property
    def costly(self):
        print("computing")
        return 5

    @lru_cache
    def double(self, n): return 2 * n

    @singledispatchmethod
    def of(self, x): return "other"

    @of.register
    def _(self, x: int): return "int"

    @singledispatchmethod
    @classmethod
    def made(cls, x): return "other"

    @made.register
    @classmethod
    def _(cls, x: str): return "str"


t = Thing()
print(t.first(2), Thing.first(t), t.static(), t.costly, t.costly, vars(t), t.double(2), t.double.cache_info())
print(t.of(1), t.of(""), Thing.made(""), t.made(1))
