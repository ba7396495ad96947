def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as e:
            print(type(e).__name__, e)


import abc
import numbers
import __future__
from abc import ABC, ABCMeta, abstractmethod
from decimal import Decimal


class Shape(ABC):
    @abstractmethod
    def area(self): return 0

    @property
    @abstractmethod
    def name(self): ...

    @classmethod
    @abstractmethod
    def make(cls): ...


class Half(Shape):
    def area(self): return super().area() + 1


class Whole(Half):
    name = "whole"

    @classmethod
    def make(cls): return cls()


class Duck(metaclass=ABCMeta):
    @classmethod
    def __subclasshook__(cls, other):
        return hasattr(other, "quack") or NotImplemented


class Mallard:
    def quack(self): ...


class Old(ABC):
    @abc.abstractproperty
    def p(self): ...


attempt(Shape, Half, Old, lambda: Whole.make().area(), lambda: isinstance(Mallard(), Duck), lambda: isinstance(1, Duck),
        lambda: issubclass(Mallard, Shape), lambda: Half.register(Mallard), lambda: issubclass(Mallard, Shape),
        lambda: Shape.register(1), lambda: Whole.register(Shape), lambda: issubclass(1, Shape), lambda: type(Shape))
Half.name = Half.make = None
attempt(Half, lambda: abc.update_abstractmethods(Half)().area())

tower = (numbers.Number, numbers.Complex, numbers.Real, numbers.Rational, numbers.Integral)
for value in (1, True, 1.5, 1j, Decimal(1), "1"):
    print([isinstance(value, kind) for kind in tower])
numbers.Real.register(Mallard)
attempt(*tower[1:], lambda: [issubclass(Mallard, kind) for kind in tower])
print(__future__.annotations, __future__.division.getMandatoryRelease(), __future__.all_feature_names)
