"""Python values to the protocol's JSON."""

import base64
import io
import itertools
import math
import sys
import time
import types
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, MappingView
from datetime import date, datetime, timedelta
from datetime import time as time_of_day
from decimal import Decimal
from fractions import Fraction
from typing import Any
from uuid import UUID

from ._classes import Classes, HostClass, Message, fields_of, is_named_tuple, is_numpy_number
from ._gate import Gate, Refusal
from ._lent import FOREIGN, Borrowed, Lent, LentDict
from ._names import CLASS_NAMES
from ._objects import Shelf

MAX_DEPTH = 200
# The fields of a record that lies deeper are fetched when they are read.
MAX_RECORD_DEPTH = 100
MAX_PLAIN_INT = 2**53 - 1
MAX_TIMEDELTA = timedelta(days=106_750)
MAX_GENERATED = 1_000_000

AS_THEY_ARE = frozenset((str, bool, types.NoneType))
NUMBERS = frozenset((int, float))
PLAINEST = AS_THEY_ARE | NUMBERS
SCALARS = frozenset(
    (*AS_THEY_ARE, int, float, complex, bytes, Decimal, datetime, date, time_of_day, timedelta, Fraction, UUID, range)
)
MUTABLE = frozenset((list, dict, set, deque, Counter, OrderedDict, defaultdict))
# An instance of these may be a copy, or may stand for a buffer of the script's.
SHAREABLE = frozenset((*MUTABLE, *SCALARS, io.BytesIO, io.StringIO))
# What sys.getrefcount gives, under map, for an item that only its container refers to.
UNSHARED = next(map(sys.getrefcount, [[None]]))
# The attributes that builtin exceptions keep outside their __dict__.
EXCEPTION_ATTRIBUTES = (
    "errno strerror filename filename2 encoding object start end reason value name msg lineno offset text code".split()
)
# Set on an exception that stands for one of the script's.
SCRIPT_EXCEPTION = "_capy_lent"


def tagged(tag: str, content: object) -> Message:
    return {"$": tag, "v": content}


def _typed(cls: type, *args: object) -> Message:
    return tagged("typed", [CLASS_NAMES[cls], *args])


def encode_scalar(value: object) -> object:
    """Return the wire form of a value that holds no others, or NotImplemented."""
    match value:
        case None | bool():
            return value
        case str():
            # smolagents' AgentAudio derives from str, but is not its text.
            return NotImplemented if type(value).__name__ == "AgentAudio" else value
        case int():
            return value if -MAX_PLAIN_INT <= int.__index__(value) <= MAX_PLAIN_INT else tagged("int", int.__format__(value, "x"))
        case float():
            return value if math.isfinite(value) else tagged("float", float.__repr__(value))
        case complex():
            return tagged("complex", [encode_scalar(value.real), encode_scalar(value.imag)])
        case bytes() | bytearray() | memoryview():
            return tagged("bytes", base64.b64encode(bytes(value)).decode())
        case Decimal():
            return tagged("decimal", Decimal.__str__(value))
        case datetime() if value == value:  # noqa: PLR0124 - pandas' NaT is a datetime with no date
            return tagged("datetime", datetime.isoformat(value))
        case date() if not isinstance(value, datetime):
            return tagged("date", date.isoformat(value))
        case time_of_day():
            return tagged("time", value.isoformat())
        case timedelta() if abs(value) <= MAX_TIMEDELTA:
            return tagged("timedelta", encode_scalar(value // timedelta(microseconds=1)))
        case Fraction():
            return _typed(Fraction, encode_scalar(value.numerator), encode_scalar(value.denominator))
        case UUID():
            return _typed(UUID, value.hex)
        case range():
            return _typed(range, *map(encode_scalar, (value.start, value.stop, value.step)))
    return NotImplemented


def is_plain(value: object, depth: int = 0) -> bool:
    """Report whether a value is only data."""
    if type(value) in (list, tuple, set, frozenset, dict) and depth < MAX_RECORD_DEPTH:
        items: Any = value
        return all(is_plain(item, depth + 1) for item in (itertools.chain(*items.items()) if type(value) is dict else items))
    return type(value) in SCALARS


def is_builtin_iterator(value: object) -> bool:
    """Report whether taking items is all that can be done with an object."""
    return type(value).__module__ in ("builtins", "itertools", "_collections", "collections") and isinstance(value, Iterator)


class Encoder:
    """Encodes the values of one message.

    What a tool returns is copied as far as it can be. The outcome of an operation is_live: of that, only what nothing
    else in the host refers to is copied, so that no change that the script makes to it is lost.
    """

    def __init__(
        self, gate: Gate, classes: Classes, shelf: Shelf, borrowed: Borrowed, is_live: bool, timeout: float | None = None
    ) -> None:
        self._borrowed = borrowed
        self._gate, self._classes, self._shelf, self._is_live, self._timeout = gate, classes, shelf, is_live, timeout
        # These find, by id, what stands for an object of the script's: a buffer, or a copy among a call's arguments.
        self.lent: Mapping[int, Lent] = {}
        self.paths: Mapping[int, tuple[object, ...]] = {}
        self.path_uses: dict[int, int] = {}
        # These say how a class's instances cross, for this message and for good.
        self._hosts: dict[type, HostClass] = {}
        self._cleared = classes.cleared if is_live else self._hosts
        self._counted: list[int] = []
        self._with_fields: set[int] = set()
        self._records_open = 0

    def encode(self, values: list[Any]) -> list[Any]:
        """Return what json.dumps should write for a list's items. The caller must keep no other reference to them."""
        try:
            if len(values) == 1 and (type(values[0]) in SCALARS or type(values[0]) in self._cleared):
                return [self._value(values[0], 0, True)]
            return self._items(values, -1, False)
        except BaseException:
            self.take_back()
            raise

    def take_back(self) -> None:
        """Undo the sending of the objects that were encoded, for a message that will not be sent."""
        self._shelf.release([number for ref in self._counted for number in (ref, 1)])
        self._counted = []

    def _items(self, items: Collection[Any], depth: int, is_shared: bool) -> list[Any]:
        if depth >= MAX_DEPTH:
            raise ValueError(f"a value that is cyclic or nested deeper than {MAX_DEPTH} levels cannot be passed to capy")
        kinds = set(map(type, items))
        if kinds <= AS_THEY_ARE or kinds == {float} and all(map(math.isfinite, items)):
            return list(items)
        if kinds == {int} and -MAX_PLAIN_INT <= min(items) and max(items) <= MAX_PLAIN_INT:
            return list(items)
        encode, depth = self._value, depth + 1
        if not self._is_live or self._records_open or kinds <= SCALARS:
            return [encode(item, depth, False) for item in items]
        counts = list(map(sys.getrefcount, items))
        return [encode(item, depth, is_shared or count > UNSHARED) for item, count in zip(items, counts)]

    def _value(self, value: Any, depth: int, is_shared: bool) -> object:
        cls = type(value)
        if cls in AS_THEY_ARE or cls is int and -MAX_PLAIN_INT <= value <= MAX_PLAIN_INT:
            return value
        if host := self._cleared.get(cls) or self._hosts.get(cls):
            return self._instance(value, host, depth, is_shared)
        if cls in SCALARS and (scalar := encode_scalar(value)) is not NotImplemented:
            return scalar
        if id(value) in self.paths:
            self.path_uses[id(value)] = self.path_uses.get(id(value), 0) + 1
            return tagged("argument", self._items(self.paths[id(value)], depth, False))
        if cls in (tuple, frozenset) or cls in MUTABLE and not is_shared:
            return self._container(value, depth, is_shared)
        if (known := self._known_to_both(value, depth)) is not None:
            return known
        if kept := self._shelf.by_id.get(id(value)):
            return self._instance(value, kept.host, depth, is_shared)
        is_granted = self._gate.owns(value)
        is_live = self._is_live or is_granted and self._passes(value)
        if self._is_live:
            self._gate.check(value)
        if isinstance(value, type):
            return tagged("class", self._class(value, is_live, is_granted))
        if (
            not is_live
            and not is_named_tuple(cls)
            and fields_of(cls) is None
            and (copy := self._copy(value, depth)) is not NotImplemented
        ):
            return copy
        host = self._classes.find(cls, is_live, is_granted)
        if host.kind == "namedtuple" or host.is_record:
            self._hosts[cls] = host
        elif self._is_live and host.base is not tuple and cls not in SHAREABLE and self._gate.judges_by_class(value):
            self._cleared[cls] = host
        return self._instance(value, host, depth, is_shared)

    def _passes(self, value: object) -> bool:
        try:
            self._gate.check(value)
        except Refusal:
            return False
        return True

    def _known_to_both(self, value: Any, depth: int) -> object:
        """Return the wire form of what capy has a way of its own to write, or None."""
        if isinstance(lent := self.lent.get(id(value), value), Lent):
            return self._lent(lent)
        if type(value) is LentDict:
            return self._lent(value.original)
        if isinstance(value, BaseException) and (self._is_live or not self._records_open):
            return self.exception(value, depth)
        if value is NotImplemented:
            return tagged("not_implemented", None)
        if value is Ellipsis:
            return tagged("typed", ["Ellipsis"])
        if type(value) is slice:
            return _typed(slice, *self._items((value.start, value.stop, value.step), depth, True))
        return encode_scalar(value) if type(value) is memoryview else None

    def _lent(self, lent: Lent) -> Message:
        if not self._borrowed.has(lent):
            raise ValueError(FOREIGN)
        return tagged("lent", [lent._lent_id])

    def _class(self, cls: type, is_live: bool, is_granted: bool) -> int | str:
        if issubclass(cls, BaseException):
            return self._classes.exception(cls)
        return CLASS_NAMES.get(cls) or self._classes.find(cls, is_live, is_granted).number

    def _copy(self, value: Any, depth: int) -> object:
        """Return the nearest plain form of an object that is not live, or NotImplemented."""
        if is_numpy_number(type(value)) or type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
            value = value.item()
        if isinstance(value, (list, tuple, set, frozenset, dict, deque)):
            return self._container(value, depth, False)
        if isinstance(value, MappingView):
            return self._items(list(value), depth, False)  # type: ignore[call-overload]
        if is_builtin_iterator(value) and not self._records_open:
            return self._items(self._use_up(value), depth, False)
        return encode_scalar(value)

    def _use_up(self, iterator: Iterator[object]) -> list[object]:
        items: list[object] = []
        deadline = math.inf if self._timeout is None else time.monotonic() + self._timeout
        for item in iterator:
            if len(items) == MAX_GENERATED or time.monotonic() > deadline:
                raise ValueError(f"an iterator must end within {MAX_GENERATED} items and the time of a step to be passed to capy")
            items.append(item)
        return items

    def _container(self, value: Any, depth: int, is_shared: bool) -> object:
        if not isinstance(value, dict):
            items = self._items(value, depth, is_shared)
            if isinstance(value, deque):
                return _typed(deque, items, value.maxlen)
            return next((tagged(kind.__name__, items) for kind in (tuple, set, frozenset) if isinstance(value, kind)), items)
        if self._is_live:
            self._gate.check(value)
        items = self._items(value.values(), depth, False)
        if set(map(type, value)) <= {str} and "$" not in value:
            plain = dict(zip(value, items))
        else:
            plain = tagged("dict", list(zip(self._items(value.keys(), depth, False), items)))
        if isinstance(value, defaultdict):
            return _typed(defaultdict, self._value(value.default_factory, depth + 1, True), plain)
        return next((_typed(kind, plain) for kind in (Counter, OrderedDict) if isinstance(value, kind)), plain)

    def _instance(self, value: Any, host: HostClass, depth: int, is_shared: bool) -> object:
        content: object = None
        if host.base is tuple:
            content = tagged("tuple", self._items(tuple.__getitem__(value, slice(None)), depth, is_shared))
        elif host.kind == "float" and math.isfinite(value):
            content = value
        elif host.rebuild:
            content = self._value(value.item(), depth, False)
        elif host.base is timedelta:
            content = _typed(timedelta, value.days, value.seconds, value.microseconds)
        elif host.base is not object:
            content = value if host.base is str else encode_scalar(value)
        if host.rebuild:
            return {"$": "live", "v": [host.number, None, content]}
        kept = self._shelf.by_id.get(id(value)) or self._shelf.add(value, host)
        kept.times += 1
        self._counted.append(kept.ref)
        fields = None
        if host.fields and depth < MAX_RECORD_DEPTH and kept.ref not in self._with_fields:
            self._with_fields.add(kept.ref)
            fields = self._fields(value, kept.host, depth)
        if fields and kept.assigned:
            assigned, kept.assigned = kept.assigned, ()
            return {"$": "live", "v": [kept.host.number, kept.ref, content, fields, assigned]}
        return {"$": "live", "v": [kept.host.number, kept.ref, content, fields]}

    def _fields(self, record: object, host: HostClass, depth: int) -> list[object] | None:
        try:
            values = [getattr(record, name) for name in host.fields]
        except AttributeError:  # reading it will say which
            return None
        if PLAINEST.issuperset(map(type, values)) and all(
            -MAX_PLAIN_INT <= n <= MAX_PLAIN_INT for n in values if type(n) in NUMBERS
        ):
            return values
        self._records_open += 1
        try:
            return [self._value(value, depth + 2, False) for value in values]
        finally:
            self._records_open -= 1

    def exception(self, error: BaseException, depth: int = 0) -> Message:
        """Return the wire form of an exception. Only one from a granted module has attributes that are not plain."""
        cls = self._classes.exception(type(error))
        if (lent := vars(error).get(SCRIPT_EXCEPTION)) and self._borrowed.has(lent[0]):
            return tagged("exception", [cls, "", None, None, self._lent(lent[0])])
        builtin = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
        found = {name: getattr(error, name, None) for name in EXCEPTION_ATTRIBUTES if hasattr(builtin, name)}
        found = {name: value for name, value in found.items() if value is not None} | vars(error)
        is_granted = self._gate.owns(error)
        attributes = {
            name: value
            for name, value in found.items()
            if name.isidentifier() and name[0] != "_" and (is_plain(value) or is_granted and self._passes(value))
        }
        has_args = isinstance(error, KeyError) or is_plain(error.args)
        args = self._items(error.args, depth, False) if has_args else None
        if builtin.__name__.endswith("ExceptionGroup"):
            group: Any = error
            args = [group.message, [self.exception(member, depth + 1) for member in group.exceptions]]
        try:
            message = str(error)
        except Exception:  # noqa: BLE001 - as Python's traceback does
            message = "<exception str() failed>"
        return tagged("exception", [cls, message, args, dict(zip(attributes, self._items(attributes.values(), depth, False)))])
