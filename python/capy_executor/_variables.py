"""The variables that a host has sent to one process."""

import hashlib
import inspect
import json
import operator
from collections.abc import Mapping
from typing import Any

from ._classes import Message
from ._encode import PLAINEST, is_builtin_iterator, tagged
from ._host import Host
from ._process import UNDEFINED, Process, RequestError
from ._schemas import schemas_of
from ._snapshot import Sent


def describe_tool(name: str, tool: object, needs_approval: bool) -> Message:
    """Return what `add_tools` takes. A tool cannot be interrupted, so ending a step without its answer would save no time."""
    text = getattr(tool, "description", None) or (inspect.getdoc(tool) if inspect.isroutine(tool) else "")
    return {
        "name": name,
        "patient": True,
        "ask": needs_approval,
        "description": text if isinstance(text, str) else "",
    } | schemas_of(tool)


class _Fingerprint:
    """Tells a value from its wire form, without the numbers and the order of sets, which differ between processes."""

    def __init__(self, host: Host, value: object, encoded: object) -> None:
        self._host = host
        self._places: dict[int, int] = {}
        self.originals, self.is_data = [value], True
        self.digest = hashlib.sha256(json.dumps(self._steady(encoded)).encode()).hexdigest()

    def matches(self, sent: Sent) -> bool:
        if sent.digest != self.digest:
            return False
        return self.is_data if sent.originals is None else all(map(operator.is_, sent.originals, self.originals))

    def _steady(self, encoded: Any) -> object:
        if isinstance(encoded, (list, tuple)):
            return encoded if PLAINEST.issuperset(map(type, encoded)) else [self._steady(each) for each in encoded]
        if not isinstance(encoded, dict):
            return encoded
        content: Any = encoded.get("v")
        match encoded.get("$"), content:
            case "set" | "frozenset" as tag, items:
                return tagged(tag, sorted(json.dumps(self._steady(each)) for each in items))
            case "live", [number, ref, *rest]:
                return tagged("live", [self._name(number), ref and self._place(ref), self._steady(rest)])
            case "class", number:
                return tagged("class", self._name(number))
            case "exception", [number, *rest]:
                return tagged("exception", [self._name(number), self._steady(rest)])
        return {key: self._steady(each) for key, each in encoded.items()}

    def _name(self, number: int | str) -> str:
        if isinstance(number, str):
            return number
        cls = self._host.classes.by_number[number].cls
        return f"{cls.__module__}.{cls.__qualname__}"

    def _place(self, ref: int) -> int:
        if ref not in self._places:
            kept = self._host.shelf.by_ref[ref]
            self._places[ref] = len(self.originals)
            self.originals.append(kept.value)
            self.is_data &= kept.host.is_record
        return self._places[ref]


class Variables:
    """Sends variables, and knows which of them the script still has.

    An agent sends all its variables again on each run. smolagents' own executor shares each object with the script, so
    that undoes no change made in place. Here the script has a copy, which must be left alone to the same effect.
    """

    def __init__(self, sent: Mapping[str, Sent] | None = None) -> None:
        self.sent = dict(sent or {})

    def send(self, process: Process, name: str, value: Any, needs_approval: bool) -> None:
        """Bind a name to a copy of value, unless it is bound to one and the host has not changed value since."""
        if inspect.isroutine(value):
            process.request("add_tools", {"tools": [describe_tool(name, value, needs_approval) | {"custom": True}]})
            return
        last = self.sent.get(name)
        if last and last.copy_id != _id(process, name):
            last = None
        if last and last.originals and last.originals[0] is value and is_builtin_iterator(value):
            return  # its items were taken the first time
        encoder = process.host.encoder()
        encoded = encoder.encode([value])[0]
        now = _Fingerprint(process.host, value, encoded)
        if last and now.matches(last):
            encoder.take_back()
            copy_id = last.copy_id
        else:
            process.request("set", {"variables": {name: encoded}})
            copy_id = process.request("id", {"name": name})
        self.sent[name] = Sent(now.digest, copy_id, tuple(now.originals), now.is_data)

    def forget(self, name: str) -> None:
        """Make the next send of a name replace the script's copy."""
        self.sent.pop(name, None)


def _id(process: Process, name: str) -> object:
    try:
        return process.request("id", {"name": name})
    except RequestError as error:
        if error.code != UNDEFINED:
            raise
    return None
