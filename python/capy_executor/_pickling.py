"""Pickling what pickle cannot find by its name."""

import importlib
import pickle
import reprlib
import types
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from ._classes import is_named_tuple
from ._names import loaded, member_of


class Made:
    """Is unpickled, or deeply copied, as the result of a call."""

    def __init__(self, make: Callable[..., object], *args: object) -> None:
        self._call = (make, args)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


def module_member(module: str, name: str) -> object:
    return getattr(importlib.import_module(module), name)


def _classes_named(module: str, name: str) -> list[type]:
    found: dict[int, type] = {}
    unseen: list[type] = [object]
    while unseen:
        if id(cls := unseen.pop()) not in found:
            found[id(cls)] = cls
            unseen += type.__subclasses__(cls)
    return [cls for cls in found.values() if cls.__qualname__ == name and str(getattr(cls, "__module__", None)) == module]


def hidden_class(module: str, name: str) -> type:
    with suppress(ImportError):  # an extension may make up the name of a module
        importlib.import_module(module)
    if len(found := _classes_named(module, name)) != 1:
        raise pickle.UnpicklingError(f"this Python has {len(found)} classes named {module}.{name}")
    return found[0]


def tuple_class(module: str, name: str, fields: tuple[str, ...]) -> type:
    return namedtuple(name, fields, rename=True, module=module)


def portable_class(cls: type) -> object:
    """Return what pickles as a class, also if no module shows that, as with the classes of iterators."""
    module, name = str(cls.__module__), cls.__qualname__  # the class of Cython's functions has a descriptor there
    if loaded(f"{module}.{name}") is cls:
        return cls
    if cls.__bases__ == (tuple,) and is_named_tuple(cls):
        return Made(tuple_class, module, cls.__name__, member_of(cls, "_fields"))
    is_findable = "<locals>" not in name and _classes_named(module, name) == [cls]
    return Made(hidden_class, module, name) if is_findable else cls


def portable_tool(tool: object) -> object:
    """Return what pickles as a value. smolagents' @tool gives an instance of a local class, under its function's name."""
    function = member_of(type(tool), "forward")
    function = getattr(function, "__func__", function)
    if isinstance(function, types.FunctionType) and loaded(f"{function.__module__}.{function.__name__}") is tool:
        return Made(module_member, function.__module__, function.__name__)
    return tool


def members_of(module: types.ModuleType) -> Iterator[tuple[int, Made]]:
    """Give the id of each public member, and what pickles as that. A copy of one would be cut off from its module."""
    for name, member in vars(module).copy().items():
        if not name.startswith("_"):
            yield id(member), Made(module_member, module.__name__, name)


def describe(value: object) -> str:
    shortener = reprlib.Repr()
    shortener.maxother = 100
    return f"the {type(value).__qualname__} {shortener.repr(value)}"


class _Nowhere:
    def write(self, data: object) -> None:
        pass


def check_pickles(parts: Iterable[tuple[Callable[[], str], object]], protocol: int, advice: str) -> None:
    """Try parts out, and say which one fails. pickle's own error names only what it met deep inside."""
    pickler = pickle.Pickler(_Nowhere(), protocol)
    for name, part in parts:
        try:
            pickler.dump(part)
        except Exception as error:
            raise pickle.PicklingError(f"cannot pickle {name()}: {error}. {advice}") from error
