"""Runs examples, counts their outcomes and reports on them."""

import sys
from collections import namedtuple
from collections.abc import Callable
from doctest import _flags as flags
from doctest._checker import OutputChecker, indented
from doctest._parser import DocTest, Example, ended
from doctest._prompt import execute
from io import StringIO
from typing import Any, Self

import _capy

type Out = Callable[[str], object]


class TestResults(namedtuple("TestResults", "failed attempted")):
    __module__ = "doctest"
    skipped: int

    def __new__(cls, failed: int, attempted: int, *, skipped: int = 0) -> Self:
        counts = super().__new__(cls, failed, attempted)
        counts.skipped = skipped
        return counts

    def __repr__(self) -> str:
        return super().__repr__()[:-1] + (f", skipped={self.skipped})" if self.skipped else ")")


def _counted(count: int, noun: str, width: int = 0) -> str:
    return f"{count:{width}} {noun}{'s' * (count != 1)}"


def _class_named(summary: str) -> str:
    return summary.partition("\n")[0].partition(":")[0].rpartition(".")[2]


def _summary(error: BaseException) -> str:
    pieces = _capy.format_summary(error)
    # A syntax error's place comes before its message, and is not compared.
    while isinstance(error, SyntaxError) and pieces[0].startswith(" "):
        del pieces[0]
    return "".join(pieces)


class DocTestRunner:
    __module__ = "doctest"
    DIVIDER = "*" * 70

    def __init__(self, checker: Any = None, verbose: bool | None = None, optionflags: int = 0) -> None:
        self._checker, self.optionflags = checker or OutputChecker(), optionflags
        self._verbose = "-v" in sys.argv if verbose is None else verbose
        self.tries = self.failures = self.skips = 0
        self._by_name: dict[str, tuple[int, int]] = {}

    def report_start(self, out: Out, test: DocTest, example: Example) -> None:
        if self._verbose:
            expecting = f"Expecting:\n{indented(example.want)}" if example.want else "Expecting nothing\n"
            out(f"Trying:\n{indented(example.source)}{expecting}")

    def report_success(self, out: Out, test: DocTest, example: Example, got: str) -> None:
        if self._verbose:
            out("ok\n")

    def report_failure(self, out: Out, test: DocTest, example: Example, got: str) -> None:
        out(self._heading(test, example) + self._checker.output_difference(example, got, self.optionflags))

    def report_unexpected_exception(self, out: Out, test: DocTest, example: Example, exc_info: Any) -> None:
        out(f"{self._heading(test, example)}Exception raised:\n{indented(self._traceback(exc_info[1]))}")

    def _traceback(self, error: BaseException) -> str:
        return "".join(_capy.format_exception(error, error.__traceback__, None, True))

    def _heading(self, test: DocTest, example: Example) -> str:
        place = f"Line {example.lineno + 1}"
        if test.filename:
            place = f'File "{test.filename}", line {"?" if test.lineno is None else test.lineno + example.lineno + 1}'
        return f"{self.DIVIDER}\n{place}, in {test.name}\nFailed example:\n{indented(example.source)}"

    def run(self, test: DocTest, compileflags: int | None = None, out: Out | None = None, clear_globs: bool = True) -> TestResults:
        if compileflags:
            _capy.unsupported("doctest's compileflags")
        usual, out = self.optionflags, out or sys.stdout.write
        failed = tried = skipped = 0
        try:
            for tried, example in enumerate(test.examples, 1):
                self.optionflags = usual
                for flag, is_on in example.options.items():
                    self.optionflags = self.optionflags | flag if is_on else self.optionflags & ~flag
                if self.optionflags & flags.SKIP:
                    skipped += 1
                    continue
                is_quiet = failed and usual & flags.REPORT_ONLY_FIRST_FAILURE
                failed += not self._try(test, example, tried - 1, None if is_quiet else out)
                if failed and self.optionflags & flags.FAIL_FAST:
                    break
        finally:
            self.optionflags = usual
        if clear_globs:
            test.globs.clear()
        before = self._by_name.get(test.name, (0, 0))
        self._by_name[test.name] = before[0] + failed, before[1] + tried
        self.failures, self.tries, self.skips = self.failures + failed, self.tries + tried, self.skips + skipped
        return TestResults(failed, tried, skipped=skipped)

    def _try(self, test: DocTest, example: Example, index: int, out: Out | None) -> bool:
        if out:
            self.report_start(out, test, example)
        error, real, printed = None, sys.stdout, StringIO()
        sys.stdout = printed
        try:
            execute(example.source, f"<doctest {test.name}[{index}]>", test.globs)
        except KeyboardInterrupt:
            raise
        except BaseException as raised:
            error = raised
        finally:
            sys.stdout = real
        got = ended(printed.getvalue())
        if error is None:
            passed = bool(self._checker.check_output(example.want, got, self.optionflags))
        elif example.exc_msg is None:
            if out:
                self.report_unexpected_exception(out, test, example, (type(error), error, error.__traceback__))
            return False
        else:
            passed, got = self._is_expected(example.exc_msg, _summary(error)), got + self._traceback(error)
        if out:
            (self.report_success if passed else self.report_failure)(out, test, example, got)
        return passed

    def _is_expected(self, want: str, got: str) -> bool:
        if self.optionflags & flags.IGNORE_EXCEPTION_DETAIL and _class_named(want) == _class_named(got):
            return True
        return bool(self._checker.check_output(want, got, self.optionflags))

    def summarize(self, verbose: bool | None = None) -> TestResults:
        verbose = self._verbose if verbose is None else verbose
        rows = sorted(self._by_name.items())
        empty = [f"    {name}" for name, (_, tried) in rows if not tried]
        good = [f" {_counted(tried, 'test', 3)} in {name}" for name, (failed, tried) in rows if tried and not failed]
        bad = [f" {failed:3} of {tried:3} in {name}" for name, (failed, tried) in rows if failed]
        for lines, verdict in (empty, "had no tests:"), (good, "passed all tests:"), (bad, "had failures:"):
            if lines and (verbose or lines is bad):
                print(*[self.DIVIDER] * (lines is bad), f"{_counted(len(lines), 'item')} {verdict}", *lines, sep="\n")
        if verbose:
            print(f"{_counted(self.tries, 'test')} in {_counted(len(rows), 'item')}.")
            print(f"{self.tries - self.failures} passed" + (f" and {self.failures} failed." if self.failures else "."))
        if self.failures:
            skips = f" and {_counted(self.skips, 'skipped test')}" if self.skips else ""
            print(f"***Test Failed*** {_counted(self.failures, 'failure')}{skips}.")
        elif verbose:
            print("Test passed.")
        return TestResults(self.failures, self.tries, skipped=self.skips)


class DocTestFailure(Exception):
    __module__ = "doctest"

    def __init__(self, test: DocTest, example: Example, got: str) -> None:
        super().__init__(test)
        self.test, self.example, self.got = test, example, got


class UnexpectedException(Exception):
    __module__ = "doctest"

    def __init__(self, test: DocTest, example: Example, exc_info: Any) -> None:
        super().__init__(test)
        self.test, self.example, self.exc_info = test, example, exc_info


class DebugRunner(DocTestRunner):
    """Raises at the first example that fails."""

    __module__ = "doctest"

    def report_failure(self, out: Out, test: DocTest, example: Example, got: str) -> None:
        raise DocTestFailure(test, example, got)

    def report_unexpected_exception(self, out: Out, test: DocTest, example: Example, exc_info: Any) -> None:
        raise UnexpectedException(test, example, exc_info)
