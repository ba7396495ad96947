"""Runs tests and reports on them as text."""

import sys
import time
from typing import Any
from unittest._attempt import ErrorInfo
from unittest.case import _SubTest
from unittest.result import TestResult


class _LineWriter:
    """A stream with the writeln that results expect."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def writeln(self, arg: str | None = None) -> None:
        self.stream.write((arg or "") + "\n")


class TextTestResult(TestResult):
    separator1 = "=" * 70
    separator2 = "-" * 70

    def __init__(self, stream: Any, descriptions: bool, verbosity: int, *, durations: int | None = None) -> None:
        super().__init__(stream, descriptions, verbosity)
        self.stream, self.descriptions, self.durations = stream, descriptions, durations
        self.dots, self.showAll = verbosity == 1, verbosity > 1
        self._awaits_verdict = False

    def getDescription(self, test: Any) -> str:
        headline = self.descriptions and test.shortDescription()
        return f"{test}\n{headline}" if headline else str(test)

    def _emit(self, text: str) -> None:
        self.stream.write(text)
        self.stream.flush()

    def _verdict(self, test: Any, word: str, letter: str) -> None:
        if self.showAll:
            if isinstance(test, _SubTest):
                self._emit("\n" * self._awaits_verdict + f"  {self.getDescription(test)} ... ")
            elif not self._awaits_verdict:
                self._emit(f"{self.getDescription(test)} ... ")
            self._emit(word + "\n")
            self._awaits_verdict = False
        elif self.dots:
            self._emit(letter)

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        if self.showAll:
            self._emit(f"{self.getDescription(test)} ... ")
            self._awaits_verdict = True

    def addSuccess(self, test: Any) -> None:
        super().addSuccess(test)
        self._verdict(test, "ok", ".")

    def addError(self, test: Any, err: ErrorInfo) -> None:
        super().addError(test, err)
        self._verdict(test, "ERROR", "E")

    def addFailure(self, test: Any, err: ErrorInfo) -> None:
        super().addFailure(test, err)
        self._verdict(test, "FAIL", "F")

    def addSubTest(self, test: Any, subtest: Any, err: ErrorInfo | None) -> None:
        if err is not None:
            word = "FAIL" if issubclass(err[0], subtest.failureException) else "ERROR"
            self._verdict(subtest, word, word[0])
        super().addSubTest(test, subtest, err)

    def addSkip(self, test: Any, reason: str) -> None:
        super().addSkip(test, reason)
        self._verdict(test, f"skipped {reason!r}", "s")

    def addExpectedFailure(self, test: Any, err: ErrorInfo) -> None:
        super().addExpectedFailure(test, err)
        self._verdict(test, "expected failure", "x")

    def addUnexpectedSuccess(self, test: Any) -> None:
        super().addUnexpectedSuccess(test)
        self._verdict(test, "unexpected success", "u")

    def printErrors(self) -> None:
        if self.dots or self.showAll:
            self._emit("\n")
        self.printErrorList("ERROR", self.errors)
        self.printErrorList("FAIL", self.failures)
        if self.unexpectedSuccesses:
            self._emit(self.separator1 + "\n")
        for test in self.unexpectedSuccesses:
            self._emit(f"UNEXPECTED SUCCESS: {self.getDescription(test)}\n")

    def printErrorList(self, flavour: str, errors: list[tuple[Any, str]]) -> None:
        for test, report in errors:
            self._emit(f"{self.separator1}\n{flavour}: {self.getDescription(test)}\n{self.separator2}\n{report}\n")


def _summary(result: Any) -> str:
    counts = {
        "failures": result.failures,
        "errors": result.errors,
        "skipped": result.skipped,
        "expected failures": result.expectedFailures,
        "unexpected successes": result.unexpectedSuccesses,
    }
    word = "FAILED" if not result.wasSuccessful() else "OK" if result.testsRun or result.skipped else "NO TESTS RAN"
    details = ", ".join(f"{label}={len(tests)}" for label, tests in counts.items() if tests)
    return f"{word} ({details})" if details else word


class TextTestRunner:
    resultclass: Any = TextTestResult

    def __init__(
        self, stream: Any = None, descriptions: bool = True, verbosity: int = 1, failfast: Any = False, buffer: Any = False,
        resultclass: Any = None, warnings: Any = None, *, tb_locals: bool = False, durations: int | None = None,
    ) -> None:  # fmt: skip
        self.stream = _LineWriter(sys.stderr if stream is None else stream)
        self.descriptions, self.verbosity, self.durations = descriptions, verbosity, durations
        self.failfast, self.buffer, self.tb_locals, self.warnings = failfast, buffer, tb_locals, warnings
        self.resultclass = resultclass or self.resultclass

    def _makeResult(self) -> Any:
        settings = self.stream, self.descriptions, self.verbosity
        try:
            return self.resultclass(*settings, durations=self.durations)
        except TypeError:  # durations is optional for a result class
            return self.resultclass(*settings)

    def run(self, test: Any) -> Any:
        import warnings

        result = self._makeResult()
        result.failfast, result.buffer, result.tb_locals = self.failfast, self.buffer, self.tb_locals
        started = time.perf_counter()
        with warnings.catch_warnings():
            if self.warnings:
                warnings.simplefilter(self.warnings)
            result.startTestRun()
            try:
                test(result)
            finally:
                result.stopTestRun()
        elapsed = time.perf_counter() - started
        result.printErrors()
        if self.durations is not None and result.collectedDurations:
            self._list_slowest(result)
        if hasattr(result, "separator2"):
            self.stream.writeln(result.separator2)
        self.stream.writeln(f"Ran {result.testsRun} test{'s' * (result.testsRun != 1)} in {elapsed:.3f}s\n\n{_summary(result)}")
        self.stream.flush()
        return result

    def _list_slowest(self, result: Any) -> None:
        slowest = sorted(result.collectedDurations, key=lambda entry: -entry[1])[: self.durations or None]
        shown = [f"{f'{seconds:.3f}s':<10} {name}" for name, seconds in slowest if seconds >= 0.001 or self.verbosity > 1]
        note = "\n(durations < 0.001s were hidden; use -v to show these durations)" if len(shown) < len(slowest) else ""
        self.stream.writeln("\n".join(["Slowest test durations", TextTestResult.separator2, *shown, note]))
