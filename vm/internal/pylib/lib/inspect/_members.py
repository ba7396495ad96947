"""The members and the documentation of an object."""

from collections.abc import Callable
from inspect._kinds import isclass, isfunction, ismethod, ismodule
from types import (
    BuiltinFunctionType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

import _capy
import _modules

_ABSENT = object()
_CLASS_OF: list[tuple[object, type]] = [
    (isfunction, FunctionType), (ismethod, MethodType), (isclass, type), (ismodule, ModuleType),
]  # fmt: skip


def getattr_static(obj: Any, attr: str, default: Any = _ABSENT) -> Any:
    found = _capy.static_attribute(obj, attr, default)
    if found is _ABSENT:
        raise AttributeError(attr)
    return found


def _collect(obj: Any, predicate: Any, read: Callable[[Any, str, Any], Any]) -> list[tuple[str, Any]]:
    # Reading a refused dunder ends the run, so one that cannot be wanted is passed over unread.
    wanted = next((cls for known, cls in _CLASS_OF if known is predicate), None)
    members = []
    for name in sorted(set(dir(obj))):
        if wanted and name.startswith("__") and not issubclass(_capy.attribute_class(obj, name), wanted):
            continue
        value = read(obj, name, _ABSENT)
        if value is _ABSENT and isclass(obj):  # a descriptor that refuses to be read from its class
            value = _capy.static_attribute(obj, name, _ABSENT) if name != "__abstractmethods__" else _ABSENT
        if value is not _ABSENT and (not predicate or predicate(value)):
            members.append((name, value))
    return members


def getmembers(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    return _collect(object, predicate, lambda obj, name, default: getattr(obj, name, default))


def getmembers_static(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    return _collect(object, predicate, _capy.static_attribute)


def getmro(cls: type) -> tuple[type, ...]:
    return cls.__mro__


def getmodule(object: Any) -> Any:
    if ismodule(object):
        return object
    return _modules.loaded(str(object.__module__)) if hasattr(object, "__module__") else None


def cleandoc(doc: str) -> str:
    first, *rest = doc.expandtabs().split("\n")
    margin = min((len(line) - len(line.lstrip(" ")) for line in rest if line.strip(" ")), default=0)
    return "\n".join([first.lstrip(" "), *(line[margin:] for line in rest)]).strip("\n")


def _inherited(obj: Any) -> list[Any]:
    """What obj overrides, and so may take its documentation from."""
    if isclass(obj):
        return list(getmro(obj)[:-1])
    if isinstance(obj, property):
        obj = obj.fget
    if ismethod(obj):
        owner = obj.__self__ if isclass(obj.__self__) else type(obj.__self__)
    elif isfunction(obj):
        owner = getmodule(obj)
        for name in obj.__qualname__.split(".")[:-1]:
            owner = getattr(owner, name, None)
    else:
        return []
    if not isclass(owner) or obj.__name__.startswith("__"):
        return []
    return [getattr(base, obj.__name__) for base in getmro(owner) if hasattr(base, obj.__name__)]


def getdoc(object: Any) -> str | None:
    doc = object.__doc__
    if doc is None and isinstance(object, (BuiltinFunctionType, MethodDescriptorType, MethodWrapperType, WrapperDescriptorType)):
        _capy.unsupported("the docstring of a builtin")
    if doc is None:
        doc = next((other.__doc__ for other in _inherited(object) if other.__doc__ is not None), None)
    return cleandoc(doc) if isinstance(doc, str) else None
