"""The record of a run of tests."""

import sys
from typing import Any
from unittest._attempt import ErrorInfo
from unittest.util import strclass


class TestResult:
    def __init__(self, stream: Any = None, descriptions: Any = None, verbosity: Any = None) -> None:
        self.testsRun = 0
        self.errors: list[tuple[Any, str]] = []
        self.failures: list[tuple[Any, str]] = []
        self.skipped: list[tuple[Any, str]] = []
        self.expectedFailures: list[tuple[Any, str]] = []
        self.unexpectedSuccesses: list[Any] = []
        self.collectedDurations: list[tuple[str, float]] = []
        self.shouldStop = self.failfast = self.buffer = self.tb_locals = False
        # While output is buffered: the title, the real stream and its stand-in, for stdout and stderr.
        self._diverted: list[tuple[str, Any, Any]] = []
        self._shows_output = False

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} run={self.testsRun} errors={len(self.errors)} failures={len(self.failures)}>"

    def wasSuccessful(self) -> bool:
        return not (self.errors or self.failures or self.unexpectedSuccesses)

    def stop(self) -> None:
        self.shouldStop = True

    def startTestRun(self) -> None:
        """Called before any test."""

    def stopTestRun(self) -> None:
        """Called after all tests."""

    def printErrors(self) -> None:
        """Called by a runner to report what went wrong."""

    def startTest(self, test: Any) -> None:
        self.testsRun += 1
        self._divert_output()

    def stopTest(self, test: Any) -> None:
        self._restore_output()

    def addSuccess(self, test: Any) -> None:
        """Called for a test that passed."""

    def addError(self, test: Any, err: ErrorInfo) -> None:
        self._add_problem(self.errors, test, err)

    def addFailure(self, test: Any, err: ErrorInfo) -> None:
        self._add_problem(self.failures, test, err)

    def addSubTest(self, test: Any, subtest: Any, err: ErrorInfo | None) -> None:
        if err is not None:
            self._add_problem(self.failures if issubclass(err[0], test.failureException) else self.errors, subtest, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.skipped.append((test, reason))

    def addExpectedFailure(self, test: Any, err: ErrorInfo) -> None:
        self.expectedFailures.append((test, self._exc_info_to_string(err, test)))

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.unexpectedSuccesses.append(test)
        if self.failfast:
            self.stop()

    def addDuration(self, test: Any, elapsed: float) -> None:
        self.collectedDurations.append((str(test), elapsed))

    def _add_problem(self, problems: list[tuple[Any, str]], test: Any, err: ErrorInfo) -> None:
        problems.append((test, self._exc_info_to_string(err, test)))
        self._shows_output = True
        if self.failfast:
            self.stop()

    def _exc_info_to_string(self, err: ErrorInfo, test: Any) -> str:
        from traceback import TracebackException

        report = TracebackException(*err, capture_locals=self.tb_locals)
        return "".join(report.format()) + "".join(text for _, text in self._buffered())

    def _buffered(self) -> list[tuple[Any, str]]:
        written = [(title, real, stand_in.getvalue()) for title, real, stand_in in self._diverted]
        return [(real, f"\n{title}:\n" + text.removesuffix("\n") + "\n") for title, real, text in written if text]

    def _divert_output(self) -> None:
        self._shows_output = False
        if self.buffer:
            from io import StringIO

            out, err = StringIO(), StringIO()
            self._diverted = [("Stdout", sys.stdout, out), ("Stderr", sys.stderr, err)]
            sys.stdout, sys.stderr = out, err

    def _restore_output(self) -> None:
        if not self._diverted:
            return
        sys.stdout, sys.stderr = (real for _, real, _ in self._diverted)
        if self._shows_output:
            for real, text in self._buffered():
                real.write(text)
        self._diverted = []
