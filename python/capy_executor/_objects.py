"""The objects that one side keeps for the other."""

import ast
import inspect
import io
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, make_dataclass
from typing import Any

from ._classes import HostClass, Message
from ._errors import MAX_PARSED
from ._names import NAMED

# Does an operation in the script, given its kind, a name, the arguments with the object first, and the keywords.
Ask = Callable[[str, str, Sequence[Any], Mapping[str, Any]], Any]
PARAMETER_KINDS = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL", "KEYWORD_ONLY", "VAR_KEYWORD")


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

    def release(self, refs_and_times: Sequence[int]) -> None:
        for ref, times in zip(refs_and_times[::2], refs_and_times[1::2]):
            kept = self.by_ref[ref]
            kept.times -= times
            if not kept.times:
                del self.by_ref[ref], self.by_id[id(kept.value)]


class StepOver(RuntimeError):
    """A lent object was used when the script could not answer."""


class Lent:
    """An object of the script's, which a library can use during an operation. A subclass has its special methods."""

    __slots__ = ("__name__", "__weakref__", "_ask", "_dropped", "_lent_id")
    _ask: Ask
    _dropped: list[int]
    _lent_id: int

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name not in getattr(type(self), "__dataclass_fields__", ()):
            raise AttributeError(name)
        try:
            return self._ask("__getattr__", name, [self], {})
        except StepOver as error:
            raise AttributeError(str(error)) from None

    @property
    def __signature__(self) -> inspect.Signature:
        """A function's parameters, which a library such as scipy counts."""
        theirs = self._ask("signature", "", [self], {}).parameters
        return inspect.Signature(
            [
                inspect.Parameter(p.name, getattr(inspect.Parameter, PARAMETER_KINDS[p.kind]), default=_default_of(p))
                for p in theirs.values()
            ]
        )

    def __setattr__(self, name: str, value: object) -> None:
        if name in Lent.__slots__:
            object.__setattr__(self, name, value)
        else:
            self._ask("__setattr__", name, [self, value], {})

    def __del__(self) -> None:
        self._dropped.append(self._lent_id)


class LentDict(dict[Any, Any]):
    """A copy of a dict of the script's whose class has __missing__, which a library such as pandas looks for."""

    def __init__(self, items: Mapping[Any, Any], original: Any) -> None:
        super().__init__(items)
        self.original = original

    def __missing__(self, key: object) -> Any:
        return self.original[key]


def _default_of(parameter: Any) -> object:
    return inspect.Parameter.empty if parameter.default is parameter.empty else parameter.default


def _forwarder(kind: str) -> Callable[..., Any]:
    def method(self: Lent, /, *args: Any, **kwargs: Any) -> Any:
        try:
            return self._ask(kind, "", [self, *args], kwargs)
        except StepOver:
            if kind in ("__repr__", "__str__", "__eq__", "__ne__"):  # a host may show or search what holds it
                return getattr(object, kind)(self, *args)
            raise

    return method


def _read_into(self: Any, buffer: Any) -> int:
    view = memoryview(buffer).cast("B")
    data = self.read(len(view))
    view[: len(data)] = data
    return len(data)


class Borrowed:
    """Gives one Lent for each object of the script's, and knows which ones the host has dropped."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._classes: dict[tuple[str, ...], type[Lent]] = {}
        self._lent: weakref.WeakValueDictionary[int, Lent] = weakref.WeakValueDictionary()
        self.dropped: list[int] = []

    def get(self, number: int, class_name: str, name: str, special: list[str], fields: list[str]) -> object:
        """Return what stands for an object: the host's own function or class if it has the same one."""
        if name in NAMED:
            self.dropped.append(number)
            return NAMED[name]
        if (lent := self._lent.get(number)) is None:
            lent = self._lent[number] = self._class(class_name, special, fields)()
            lent._lent_id, lent._ask, lent._dropped = number, self._ask, self.dropped
            if name:
                lent.__name__ = name.rpartition(".")[2]
        return lent

    def _class(self, name: str, special: list[str], fields: list[str]) -> type[Lent]:
        key = (name, *special, "", *fields)
        if key not in self._classes:
            module, _, bare = name.rpartition(".")
            # A copy would come back as another object, and a library that copies its arguments does not mean that.
            members: Message = {kind: _forwarder(kind) for kind in special if kind not in ("__copy__", "__deepcopy__")}
            members |= {
                "__slots__": (),
                "__module__": module,
                "__copy__": lambda self: self,
                "__deepcopy__": lambda self, _: self,
            }
            if fields:  # so that dataclasses.asdict reads them
                described = make_dataclass("Fields", fields, init=False, repr=False, eq=False)
                members["__dataclass_fields__"] = vars(described)["__dataclass_fields__"]
            is_binary = module == "_io" and bare.startswith(("Buffered", "Bytes"))
            self._classes[key] = type(bare, (Lent,), members | ({"readinto": _read_into} if is_binary else {}))
            if module == "_io":
                (io.BufferedIOBase if is_binary else io.TextIOBase).register(self._classes[key])
        return self._classes[key]

    def take_returned(self) -> list[int]:
        """Return the ids of the objects that the host no longer needs."""
        dropped = self.dropped[:]
        del self.dropped[: len(dropped)]
        return [number for number in dropped if number not in self._lent]
