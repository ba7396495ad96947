"""The variables that a host has sent to one process."""

import hashlib
import inspect
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ._classes import Message
from ._encode import is_builtin_iterator
from ._process import UNDEFINED, Process, RequestError
from ._schemas import schemas_of


def describe_tool(name: str, tool: object, needs_approval: bool) -> Message:
    """Return what `add_tools` takes. A tool cannot be interrupted, so ending a step without its answer would save no time."""
    text = getattr(tool, "description", None) or (inspect.getdoc(tool) if inspect.isroutine(tool) else "")
    return {
        "name": name,
        "patient": True,
        "ask": needs_approval,
        "description": text if isinstance(text, str) else "",
    } | schemas_of(tool)


@dataclass(frozen=True)
class _Sent:
    original: object
    digest: bytes
    copy_id: int


class Variables:
    """Sends variables, and knows which of them the script still has.

    An agent sends all its variables again on each run. smolagents' own executor shares each object with the script, so
    that undoes no change made in place. Here the script has a copy, which must be left alone to the same effect.
    """

    def __init__(self, sent: Mapping[str, _Sent] | None = None) -> None:
        self._sent = dict(sent or {})

    def __copy__(self) -> "Variables":
        return Variables(self._sent)

    def send(self, process: Process, name: str, value: Any, needs_approval: bool) -> None:
        """Bind a name to a copy of value, unless it is bound to one and the host has not changed value since."""
        if inspect.isroutine(value):
            process.request("add_tools", {"tools": [describe_tool(name, value, needs_approval) | {"custom": True}]})
            return
        last = self._sent.get(name)
        is_bound = last is not None and last.original is value and last.copy_id == _id(process, name)
        if is_bound and is_builtin_iterator(value):  # its items were taken the first time
            return
        encoder = process.host.encoder()
        encoded = encoder.encode([value])[0]
        digest = hashlib.sha256(json.dumps(encoded).encode()).digest()
        if last and is_bound and last.digest == digest:
            return encoder.take_back()
        process.request("set", {"variables": {name: encoded}})
        self._sent[name] = _Sent(value, digest, process.request("id", {"name": name}))

    def forget(self, name: str) -> None:
        """Make the next send of a name replace the script's copy."""
        self._sent.pop(name, None)


def _id(process: Process, name: str) -> object:
    try:
        return process.request("id", {"name": name})
    except RequestError as error:
        if error.code != UNDEFINED:
            raise
    return None
