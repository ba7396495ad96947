"""Collections of tests."""

from collections.abc import Iterable, Iterator
from typing import Any
from unittest._fixtures import Fixtures
from unittest.case import TestCase
from unittest.util import strclass


class BaseTestSuite:
    """A suite that runs no class or module fixtures."""

    _cleanup = True

    def __init__(self, tests: Iterable[Any] = ()) -> None:
        self._tests: list[Any] = []
        self._released = 0
        self.addTests(tests)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._tests)

    def __eq__(self, other: object) -> Any:
        return list(self) == list(other) if isinstance(other, type(self)) else NotImplemented

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} tests={list(self)}>"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.run(*args, **kwargs)

    def addTest(self, test: Any) -> None:
        if isinstance(test, type) and issubclass(test, (TestCase, TestSuite)):
            raise TypeError("TestCases and TestSuites must be instantiated before passing them to addTest()")
        if not callable(test):
            raise TypeError(f"{test!r} is not callable")
        self._tests.append(test)

    def addTests(self, tests: Iterable[Any]) -> None:
        if isinstance(tests, str):
            raise TypeError("tests must be an iterable of tests, not a string")
        for test in tests:
            self.addTest(test)

    def countTestCases(self) -> int:
        return self._released + sum(int(test.countTestCases()) for test in self if test)

    def _removeTestAtIndex(self, index: int) -> None:
        if self._cleanup and index < len(self._tests):
            test, self._tests[index] = self._tests[index], None
            self._released += test.countTestCases() if hasattr(test, "countTestCases") else 0

    def _run_each(self, result: Any, fixtures: Fixtures | None) -> None:
        for index, test in enumerate(self):
            if result.shouldStop:
                return
            if fixtures is None or hasattr(test, "__iter__") or fixtures.prepare(type(test)):
                test(result)
                self._removeTestAtIndex(index)

    def run(self, result: Any) -> Any:
        self._run_each(result, None)
        return result

    def debug(self) -> None:
        for test in self:
            test.debug()


class TestSuite(BaseTestSuite):
    def run(self, result: Any) -> Any:
        # Nested suites share the fixtures of the outermost, which tears down the last of them.
        outer = getattr(result, "_fixtures", None)
        fixtures = result._fixtures = outer or Fixtures(result)
        try:
            self._run_each(result, fixtures)
        finally:
            result._fixtures = outer
        if outer is None:
            fixtures.leave_class()
            fixtures.leave_module()
        return result

    def debug(self) -> None:
        fixtures = Fixtures(None)
        for test in self:
            if hasattr(test, "__iter__") or fixtures.prepare(type(test)):
                test.debug()
        fixtures.leave_class()
        fixtures.leave_module()
