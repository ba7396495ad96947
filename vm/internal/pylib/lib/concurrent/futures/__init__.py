"""Executors without concurrency: a call has run to its end when submit returns."""

import sys
from builtins import TimeoutError
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import count
from threading import Thread
from threading._running import now, wait_for, wait_until
from types import GenericAlias
from typing import Any, NamedTuple, Self

import _capy

__all__ = [
    "ALL_COMPLETED", "FIRST_COMPLETED", "FIRST_EXCEPTION", "BrokenExecutor", "CancelledError", "Executor", "Future",
    "InvalidStateError", "ThreadPoolExecutor", "TimeoutError", "as_completed", "wait",
]  # fmt: skip

ALL_COMPLETED, FIRST_COMPLETED, FIRST_EXCEPTION = "ALL_COMPLETED", "FIRST_COMPLETED", "FIRST_EXCEPTION"

_MOST_WORKERS = 32
_pool_numbers = count()


class CancelledError(Exception):
    pass


class InvalidStateError(Exception):
    pass


class BrokenExecutor(RuntimeError):
    pass


class Future:
    def __init__(self) -> None:
        self._state, self._ended_at = "pending", 0
        self._result: object = None
        self._exception: BaseException | None = None
        self._callbacks: list[Callable[[Future], object]] = []

    def __class_getitem__(cls, item: object) -> GenericAlias:
        return GenericAlias(cls, item)

    def __repr__(self) -> str:
        outcome = f" raised {type(self._exception).__name__}" if self._exception else f" returned {type(self._result).__name__}"
        return f"<{type(self).__name__} at {id(self):#x} state={self._state}{outcome if self._state == 'finished' else ''}>"

    def cancelled(self) -> bool:
        return self._state == "cancelled"

    def running(self) -> bool:
        return self._state == "running"

    def done(self) -> bool:
        return self._state in ("cancelled", "finished")

    def cancel(self) -> bool:
        if self._state == "pending":
            self._end("cancelled")
        return self.cancelled()

    def exception(self, timeout: float | None = None) -> BaseException | None:
        if not wait_for(self.done, timeout):
            raise TimeoutError
        wait_until(self._ended_at, timeout)
        if self.cancelled():
            raise CancelledError
        return self._exception

    def result(self, timeout: float | None = None) -> object:
        if (error := self.exception(timeout)) is not None:
            raise error
        return self._result

    def add_done_callback(self, fn: Callable[[Future], object]) -> None:
        if not self.done():
            self._callbacks.append(fn)
            return
        try:
            fn(self)
        except Exception as error:
            if _capy.is_refusal(error):
                raise
            print(f"exception calling callback for {self!r}\n{_capy.format_uncaught(error)}", end="", file=sys.stderr)

    def set_running_or_notify_cancel(self) -> bool:
        if self._state == "pending":
            self._state = "running"
        elif not self.cancelled():
            raise RuntimeError("Future in unexpected state")
        return self.running()

    def set_result(self, result: object) -> None:
        self._finish(result, None)

    def set_exception(self, exception: BaseException | None) -> None:
        self._finish(None, exception)

    def _finish(self, result: object, exception: BaseException | None) -> None:
        if self.done():
            raise InvalidStateError(f"{self._state.upper()}: {self!r}")
        self._result, self._exception = result, exception
        self._end("finished")

    def _end(self, state: str) -> None:
        self._state, self._ended_at = state, now()
        for callback in self._callbacks:
            self.add_done_callback(callback)


def _results(futures: list[Future], timeout: float | None, since: int) -> Iterator[object]:
    for future in futures:
        wait_until(future._ended_at, timeout, since)
        yield future.result(timeout)


class Executor:
    def submit(self, fn: Callable[..., object], /, *args: Any, **kwargs: Any) -> Future:
        raise NotImplementedError

    def map(
        self,
        fn: Callable[..., object],
        *iterables: Iterable[object],
        timeout: float | None = None,
        chunksize: int = 1,
        buffersize: int | None = None,
    ) -> Iterator[object]:
        if buffersize is not None:
            _capy.unsupported("Executor.map with a buffersize")
        futures = [self.submit(fn, *args) for args in zip(*iterables, strict=False)]
        return _results(futures, timeout, now())

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Nothing is left to wait for."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown(wait=True)


class ThreadPoolExecutor(Executor):
    def __init__(
        self,
        max_workers: int | None = None,
        thread_name_prefix: str = "",
        initializer: Callable[..., object] | None = None,
        initargs: Iterable[object] = (),
    ) -> None:
        if max_workers is not None and max_workers <= 0:
            raise ValueError("max_workers must be greater than 0")
        if initializer is not None and not callable(initializer):
            raise TypeError("initializer must be a callable")
        self._prefix = thread_name_prefix or f"ThreadPoolExecutor-{next(_pool_numbers)}"
        self._initializer = initializer and partial(initializer, *initargs)
        self._is_shut_down = False
        self._max_workers = max_workers or _MOST_WORKERS
        # When each worker would next be free.
        self._free_at: list[int] = []

    def submit(self, fn: Callable[..., object], /, *args: Any, **kwargs: Any) -> Future:
        if self._is_shut_down:
            raise RuntimeError("cannot schedule new futures after shutdown")
        future = Future()
        future.set_running_or_notify_cancel()
        Thread(target=self._work, name=f"{self._prefix}_0", args=(future, fn, args, kwargs)).start()
        return future

    def _work(self, future: Future, fn: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]) -> None:
        if len(self._free_at) >= self._max_workers:
            wait_until(heappop(self._free_at))
        try:
            if self._initializer:
                self._initializer()
            result = fn(*args, **kwargs)
        except BaseException as error:
            if _capy.is_refusal(error):
                raise
            future.set_exception(error)
        else:
            future.set_result(result)
        heappush(self._free_at, now())

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._is_shut_down = True
        if wait:
            wait_until(max(self._free_at, default=0))


class _DoneAndNotDoneFutures(NamedTuple):
    done: set[Future]
    not_done: set[Future]


def wait(fs: Iterable[Future], timeout: float | None = None, return_when: str = ALL_COMPLETED) -> _DoneAndNotDoneFutures:
    futures = set(fs)
    done = {future for future in futures if future.done()}
    has_failed = any(future._exception is not None for future in done)
    is_enough = done == futures or return_when == FIRST_COMPLETED and done or return_when == FIRST_EXCEPTION and has_failed
    wait_for(lambda: is_enough, timeout)
    ends_wait = [f for f in done if return_when == FIRST_COMPLETED or return_when == FIRST_EXCEPTION and f._exception is not None]
    wait_until(min(map(_end_of, ends_wait), default=max(map(_end_of, done), default=0)), timeout)
    done = {future for future in done if future._ended_at <= now()}
    return _DoneAndNotDoneFutures(done, futures - done)


def as_completed(fs: Iterable[Future], timeout: float | None = None) -> Iterator[Future]:
    left = list(dict.fromkeys(fs))
    total, since = len(left), now()
    while left:
        done = wait_for(partial(_done_among, left), timeout)
        if not done:
            raise TimeoutError(f"{len(left)} (of {total}) futures unfinished")
        left = [future for future in left if not future.done()]
        for future in sorted(done, key=_end_of):
            wait_until(future._ended_at, timeout, since)
            yield future


def _end_of(future: Future) -> int:
    return future._ended_at


def _done_among(futures: list[Future]) -> list[Future]:
    return [future for future in futures if future.done()]
