# flags: --allow-dunder-attr *
"""One call, pattern or handler meets other callees and classes each time round."""


def attempt(action, *args):
    try:
        return action(*args)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def plain(a, b=2, *, c=3): return a, b, c
def swapped(a, c=20, b=30): return a, b, c
def needy(a, b, *, c, d, e): return a
def early(a, b, /, c): return a
def twice(b, c=1): return b
def greedy(*args, **kwargs): return args, kwargs
def lazy(a, b, c): yield a, b, c


class Made:
    def __init__(self, a, *, b, c=0): self.seen = a, b, c
    def __call__(self, a, c, b): return a, b, c
    def __repr__(self): return f"Made{self.seen}"
    def method(self, a, b, c): return a, b, c


class Failure(Exception):
    def __init__(self, a, b=5, c=6):
        self.code = b


made = Made(0, b=0)
callees = [plain, swapped, needy, early, twice, greedy, Made, made, made.method, Made.method, Failure, dict, plain]
for first in callees:
    namespace = lambda callee: callee(1, c=8, b=9)
    print(repr(attempt(namespace, first)), repr(attempt(lambda: first(*[1], **{"c": 8, "b": 9}))), repr(attempt(lambda: first(1))))
print(next(lazy(1, c=2, b=3)), Failure(1, 2).args, Failure(1, b=3).args, attempt(Failure))


def call(): return plain(1, b=0)


print(call())
plain.__kwdefaults__["c"] = 4
print(call())
plain.__kwdefaults__ = {}
print(attempt(call))
plain.__kwdefaults__, plain.__defaults__ = {"c": 5}, (6, 7)
print(call(), plain(c=0))

options = {"x": 1}
print(greedy(**options)[1] is options, greedy(**options, y=2), attempt(lambda: greedy(x=0, **options)), options)
for bad in (1, [("a", 1)], {1: 2}):
    print(attempt(lambda: greedy(**bad)), attempt(lambda: {**bad}), sep=" | ")
print(greedy(*range(70), **{f"k{i}": i for i in range(10)})[1]["k9"])


class Point:
    __match_args__ = ("x", "y")
    def __init__(self, x, y): self.x, self.y = x, y


class Slotted:
    __slots__ = __match_args__ = ("x", "y")


class Derived(Point):
    pass


def describe(subject, kind):
    global Kind
    Kind = kind
    match subject:
        case int(n) | str(n): return "whole", n
        case Kind(first, second): return first, second
        case Kind(x=only): return "only", only
        case {"x": x, "y": y}: return "mapping", x, y
    return "other"


half = Slotted()
half.x = 1
subjects = [Point(1, 2), Derived(3, 4), half, 5, True, "s", {"x": 1, "y": 2}, {"x": 1}, None]
for change in (
    lambda: None, lambda: setattr(half, "y", 2), lambda: setattr(Point, "__match_args__", ("y", "x")),
    lambda: setattr(Point, "y", property(lambda self: "computed")), lambda: setattr(Point, "__match_args__", ("x", "x")),
    lambda: setattr(Point, "__match_args__", ("x",)), lambda: delattr(half, "x"),
):
    change()
    for kind in (Point, Point, Slotted, Slotted):
        print([attempt(describe, subject, kind) for subject in subjects])

First, Second = KeyError, IndexError
for raised in (KeyError, ValueError, ValueError, KeyError):
    try:
        try:
            raise raised
        except (First, Second):
            print("inner", isinstance(raised(), (First, Second)))
    except Exception:
        print("outer")
        First = ValueError


class Context:
    def __init__(self, name): self.name = name
    def __enter__(self): return self.name
    def __exit__(self, kind, *rest):
        if self.name == "b":
            with Context("inside") as name:
                print(name)
        print("left", self.name, kind)
        return self.name == "a"


for _ in range(2):
    with Context("a") as a, Context("b") as b:
        print(a, b)
        raise KeyError

class Node:
    def __init__(self, key, left=None, right="r"):
        self.key = key
        self.count = 0
        self.right = right
        self.left = left
        self.count = 1


class Watched(Node):
    def __setattr__(self, name, value): vars(self)[name + "!"] = value


class Fixed(Node):
    left = property(lambda self: "fixed", lambda self, value: print("setting", value))


for change in (lambda: None, lambda: setattr(Node.__init__, "__defaults__", (1, 2, 3)), lambda: setattr(Node, "count", property())):
    change()
    for kind in (Node, Watched, Fixed):
        print([attempt(lambda: vars(make())) for make in (lambda: kind(1), lambda: kind(2, 3), lambda: kind(4, 5, 6), lambda: kind())])
