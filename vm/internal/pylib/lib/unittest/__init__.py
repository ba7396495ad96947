"""Test cases, and what finds, runs and reports them."""

from typing import Any, NoReturn
from unittest._marks import SkipTest, expectedFailure, skip, skipIf, skipUnless
from unittest._program import TestProgram
from unittest.async_case import IsolatedAsyncioTestCase
from unittest.case import FunctionTestCase, TestCase, addModuleCleanup, doModuleCleanups, enterModuleContext
from unittest.loader import TestLoader, defaultTestLoader
from unittest.result import TestResult
from unittest.runner import TextTestResult, TextTestRunner
from unittest.suite import BaseTestSuite, TestSuite

import _capy

__all__ = [
    "BaseTestSuite", "FunctionTestCase", "IsolatedAsyncioTestCase", "SkipTest", "TestCase", "TestLoader", "TestProgram",
    "TestResult", "TestSuite", "TextTestResult", "TextTestRunner", "addModuleCleanup", "defaultTestLoader",
    "doModuleCleanups", "enterModuleContext", "expectedFailure", "installHandler", "main", "registerResult",
    "removeHandler", "removeResult", "skip", "skipIf", "skipUnless",
]  # fmt: skip

main = TestProgram


def installHandler(*args: Any) -> NoReturn:
    _capy.unsupported("unittest's handling of signals")


registerResult = removeResult = removeHandler = installHandler
