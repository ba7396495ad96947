"""Locks and their kin. Each works for as long as nobody has to wait."""

from collections.abc import Callable

from ._running import get_ident, now, wait_for, wait_until


class _Held:
    """What a with statement acquires and releases."""

    def acquire(self) -> bool:
        raise NotImplementedError

    def release(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *exception: object) -> None:
        self.release()


class _Mutex(_Held):
    def __init__(self) -> None:
        self._owner: int | None = None
        self._depth = 0

    def locked(self) -> bool:
        return self._depth > 0

    def _is_owned(self) -> bool:
        return self._depth > 0

    def _is_available(self) -> bool:
        return self._depth == 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if timeout != -1 and not blocking:
            raise ValueError("can't specify a timeout for a non-blocking call")
        if timeout != -1 and timeout < 0:
            raise ValueError("timeout value must be a non-negative number")
        if not wait_for(self._is_available, 0 if not blocking else None if timeout == -1 else timeout):
            return False
        self._owner = get_ident()
        self._depth += 1
        return True


class Lock(_Mutex):
    __module__ = "_thread"

    def release(self) -> None:
        if not self._is_owned():
            raise RuntimeError("release unlocked lock")
        self._depth = 0


class RLock(_Mutex):
    __module__ = "_thread"

    def _is_owned(self) -> bool:
        return self._depth > 0 and self._owner == get_ident()

    def _is_available(self) -> bool:
        return self._depth == 0 or self._is_owned()

    def release(self) -> None:
        if not self._is_owned():
            raise RuntimeError("cannot release un-acquired lock")
        self._depth -= 1


class Condition(_Held):
    __module__ = "threading"

    def __init__(self, lock: Lock | RLock | None = None) -> None:
        self._lock = RLock() if lock is None else lock

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        return self._lock.acquire(blocking, timeout)

    def release(self) -> None:
        self._lock.release()

    def locked(self) -> bool:
        return self._lock.locked()

    def _check_owned(self, action: str) -> None:
        if not self._lock._is_owned():
            raise RuntimeError(f"cannot {action} on un-acquired lock")

    def wait(self, timeout: float | None = None) -> bool:
        self._check_owned("wait")
        return wait_for(bool, timeout)

    def wait_for[T](self, predicate: Callable[[], T], timeout: float | None = None) -> T:
        if result := predicate():
            return result
        self.wait(timeout)
        return predicate()

    def notify(self, n: int = 1) -> None:
        self._check_owned("notify")

    def notify_all(self) -> None:
        self.notify()

    notifyAll = notify_all


class Semaphore(_Held):
    __module__ = "threading"

    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self._value = value

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        if not blocking and timeout is not None:
            raise ValueError("can't specify timeout for non-blocking acquire")
        is_acquired = wait_for(lambda: self._value > 0, timeout if blocking else 0)
        self._value -= is_acquired
        return is_acquired

    def release(self, n: int = 1) -> None:
        if n < 1:
            raise ValueError("n must be one or more")
        self._value += n


class BoundedSemaphore(Semaphore):
    __module__ = "threading"

    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        self._bound = value

    def release(self, n: int = 1) -> None:
        if self._value + n > self._bound:
            raise ValueError("Semaphore released too many times")
        super().release(n)


class Event:
    __module__ = "threading"

    def __init__(self) -> None:
        self._is_set, self._set_at = False, 0

    def is_set(self) -> bool:
        return self._is_set

    isSet = is_set

    def set(self) -> None:
        self._is_set, self._set_at = True, min(self._set_at, now()) if self._is_set else now()

    def clear(self) -> None:
        self._is_set = False

    def wait(self, timeout: float | None = None) -> bool:
        if self._is_set:
            wait_until(self._set_at, timeout)
        return wait_for(self.is_set, timeout)


class BrokenBarrierError(RuntimeError):
    __module__ = "threading"


class Barrier:
    __module__ = "threading"
    parties, n_waiting, broken = 1, 0, False

    def __init__(self, parties: int, action: Callable[[], object] | None = None, timeout: float | None = None) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        self.parties = parties
        self._action, self._timeout = action, timeout

    def wait(self, timeout: float | None = None) -> int:
        if self.broken or not wait_for(lambda: self.parties == 1, self._timeout if timeout is None else timeout):
            self.abort()
            raise BrokenBarrierError
        try:
            if self._action:
                self._action()
        except BaseException:
            self.abort()
            raise
        return 0

    def reset(self) -> None:
        self.broken = False

    def abort(self) -> None:
        self.broken = True
