"""A saved state, with all that the executor must remember beside it."""

import ast
import base64
import copy
import importlib
import json
import struct
import types
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, SupportsIndex

from ._lent import Loans
from ._pickling import Made, check_pickles, describe, members_of, portable_class

# docs/state.md has the format. The section of notes comes last.
START_SIZE, NOTES = 8, 3
SECTION, CHECKSUM = struct.Struct(">BQ"), struct.Struct(">I")
BETWEEN_STEPS = "Have the code delete what refers to it, and save again."
WHILE_PAUSED = (
    "A step is paused, and cannot go on without it. Keep the executor or the snapshot in this Python until the step has been "
    "resumed, or call abandon() to drop the step."
)


@dataclass(frozen=True)
class Referent:
    """A class of the host's, or an instance of it, and how that crosses."""

    value: Any
    cls: type
    is_live: bool
    is_record: bool
    is_instance: bool


def _instance(value: object, is_live: bool, is_record: bool) -> Referent:
    return Referent(value, type(value), is_live, is_record, True)


@dataclass(frozen=True)
class Sent:
    """A variable as the host last sent it."""

    digest: str
    copy_id: int
    # The value, and the objects in it that crossed by reference. It is None once it has left the Python that had those.
    originals: tuple[object, ...] | None = None
    # Whether the digest is enough to recognise the value without them.
    is_data: bool = True


@dataclass(frozen=True, repr=False)
class Snapshot:
    """An executor's state. It can be pickled if the objects of this Python that it refers to can.

    bytes(snapshot) needs no pickle, but raises ValueError if there are any such objects.
    """

    # In base64, as the protocol has it. Most snapshots only ever go back to capy.
    _state: str
    _referents: Mapping[str, Referent] = field(default_factory=dict)
    # The code and the file name of the step that is paused, for its error messages.
    _step: tuple[str, str] = ("", "")
    _steps: int = 0
    _sent: Mapping[str, Sent] = field(default_factory=dict)
    _loans: Loans = field(default_factory=Loans, compare=False)
    # The final answer, if the step has paused after giving it. capy never has it.
    _answer: Any = field(default=None, compare=False)

    def __repr__(self) -> str:
        return "Snapshot()"

    def __bytes__(self) -> bytes:
        if names := sorted({each.cls.__qualname__ for each in self._referents.values()}):
            raise ValueError(f"the state refers to classes or objects of this Python ({', '.join(names)}), so pickle it instead")
        notes = self._notes(answer=_literal(self._answer)).encode()
        state = base64.b64decode(self._state)[: -CHECKSUM.size] + SECTION.pack(NOTES, len(notes)) + notes
        return state + CHECKSUM.pack(zlib.crc32(state))

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        referents = self._portable_referents()
        advice = WHILE_PAUSED if any(self._step) else BETWEEN_STEPS
        parts = [(partial(self._blame, key), each) for key, each in referents.items()]
        check_pickles([*parts, (lambda: f"{describe(self._answer)}, the final answer", self._answer)], int(protocol), advice)
        return _snapshot, (self._state, referents, self._notes(), self._loans, self._answer)

    def __copy__(self) -> "Snapshot":
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> "Snapshot":
        referents, answer = copy.deepcopy((self._portable_referents(), self._answer), memo)
        return _snapshot(self._state, referents, self._notes(), self._loans, answer)

    def _notes(self, **more: str) -> str:
        sent = {name: [each.digest, each.copy_id] for name, each in self._sent.items() if each.is_data}
        return json.dumps({"step": self._step, "steps": self._steps, "sent": sent, **more})

    def _portable_referents(self) -> dict[str, Any]:
        """Return what pickles as the referents. Instances come first, since they import the modules that have the classes."""
        modules = [each.value for each in self._referents.values() if isinstance(each.value, types.ModuleType)]
        named = {number: member for module in modules for number, member in members_of(module)}
        named |= {id(module): Made(importlib.import_module, module.__name__) for module in modules}
        instances, classes = {}, {}
        for key, each in self._referents.items():
            if each.is_instance:
                instances[key] = Made(_instance, named.get(id(each.value), each.value), each.is_live, each.is_record)
            else:
                cls = named.get(id(each.cls)) or portable_class(each.cls)
                classes[key] = Made(Referent, None, cls, each.is_live, each.is_record, False)
        return instances | classes

    def _blame(self, key: str) -> str:
        referent = self._referents[key]
        if referent.is_instance:
            return f"{describe(referent.value)}, which the code still has"
        return f"{referent.cls!r}, which the code has been given"


def _literal(answer: object) -> str:
    with suppress(Exception):  # repr and == may be the host's own code
        back = ast.literal_eval(text := repr(answer))
        if type(back) is type(answer) and back == answer:
            return text
    raise ValueError(f"the paused step's final answer, {describe(answer)}, is not a literal, so pickle it instead")


def _snapshot(
    state: str, referents: Mapping[str, Referent], notes: str | bytes, loans: Loans | None = None, answer: object = None
) -> Snapshot:
    noted = json.loads(notes)
    if "answer" in noted:
        answer = ast.literal_eval(noted["answer"])
    sent = {name: Sent(*each) for name, each in noted["sent"].items()}
    return Snapshot(state, referents, tuple(noted["step"]), noted["steps"], sent, loans or Loans(), answer)


def read_snapshot(state: bytes) -> Snapshot:
    """Return the snapshot whose bytes these are. A state that another host saved has no notes, and capy refuses a damaged one."""
    text, at, end = base64.b64encode(state).decode(), START_SIZE, len(state) - CHECKSUM.size
    while at + SECTION.size <= end:
        number, size = SECTION.unpack_from(state, at)
        at += SECTION.size + size
        if number == NOTES:
            try:
                return _snapshot(text, {}, state[at - size : at])
            except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError, MemoryError):
                break
    return Snapshot(text)
