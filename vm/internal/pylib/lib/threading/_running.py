"""Which thread is running, and the data that is its own."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import _capy

if TYPE_CHECKING:
    from . import Thread

# The threads that have started and not ended, each inside the start() of the one before. The main thread is not listed.
running: list[Thread] = []

_ident = 1
_clock_offset = 0
_locals: list[tuple[local, tuple[Any, ...], dict[str, Any]]] = []


def get_ident() -> int:
    return _ident


def now() -> int:
    """Returns the nanoseconds that would have passed for this thread if threads overlapped and only sleeping took time."""
    return _capy.slept_ns() + _clock_offset


def wait_until(moment: int, timeout: float | None = None, since: int | None = None) -> None:
    """Waits for what another thread did at a moment of its own. A timeout cannot come first, since that cannot be undone."""
    global _clock_offset
    if (ahead := moment - now()) > 0:
        if timeout is not None and moment - (now() if since is None else since) > timeout * 1e9:
            _capy.unsupported("a timeout while another thread runs")
        _clock_offset += ahead


class local:
    __module__ = "_thread"

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Self:
        made = super().__new__(cls)
        _locals.append((made, args, kwargs))
        return made


class switched_to:
    """Runs a block as a thread, in which every local starts afresh."""

    def __init__(self, thread: Thread, ident: int) -> None:
        self.thread, self.ident = thread, ident

    def __enter__(self) -> None:
        global _ident
        self.outer_ident, _ident = _ident, self.ident
        running.append(self.thread)
        self.started_at = now()
        _capy.count_threads(1)
        self.outer_data = [data.__dict__ for data, _, _ in _locals]
        self.start_locals(0)

    def __exit__(self, *exception: object) -> None:
        global _ident, _clock_offset
        _ident = self.outer_ident
        self.thread._ended_at = now()
        _clock_offset -= now() - self.started_at
        running.pop()
        _capy.count_threads(-1)
        for (data, _, _), attributes in zip(_locals, self.outer_data, strict=False):
            data.__dict__ = attributes
        self.start_locals(len(self.outer_data))

    def start_locals(self, first: int) -> None:
        for data, args, kwargs in _locals[first:]:
            data.__dict__ = {}
            type(data).__init__(data, *args, **kwargs)


def wait_for[T](predicate: Callable[[], T], timeout: float | None) -> T:
    """Returns what the predicate gives after a wait, in which no other thread can run.

    For the main thread, the others have all ended. Any other thread might be woken by one that is waiting for its end.
    """
    if (result := predicate()) or timeout is not None and timeout <= 0:
        return result
    if timeout is None or running:
        _capy.unsupported("waiting for another thread")
    time.sleep(timeout)
    return predicate()
