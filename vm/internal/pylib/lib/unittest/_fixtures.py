"""Sets up and tears down classes and modules as a run moves from test to test."""

from typing import Any
from unittest._attempt import info_of
from unittest._marks import SkipTest, skip_mark
from unittest.case import doModuleCleanups
from unittest.util import strclass

import _modules


class _ErrorHolder:
    """Stands in a result where a test would, for a fixture that raised."""

    failureException = None

    def __init__(self, description: str) -> None:
        self.description = description

    def id(self) -> str:
        return self.description

    def __str__(self) -> str:
        return self.description

    def __repr__(self) -> str:
        return f"<ErrorHolder description={self.description!r}>"

    def shortDescription(self) -> None:
        return None

    def countTestCases(self) -> int:
        return 0


class Fixtures:
    """Without a result, errors are left to propagate."""

    def __init__(self, result: Any) -> None:
        self.result = result
        self.cls: Any = None
        self.module: str | None = None
        self.class_failed = self.module_failed = False

    def prepare(self, cls: Any) -> bool:
        """Whether a test of cls can now run."""
        if cls is not self.cls:
            self.leave_class()
            if cls.__module__ != self.module:
                self.leave_module()
                self.module = cls.__module__
                self.module_failed = not self.module_hook("setUpModule")
            self.cls = cls
            self.class_failed = self.is_live() and not self.class_hook("setUpClass")
        return not (self.class_failed or self.module_failed)

    def is_live(self) -> bool:
        return not (self.cls is None or self.class_failed or self.module_failed or skip_mark(self.cls))

    def leave_class(self) -> None:
        if self.is_live():
            self.class_hook("tearDownClass")
        self.cls, self.class_failed = None, False

    def leave_module(self) -> None:
        if self.module is not None and not self.module_failed:
            self.module_hook("tearDownModule")

    def class_hook(self, name: str) -> bool:
        label = f"{name} ({strclass(self.cls)})"
        succeeded = self.call(getattr(self.cls, name, None), label)
        if (name == "tearDownClass" or not succeeded) and hasattr(self.cls, "doClassCleanups"):
            self.call(self.cls.doClassCleanups, label)
            for _, error, _ in self.cls.tearDown_exceptions:
                self.report(error, label)
        return succeeded

    def module_hook(self, name: str) -> bool:
        label = f"{name} ({self.module})"
        succeeded = self.call(getattr(_modules.loaded(str(self.module)), name, None), label)
        if name == "tearDownModule" or not succeeded:
            self.call(doModuleCleanups, label)
        return succeeded

    def call(self, hook: Any, label: str) -> bool:
        if hook is None:
            return True
        buffers = getattr(self.result, "buffer", False)
        if buffers:
            self.result._divert_output()
        try:
            hook()
        except Exception as error:
            self.report(error, label)
            return False
        finally:
            if buffers:
                self.result._restore_output()
        return True

    def report(self, error: Exception, label: str) -> None:
        if self.result is None:
            raise error
        if isinstance(error, SkipTest):
            self.result.addSkip(_ErrorHolder(label), str(error))
        else:
            self.result.addError(_ErrorHolder(label), info_of(error))
