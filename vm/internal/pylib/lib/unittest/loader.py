"""Finds the tests of a class, a module or a dotted name."""

from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any, NoReturn
from unittest.case import FunctionTestCase, TestCase
from unittest.suite import TestSuite
from unittest.util import strclass

import _capy
import _modules


def _is_case_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, TestCase) and value not in (TestCase, FunctionTestCase)


def _compare(a: str, b: str) -> int:
    return (a > b) - (a < b)


class _FailedTest(TestCase):
    """Raises, when it is run, the error that kept a test from loading."""

    def __init__(self, name: str, error: Exception) -> None:
        def fail_to_load() -> NoReturn:
            raise error

        setattr(self, name, fail_to_load)
        super().__init__(name)


class TestLoader:
    testMethodPrefix = "test"
    sortTestMethodsUsing: Any = staticmethod(_compare)
    testNamePatterns: list[str] | None = None
    suiteClass: Any = TestSuite

    def __init__(self) -> None:
        self.errors: list[str] = []

    def getTestCaseNames(self, testCaseClass: type) -> list[str]:
        names = [n for n in dir(testCaseClass) if n.startswith(self.testMethodPrefix) and callable(getattr(testCaseClass, n))]
        if (patterns := self.testNamePatterns) is not None:
            from fnmatch import fnmatchcase

            names = [n for n in names if any(fnmatchcase(f"{strclass(testCaseClass)}.{n}", p) for p in patterns)]
        if self.sortTestMethodsUsing not in (None, _compare):  # dir has sorted them already
            from functools import cmp_to_key

            names.sort(key=cmp_to_key(self.sortTestMethodsUsing))
        return names

    def loadTestsFromTestCase(self, testCaseClass: Any) -> Any:
        if issubclass(testCaseClass, TestSuite):
            raise TypeError("Test cases should not be derived from TestSuite. Maybe you meant to derive from TestCase?")
        names = []
        if testCaseClass not in (TestCase, FunctionTestCase):
            names = self.getTestCaseNames(testCaseClass) or ["runTest"] * hasattr(testCaseClass, "runTest")
        return self.suiteClass([testCaseClass(name) for name in names])

    def loadTestsFromModule(self, module: Any, *, pattern: str | None = None) -> Any:
        members = _modules.globals_of(module).values()
        tests = self.suiteClass([self.loadTestsFromTestCase(member) for member in members if _is_case_class(member)])
        if not hasattr(module, "load_tests"):
            return tests
        try:
            return module.load_tests(self, tests, pattern)
        except Exception as error:
            return self._failed(module.__name__, error, "call load_tests")

    def loadTestsFromName(self, name: str, module: Any = None) -> Any:
        path = name.split(".")
        if module is None:
            try:
                module, path = _modules.load_start(name)
            except ImportError as error:
                text = f"Failed to import test module: {path[0]}"
                return self._failed(path[0], ImportError(f"{text}\n{self._traceback(error)}"), "import test module")
        owner, found = None, module
        for part in path:
            try:
                owner, found = found, getattr(found, part)
            except AttributeError as error:
                return self._failed(part, error, "access attribute")
        if isinstance(found, ModuleType):
            return self.loadTestsFromModule(found)
        if _is_case_class(found):
            return self.loadTestsFromTestCase(found)
        if isinstance(found, FunctionType) and owner is not None and _is_case_class(owner):
            test = owner(path[-1])
            if not isinstance(getattr(test, path[-1]), FunctionType):  # a static method makes a test, and is none
                return self.suiteClass([test])
        return self._from_factory(found)

    def _from_factory(self, factory: Any) -> Any:
        if not callable(factory):
            raise TypeError(f"don't know how to make test from: {factory}")
        made = factory if isinstance(factory, TestSuite) else factory()
        if not isinstance(made, (TestSuite, TestCase)):
            raise TypeError(f"calling {factory} returned {made}, not a test")
        return made if isinstance(made, TestSuite) else self.suiteClass([made])

    def loadTestsFromNames(self, names: Iterable[str], module: Any = None) -> Any:
        return self.suiteClass([self.loadTestsFromName(name, module) for name in names])

    def discover(self, start_dir: str, pattern: str = "test*.py", top_level_dir: str | None = None) -> NoReturn:
        _capy.unsupported("unittest's discovery of test files")

    def _traceback(self, error: Exception) -> str:
        from traceback import format_exception

        return "".join(format_exception(error))

    def _failed(self, name: str, error: Exception, action: str) -> Any:
        self.errors.append(f"Failed to {action}:\n{self._traceback(error)}")
        return self.suiteClass([_FailedTest(name, error)])


defaultTestLoader = TestLoader()
