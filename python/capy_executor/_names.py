"""The classes and functions that both Pythons have, and that cross by name."""

import builtins
import math
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType
from typing import Any
from uuid import UUID

_CLASSES = (
    *(object, bool, int, float, complex, str, bytes, bytearray, list, tuple, set, frozenset, dict, range, slice),
    *(date, datetime, time, timedelta, timezone, Decimal, Fraction, UUID, Counter, OrderedDict, defaultdict, deque),
)
CLASS_NAMES: Mapping[type, str] = MappingProxyType({cls: f"{cls.__module__}.{cls.__name__}" for cls in _CLASSES})

# A library treats some of these specially, as pandas does sum. None reads an attribute by a name that it is given.
NAMED: Mapping[str, Any] = MappingProxyType(
    {name: cls for cls, name in CLASS_NAMES.items()}
    | {f"builtins.{name}": getattr(builtins, name) for name in "abs all any divmod len max min pow round sorted sum".split()}
    | {f"builtins.str.{name}": getattr(str, name) for name in dir(str) if not name.startswith(("_", "format"))}
    | {f"math.{name}": member for name, member in vars(math).items() if callable(member) and not name.startswith("_")}
)


def loaded(dotted_name: str) -> Any:
    """Return what a dotted name means, or None. It imports nothing and runs no property, since a script may have chosen the name."""
    module, rest = dotted_name, list[str]()
    while module and sys.modules.get(module) is None:
        module, _, last = module.rpartition(".")
        rest.insert(0, last)
    found: Any = sys.modules.get(module)
    for name in rest:
        found = member_of(found, name) if isinstance(found, type) else getattr(found, "__dict__", {}).get(name)
    return found


def member_of(cls: type, name: str) -> Any:
    """Return what a class has or inherits, unbound, or None."""
    for base in cls.__mro__:
        if name in base.__dict__:
            return base.__dict__[name]
    return None
