# flags: --allow-dunder * --allow-dunder-attr *
def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as e:
            print(type(e).__name__, e)


from typing import *
from abc import abstractmethod

T, U = TypeVar("T"), TypeVar("U", default=str)


class Box(Generic[T]):
    kind = "box"
    def __init__(self, item: T): self.item = item


class Two(Box[int], Generic[T, U]): ...
class Stack(List[T]): ...
class Lookup(Mapping[str, T], Generic[T]): ...
class New[A: int, B: (int, str), *Cs, **D]: ...


def declare(*bases, **body):
    class C(*bases):
        pass
    return C


attempt(lambda: Box[int], lambda: vars(Box[int](1)), lambda: Box[int].kind, lambda: Box[int, str], lambda: Two[int], lambda: Two.__mro__,
        lambda: Two.__orig_bases__, lambda: Stack.__mro__, lambda: Stack[int]([1]), lambda: Lookup.__bases__, lambda: Lookup.__parameters__,
        lambda: New[int, str, int, int, [bytes]], lambda: New.__orig_bases__, lambda: New.__type_params__[0].__bound__,
        lambda: New.__type_params__[1].__constraints__, lambda: declare(Box[int])[int], lambda: declare(Generic),
        lambda: declare(List[U], Generic[T]), lambda: declare(Optional), lambda: declare(int | str), lambda: Generic[int], lambda: Generic[T, T],
        lambda: (U.has_default(), U.__default__, T.__default__, T.__name__, List[int].__name__, List[int].__origin__))


@runtime_checkable
class Closer(Protocol):
    def close(self): return "default"


@runtime_checkable
class Named(Closer, Protocol[T]):
    name: str


class Hidden(Protocol):
    @abstractmethod
    def run(self): ...


class File:
    def __init__(self): self.name = "f"
    def close(self): ...


class Explicit(Closer): ...
class Mixed(Closer, Box): ...


attempt(lambda: (isinstance(File(), Closer), isinstance(File(), Named), isinstance(1, Closer), issubclass(File, Closer)),
        lambda: issubclass(File, Named), lambda: isinstance(1, Hidden), Closer, declare(Hidden), lambda: Explicit().close(),
        lambda: Explicit(1), lambda: Mixed(5).item, lambda: isinstance(File(), Explicit), lambda: sorted(get_protocol_members(Named)),
        lambda: (is_protocol(Named), is_protocol(Explicit), is_protocol(Protocol)), lambda: declare(File, Protocol),
        lambda: runtime_checkable(File), lambda: Named[int], lambda: declare(Iterable[T], Protocol).__bases__,
        lambda: [isinstance(x, p) for x in (1, 1.5, "a") for p in (SupportsInt, SupportsIndex, SupportsAbs, SupportsRound)])


class Point(NamedTuple):
    "A point."
    x: int
    y: "Missing" = 0
    origin = "class constant"

    def norm(self): return self.x + self.y
    @property
    def twice(self): return self._replace(x=2 * self.x)
    def __str__(self): return "point"


class Cell[V](NamedTuple):
    value: V


def misordered():
    class C(NamedTuple):
        a: int = 1
        b: int


attempt(lambda: Point(1), lambda: (Point(1, 2).norm(), Point(1).twice, str(Point(1)), Point.origin, Point._field_defaults), Point,
        lambda: (Point.__annotations__, Point.__doc__, Point.__bases__), lambda: Cell[int](1), misordered, lambda: declare(NamedTuple, File),
        lambda: NamedTuple("P", [("a", int), ("b", str)])(1, b="x"))


class Movie(TypedDict):
    title: str
    year: NotRequired[int]


class Review(Movie, total=False):
    stars: Required[ReadOnly[int]]
    text: str


attempt(lambda: Movie(title="a"), lambda: type(Review({"a": 1})), lambda: get_type_hints(Review), lambda: isinstance({}, Movie),
        lambda: [sorted(k) for k in (Review.__required_keys__, Review.__optional_keys__, Review.__readonly_keys__)],
        lambda: (Review.__total__, Review.__bases__, is_typeddict(Review), is_typeddict(dict)), lambda: declare(Movie, File),
        lambda: TypedDict("D", {"a-b": int}, total=False).__optional_keys__, lambda: declare(TypedDict, Generic[T])[int](a=1))
