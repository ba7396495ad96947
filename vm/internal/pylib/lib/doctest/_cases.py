"""A docstring's examples as a case for unittest."""

from doctest._parser import DocTest
from doctest._runner import DocTestRunner
from typing import Any
from unittest import TestCase


class DocTestCase(TestCase):
    __module__ = "doctest"

    def __init__(self, test: DocTest, optionflags: int = 0, setUp: Any = None, tearDown: Any = None, checker: Any = None) -> None:
        super().__init__()
        self._test_of_docstring, self._globs = test, dict(test.globs)
        self._flags, self._before, self._after, self._checker = optionflags, setUp, tearDown, checker

    def _identity(self) -> object:
        return self._test_of_docstring

    def setUp(self) -> None:
        if self._before is not None:
            self._before(self._test_of_docstring)

    def tearDown(self) -> None:
        if self._after is not None:
            self._after(self._test_of_docstring)
        self._test_of_docstring.globs = dict(self._globs)

    def runTest(self) -> None:
        test, report = self._test_of_docstring, list[str]()
        runner = DocTestRunner(self._checker, False, self._flags)
        runner.DIVIDER = "-" * 70
        counts = runner.run(test, out=report.append, clear_globs=False)
        if counts.skipped == counts.attempted:
            self.skipTest("all examples were skipped")
        if counts.failed:
            line = "unknown line number" if test.lineno is None else test.lineno
            place = f'File "{test.filename}", line {line}, in {test.name.rpartition(".")[2]}'
            self.fail(f"Failed doctest test for {test.name}\n  {place}\n\n" + "".join(report).rstrip("\n"))

    def id(self) -> str:
        return self._test_of_docstring.name

    def shortDescription(self) -> str:
        return "Doctest: " + self.id()

    def __repr__(self) -> str:
        owner, _, name = self.id().rpartition(".")
        return f"{name} ({owner})"

    __str__ = __repr__
