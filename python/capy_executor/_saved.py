"""Saved states, and the objects of this Python that they refer to."""

import base64
import importlib
import types
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ._classes import Classes, Message
from ._encode import tagged
from ._gate import Gate, Refusal
from ._host import FAILED
from ._objects import Shelf


@dataclass(frozen=True)
class Referent:
    """A class of the host's, or an instance of it, and how that crosses."""

    cls: type
    is_live: bool
    is_record: bool
    is_instance: bool
    value: Any

    def __reduce__(self) -> tuple[Any, ...]:
        """Name a module, and a class such as that of functions, which pickle cannot do by itself."""
        cls = next((name for name, each in vars(types).items() if each is self.cls), self.cls)
        module = self.value.__name__ if isinstance(self.value, types.ModuleType) else ""
        return _referent, (cls, self.is_live, self.is_record, self.is_instance, None if module else self.value, module)


def _referent(cls: type | str, is_live: bool, is_record: bool, is_instance: bool, value: object, module: str) -> Referent:
    value = importlib.import_module(module) if module else value
    return Referent(getattr(types, cls) if isinstance(cls, str) else cls, is_live, is_record, is_instance, value)


@dataclass(frozen=True)
class Snapshot:
    """An executor's state. It can be pickled if the objects of this Python that it refers to can.

    bytes(snapshot) needs no pickle, but raises ValueError if there are any such objects.
    """

    # In base64, as the protocol has it. Most snapshots only ever go back to capy.
    _state: str = field(repr=False)
    _referents: Mapping[str, Referent] = field(default_factory=dict, repr=False)
    # The code and the file name of the step that is paused, for its error messages.
    _step: tuple[str, str] = field(default=("", ""), repr=False)

    def __bytes__(self) -> bytes:
        if names := sorted({each.cls.__qualname__ for each in self._referents.values()}):
            raise ValueError(f"the state refers to classes or objects of this Python ({', '.join(names)}), so pickle it instead")
        return base64.b64decode(self._state)


class Keeper:
    """Answers `encode` and `decode` requests. A state has only keys, so nothing in it is ever unpickled."""

    def __init__(self, gate: Gate, classes: Classes, shelf: Shelf) -> None:
        self._gate, self._classes, self._shelf = gate, classes, shelf
        self._referents: dict[str, Referent] = {}
        self._keys: dict[tuple[int, bool, bool], str] = {}
        # What the latest saved or restored state refers to. The next step may start from that state, without asking again.
        self._latest: Mapping[str, Referent] = {}

    def start_from(self, referents: Mapping[str, Referent] | None = None) -> None:
        """Forget all but these, or all but those of the latest state."""
        self._referents = dict(self._latest if referents is None else referents)
        self._keys = {_identity(each): key for key, each in self._referents.items()}

    def referents(self) -> Mapping[str, Referent]:
        """Return all that is kept."""
        return dict(self._referents)

    def note_latest(self) -> None:
        """Note that a state has been saved or restored with all that is kept."""
        self._latest = self.referents()

    def reply(self, method: str, params: Message) -> Message:
        """Return the members of the reply to a request."""
        try:
            return {"result": self._encode(params["class"], params["ref"]) if method == "encode" else self._decode(params["key"])}
        except Refusal as refusal:
            return {"error": {"code": FAILED, "message": f"it has the {refusal.what} {refusal.name}, which is not granted"}}
        except KeyError:
            return {"error": {"code": FAILED, "message": "it refers to an object of the host's that did not come with it"}}

    def _encode(self, number: int, ref: int | None) -> str:
        host = self._classes.by_number[number]
        value = None if ref is None else self._shelf.by_ref[ref].value
        referent = Referent(host.cls, host.is_live, host.is_record, ref is not None, value)
        key = self._keys.setdefault(_identity(referent), uuid.uuid4().hex)
        self._referents[key] = referent
        return key

    def _decode(self, key: str) -> Message:
        referent = self._referents[key]
        if referent.is_live and not self._gate.grants:
            raise Refusal("class", referent.cls.__qualname__)
        if referent.is_live and referent.is_instance:
            self._gate.check(referent.value)
        if issubclass(referent.cls, BaseException):
            return tagged("live", [self._classes.exception(referent.cls), None])
        host = self._classes.find(referent.cls, referent.is_live, not referent.is_record)
        if not referent.is_instance:
            return tagged("live", [host.number, None])
        kept = self._shelf.by_id.get(id(referent.value)) or self._shelf.add(referent.value, host)
        kept.times += 1
        return tagged("live", [kept.host.number, kept.ref])


def _identity(referent: Referent) -> tuple[int, bool, bool]:
    return id(referent.value if referent.is_instance else referent.cls), referent.is_instance, referent.is_live
