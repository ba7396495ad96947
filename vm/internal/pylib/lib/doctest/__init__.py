"""Runs the interactive examples in docstrings, and checks what they print."""

from doctest._checker import OutputChecker
from doctest._finder import DocTestFinder
from doctest._flags import (
    BLANKLINE_MARKER,
    COMPARISON_FLAGS,
    DONT_ACCEPT_BLANKLINE,
    DONT_ACCEPT_TRUE_FOR_1,
    ELLIPSIS,
    ELLIPSIS_MARKER,
    FAIL_FAST,
    IGNORE_EXCEPTION_DETAIL,
    NORMALIZE_WHITESPACE,
    OPTIONFLAGS_BY_NAME,
    REPORT_CDIFF,
    REPORT_NDIFF,
    REPORT_ONLY_FIRST_FAILURE,
    REPORT_UDIFF,
    REPORTING_FLAGS,
    SKIP,
    register_optionflag,
)  # fmt: skip
from doctest._parser import DocTest, DocTestParser, Example
from doctest._runner import DebugRunner, DocTestFailure, DocTestRunner, TestResults, UnexpectedException
from typing import Any, NoReturn

import _capy
import _modules

__all__ = [
    "BLANKLINE_MARKER", "COMPARISON_FLAGS", "DONT_ACCEPT_BLANKLINE", "DONT_ACCEPT_TRUE_FOR_1", "ELLIPSIS", "ELLIPSIS_MARKER",
    "FAIL_FAST", "IGNORE_EXCEPTION_DETAIL", "NORMALIZE_WHITESPACE", "OPTIONFLAGS_BY_NAME", "REPORTING_FLAGS", "REPORT_CDIFF",
    "REPORT_NDIFF", "REPORT_ONLY_FIRST_FAILURE", "REPORT_UDIFF", "SKIP", "DebugRunner", "DocFileSuite", "DocTest",
    "DocTestFailure", "DocTestFinder", "DocTestParser", "DocTestRunner", "DocTestSuite", "Example", "OutputChecker",
    "TestResults", "UnexpectedException", "register_optionflag", "run_docstring_examples", "testfile", "testmod",
]  # fmt: skip


def testmod(
    m: Any = None, name: str | None = None, globs: Any = None, verbose: bool | None = None, report: bool = True,
    optionflags: int = 0, extraglobs: Any = None, raise_on_error: bool = False, exclude_empty: bool = False,
) -> TestResults:  # fmt: skip
    module = _modules.load("__main__") if m is None else m
    if not isinstance(module, type(_capy)):
        raise TypeError(f"testmod: module required; {m!r}")
    runner = (DebugRunner if raise_on_error else DocTestRunner)(verbose=verbose, optionflags=optionflags)
    for test in DocTestFinder(exclude_empty=exclude_empty).find(module, name, globs=globs, extraglobs=extraglobs):
        runner.run(test)
    return runner.summarize() if report else TestResults(runner.failures, runner.tries, skipped=runner.skips)


def run_docstring_examples(
    f: Any, globs: Any, verbose: bool = False, name: str = "NoName", compileflags: int | None = None, optionflags: int = 0
) -> None:
    runner = DocTestRunner(verbose=verbose, optionflags=optionflags)
    for test in DocTestFinder(verbose=verbose, recurse=False).find(f, name, globs=globs):
        runner.run(test, compileflags)


def DocTestSuite(module: Any = None, globs: Any = None, extraglobs: Any = None, test_finder: Any = None, **options: Any) -> Any:
    from doctest._cases import DocTestCase
    from unittest import TestSuite

    if module is None or isinstance(module, str):
        module = _modules.load(module or "__main__")
    tests = (test_finder or DocTestFinder()).find(module, globs=globs, extraglobs=extraglobs)
    return TestSuite(DocTestCase(test, **options) for test in tests if test.examples)


def testfile(*args: Any, **kwargs: Any) -> NoReturn:
    _capy.unsupported("doctest on a file")


DocFileSuite = testfile
