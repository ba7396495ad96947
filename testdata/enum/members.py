def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as e:
            print(type(e).__name__, e)


import enum
from dataclasses import dataclass
from enum import *


class Color(Enum):
    RED = 1
    GREEN = auto()
    CRIMSON = 1
    name = "n"
    LIST = [1]
    _ignore_ = ["temp"]
    temp = 3
    limit = nonmember(9)
    __secret = 4

    class Inner: ...

    @property
    def label(self): return self.name.title()

    @classmethod
    def _missing_(cls, value):
        return cls.RED if value == "r" else 5 if value == "bad" else None


attempt(lambda: list(Color), lambda: (Color, type(Color), len(Color), bool(Color.RED)), lambda: (str(Color.RED), f"{Color.RED:>10}"),
        lambda: (Color(2), Color["CRIMSON"], Color("r"), Color([1]), Color(Color.RED)), lambda: Color(7), lambda: Color("bad"), lambda: Color["x"],
        lambda: Color.BLUE, lambda: Color.value, lambda: (Color.name, Color.name.name, Color.RED.name, Color.RED.label, Color.limit),
        lambda: (1 in Color, 7 in Color, Color.RED in Color, [1] in Color), lambda: Color.RED < Color.GREEN, lambda: Color.RED == 1,
        lambda: setattr(Color, "RED", 2), lambda: delattr(Color, "RED"), lambda: setattr(Color.RED, "value", 2), lambda: list(reversed(Color)),
        lambda: (Color._member_names_, list(Color._member_map_), Color._value2member_map_),
        lambda: {Color.RED: 1}[Color(1)], lambda: unique(Color), lambda: Color("a", "b"), lambda: Enum(1), lambda: hasattr(Color, "temp"),
        lambda: [n for n in dir(Color) if n[0] != "_"], lambda: [n for n in dir(Color.RED) if n in ("label", "value", "limit")])
match Color(1):
    case Color.GREEN: print("green")
    case Color.RED: print("red")


class Level(IntEnum):
    LOW = 1
    HIGH = 5
    TOP = auto()


class Word(StrEnum):
    HELLO = auto()
    title = "T"


class Status(str, Enum):
    OK = "ok"


class Ratio(float, ReprEnum):
    HALF = 0.5


class Planet(Enum):
    EARTH = (5.9, 6.3)

    def __init__(self, mass, radius):
        self.mass = mass


@dataclass
class Size:
    legs: int
    tail: bool = True


class Animal(Size, Enum):
    DOG = 4


class Upper(Enum):
    @staticmethod
    def _generate_next_value_(name, start, count, last_values): return name * count


class Twice(Upper):
    A = auto()
    B = auto(), 1
    C = member(len)


for m in (Level.TOP, Word.HELLO, Word.title, Status.OK, Ratio.HALF, Planet.EARTH, Animal.DOG, *Twice):
    print(repr(m), m, f"{m}", "%s" % (m,), repr(m.value))
attempt(lambda: (Level.LOW + 1, Level.LOW == 1, sorted([Level.TOP, Level.LOW]), [0, 1][Level.LOW], f"{Level.HIGH:03d}", int(Level.LOW), Level(5.0)),
        lambda: (Word.HELLO.title(), Status.OK == "ok", Status("ok").upper(), "x" + Status.OK, {"ok": 1}[Status.OK], Planet(5.9, 6.3).mass),
        lambda: list(Enum("E", "a, b c", start=5)), lambda: list(IntEnum("E", {"a": 3})), lambda: list(Enum("E", [("a", 3)], type=float)),
        lambda: list(StrEnum("E", ["A"])), lambda: StrEnum("E", {"a": 1}), lambda: IntEnum("E", {"a": "x"}), lambda: Enum("E", "a a"),
        lambda: Enum("E", "_a_"), lambda: Enum("E", "mro"), lambda: verify(CONTINUOUS)(Level), lambda: verify(UNIQUE)(Color), lambda: STRICT)
try:
    class More(Color):
        BLUE = 3
except TypeError as e:
    print(e)


class Perm(Flag):
    NONE = 0
    R = 4
    W = 2
    X = 1
    RW = R | W
    BIG = auto()


class Bits(IntFlag):
    A = auto()
    B = auto()


for m in (Perm.R | Perm.X, Perm.R | Perm.W, ~Perm.R, Perm.R & Perm.W, Perm(15), Perm(-1), Perm.RW ^ Perm.W, Bits.A | 8, 2 | Bits.A, Bits(0), ~Bits.A, Bits(8), Bits(-8)):
    print(repr(m), m, m.name, m.value, list(m), len(m), bool(m))
attempt(lambda: (list(Perm), Perm), lambda: (Perm.R in Perm.RW, Perm.X in Perm.RW, 5 in Perm, 64 in Perm, Perm(5) is Perm(5)), lambda: 1 in Perm.R,
        lambda: Perm(64), lambda: Perm(-64), lambda: Perm("a"), lambda: Perm.R | 1, lambda: Bits.A + 2, lambda: Flag("F", "a b", boundary=CONFORM)(7),
        lambda: Flag("F", "a b", boundary=EJECT)(7), lambda: str(Flag("F", "a b")(0)), lambda: Flag("F", [f"f{i}" for i in range(70)]).f69,
        lambda: verify(NAMED_FLAGS)(Flag("F", {"a": 1, "b": 7})), lambda: enum.show_flag_values(5), lambda: enum.bin(-11, 8))
