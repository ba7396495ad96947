"""Mocks of coroutine functions."""

from typing import Any
from unittest.mock._calls import DEFAULT, CallList, _Call, spell
from unittest.mock._core import Mock
from unittest.mock._magic import Magic, MagicMock
from unittest.mock._protocols import PRESET
from unittest.mock._state import is_async


class Awaits(Mock):
    """A call gives a coroutine, and the mock's effect comes when that is awaited."""

    _is_coroutine_function = True

    def _mock_forget(self) -> None:
        super()._mock_forget()
        vars(self).update(await_count=0, await_args=None, await_args_list=CallList())

    def _mock_answer(self, args: Any, kwargs: Any) -> Any:
        return self._mock_await(args, kwargs)

    async def _mock_await(self, args: Any, kwargs: Any) -> Any:
        latest = _Call((args, kwargs))
        vars(self).update(await_count=self.await_count + 1, await_args=latest)
        self.await_args_list.append(latest)
        try:
            outcome = self._mock_effect(args, kwargs)
        except StopIteration:
            if callable(self.side_effect):
                raise
            raise StopAsyncIteration from None
        if is_async(self.side_effect):
            outcome = await outcome
        if outcome is not DEFAULT:
            return outcome
        if not self._mock_passes_through():
            return self.return_value
        outcome = self._mock.wraps(*args, **kwargs)
        return await outcome if is_async(self._mock.wraps) else outcome

    def _mock_check_awaits(self, count: int, wish: str) -> None:
        if self.await_count != count:
            raise AssertionError(f"Expected {self._mock.label} to {wish}. Awaited {self.await_count} times.")

    def assert_awaited(self) -> None:
        if not self.await_count:
            raise AssertionError(f"Expected {self._mock.label} to have been awaited.")

    def assert_not_awaited(self) -> None:
        self._mock_check_awaits(0, "not have been awaited")

    def assert_awaited_once(self) -> None:
        self._mock_check_awaits(1, "have been awaited once")

    def assert_awaited_with(self, /, *args: Any, **kwargs: Any) -> None:
        if self.await_args is None:
            raise AssertionError(f"Expected await: {spell(self._mock.label, args, kwargs)}\nNot awaited")
        self._mock_check_latest("await", self.await_args, args, kwargs)

    def assert_awaited_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self.assert_awaited_once()
        self.assert_awaited_with(*args, **kwargs)

    def assert_any_await(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_check_any("await", self.await_args_list, args, kwargs)

    def assert_has_awaits(self, calls: Any, any_order: bool = False) -> None:
        if not any_order:
            self._mock_check_run("awaits", self.await_args_list, list(calls), f"Actual: {self.await_args_list}")
        elif missing := self._mock_unmatched(self.await_args_list, list(calls))[0]:
            raise self._mock_failure(f"{missing!r} not all found in await list", *missing)


class AsyncMock(Awaits, Magic):
    __module__ = "unittest.mock"
    __name__ = "AsyncMock"

    def _mock_plain_child(self, step: str, kwargs: dict[str, Any]) -> Any:
        if step in PRESET or step in (self._mock.spec_names or ()):
            return MagicMock(**kwargs)
        return self._get_child_mock(**kwargs)
