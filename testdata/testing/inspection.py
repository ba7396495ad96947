import abc
import collections
import dataclasses
import functools
import inspect
import math
from typing import Optional


def full(a, b: int = 1, /, c: Optional[str] = None, *rest: float, d, e: list[int] = (), **options) -> "Shape":
    """First.

        Indented.
    Last.
    """


def plain(a, b, c=3):
    pass


class Shape(abc.ABC):
    def __init__(self, sides: int, *, name="s"):
        pass

    def __call__(self, z):
        pass

    @abc.abstractmethod
    def area(self, unit):
        """The area."""

    @classmethod
    def make(cls, n):
        pass


class Square(Shape):
    def area(self, unit):
        yield


@dataclasses.dataclass
class Row:
    x: int
    tags: list = dataclasses.field(default_factory=list)
    y: float = dataclasses.field(default=0.0, kw_only=True)


class Empty:
    def one(self):
        pass

    @property
    def two(self):
        raise OSError


async def waits():
    pass


async def streams():
    yield


def attempt(action, *args, **kwargs):
    try:
        print(action(*args, **kwargs))
    except (TypeError, ValueError) as e:
        print(type(e).__name__, e)


square = Square(4)
for target in [
    full, Shape, square, square.area, Square.area, Square.make, Row, Empty, lambda *, k=1: 0, functools.partial(plain, 1),
    functools.partial(plain, b=2), functools.wraps(plain)(lambda *a: 0), functools.cache(plain), 1,
    collections.namedtuple("Pair", "a b", defaults=[0]),
]:
    attempt(inspect.signature, target)
signature = inspect.signature(full)
for p in signature.parameters.values():
    print(repr(p), p.kind, repr(p.kind), p.kind.description, p.default is p.empty, p.annotation)
print(signature.format(max_width=20), signature == inspect.signature(full), signature.replace(parameters=[]))
for target in full, plain, lambda a, /: 0:
    for args, kwargs in ((), {}), ((1, 2), {"d": 1}), ((1, 2, 3, 4), {"d": 1, "z": 2}), ((1, 2, 3), {"c": 1}), ((), {"a": 1}), ((1,), {}):
        attempt(inspect.signature(target).bind, *args, **kwargs)
        attempt(inspect.signature(target).bind_partial, *args, **kwargs)
bound = signature.bind(1, d=2, z=3)
print(bound.args, bound.kwargs)
bound.apply_defaults()
print(bound.args, bound.kwargs, inspect.getcallargs(plain, 1, b=2))
P = inspect.Parameter
attempt(P, "for", P.KEYWORD_ONLY)
attempt(P, "a", P.VAR_KEYWORD, default=1)
attempt(inspect.Signature, [P("a", P.KEYWORD_ONLY), P("b", P.POSITIONAL_ONLY)])
attempt(inspect.Signature, [P("a", 1, default=1), P("b", 1)])
print(inspect.getfullargspec(full), inspect.getfullargspec(square.area), sep="\n")
print(inspect.get_annotations(full, eval_str=True)["return"])

predicates = """isabstract isasyncgen isasyncgenfunction isawaitable isbuiltin isclass iscoroutine iscoroutinefunction
    isdatadescriptor isfunction isgenerator isgeneratorfunction ismethod ismodule isroutine""".split()
running = waits()
for value in plain, Shape, Square, square, square.area, square.area(1), waits, running, streams, streams(), len, math, Empty.two:
    print([name for name in predicates if getattr(inspect, name)(value)])
running.close()
print([name for name, _ in inspect.getmembers(Empty, inspect.isfunction)], inspect.getmro(Square))
print(repr(inspect.getdoc(full)), inspect.getdoc(square.area), inspect.getdoc(plain), type(inspect.getattr_static(Empty(), "two")))
