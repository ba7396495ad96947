# flags: --allow-dunder * --allow-dunder-attr *
def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as e:
            print(type(e).__name__, e)


import abc
import enum
from enum import Enum, EnumMeta, IntEnum


class Coded(bytes, Enum):
    def __new__(cls, value, label):
        member = bytes.__new__(cls, [value])
        member._value_ = value
        member.label = label
        return member

    A = (0, "first")
    B = (1, "second")


class Counted(Enum):
    def __new__(cls):
        member = object.__new__(cls)
        member._value_ = len(cls.__members__) + 1
        return member

    def __init_subclass__(cls):
        print("members", list(cls))


class Two(Counted):
    A = ()
    B = ()

    @enum.property
    def double(self): return self.value * 2

    def __lt__(self, other): return self.value < other.value


class Lenient(EnumMeta):
    def __getitem__(cls, name): return super().__getitem__(name.upper())
    def __call__(cls, value=1, *args, **kwargs): return super().__call__(value, *args, **kwargs)


class Level(IntEnum, metaclass=Lenient):
    LOW = 1
    MIN = 1

    def __str__(self): return super().__str__() + "!"


Two.A._add_alias_("FIRST")
Two.A._add_value_alias_("one")
attempt(lambda: (Coded(1).name, Coded.B.label, bytes(Coded.B)), lambda: (Two.B.double, max(Two), Two.FIRST, Two("one")), lambda: Two.double,
        lambda: setattr(Two.A, "double", 1), lambda: (Level["low"], Level(), str(Level.LOW), Level.__members__), lambda: vars(Two.B))


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...


for bases in ((abc.ABCMeta, EnumMeta), (EnumMeta, abc.ABCMeta)):
    class Square(Shape, Enum, metaclass=type("Both", bases, {})):
        UNIT = 1

        def area(self): return self.value ** 2

    print(repr(Square.UNIT), Square.UNIT.area(), Square.__abstractmethods__)


class NotOuter:
    class Inner: ...


class Outer(Enum):
    __private = 1
    _Outer_x = 2
    _Out__x = 3
    FOREIGN = NotOuter.Inner

    class Inner: ...


print(list(Outer.__members__), Outer._Outer__private, Outer.Inner.__name__)
