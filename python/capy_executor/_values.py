"""Python values to and from the protocol's JSON. Nothing here runs code that a script chose."""

import base64
import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

MAX_DEPTH = 200
MAX_PLAIN_INT = 2**53 - 1
MAX_TIMEDELTA = timedelta(days=106_750)

Message = dict[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class ScriptObject:
    """Stands for an object that stays in the script, such as a function or an instance of its own class."""

    type_name: str
    text: str
    printed: str | None = None

    def __repr__(self) -> str:
        return self.text

    def __str__(self) -> str:
        return self.text if self.printed is None else self.printed


def _tagged(tag: str, content: object) -> dict[str, object]:
    return {"$": tag, "v": content}


def _encode_scalar(value: object) -> object:
    """Return the wire form of a value that holds no others, or NotImplemented."""
    match value:
        case None | bool():
            return value
        case str():
            # smolagents' AgentAudio derives from str, but is not its text.
            return NotImplemented if type(value).__name__ == "AgentAudio" else value
        case int():
            return value if abs(value) <= MAX_PLAIN_INT else _tagged("int", int.__format__(value, "x"))
        case float():
            return value if math.isfinite(value) else _tagged("float", float.__repr__(value))
        case complex():
            return _tagged("complex", [_encode_scalar(value.real), _encode_scalar(value.imag)])
        case bytes() | bytearray():
            return _tagged("bytes", base64.b64encode(value).decode())
        case Decimal():
            return _tagged("decimal", str(value))
        case datetime() if value == value:  # noqa: PLR0124 - pandas' NaT is a datetime with no date
            return _tagged("datetime", datetime.isoformat(value))
        case date() if not isinstance(value, datetime):
            return _tagged("date", value.isoformat())
        case time():
            return _tagged("time", value.isoformat())
        case timedelta() if abs(value) <= MAX_TIMEDELTA:
            return _tagged("timedelta", _encode_scalar(value // timedelta(microseconds=1)))
    return NotImplemented


class Codec:
    """Converts values, and keeps the objects that cross as handles."""

    def __init__(self) -> None:
        self.handle_classes: set[str] = set()
        self._objects: list[object] = []
        self._numbers: dict[int, int] = {}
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
        }

    def encode(self, value: Any, depth: int = 0) -> object:
        """Return what json.dumps should write for a value."""
        if (scalar := _encode_scalar(value)) is not NotImplemented:
            return scalar
        is_numpy_scalar = type(value).__module__ == "numpy" and getattr(value, "shape", None) == ()
        if is_numpy_scalar and (scalar := _encode_scalar(value.item())) is not NotImplemented:
            return scalar
        if not isinstance(value, (list, tuple, set, frozenset, dict)):
            return self._handle(value)
        if depth == MAX_DEPTH:
            raise ValueError(f"a value that is cyclic or nested deeper than {MAX_DEPTH} levels cannot be passed to capy")
        if isinstance(value, dict):
            if all(type(key) is str and key != "$" for key in value):
                return {key: self.encode(item, depth + 1) for key, item in value.items()}
            return _tagged("dict", [[self.encode(key, depth + 1), self.encode(item, depth + 1)] for key, item in value.items()])
        items = [self.encode(item, depth + 1) for item in value]
        for kind in (tuple, set, frozenset):
            if isinstance(value, kind):
                return _tagged(kind.__name__, items)
        return items

    def _handle(self, value: object) -> object:
        number = self._numbers.setdefault(id(value), len(self._objects))
        if number == len(self._objects):
            self._objects.append(value)
            self.handle_classes.add(type(value).__name__)
        return _tagged("live", [number, type(value).__name__])

    def object_of(self, handle: int) -> object:
        """Return the object that a handle's number stands for."""
        return self._objects[handle]

    def decode_object(self, members: dict[str, Any]) -> object:
        """Return the value that a JSON object stands for: the object_hook of json.loads."""
        tag = members.get("$")
        if tag is None:
            return members
        if tag == "handle":
            return self.object_of(members["v"][0])
        if tag == "opaque":
            type_name, text = members["v"]
            return ScriptObject(type_name, text, members.get("str"))
        return self._readers[tag](members["v"])
