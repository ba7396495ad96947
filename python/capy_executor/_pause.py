"""Pausing a step at a tool."""

from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from ._classes import Message

if TYPE_CHECKING:
    from ._executor import CapyExecutor

T = TypeVar("T")
CALL_ID = ContextVar("CALL_ID", default="")


def call_id() -> str:
    """Return the id of the call that a tool is serving, which is an idempotency key. It is empty unless the executor pauses."""
    return CALL_ID.get()


class Pause(BaseException):
    """A tool raises this to leave its call pending, and pause the step."""


@dataclass(frozen=True)
class PendingCall:
    """A call that waits for an answer. needs_approval says that the tool has not run.

    args and kwargs are copies, so editing them does not change what the tool gets.
    """

    id: str
    name: str
    args: list[Any] = field(hash=False)
    kwargs: dict[str, Any] = field(hash=False)
    needs_approval: bool


def pending_calls(listed: Sequence[Message]) -> list[PendingCall]:
    return [PendingCall(each["call_id"], each["name"], each["args"], each["kwargs"], each["needs_approval"]) for each in listed]


# One call or several, each as itself or as its id.
Calls = str | PendingCall | Iterable[str | PendingCall]
ByCall = Mapping[str, T] | Mapping[PendingCall, T]


def _id_of(call: object, argument: str) -> str:
    if not isinstance(call, (str, PendingCall)):
        raise TypeError(f"{argument} takes pending calls or their ids, not {type(call).__name__}")
    return call if isinstance(call, str) else call.id


def _ids(calls: Calls, argument: str) -> list[str]:
    listed = calls if isinstance(calls, Iterable) and not isinstance(calls, str) else [calls]
    return [_id_of(call, argument) for call in listed]


def _items(answers: ByCall[Any] | None, argument: str) -> list[tuple[str, Any]]:
    if answers is not None and not isinstance(answers, Mapping):
        raise TypeError(f"{argument} takes a mapping from pending calls or their ids, not {type(answers).__name__}")
    return [(_id_of(call, argument), answer) for call, answer in (answers or {}).items()]


def _reason(reason: object) -> str:
    if not isinstance(reason, (str, type(None))):
        raise TypeError(f"a reason in refuse is a str, not {type(reason).__name__}")
    return reason or "no reason was given"


def _exception(error: object) -> Exception:
    if isinstance(error, str):
        return RuntimeError(error)
    if isinstance(error, type) and issubclass(error, Exception):
        return error()
    if not isinstance(error, Exception):
        raise TypeError(f"errors takes an Exception, its class or a str for each call, not {error!r}")
    return error


def answers_of(
    approve: Calls, refuse: Calls | ByCall[str] | None, results: ByCall[Any] | None, errors: ByCall[Any] | None
) -> dict[str, tuple[str, Any]]:
    """Check the arguments of resume, and return the kind and the content of each call's answer."""
    if isinstance(approve, Mapping):  # {id: False} must not approve
        raise TypeError("approve takes pending calls or their ids, not a mapping")
    reasons = refuse if refuse is None or isinstance(refuse, Mapping) else dict.fromkeys(_ids(refuse, "refuse"), "")
    answers: list[tuple[str, tuple[str, Any]]] = [
        *((call, ("approve", True)) for call in _ids(approve, "approve")),
        *((call, ("refuse", _reason(reason))) for call, reason in _items(reasons, "refuse")),
        *((call, ("result", value)) for call, value in _items(results, "results")),
        *((call, ("error", _exception(error))) for call, error in _items(errors, "errors")),
    ]
    if len(dict(answers)) < len(answers):
        raise ValueError("a call has more than one answer")
    return dict(answers)


class Paused(BaseException):
    """The step of executor waits for answers to its calls, and has printed logs.

    If that executor is a managed agent's, callers has the pauses of the steps that wait for it, from the inside out.
    It is not an Exception, so that an agent does not show it to the model as a step that failed.
    """

    def __init__(self, calls: list[PendingCall], logs: str, executor: "CapyExecutor | None" = None) -> None:
        super().__init__(calls, logs)
        self.calls, self.logs, self.executor = calls, logs, executor
        self.callers: list[Paused] = []
        # The tools that it has passed through.
        self._within: list[str] = []

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the executors out."""
        return Paused, (self.calls, self.logs)

    def __str__(self) -> str:
        within = "".join(f", inside {name}" for name in self._within)
        return f"the step has paused at {', '.join(call.name for call in self.calls)}{within}"
