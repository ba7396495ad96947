"""The decorators that mark a test as skipped or as expected to fail."""

from collections.abc import Callable
from types import FunctionType
from typing import Any


class SkipTest(Exception):
    """Raised in a test or a fixture to skip it."""

    __module__ = "unittest.case"


def skip(reason: Any) -> Any:
    if isinstance(reason, FunctionType):  # used bare, as @skip
        return skip("")(reason)

    def mark(target: Any) -> Any:
        if not isinstance(target, type):
            from functools import wraps

            @wraps(target)
            def skipped(*args: Any, **kwargs: Any) -> None:
                raise SkipTest(reason)

            target = skipped
        target._unittest_skip = (reason,)
        return target

    return mark


def skipIf(condition: object, reason: str) -> Callable[[Any], Any]:
    return skip(reason) if condition else lambda target: target


def skipUnless(condition: object, reason: str) -> Callable[[Any], Any]:
    return skipIf(not condition, reason)


def expectedFailure(test_item: Any) -> Any:
    test_item._unittest_should_fail = True
    return test_item


def skip_mark(target: object) -> tuple[str, ...]:
    """The reason for skipping, alone in a tuple because it may be empty, or else ()."""
    return getattr(target, "_unittest_skip", ())


def should_fail(target: object) -> bool:
    return hasattr(target, "_unittest_should_fail")
