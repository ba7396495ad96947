"""The objects that the host keeps for a script, and those that it only hears of."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._classes import HostClass
from ._errors import MAX_PARSED


class ScriptObject:
    """Stands for an object that stays in the script, such as a function. An instance's fields are its attributes."""

    __slots__ = ("__dict__", "_printed", "_text", "_type_name")

    def __init__(self, type_name: str, text: str, printed: str | None = None, fields: Mapping[str, Any] | None = None) -> None:
        self._type_name, self._text, self._printed = type_name, text, printed
        self.__dict__.update(fields or {})

    @property
    def type_name(self) -> str:
        """The name of the object's class."""
        return self._type_name

    @property
    def __source__(self) -> str:
        """A function's definition, as smolagents gives it."""
        if "__source__" not in self.__dict__:
            raise AttributeError("__source__")
        source: str = self.__dict__["__source__"]
        return ast.unparse(ast.parse(source)) if len(source) <= MAX_PARSED else source

    def __repr__(self) -> str:
        return self._text

    def __str__(self) -> str:
        return self._text if self._printed is None else self._printed


@dataclass(slots=True)
class Kept:
    """An object of the host's that the script refers to."""

    value: Any
    host: HostClass
    ref: int
    times: int = 0
    # What an iterator raised while it was read ahead.
    failure: Exception | None = None
    # The fields of a record that a tool has assigned in a changed copy, until the script is told.
    assigned: tuple[str, ...] = ()


class Shelf:
    """Keeps the host's objects until capy has released each as often as it was sent."""

    def __init__(self) -> None:
        self.by_ref: dict[int, Kept] = {}
        self.by_id: dict[int, Kept] = {}
        self._last_ref = 0

    def add(self, value: object, host: HostClass) -> Kept:
        self._last_ref += 1
        kept = self.by_ref[self._last_ref] = self.by_id[id(value)] = Kept(value, host, self._last_ref)
        return kept

    def copy(self) -> "Shelf":
        """Return a shelf to decode with, which later releases leave as it is."""
        other = Shelf()
        other.by_ref = dict(self.by_ref)
        return other

    def release(self, refs_and_times: Sequence[int]) -> None:
        for ref, times in zip(refs_and_times[::2], refs_and_times[1::2]):
            kept = self.by_ref[ref]
            kept.times -= times
            if not kept.times:
                del self.by_ref[ref], self.by_id[id(kept.value)]
