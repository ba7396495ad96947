"""Runs the classes of tests that a graded test's code defines, and names the methods that failed.

The outcome of each method is noted here, out of any script's reach, whether the test's code ran it or left it to us.
So a runner that only prints its failures cannot hide them, and no method runs twice.
"""

import sys
from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import Any

import _capy

_MAX_NAMED = 100
_MAX_NAME = 200

_started: set[tuple[int, str]] = set()
_passed: list[str] = []
_failed: dict[str, BaseException] = {}
_skipped: list[str] = []


def _fail(name: str, error: BaseException) -> None:
    _failed.setdefault(name, error)


def _skip(name: str, was_marked: bool = False) -> None:
    """Only the test may skip. Otherwise a program could raise SkipTest wherever it has no answer."""
    error = sys.exception()
    can_skip = any(_capy.test_mentions(word) for word in ("skip", "skipIf", "skipUnless", "skipTest", "SkipTest"))
    if was_marked or can_skip and error is not None and _capy.is_from_test(error):
        _skipped.append(name)
    else:
        _fail(name, error or AssertionError(f"{name} was skipped, and not by the test"))


class Witness:
    """Stands between one case and its result."""

    def __init__(self, case: Any, result: Any) -> None:
        self._result = result
        self._name = f"{type(case).__name__}.{case._testMethodName}"
        self._was_skipped, self._was_to_fail = case._marks_when_loaded
        _started.add((id(type(case)), case._testMethodName))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._result, name)

    def addSuccess(self, test: Any) -> None:
        _passed.append(self._name)
        self._result.addSuccess(test)

    def addFailure(self, test: Any, err: Any) -> None:
        _fail(self._name, err[1])
        self._result.addFailure(test, err)

    def addError(self, test: Any, err: Any) -> None:
        _fail(self._name, err[1])
        self._result.addError(test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            _fail(self._name, err[1])
        self._result.addSubTest(test, subtest, err)

    def addSkip(self, test: Any, reason: str) -> None:
        _skip(self._name, self._was_skipped)
        self._result.addSkip(test, reason)

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        if self._was_to_fail:
            _passed.append(self._name)
        else:
            _fail(self._name, err[1])
        self._result.addExpectedFailure(test, err)

    def addUnexpectedSuccess(self, test: Any) -> None:
        _fail(self._name, AssertionError(f"{self._name} was expected to fail"))
        self._result.addUnexpectedSuccess(test)


def will_report(result: Any) -> bool:
    """Whether judge will tell all that the exit status of unittest.main would."""
    return bool(_failed or _started and result.wasSuccessful())


def _run_cases(classes: list[Any]) -> None:
    from unittest import TestLoader, TestResult, TestSuite

    class Result(TestResult):
        """Notes what befalls the fixtures, which have no witness."""

        def addError(self, test: Any, err: Any) -> None:
            if not hasattr(test, "_testMethodName"):
                _fail(name_of(test), err[1])

        def addSkip(self, test: Any, reason: str) -> None:
            if not hasattr(test, "_testMethodName"):
                _skip(name_of(test))

        def _exc_info_to_string(self, err: Any, test: Any) -> str:
            return ""

    def name_of(fixture: Any) -> str:
        hook, _, owner = fixture.id().partition(" ")
        return f"{owner.strip('()').rpartition('.')[2]}.{hook}"

    cases = [case for cls in classes for case in TestLoader().loadTestsFromTestCase(cls)]
    TestSuite([case for case in cases if (id(type(case)), case._testMethodName) not in _started]).run(Result())


def _count_required(function: Any) -> int:
    from inspect import signature

    parameters = signature(function, follow_wrapped=False).parameters.values()  # mock.patch supplies some itself
    return sum(p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters)


def _call_hook(owner: Any, name: str, argument: Any) -> None:
    if hook := getattr(owner, name, None):
        hook(*[argument][: _count_required(hook)])


def _run_method(cls: Any, name: str) -> None:
    instance = cls()
    method = getattr(instance, name)
    if _count_required(method):
        _capy.unsupported(f"supplying the parameters of {cls.__name__}.{name}")
    _call_hook(instance, "setup_method", method)
    try:
        if isinstance(method(), (CoroutineType, GeneratorType, AsyncGeneratorType)):
            _capy.unsupported(f"running the generator or coroutine {cls.__name__}.{name} as a test")
    finally:
        _call_hook(instance, "teardown_method", method)


def _run_plain(cls: Any) -> None:
    """Runs a class as pytest does: its methods in the order of their definition, each on an instance of its own."""
    names = dict.fromkeys(name for base in reversed(cls.__mro__) for name in vars(base) if name.startswith("test"))
    _call_hook(cls, "setup_class", cls)
    for name in names:
        if callable(getattr(cls, name)):
            try:
                _run_method(cls, name)
            except BaseException as error:  # noqa: BLE001 - an exit is a failure too
                _fail(f"{cls.__name__}.{name}", error)
            else:
                _passed.append(name)
    _call_hook(cls, "teardown_class", cls)


def judge(classes: tuple[Any, ...]) -> None:
    cases = []
    if _capy.is_imported("unittest"):
        from unittest import TestCase

        cases = [cls for cls in dict.fromkeys(classes) if issubclass(cls, TestCase)]
        _run_cases(cases)
    for cls in dict.fromkeys(classes):
        if cls not in cases and _capy.is_unused(cls):  # one that an earlier test has used is its helper
            _run_plain(cls)
    if _failed:
        _capy.name_failures(" ".join("_".join(name[:_MAX_NAME].split()) for name in list(_failed)[:_MAX_NAMED]))
        raise next(iter(_failed.values()))
    if _skipped and not _passed:
        _capy.unsupported("judging by tests that are all skipped")
