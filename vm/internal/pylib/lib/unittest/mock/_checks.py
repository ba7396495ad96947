"""Assertions about the calls that a mock has had."""

from typing import Any
from unittest.mock._calls import CallList, parts, spell


class Checks:
    _mock: Any
    # Each mock has its own of these. They are here so that the class lists them.
    called, call_count = False, 0
    call_args: Any = None
    call_args_list: Any = None
    mock_calls: Any = None

    def _mock_bound(self, record: Any) -> Any:
        """A call in the form that is compared. With a spec, it does not matter whether an argument went by name."""
        if (split := parts(record)) is None:
            return record
        name, args, kwargs = split
        state = self._mock
        for step in name.replace("()", "").split(".") if name else ():
            state = state and getattr(state.children.get(step), "_mock", None)
        if state and (signature := state.signature()):
            try:
                bound = signature.bind(*args, **kwargs)
            except TypeError as error:
                return error.with_traceback(None)
            args, kwargs = bound.args, bound.kwargs
        return name, args, kwargs

    def _mock_matches(self, expected: Any, actual: Any) -> bool:
        # The expected values go first, since they may be ANY.
        return bool(self._mock_bound(expected) == self._mock_bound(actual))

    def _mock_failure(self, message: str, *expected: Any) -> AssertionError:
        failure = AssertionError(message)
        for bound in map(self._mock_bound, expected):
            if isinstance(bound, TypeError):
                failure.__cause__ = failure.__cause__ or bound
        return failure

    def _mock_check_latest(self, verb: str, actual: Any, args: Any, kwargs: Any) -> None:
        if actual is None or not self._mock_matches((args, kwargs), actual):
            label = self._mock.label
            seen = "not called." if actual is None else spell(label, *actual)
            message = f"expected {verb} not found.\nExpected: {spell(label, args, kwargs)}\n  Actual: {seen}"
            raise self._mock_failure(message, (args, kwargs))

    def _mock_check_any(self, verb: str, history: CallList, args: Any, kwargs: Any) -> None:
        if not any(self._mock_matches((args, kwargs), actual) for actual in history):
            raise self._mock_failure(f"{spell(self._mock.label, args, kwargs)} {verb} not found", (args, kwargs))

    def _mock_check_run(self, noun: str, history: CallList, calls: list[Any], actual: str) -> None:
        expected = CallList(map(self._mock_bound, calls))
        seen = [self._mock_bound(record) for record in history]
        if not any(expected == seen[start : start + len(calls)] for start in range(len(seen) + 1)):
            errors = [bound if isinstance(bound, TypeError) else None for bound in expected]
            problem = f"Error processing expected {noun}.\nErrors: {errors}" if any(errors) else f"{noun.title()} not found."
            raise self._mock_failure(f"{problem}\nExpected: {CallList(calls)}\n{actual}", *calls)

    def _mock_unmatched(self, history: CallList, calls: list[Any]) -> tuple[tuple[Any, ...], list[Any]]:
        """The expected calls that did not happen, and the actual ones that were not expected."""
        missing, spare = [], list(history)
        for expected in calls:
            index = next((i for i, actual in enumerate(spare) if self._mock_matches(expected, actual)), None)
            if index is None:
                missing.append(expected)
            else:
                del spare[index]
        return tuple(missing), spare

    def _mock_check_count(self, count: int, wish: str) -> None:
        if self.call_count != count:
            calls = f"\nCalls: {self.mock_calls}." if self.mock_calls else ""
            raise AssertionError(f"Expected '{self._mock.label}' to {wish}. Called {self.call_count} times.{calls}")

    def assert_called(self) -> None:
        if not self.call_count:
            raise AssertionError(f"Expected '{self._mock.label}' to have been called.")

    def assert_not_called(self) -> None:
        self._mock_check_count(0, "not have been called")

    def assert_called_once(self) -> None:
        self._mock_check_count(1, "have been called once")

    def assert_called_with(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_check_latest("call", self.call_args, args, kwargs)

    def assert_called_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_check_count(1, "be called once")
        self.assert_called_with(*args, **kwargs)

    def assert_any_call(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_check_any("call", self.call_args_list, args, kwargs)

    def assert_has_calls(self, calls: Any, any_order: bool = False) -> None:
        if not any_order:
            self._mock_check_run("calls", self.mock_calls, list(calls), f"  Actual: {self.mock_calls}")
            return
        missing, spare = self._mock_unmatched(self.mock_calls, list(calls))
        if missing:
            text = f"{self._mock.label!r} does not contain all of {missing!r} in its call list, found {spare!r} instead"
            raise self._mock_failure(text, *missing)
