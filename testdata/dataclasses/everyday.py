# flags: --allow-dunder __post_init__
def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as e:
            print(type(e).__name__, e)


from abc import ABC, abstractmethod
from collections import defaultdict, namedtuple
from dataclasses import *
from typing import ClassVar, Generic, Optional, TypeVar


@dataclass(order=True)
class Item:
    rank: int
    name: str = field(default="x", compare=False, metadata={"unit": "m"})
    tags: list[str] = field(default_factory=list, repr=False)
    next: Optional[Item] = None
    count: ClassVar[int] = 0
    other: "ClassVar[int]" = 1


attempt(lambda: Item(1), lambda: vars(Item(1, tags=[2])), Item, lambda: Item(1, 2, 3, 4, 5), lambda: Item(1, rank=2), lambda: Item(1, nam=2),
        lambda: (Item(1, "a") == Item(1, "b"), Item(1) != Item(2), Item(1) < Item(2), Item(2) >= Item(2), Item(1) == 1), lambda: Item(1) < 1,
        lambda: hash(Item(1)), lambda: [(f.name, f.default is MISSING, dict(f.metadata)) for f in fields(Item)], lambda: fields(Item)[2].type,
        lambda: (Item.name, hasattr(Item, "tags"), Item.count), lambda: replace(Item(1), name="z"), lambda: replace(Item(1), z=1),
        lambda: (is_dataclass(Item), is_dataclass(Item(1)), is_dataclass(1)), lambda: fields(1), lambda: asdict(Item), lambda: replace(1))
loop = Item(1)
loop.next = loop
print(loop)
match Item(3, "m"):
    case Item(rank, name): print(rank, name)


@dataclass(frozen=True)
class Point:
    x: int
    y: int = 0


class Loose(Point): ...


attempt(lambda: setattr(Point(1), "x", 2), lambda: delattr(Point(1), "x"), lambda: setattr(Point(1), "z", 2), lambda: setattr(Loose(1), "z", 2),
        lambda: setattr(Loose(1), "y", 2), lambda: hash(Point(1, 2)) == hash((1, 2)), lambda: len({Point(1), Point(1), Loose(1)}), lambda: Loose(1))
Pair = namedtuple("Pair", "a b")
nested = Item(1, tags=[Point(1), (Point(2),), {"k": Point(3)}, Pair(Point(4), 0), defaultdict(list, a=[Point(5)])])
attempt(lambda: asdict(nested), lambda: astuple(nested), lambda: asdict(Point(1), dict_factory=list), lambda: astuple(Point(1), tuple_factory=list))


@dataclass
class Scaled:
    base: int
    scale: InitVar[int] = 2
    total: int = field(init=False)
    _: KW_ONLY
    unit: str

    def __post_init__(self, scale):
        self.total = self.base * scale


@dataclass(slots=True)
class Slim(Scaled):
    extra: int = 5

    def __post_init__(self, scale):
        super().__post_init__(scale + 1)


@dataclass(slots=True, frozen=True, kw_only=True)
class Tight:
    a: int = 1


attempt(lambda: Scaled(3, unit="m"), lambda: Scaled(3), lambda: Scaled(1, 2, 3, unit="m"), lambda: Slim(3, 1, unit="s"), lambda: InitVar[int],
        lambda: replace(Scaled(3, unit="m"), total=1), lambda: replace(Scaled(3, unit="m"), scale=5), Tight, lambda: Tight(1), lambda: vars(Tight()))


class Positive:
    def __set_name__(self, owner, name): self.name = "_" + name
    def __get__(self, obj, owner): return 1 if obj is None else getattr(obj, self.name)
    def __set__(self, obj, value): setattr(obj, self.name, abs(value))


class Runner(ABC):
    @abstractmethod
    def __repr__(self): ...


@dataclass
class Checked[T](Runner):
    n: int = Positive()


@dataclass
class Failure(Exception):
    code: int


attempt(Checked, lambda: Checked[int](-4), lambda: (Failure(3), str(Failure(3))))
print([Point(i) for i in range(3)])
Point.y = property(lambda self: "late", lambda self, value: None)
print(Point(1))

made = make_dataclass("Made", ["a", ("b", int), ("c", int, field(default=3))], namespace={"f": lambda self: self.c}, order=True)
attempt(lambda: made(1, 2), lambda: made(1, 2).f(), lambda: made, lambda: make_dataclass("C", ["a", "a"]), lambda: make_dataclass("C", ["if"]),
        lambda: make_dataclass("C", ["a b"]), lambda: make_dataclass("C", [("a", list, [])]), lambda: make_dataclass("C", [("a", int, 1), "b"]),
        lambda: make_dataclass("C", [], bases=(Point,)), lambda: make_dataclass("C", [], bases=(Item,), frozen=True),
        lambda: make_dataclass("C", [], order=True, eq=False), lambda: make_dataclass("C", [], namespace={"a": field()}),
        lambda: make_dataclass("C", [], namespace={"__lt__": None}, order=True), lambda: field(default=1, default_factory=list),
        lambda: hash(make_dataclass("C", ["a"], unsafe_hash=True)(1)) == hash((1,)))
