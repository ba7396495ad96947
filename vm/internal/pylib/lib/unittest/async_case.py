"""Test cases whose methods may be coroutines."""

from collections.abc import Callable
from typing import Any
from unittest.case import TestCase
from unittest.util import strclass


class IsolatedAsyncioTestCase(TestCase):
    """Each test has an event loop of its own."""

    loop_factory: Any = None
    _runner: Any = None

    async def asyncSetUp(self) -> None:
        """Runs after setUp."""

    async def asyncTearDown(self) -> None:
        """Runs before tearDown."""

    def addAsyncCleanup(self, func: Callable[..., object], /, *args: Any, **kwargs: Any) -> None:
        self.addCleanup(func, *args, **kwargs)

    async def enterAsyncContext(self, cm: Any) -> Any:
        cls = type(cm)
        if not (hasattr(cls, "__aenter__") and hasattr(cls, "__aexit__")):
            raise TypeError(f"'{strclass(cls)}' object does not support the asynchronous context manager protocol")

        async def leave() -> None:
            await cls.__aexit__(cm, None, None, None)

        entered = await cls.__aenter__(cm)
        self.addAsyncCleanup(leave)
        return entered

    def _invoke(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        from inspect import iscoroutinefunction

        returned = function(*args, **kwargs)
        return self._runner.run(returned) if iscoroutinefunction(function) else returned

    def _before_test(self) -> None:
        self._runner.get_loop()  # so that setUp finds it as the current loop
        self.setUp()
        self._invoke(self.asyncSetUp)

    def _after_test(self) -> None:
        self._invoke(self.asyncTearDown)
        self.tearDown()

    def _in_new_loop(self, action: Callable[..., Any], *args: Any) -> Any:
        import asyncio

        self._runner = asyncio.Runner(debug=True, loop_factory=self.loop_factory)
        try:
            return action(*args)
        finally:
            self._runner.close()

    def run(self, result: Any = None) -> Any:
        return self._in_new_loop(super().run, result)

    def debug(self) -> None:
        self._in_new_loop(super().debug)
