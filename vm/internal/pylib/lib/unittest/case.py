"""Test cases, with their fixtures and clean-ups."""

import time
from collections.abc import Callable
from types import CoroutineType
from typing import Any, ClassVar, NoReturn
from unittest._assertions import Assertions
from unittest._attempt import Attempt, ErrorInfo, SubTestBlock, info_of
from unittest._marks import SkipTest, should_fail, skip_mark
from unittest.result import TestResult
from unittest.util import strclass

import _capy

type Cleanup = tuple[Callable[..., object], tuple[Any, ...], dict[str, Any]]

_NO_MESSAGE = object()
_module_cleanups: list[Cleanup] = []


def _enter(manager: Any, add_cleanup: Callable[..., None]) -> Any:
    cls = type(manager)
    if not (hasattr(cls, "__enter__") and hasattr(cls, "__exit__")):
        raise TypeError(f"'{strclass(cls)}' object does not support the context manager protocol")
    entered = cls.__enter__(manager)
    add_cleanup(lambda: cls.__exit__(manager, None, None, None))
    return entered


def _drain(cleanups: list[Cleanup]) -> list[Exception]:
    errors = []
    while cleanups:
        function, args, kwargs = cleanups.pop()
        try:
            function(*args, **kwargs)
        except Exception as error:
            errors.append(error)
    return errors


def _headline(doc: str | None) -> str | None:
    return doc.strip().partition("\n")[0].strip() if doc else None


def addModuleCleanup(function: Callable[..., object], /, *args: Any, **kwargs: Any) -> None:
    _module_cleanups.append((function, args, kwargs))


def enterModuleContext(cm: Any) -> Any:
    return _enter(cm, addModuleCleanup)


def doModuleCleanups() -> None:
    for error in _drain(_module_cleanups):
        raise error


class TestCase(Assertions):
    """An instance runs one method of its class as a test."""

    _class_cleanups: ClassVar[list[Cleanup]] = []
    tearDown_exceptions: ClassVar[list[ErrorInfo]]
    _outcome: Attempt | None = None
    _subtest: Any = None
    # Whether the test was to be skipped, and to fail. A graded program could mark it later.
    _marks_when_loaded = False, False

    def __init_subclass__(cls, *args: Any, **kwargs: Any) -> None:
        super().__init_subclass__(*args, **kwargs)
        cls._class_cleanups = []

    def __init__(self, methodName: str = "runTest") -> None:
        self._testMethodName = methodName
        self._testMethodDoc: str | None = "No test"
        self._cleanups: list[Cleanup] = []
        if hasattr(self, methodName):
            method = getattr(self, methodName)
            self._testMethodDoc = method.__doc__
            self._marks_when_loaded = bool(skip_mark(type(self)) or skip_mark(method)), should_fail(self) or should_fail(method)
        elif methodName != "runTest":
            raise ValueError(f"no such test method in {type(self)}: {methodName}")

    def _identity(self) -> object:
        return self._testMethodName

    def __eq__(self, other: object) -> Any:
        return self._identity() == other._identity() if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash((type(self), self._testMethodName))

    def __str__(self) -> str:
        return f"{self._testMethodName} ({TestCase.id(self)})"

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} testMethod={self._testMethodName}>"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.run(*args, **kwargs)

    def id(self) -> str:
        return f"{strclass(type(self))}.{self._testMethodName}"

    def shortDescription(self) -> str | None:
        return _headline(self._testMethodDoc)

    def countTestCases(self) -> int:
        return 1

    def defaultTestResult(self) -> TestResult:
        return TestResult()

    def setUp(self) -> None:
        """Runs before each test."""

    def tearDown(self) -> None:
        """Runs after each test whose setUp succeeded."""

    @classmethod
    def setUpClass(cls) -> None:
        """Runs before the first test of the class."""

    @classmethod
    def tearDownClass(cls) -> None:
        """Runs after the last test of the class."""

    def skipTest(self, reason: str) -> NoReturn:
        raise SkipTest(reason)

    def subTest(self, msg: object = _NO_MESSAGE, **params: Any) -> SubTestBlock:
        if self._subtest is not None:
            params |= {name: value for name, value in self._subtest.params.items() if name not in params}
        return SubTestBlock(self, _SubTest(self, msg, params))

    def addCleanup(self, function: Callable[..., object], /, *args: Any, **kwargs: Any) -> None:
        self._cleanups.append((function, args, kwargs))

    def enterContext(self, cm: Any) -> Any:
        return _enter(cm, self.addCleanup)

    def doCleanups(self) -> bool:
        attempt = self._outcome or Attempt(self, None)
        while self._cleanups:
            function, args, kwargs = self._cleanups.pop()
            attempt.step(self._invoke, function, *args, **kwargs)
        return attempt.success

    @classmethod
    def addClassCleanup(cls, function: Callable[..., object], /, *args: Any, **kwargs: Any) -> None:
        cls._class_cleanups.append((function, args, kwargs))

    @classmethod
    def enterClassContext(cls, cm: Any) -> Any:
        return _enter(cm, cls.addClassCleanup)

    @classmethod
    def doClassCleanups(cls) -> None:
        cls.tearDown_exceptions = [info_of(error) for error in _drain(cls._class_cleanups)]

    def _invoke(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    def _before_test(self) -> None:
        self.setUp()

    def _after_test(self) -> None:
        self.tearDown()

    def _test(self, method: Any) -> None:
        returned = self._invoke(method)
        if returned is None:
            return
        import warnings

        text = f"It is deprecated to return a value that is not None from a test case ({method} returned "
        text += f"{type(returned).__name__!r})"
        if isinstance(returned, CoroutineType):
            text += ". Maybe you forgot to use IsolatedAsyncioTestCase as the base class?"
        warnings.warn(text, DeprecationWarning)

    def run(self, result: Any = None) -> Any:
        if result is None:
            result = self.defaultTestResult()
            result.startTestRun()
            try:
                return TestCase.run(self, result)
            finally:
                result.stopTestRun()
        recorder = result
        if _capy.is_testing():
            from _judge import Witness

            recorder = Witness(self, result)
        result.startTest(self)
        try:
            method = getattr(self, self._testMethodName)
            if mark := skip_mark(type(self)) or skip_mark(method):
                recorder.addSkip(self, mark[0])
            else:
                self._attempt(method, recorder)
        finally:
            result.stopTest(self)
            self._outcome = None
        return result

    def _attempt(self, method: Any, result: Any) -> None:
        attempt = self._outcome = Attempt(self, result)
        must_fail = should_fail(self) or should_fail(method)
        started = time.perf_counter()
        attempt.step(self._before_test)
        if attempt.success:
            attempt.wants_failure = must_fail
            attempt.step(self._test, method)
            attempt.wants_failure = False
            attempt.step(self._after_test)
        self.doCleanups()
        if hasattr(result, "addDuration"):
            result.addDuration(self, time.perf_counter() - started)
        if not attempt.success:
            return
        if attempt.wanted_failure:
            result.addExpectedFailure(self, attempt.wanted_failure)
        elif must_fail:
            result.addUnexpectedSuccess(self)
        else:
            result.addSuccess(self)

    def debug(self) -> None:
        method = getattr(self, self._testMethodName)
        if mark := skip_mark(type(self)) or skip_mark(method):
            raise SkipTest(mark[0])
        self._before_test()
        self._test(method)
        self._after_test()
        while self._cleanups:
            function, args, kwargs = self._cleanups.pop()
            self._invoke(function, *args, **kwargs)


class FunctionTestCase(TestCase):
    """A plain function as a test."""

    def __init__(self, testFunc: Any, setUp: Any = None, tearDown: Any = None, description: str | None = None) -> None:
        super().__init__()
        self._function, self._before, self._after, self._description = testFunc, setUp, tearDown, description

    def _identity(self) -> object:
        return self._function, self._before, self._after, self._description

    def setUp(self) -> None:
        if self._before is not None:
            self._before()

    def tearDown(self) -> None:
        if self._after is not None:
            self._after()

    def runTest(self) -> None:
        self._function()

    def id(self) -> str:
        return str(self._function.__name__)

    def shortDescription(self) -> str | None:
        return _headline(self._function.__doc__) if self._description is None else self._description

    def __str__(self) -> str:
        return f"{strclass(type(self))} ({self.id()})"

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} tec={self._function}>"


class _SubTest(TestCase):
    def __init__(self, test_case: TestCase, message: object, params: dict[str, Any]) -> None:
        super().__init__()
        self.test_case, self._message, self.params = test_case, message, params
        self.failureException = test_case.failureException

    def runTest(self) -> NoReturn:
        raise NotImplementedError("subtests cannot be run directly")

    def _label(self) -> str:
        parts = [] if self._message is _NO_MESSAGE else [f"[{self._message}]"]
        if self.params:
            parts.append("(" + ", ".join(f"{name}={value!r}" for name, value in self.params.items()) + ")")
        return " ".join(parts) or "(<subtest>)"

    def id(self) -> str:
        return f"{self.test_case.id()} {self._label()}"

    def shortDescription(self) -> str | None:
        return self.test_case.shortDescription()

    def __str__(self) -> str:
        return f"{self.test_case} {self._label()}"
