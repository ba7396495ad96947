# flags: --allow-import * --allow-dunder * --allow-dunder-attr * --allow-builtin *
import array
import collections
import contextlib
import copy
import dataclasses
import datetime
import enum
import fractions
import functools
import inspect
import json
import numbers
import sys
import time
import typing


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


class Dated(datetime.date, enum.Enum):
    pass


for base in enum.Enum, enum.StrEnum, Dated:

    def define():
        class Bad(base):
            def __new__(cls, value):
                return super().__new__(cls, value)

            A = 1

    attempt(define)


class Mode(enum.Flag):
    READ = 1
    NOTHING = None


print(dir(Mode), dir(Mode.READ), Mode._boundary_, enum.IntFlag._boundary_, enum.IntEnum._member_type_, Mode._value_repr_)
attempt(lambda: Mode.READ & Mode.NOTHING)
attempt(lambda: ~Mode.NOTHING)


class LikeAClass:
    def __init__(self, *bases):
        self.__bases__ = bases


root = LikeAClass()
print(issubclass(LikeAClass(LikeAClass(root)), root), issubclass(LikeAClass(int), int), isinstance(1, root))
attempt(lambda: type("a\0", (), {}))
attempt(lambda: type("A", (list[int],), {}))
attempt(lambda: type("A", (type(typing.Never),), {}))
try:
    array.array("i").__imul__("twice")
except TypeError:
    print("TypeError")

view = memoryview(b"abc")
hash(view)
view.release()
print(hash(view) == hash(b"abc"))


class Applied(functools.partial):
    pass


print(Applied(Applied(min, 2), 1).args)
attempt(lambda: functools.partial(min).__setstate__((None, (), {}, None)))
print(copy.replace(time.gmtime(0), tm_year=2000)[:2], sys.flags.optimize, json.dumps.__module__, "argv" in vars(sys))
attempt(lambda: time.struct_time(range(10), {"tm_zone": "UTC"}))

space = {}
exec("def f(): pass\nclass K: pass\nname = __name__", space)
print(space["f"].__module__, space["K"], space["name"])


def steps():
    yield inspect.getgeneratorstate(running)


running = steps()
print(inspect.getgeneratorstate(running), next(running), inspect.getgeneratorstate(running), list(running))
print(inspect.getgeneratorstate(running), steps.__code__.co_flags, (lambda *a, **k: 0).__code__.co_flags)


class Manager(contextlib._GeneratorContextManager):
    pass


with Manager(lambda n: iter([n]), (3,), {}) as entered:
    print(entered)


class Half:
    def __float__(self):
        return 0.5


numbers.Real.register(Half)
print(Half() * fractions.Fraction(1, 2))

looped = dataclasses.field()
looped.type = looped
print(repr(looped)[:25])

T, Ts, Us = typing.T, typing.TypeVarTuple("Ts"), typing.TypeVarTuple("Us")
attempt(lambda: tuple[*Ts, *Us][int])
attempt(lambda: typing.Generic[T][int])
attempt(lambda: typing.List[typing.Generic[T]])
attempt(lambda: hash(typing.Annotated[int, []]))
attempt(lambda: typing.TypeAliasType("A", int, type_params=(1,)))
print(typing.Literal[int], typing.TypedDict("A", {}).__orig_bases__ == (typing.TypedDict,), "__args__" in dir(list[int]))


class Meddler:
    comparisons = 0

    def __hash__(self):
        return 1

    def __eq__(self, other):
        Meddler.comparisons += 1
        if Meddler.comparisons == 2:
            left.clear()
        return True


left, right = (collections.OrderedDict.fromkeys([Meddler(), 2]) for _ in "ab")
attempt(lambda: left == right)


def twice():
    class Twice(enum.Enum):
        vars().update({"A": 1}, A=2)


attempt(twice)


class Slotted(property):
    __slots__ = ("__doc__",)


documented = property(steps, doc=None)
documented.__doc__ = "kept"
print(Slotted(doc="given").__doc__, documented.getter(twice).__doc__)
