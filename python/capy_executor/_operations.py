"""What each operation of the protocol does to an object."""

import builtins
import copy
import enum
import importlib.util
import inspect
import itertools
import math
import operator
import os
import time
import types
from collections import UserString
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ._classes import COMPARISONS, OPERATORS, TEXTS, HostClass, only_stores
from ._encode import is_builtin_iterator, is_plain
from ._gate import Gate, Refusal, Unsupported
from ._lent import Lent
from ._names import loaded, member_of
from ._objects import Kept

Function = Callable[..., Any]

# The outcome of reading a method, which capy then calls by its name.
METHOD = object()
METHOD_TYPES = ("function", "method_descriptor", "cython_function_or_method")
# A generator is read ahead for no longer than this, in seconds.
MAX_READ_AHEAD = 0.02


def _binary(method: str, function: Function, is_reflected: bool = False) -> Function:
    def operate(subject: object, other: object, *modulus: object) -> object:
        if isinstance(other, Lent):  # the script tries that one's method itself
            own = member_of(type(subject), method)
            return own(subject, other, *modulus) if own else NotImplemented
        return function(other, subject, *modulus) if is_reflected else function(subject, other, *modulus)

    return operate


def _operators() -> dict[str, Function]:
    table = {f"__{word}__": _binary(f"__{word}__", getattr(operator, word)) for word in COMPARISONS}
    for word in OPERATORS:
        function = getattr(builtins, word, None) or getattr(operator, f"__{word}__")  # pow may have a modulus
        table[f"__{word}__"] = _binary(f"__{word}__", function)
        table[f"__r{word}__"] = _binary(f"__r{word}__", function, is_reflected=True)
        table[f"__i{word}__"] = _binary(f"__i{word}__", getattr(operator, f"__i{word}__", function))
    return table


def _hash(subject: object) -> object:
    # capy hashes text in its own way, and what is equal to a text must hash as that does.
    return str(subject) if isinstance(subject, UserString) else hash(subject)


def _exit(subject: Any, _class: object, error: BaseException | None, _traceback: object) -> object:
    return type(subject).__exit__(subject, None if error is None else type(error), error, None)


def _iterate(subject: Any, skipped: int = 0) -> object:
    return itertools.islice(subject, skipped, None) if skipped else iter(subject)


def _as_data(subject: object) -> object:
    return dict(subject) if isinstance(subject, dict) else list(subject) if isinstance(subject, list) else None


def _simple() -> dict[str, Function]:
    table = _operators()
    for module, words in (
        (builtins, ("repr", "str", "format", "bytes", "bool", "len", "reversed", "abs", "round", "int", "float", "complex")),
        (operator, ("contains", "getitem", "setitem", "delitem", "neg", "pos", "invert", "index")),
        (math, ("trunc", "floor", "ceil")),
        (copy, ("copy", "deepcopy")),
        (os, ("fspath",)),
    ):
        table |= {f"__{word}__": getattr(module, word) for word in words}
    table["__enter__"] = lambda subject: type(subject).__enter__(subject)
    table["__dir__"] = lambda subject: [name for name in dir(subject) if not name.startswith("_")]
    return table | {"__hash__": _hash, "__iter__": _iterate, "__exit__": _exit, "copy": _as_data}


SIMPLE: Mapping[str, Function] = types.MappingProxyType(_simple())
# None of these changes an object.
FOR_HANDLES = frozenset(("__repr__", "__str__", "__bool__", "__len__", "__hash__", *(f"__{word}__" for word in COMPARISONS)))
FOR_RECORDS = frozenset((*FOR_HANDLES, *TEXTS, "__copy__", "__deepcopy__"))
FOR_ENUMS = frozenset((*FOR_HANDLES, "__iter__", "__getitem__", "__contains__", "__call__"))


def on_handle(host: HostClass, kind: str, name: str, args: list[Any], keywords: Sequence[str]) -> object:
    """Do an operation on an object that is not live, or raise the TypeError that says it cannot be done."""
    subject, is_class = args[0], args[0] is host.cls
    is_enum = is_class and isinstance(subject, enum.EnumMeta)
    if kind in (FOR_ENUMS if is_enum else FOR_RECORDS if host.kind and not is_class else FOR_HANDLES) and not name:
        return subject(args[1]) if kind == "__call__" else SIMPLE[kind](*args)
    if kind == "__call__" and is_class and host.kind == "dataclass" and not name:  # as dataclasses.replace does
        if len(args) - 1 != len(keywords) or not set(host.fields) <= set(keywords) or not only_stores(host.cls):
            raise TypeError(f"only a tool can make a new '{host.cls.__name__}'. Use copy.copy on one, and assign to its fields")
        return subject(**dict(zip(keywords, args[1:])))
    if kind == "__format__" and args[1] == "":
        return format(subject)
    if kind == "copy":
        return subject if host.is_record else None
    if kind == "__dir__" and host.kind:
        return [*host.fields, *(() if is_class else _extra_fields(subject))]
    if kind == "__getattr__" and name in (subject.__members__ if is_enum else () if is_class else host.fields):
        return getattr(subject, name)
    if kind == "__getattr__" and not is_class and name in (extras := _extra_fields(subject)):
        return extras[name]
    if kind == "__getattr__" and not _may_have(subject, name):
        raise AttributeError(f"'{host.cls.__name__}' object has no attribute '{name}'")
    what = "a copy with only its fields" if host.kind else "a handle"
    raise TypeError(f"'{host.cls.__name__}' object is {what}, and only a tool can use its {name or kind}")


def _extra_fields(subject: object) -> dict[str, object]:
    """Return the public fields that a pydantic model has beyond those of its class."""
    extras = getattr(subject, "model_extra", None) if hasattr(type(subject), "model_fields") else None
    return {name: value for name, value in (extras or {}).items() if not name.startswith("_")}


def _may_have(subject: object, name: str) -> bool:
    """Look without running a property or __getattr__, since the script chose the name."""
    try:
        inspect.getattr_static(subject, name)
    except AttributeError:
        if hasattr(type(subject), "model_fields"):  # pydantic's __getattr__ is only for extra fields
            return False
        has_hook = hasattr(type(subject), "__getattr__") or inspect.isfunction(type(subject).__getattribute__)
        return has_hook and not name.startswith("_")
    return True


def is_subclass(*classes: type | str) -> bool:
    """Each is a class or a dotted name. Nothing derives from a class that was never loaded."""
    cls, base = ((loaded(each) or loaded(f"builtins.{each}")) if isinstance(each, str) else each for each in classes)
    try:
        return isinstance(cls, type) and isinstance(base, type) and issubclass(cls, base)
    except TypeError:  # some protocols take no such question
        return False


def get_attribute(gate: Gate, subject: object, name: str) -> object:
    member = gate.check_attribute(subject, name)
    is_method = type(member).__name__ in METHOD_TYPES and not isinstance(subject, (type, types.ModuleType))
    return METHOD if is_method and name not in getattr(subject, "__dict__", ()) else getattr(subject, name)


def set_attribute(gate: Gate, subject: object, name: str, *value: object) -> None:
    """Delete the attribute if there is no value."""
    if name.startswith("_"):
        raise Refusal("attribute", name)
    gate.check_attribute(subject, name)
    # The whole of the host would see such a change, long after the script has gone.
    is_shared = isinstance(subject, (type, types.ModuleType, types.FunctionType))
    if is_shared and not (value and is_plain(value) and is_plain(getattr(subject, name, None))):
        raise Unsupported("changing more than the settings of a host's module or class")
    setattr(subject, name, *value) if value else delattr(subject, name)


def take(iterator: Kept, count: int) -> list[object]:
    """Return an iterator's next items. What it raises after the first is kept until the script gets that far."""
    failure, iterator.failure = iterator.failure, None
    if failure:
        raise failure
    items: list[object] = []
    source = itertools.islice(iterator.value, count if is_builtin_iterator(iterator.value) else 1)
    try:
        if isinstance(iterator.value, types.GeneratorType):
            deadline = time.monotonic() + MAX_READ_AHEAD
            for item in source:
                items.append(item)
                if time.monotonic() > deadline:
                    break
        else:
            items.extend(source)
    except Exception as error:
        if not items:
            raise
        iterator.failure = error
        return items.copy()  # the traceback keeps the first list, which would pass for one that the host keeps
    return items


def import_(gate: Gate, name: str, module: Any = None) -> object:
    """Return a module, one of its members, or for "*" all that the gate lets through."""
    if module is None:
        gate.check_module(name)
        return importlib.import_module(name)
    if name == "*":
        names = getattr(module, "__all__", None) or list(vars(module))
        return dict(pair for each in names if not each.startswith("_") for pair in _offered(gate, module, each))
    try:
        gate.check_attribute(module, name)
        return getattr(module, name)
    except AttributeError:
        below = f"{module.__name__}.{name}"
    if not hasattr(module, "__path__") or name.startswith("_") or importlib.util.find_spec(below) is None:
        raise ImportError(f"cannot import name '{name}' from '{module.__name__}'", name=module.__name__)
    return import_(gate, below)


def _offered(gate: Gate, module: object, name: str) -> list[tuple[str, object]]:
    try:
        gate.check(member := import_(gate, name, module))
    except Refusal:
        return []
    return [(name, member)]
