"""Answers to a script's questions about the objects that it holds as handles. None of them changes an object."""

import inspect
import operator
import sys
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from ._values import ScriptObject

PROPERTIES: Mapping[str, Callable[[Any], object]] = MappingProxyType({"str": str, "repr": repr, "bool": bool, "len": len})
COMPARISONS: Mapping[str, Callable[[Any, Any], object]] = MappingProxyType(
    {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
)


def answer(subject: object, handle: int, question: str, operand: Any) -> object:
    """Return the answer to an `ask` request about subject, or raise what the script is to see."""
    if question in PROPERTIES:
        return PROPERTIES[question](subject)
    if question in COMPARISONS:
        return _compare(subject, question, operand)
    if question == "hash":
        return _hash(subject, handle)
    if question == "isinstance":
        return _is_instance(subject, operand)
    if question == "hasattr":
        return _may_have(subject, operand)
    raise TypeError(f"'{type(subject).__name__}' object does not support {question}")


def _inherits(subject: object, method: str) -> bool:
    return getattr(type(subject), method) is getattr(object, method)


def _compare(subject: object, symbol: str, operand: object) -> object:
    compare = COMPARISONS[symbol]
    if not isinstance(operand, ScriptObject):
        return compare(subject, operand)
    if _inherits(subject, "__eq__") and _inherits(subject, f"__{compare.__name__}__"):
        return None  # the subject has no view of its own, so the script's object decides
    raise TypeError(
        f"'{symbol}' not supported between a '{type(subject).__name__}' handle and the code's own {operand.type_name}"
    )


def _hash(subject: object, handle: int) -> object:
    if _inherits(subject, "__hash__"):
        return handle  # an address would tell the script about this process
    number = hash(subject)
    # capy hashes text in its own way, and what is equal to a text must hash as that does.
    if not _inherits(subject, "__str__") and hash(text := str(subject)) == number:
        return text
    return number


def _is_instance(subject: object, dotted_name: str) -> bool:
    module, _, name = dotted_name.rpartition(".")
    if module == "host":  # the type of another handle
        return any(base.__name__ == name for base in type(subject).__mro__)
    # A script must not cause an import, and nothing is an instance of a class that was never loaded.
    found = vars(sys.modules[module]).get(name) if sys.modules.get(module) else None
    return isinstance(found, type) and isinstance(subject, found)


def _may_have(subject: object, name: str) -> bool:
    """Look without running a property or __getattr__, since the script chose the name."""
    try:
        inspect.getattr_static(subject, name)
    except AttributeError:
        return hasattr(type(subject), "__getattr__") or inspect.isfunction(type(subject).__getattribute__)
    return True
