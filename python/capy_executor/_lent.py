"""The objects that a script lends to the host's libraries."""

import inspect
import io
import pickle
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import make_dataclass
from typing import Any, ClassVar

from ._classes import Message
from ._expressions import RUNNING
from ._names import NAMED
from ._pickling import Made

# Does an operation in the script, given its kind, a name, the arguments with the object first, and the keywords.
Ask = Callable[[str, str, Sequence[Any], Mapping[str, Any]], Any]
PARAMETER_KINDS = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL", "KEYWORD_ONLY", "VAR_KEYWORD")
NOT_WAITING = "an object of the script's can only be used while the script waits for an operation, and on that thread"
FOREIGN = (
    "an object of the host's holds a function or an object that this code does not have: it comes from the code of another "
    "executor, such as a fork, or from a state that has since been replaced or lost. Make the object that holds it again"
)


class StepOver(RuntimeError):
    """A lent object was used when the script could not answer."""


class Lent:
    """An object of the script's, which a library can use during an operation. A subclass has its special methods."""

    __slots__ = ("__name__", "__weakref__", "_borrowers", "_last_hash", "_lent_id")
    # Forks share the host's objects, and each has a copy of what those were lent. This is an ordered set.
    _borrowers: dict["weakref.ref[Borrowed]", None]
    _last_hash: int | None
    _lent_id: int
    _portable_class: ClassVar[Made]

    def _ask(self, kind: str, name: str, args: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        """Have the script that waits on this thread do an operation with its own copy."""
        is_on_other_thread = False
        for reference in reversed([*self._borrowers]):
            if (borrowed := reference()) is None:
                self._borrowers.pop(reference, None)
            elif during := borrowed.during:
                if during[1] == threading.get_ident():
                    return borrowed.ask(kind, name, args, keywords)
                is_on_other_thread = True
        raise StepOver(FOREIGN if RUNNING.get() and not is_on_other_thread else NOT_WAITING)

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
        for reference in self._borrowers:
            if borrowed := reference():
                borrowed.dropped.append(self._lent_id)

    def __reduce__(self) -> tuple[Any, ...]:
        """Keep only the number. The object itself is in the state of a Snapshot, which must be in the same pickle."""
        if RUNNING.get():
            raise pickle.PicklingError(f"a library cannot pickle the script's {type(self).__name__}, which stays in the script")
        return _make_lent, (self._portable_class, self._lent_id, getattr(self, "__name__", ""), self._last_hash)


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


def _hash(self: Lent) -> int:
    """Remember the answer, since copying or unpickling a set asks again when no script is waiting."""
    try:
        answer: int = self._ask("__hash__", "", [self], {})
    except StepOver:
        if self._last_hash is None:
            raise
        return self._last_hash
    self._last_hash = answer
    return answer


def _read_into(self: Any, buffer: Any) -> int:
    view = memoryview(buffer).cast("B")
    data = self.read(len(view))
    view[: len(data)] = data
    return len(data)


def _lent_class(name: str, special: Sequence[str], fields: Sequence[str]) -> type[Lent]:
    module, _, bare = name.rpartition(".")
    # A copy would come back as another object, and a library that copies its arguments does not mean that.
    members: Message = {kind: _forwarder(kind) for kind in special if kind not in ("__copy__", "__deepcopy__")}
    members |= {
        "__slots__": (),
        "__module__": module,
        "__copy__": lambda self: self,
        "__deepcopy__": lambda self, _: self,
        "_portable_class": Made(_lent_class, name, special, fields),
    }
    if "__hash__" in special:
        members["__hash__"] = _hash
    if fields:  # so that dataclasses.asdict reads them
        described = make_dataclass("Fields", fields, init=False, repr=False, eq=False)
        members["__dataclass_fields__"] = vars(described)["__dataclass_fields__"]
    is_binary = module == "_io" and bare.startswith(("Buffered", "Bytes"))
    cls = type(bare, (Lent,), members | ({"readinto": _read_into} if is_binary else {}))
    if module == "_io":
        (io.BufferedIOBase if is_binary else io.TextIOBase).register(cls)
    return cls


def _make_lent(cls: type[Lent], number: int, name: str, last_hash: int | None = None) -> Lent:
    lent = cls()
    lent._lent_id, lent._borrowers, lent._last_hash = number, {}, last_hash
    if name:
        lent.__name__ = name
    return lent


class Loans:
    """The numbers of all that a saved state has lent, and each Lent for as long as something else holds it."""

    def __init__(self, numbers: Iterable[int] = (), held: Iterable[Lent] = ()) -> None:
        self.numbers = tuple(numbers)
        self.held = weakref.WeakValueDictionary({lent._lent_id: lent for lent in held})

    def __reduce__(self) -> tuple[Any, ...]:
        return Loans, (self.numbers, list(self.held.values()))


class Borrowed:
    """Gives one Lent for each object of the script's, and knows which ones the host has dropped."""

    def __init__(self, ask: Ask) -> None:
        self.ask = ask
        # The id of the operation that the script waits for, and the thread that does it.
        self.during: tuple[int, int] | None = None
        self._classes: dict[tuple[str, ...], type[Lent]] = {}
        self._lent: weakref.WeakValueDictionary[int, Lent] = weakref.WeakValueDictionary()
        self.dropped: list[int] = []

    def get(self, number: int, class_name: str, name: str, special: list[str], fields: list[str]) -> object:
        """Return what stands for an object: the host's own function or class if it has the same one."""
        if name in NAMED:
            self.dropped.append(number)
            return NAMED[name]
        if (lent := self._lent.get(number)) is None:
            key = (class_name, *special, "", *fields)
            if key not in self._classes:
                self._classes[key] = _lent_class(class_name, special, fields)
            lent = self._lent[number] = _make_lent(self._classes[key], number, name.rpartition(".")[2])
            lent._borrowers[weakref.ref(self)] = None
        return lent

    def has(self, lent: Lent) -> bool:
        """Report whether this script has the object. In another, or after a restore, the number may mean something else."""
        return self._lent.get(lent._lent_id) is lent

    def loans(self) -> Loans:
        """Return what to keep beside a state that has just been saved."""
        held = dict(self._lent)
        return Loans({*held, *self.dropped}, held.values())

    def take_over(self, loans: Loans) -> None:
        """Answer for the objects of a state that has just been restored, and for no others."""
        held = dict(loans.held)
        for lent in self._lent.values():
            lent._borrowers.pop(weakref.ref(self), None)
        self._lent = weakref.WeakValueDictionary(held)
        self.dropped = [number for number in loans.numbers if number not in held]
        for lent in held.values():
            lent._borrowers[weakref.ref(self)] = None

    def take_returned(self) -> list[int]:
        """Return the ids of the objects that the host no longer needs."""
        dropped = self.dropped[:]
        del self.dropped[: len(dropped)]
        return [number for number in dropped if number not in self._lent]
