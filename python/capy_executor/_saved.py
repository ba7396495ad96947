"""Keeps the objects of this Python that a saved state refers to."""

import types
import uuid
from collections.abc import Mapping

from ._classes import Classes, Message
from ._encode import tagged
from ._gate import Gate, Refusal
from ._host import FAILED
from ._objects import Shelf
from ._snapshot import Referent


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
            return {
                "error": {
                    "code": FAILED,
                    "message": f"it has the {refusal.what} {refusal.name}, which is not granted in host_modules",
                }
            }
        except KeyError:
            return {"error": {"code": FAILED, "message": "it refers to an object of the host's that did not come with it"}}

    def _encode(self, number: int, ref: int | None) -> str:
        host = self._classes.by_number[number]
        value = None if ref is None else self._shelf.by_ref[ref].value
        referent = Referent(value, host.cls, host.is_live, host.is_record, ref is not None)
        key = self._keys.setdefault(_identity(referent), uuid.uuid4().hex)
        self._referents[key] = referent
        return key

    def _decode(self, key: str) -> Message:
        referent = self._referents[key]
        if referent.is_live and not self._gate.grants:
            modules = [each.value.__name__ for each in self._referents.values() if isinstance(each.value, types.ModuleType)]
            raise Refusal("module", min(modules, key=len, default=referent.cls.__module__))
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
