"""Pausing a step at a tool."""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from ._classes import Message

CALL_ID = ContextVar("CALL_ID", default="")


def call_id() -> str:
    """Return the id of the call that a tool is serving, which is an idempotency key. It is empty unless the executor pauses."""
    return CALL_ID.get()


class Pause(BaseException):
    """A tool raises this to leave its call pending, and pause the step."""


@dataclass(frozen=True)
class PendingCall:
    """A call that waits for an answer. needs_approval says that the tool has not run."""

    id: str
    name: str
    args: list[Any]
    kwargs: dict[str, Any]
    needs_approval: bool


def pending_calls(listed: Sequence[Message]) -> list[PendingCall]:
    return [PendingCall(each["call_id"], each["name"], each["args"], each["kwargs"], each["needs_approval"]) for each in listed]


class Paused(BaseException):
    """The step waits for answers to its calls, and has printed logs.

    It is not an Exception, so that an agent does not show it to the model as a step that failed.
    """

    def __init__(self, calls: list[PendingCall], logs: str) -> None:
        super().__init__(calls, logs)
        self.calls, self.logs = calls, logs

    def __str__(self) -> str:
        return f"the step has paused at {', '.join(call.name for call in self.calls)}"
