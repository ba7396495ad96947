"""Threads without concurrency: each runs to its end when it is started."""

import sys
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any, NamedTuple, Self

import _capy

from ._locks import Barrier, BoundedSemaphore, BrokenBarrierError, Condition, Event, Lock, RLock, Semaphore
from ._running import get_ident, local, running, switched_to, wait_until

__all__ = [
    "TIMEOUT_MAX", "Barrier", "BoundedSemaphore", "BrokenBarrierError", "Condition", "Event", "ExceptHookArgs", "Lock", "RLock",
    "Semaphore", "Thread", "ThreadError", "Timer", "active_count", "current_thread", "enumerate", "excepthook", "get_ident",
    "get_native_id", "local", "main_thread", "stack_size",
]  # fmt: skip

TIMEOUT_MAX = 9223372036.0
ThreadError = RuntimeError
get_native_id = get_ident

_SMALLEST_STACK = 53248
_stack_size = 0
_numbers = count(1)
_idents = count(2)


class ExceptHookArgs(NamedTuple):
    exc_type: type[BaseException]
    exc_value: BaseException
    exc_traceback: object
    thread: Thread


def excepthook(args: ExceptHookArgs, /) -> None:
    if not issubclass(args.exc_type, SystemExit):
        print(f"Exception in thread {args.thread.name}:\n{_capy.format_uncaught(args.exc_value)}", end="", file=sys.stderr)


class Thread:
    name, daemon = "", False
    _ended_at = 0

    def __init__(
        self,
        group: None = None,
        target: Callable[..., object] | None = None,
        name: object = None,
        args: Iterable[object] = (),
        kwargs: Mapping[str, object] | None = None,
        *,
        daemon: bool | None = None,
    ) -> None:
        assert group is None, "group argument must be None for now"
        if not name:
            name = f"Thread-{next(_numbers)}" + (f" ({target.__name__})" if target and hasattr(target, "__name__") else "")
        self.name = str(name)
        self.daemon = current_thread().daemon if daemon is None else daemon
        self._target, self._args, self._kwargs = target, args, kwargs or {}
        self._ident: int | None = None

    def __repr__(self) -> str:
        state = "initial" if self._ident is None else "started" if self.is_alive() else "stopped"
        return f"<{type(self).__name__}({self.name}, {state}{' daemon' * self.daemon}{f' {self._ident}' * bool(self._ident)})>"

    @property
    def ident(self) -> int | None:
        return self._ident

    native_id = ident

    def run(self) -> None:
        try:
            if self._target is not None:
                self._target(*self._args, **self._kwargs)
        finally:
            self._target, self._args, self._kwargs = None, (), {}  # a file among them may be flushed by being dropped

    def start(self) -> None:
        if not hasattr(self, "_ident"):
            raise RuntimeError("thread.__init__() not called")
        if self._ident is not None:
            raise RuntimeError("threads can only be started once")
        self._ident = next(_idents)
        with switched_to(self, self._ident):
            try:
                self.run()
            except BaseException as error:
                if _capy.is_refusal(error):
                    raise  # the run's status must say so
                excepthook(ExceptHookArgs(type(error), error, error.__traceback__, self))

    def join(self, timeout: float | None = None) -> None:
        if self is current_thread():
            raise RuntimeError("cannot join current thread")
        if self._ident is None:
            raise RuntimeError("cannot join thread before it is started")
        if self.is_alive():
            _capy.unsupported("waiting for another thread")
        wait_until(self._ended_at, timeout)

    def is_alive(self) -> bool:
        return self in enumerate()

    def getName(self) -> str:
        return self.name

    def setName(self, name: object) -> None:
        self.name = str(name)

    def isDaemon(self) -> bool:
        return self.daemon

    def setDaemon(self, daemonic: bool) -> None:
        self.daemon = daemonic


class _MainThread(Thread):
    pass


class Timer(Thread):
    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        _capy.unsupported("threading.Timer")


_main = _MainThread(name="MainThread", daemon=False)
_main._ident = get_ident()


def main_thread() -> Thread:
    return _main


def current_thread() -> Thread:
    return running[-1] if running else _main


def enumerate() -> list[Thread]:
    return [_main, *running]


def active_count() -> int:
    return 1 + len(running)


def stack_size(size: int = 0, /) -> int:
    global _stack_size
    if not isinstance(size, int):
        raise TypeError(f"'{type(size).__name__}' object cannot be interpreted as an integer")
    if size and size < _SMALLEST_STACK:
        raise ValueError(f"size must be at least {_SMALLEST_STACK} bytes")
    previous, _stack_size = _stack_size, size
    return previous
