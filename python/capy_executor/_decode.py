"""The protocol's JSON to Python values. Nothing here runs code that a script chose."""

import base64
import enum
import functools
import re
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from ._classes import Classes, HostClass, Message
from ._drafts import Drafts
from ._encode import SCRIPT_EXCEPTION
from ._lent import Borrowed, LentDict
from ._names import NAMED, loaded
from ._objects import ScriptObject, Shelf

# Reducing a fraction takes quadratic time, which no limit of the script's covers.
MAX_FRACTION_BITS = 200_000


@functools.lru_cache(maxsize=256)
def _tuple_class(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name if name.isidentifier() else "Tuple", fields, rename=True, module="__main__")


def _fraction(numerator: int, denominator: int) -> object:
    if min(numerator.bit_length(), denominator.bit_length()) > MAX_FRACTION_BITS:
        return ScriptObject("Fraction", "<a Fraction too large to pass>")
    return Fraction(numerator, denominator)


TYPED: Mapping[str, Callable[..., object]] = MappingProxyType(
    {
        "Ellipsis": lambda: Ellipsis,
        "bytearray": bytearray,
        "range": range,
        "slice": slice,
        "collections.Counter": Counter,
        "collections.OrderedDict": OrderedDict,
        "collections.defaultdict": lambda factory, items: defaultdict(factory if callable(factory) else None, items),
        "collections.deque": deque,
        "collections.namedtuple": lambda name, fields, items: _tuple_class(name, tuple(fields))._make(items),
        "datetime.timezone": timezone,
        "dict.__missing__": LentDict,
        "fractions.Fraction": _fraction,
        "re.Pattern": re.compile,
        "uuid.UUID": UUID,
        "zoneinfo.ZoneInfo": ZoneInfo,
    }
)


class Decoder:
    """Reads the tagged objects of any message."""

    def __init__(self, classes: Classes, shelf: Shelf, borrowed: Borrowed, drafts: Drafts) -> None:
        self._classes, self._shelf = classes, shelf
        self._readers: dict[str, Callable[[Any], object]] = {
            "int": lambda text: int(text, 16),
            "float": float,
            "complex": lambda parts: complex(*parts),
            "bytes": base64.b64decode,
            "decimal": Decimal,
            "datetime": datetime.fromisoformat,
            "date": date.fromisoformat,
            "time": time.fromisoformat,
            "timedelta": lambda n: timedelta(microseconds=n),
            "tuple": tuple,
            "set": set,
            "frozenset": frozenset,
            "dict": dict,
            "typed": lambda parts: TYPED[parts[0]](*parts[1:]),
            "not_implemented": lambda _: NotImplemented,
            "lent": lambda parts: borrowed.get(*parts),
            "live": lambda parts: _instance(classes.by_number[parts[0]], shelf, drafts, *parts[1:]),
            "class": lambda named: _own_class(named) if isinstance(named, str) else classes.by_number[named].cls,
            "exception": lambda parts: _exception(classes, *parts),
        }

    def decode_object(self, members: Message) -> object:
        """Return the value that a JSON object stands for: the object_hook of json.loads."""
        if "$" not in members:
            return members
        if members["$"] == "opaque":
            type_name, text = members["v"]
            return ScriptObject(type_name, text, members.get("str"), members.get("fields"))
        return self._readers[members["$"]](members["v"])


def _own_class(name: str) -> object:
    return NAMED.get(name) or ScriptObject("type", f"<class '{name.removeprefix('builtins.')}'>")


def _instance(host: HostClass, shelf: Shelf, drafts: Drafts, ref: int | None, value: object, *changes: Any) -> object:
    if ref is None:
        if host.rebuild is None:
            raise TypeError(f"a {host.cls.__name__} that the script made cannot be passed to the host")
        return host.rebuild(value)
    kept = shelf.by_ref[ref]
    return drafts.make(kept, *changes) if changes and not isinstance(kept.value, enum.Enum) else kept.value


def _exception(classes: Classes, named: int | str, message: str, _args: None, _attributes: None, lent: object) -> BaseException:
    """Return what stands for a script's exception. No __init__ runs, since the script chose the class."""
    cls = (loaded(named) or loaded(f"_{named}")) if isinstance(named, str) else classes.by_number[named].cls
    if not (isinstance(cls, type) and issubclass(cls, BaseException)) or cls.__name__.endswith("Group"):
        cls = Exception
    builtin: Any = next(base for base in cls.__mro__ if base.__module__ == "builtins")
    error: BaseException = builtin.__new__(cls, message)
    error.args = (message,)
    vars(error)[SCRIPT_EXCEPTION] = [lent]
    return error
