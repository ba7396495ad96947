# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def first[T](items: list[T], default: T = None) -> T:
    return items[0] if items else default, T
value, T1 = first([1])
print(value, T1, type(T1).__name__, first.__type_params__, first.__annotations__, attempt.__type_params__)
attempt(lambda: T)
def kinds[A: Later, B: (int, str), C = list[A], *Ts = *tuple[int], **P = [int]](): pass
A, B, C, Ts, P = kinds.__type_params__
attempt(lambda: A.__bound__)
class Later: pass
print(A.__bound__, A.__constraints__, B.__bound__, B.__constraints__, C.__default__, Ts.__default__, P.__default__)
print([type(p).__name__ for p in kinds.__type_params__], A.__name__, A.has_default(), C.has_default())
class Box[T]:
    kind = T
    def __init__(self, item: T): self.item = item
    def pair[U](self, other: U) -> tuple[T, U]: return T, U
print(Box.__type_params__, Box.kind, Box(1).item, Box(1).pair(2), Box.pair.__annotations__, Box.pair.__qualname__)
print(Box[int], Box[int](5).item, [c.__name__ for c in Box.__mro__])
class Sub[K, V](Box[K], dict[K, V]): pass
class Concrete(Box[int]): pass
print([c.__name__ for c in Sub.__mro__], Concrete(3).item, Concrete.__type_params__)
class Outer:
    Base = Later
    class Inner[T: Base](Base): pass
    type Member = list[Base]
print(Outer.Inner.__bases__[0], Outer.Inner.__type_params__[0].__bound__, Outer.Member.__value__, Outer.Inner.__qualname__)
class Private[__T]:
    seen = __T
print(Private.seen)
type Number = int | float
type Pair[T] = tuple[T, T]
type Tree = list[Tree] | Undefined
print(Number, Number.__name__, Number.__value__, Number.__type_params__, type(Number).__name__)
print(Pair.__value__, Pair.__type_params__, Pair[int], Number | None)
attempt(lambda: Tree.__value__)
Undefined = None
print(Tree.__value__)
attempt(lambda: Number[int])
attempt(Number)
made = []
for _ in range(2):
    def fresh[T](): return T
    made.append(fresh)
print(made[0]() is made[1]())
