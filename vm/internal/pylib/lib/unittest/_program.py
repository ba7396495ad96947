"""unittest.main: loads a module's tests, runs them and exits."""

import sys
from typing import Any
from unittest.loader import defaultTestLoader
from unittest.runner import TextTestRunner

import _capy
import _modules

_NOTHING_RAN = 5
_SWITCHES = {
    "-v": ("verbosity", 2), "--verbose": ("verbosity", 2), "-q": ("verbosity", 0), "--quiet": ("verbosity", 0),
    "-f": ("failfast", True), "--failfast": ("failfast", True), "-b": ("buffer", True), "--buffer": ("buffer", True),
}  # fmt: skip


class TestProgram:
    __module__ = "unittest.main"

    def __init__(
        self, module: Any = "__main__", defaultTest: Any = None, argv: list[str] | None = None, testRunner: Any = None,
        testLoader: Any = defaultTestLoader, exit: bool = True, verbosity: int = 1, failfast: Any = None,
        catchbreak: Any = None, buffer: Any = None, warnings: Any = None, *, tb_locals: bool = False,
        durations: int | None = None,
    ) -> None:  # fmt: skip
        self.module = _modules.load(module) if isinstance(module, str) else module
        self.testRunner, self.testLoader, self.exit = testRunner or TextTestRunner, testLoader, exit
        self.verbosity, self.failfast, self.buffer, self.catchbreak = verbosity, bool(failfast), bool(buffer), catchbreak
        self.warnings, self.tb_locals, self.durations = warnings or "default", tb_locals, durations
        self.defaultTest = defaultTest
        self.parseArgs(sys.argv if argv is None else argv)
        self.runTests()

    def parseArgs(self, argv: list[str]) -> None:
        names, patterns, words = [], [], iter(argv[1:])
        for word in words:
            if word in _SWITCHES:
                setattr(self, *_SWITCHES[word])
            elif word == "-k" and (pattern := next(words, None)):
                patterns.append(pattern if "*" in pattern else f"*{pattern}*")
            elif word.startswith("-"):
                _capy.unsupported(f"the option {word} of unittest.main")
            else:
                names.append(word)
        if patterns:
            self.testLoader.testNamePatterns = patterns
        self.testNames = names or ([self.defaultTest] if isinstance(self.defaultTest, str) else self.defaultTest)
        self.createTests()

    def createTests(self) -> None:
        if self.testNames is not None:
            self.test = self.testLoader.loadTestsFromNames(self.testNames, self.module)
        elif self.module is None:
            self.test = self.testLoader.discover(".")
        else:
            self.test = self.testLoader.loadTestsFromModule(self.module)

    def _runner(self) -> Any:
        if not isinstance(self.testRunner, type):
            return self.testRunner
        basic = {"verbosity": self.verbosity, "failfast": self.failfast, "buffer": self.buffer, "warnings": self.warnings}
        # A script's runner may take fewer settings than ours.
        for settings in basic | {"tb_locals": self.tb_locals, "durations": self.durations}, basic:
            try:
                return self.testRunner(**settings)
            except TypeError:
                continue
        return self.testRunner()

    def runTests(self) -> None:
        result = self.result = self._runner().run(self.test)
        if _capy.is_testing():  # an exit would fail a graded test
            from _judge import will_report

            if will_report(result):
                return
        if self.exit:
            sys.exit(1 if not result.wasSuccessful() else 0 if result.testsRun or result.skipped else _NOTHING_RAN)
