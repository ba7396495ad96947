# flags: --allow-import * --allow-dunder * --allow-dunder-attr * --allow-builtin *
from typing import *

def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


T, U, D = TypeVar("T"), TypeVar("U"), TypeVar("D", default=int)
Ts = TypeVarTuple("Ts")
attempt(lambda: Generic[D, T])
attempt(lambda: Generic[*Ts, D])
for subscript in (*tuple[int, str],), (*tuple[int, ...],), (*tuple[int, ...], *tuple[str, ...]):
    attempt(lambda: tuple[T, *Ts, U][subscript])
attempt(lambda: list[T][*tuple[int, ...]])


class Box[V](NamedTuple):
    item: V


print(Box.__bases__, Box[int], Box[int](1), Box.__parameters__)


@no_type_check
class Form:
    def fill(self, age: int): ...

    @staticmethod
    def blank(age: int): ...

    class Part:
        size: int


print(get_type_hints(Form.fill), get_type_hints(Form.blank), get_type_hints(Form.Part))

from functools import singledispatch


@singledispatch
def show(x, extra=None):
    return "any"


@show.register
def _(x: int, extra: Later = None, more: "Later" = None):
    return "int"


def unresolved(x: Later): ...


print(show(1), show(""))
try:
    show.register(unresolved)
except TypeError as error:
    print(str(error).endswith("is an unresolved forward reference."))
