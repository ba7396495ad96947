"""Catching what a library prints for a script."""

import contextlib
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

# Where the operation that is running in this thread collects its output.
PRINTED: ContextVar[list[str] | None] = ContextVar("capy_printed", default=None)


class _Router:
    """Stands in for sys.stdout. What tools and other threads print goes where it would have."""

    def __init__(self, stream: Any) -> None:
        self.stream, self.is_needed = stream, True

    def write(self, text: str) -> Any:
        if (printed := PRINTED.get()) is None:
            return self.stream.write(text) if self.stream else len(text)
        printed.append(text if type(text) is str else str.__str__(text))
        return len(text)

    def writelines(self, lines: Iterator[str]) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextlib.contextmanager
def routed() -> Iterator[None]:
    """Route sys.stdout for the length of a step. The steps of several threads may end in any order."""
    router = sys.stdout = _Router(sys.stdout)
    try:
        yield
    finally:
        router.is_needed = False
        while isinstance(sys.stdout, _Router) and not sys.stdout.is_needed:
            sys.stdout = sys.stdout.stream
