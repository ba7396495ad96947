"""One run of one test: what its steps raise is turned into calls on a result."""

from typing import Any
from unittest._marks import SkipTest

type ErrorInfo = tuple[Any, Any, Any]


def info_of(error: BaseException) -> ErrorInfo:
    return type(error), error, error.__traceback__


class Abandon(Exception):
    """Leaves a test method from one of its subtests, whose outcome is already recorded."""


class Attempt:
    def __init__(self, case: Any, result: Any) -> None:
        self.case, self.result = case, result
        self.setbacks = 0
        self.wants_failure = False
        self.wanted_failure: ErrorInfo | None = None

    @property
    def success(self) -> bool:
        return not self.setbacks

    def step(self, function: Any, /, *args: Any, **kwargs: Any) -> None:
        try:
            function(*args, **kwargs)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.record(self.case, error)

    def record(self, test: Any, error: BaseException) -> None:
        """test is the case, or a subtest of it."""
        if isinstance(error, Abandon) and (self.setbacks or self.wanted_failure):
            return
        if self.wants_failure and not isinstance(error, SkipTest):
            self.wanted_failure = info_of(error)
            return
        self.setbacks += 1
        if self.result is None:
            return
        if isinstance(error, SkipTest):
            self.result.addSkip(test, str(error))
        elif test is not self.case:
            self.result.addSubTest(self.case, test, info_of(error))
        elif isinstance(error, test.failureException):
            self.result.addFailure(test, info_of(error))
        else:
            self.result.addError(test, info_of(error))


class SubTestBlock:
    """What subTest returns."""

    def __init__(self, case: Any, subtest: Any) -> None:
        self.case, self.subtest = case, subtest
        self.attempt = case._outcome if case._outcome and hasattr(case._outcome.result, "addSubTest") else None

    def __enter__(self) -> None:
        if self.attempt:
            self.outer, self.case._subtest = self.case._subtest, self.subtest
            self.setbacks = self.attempt.setbacks

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        attempt = self.attempt
        if not attempt:
            return False
        self.case._subtest = self.outer
        if isinstance(error, KeyboardInterrupt):
            return False
        if error is not None:
            attempt.record(self.subtest, error)
        elif attempt.setbacks == self.setbacks:
            attempt.result.addSubTest(self.case, self.subtest, None)
        if getattr(attempt.result, "failfast", False) if attempt.setbacks else attempt.wanted_failure:
            raise Abandon
        return True
