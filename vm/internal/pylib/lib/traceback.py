"""Exceptions and their tracebacks as text. The interpreter's own printer does the wording."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any, Self

import _capy

__all__ = [
    "FrameSummary", "StackSummary", "TracebackException", "clear_frames", "extract_stack", "extract_tb", "format_exc",
    "format_exception", "format_exception_only", "format_list", "format_stack", "format_tb", "print_exc",
    "print_exception", "print_last", "print_list", "print_stack", "print_tb", "walk_stack", "walk_tb",
]  # fmt: skip

_OMITTED: Any = object()
_MAX_REPEATS = 3


class FrameSummary:
    __slots__ = ("_excerpt", "colno", "end_colno", "end_lineno", "filename", "line", "lineno", "name")
    locals = None

    def __init__(
        self, filename: str, lineno: int | None, name: str, *, lookup_line: bool = True, locals: Any = None,
        line: str | None = None, end_lineno: int | None = None, colno: int | None = None, end_colno: int | None = None,
    ) -> None:  # fmt: skip
        if locals:
            _capy.unsupported("showing the locals of a frame")
        self.filename, self.lineno, self.name, self.line = filename, lineno, name, (line or "").strip()
        self.end_lineno, self.colno, self.end_colno = lineno if end_lineno is None else end_lineno, colno, end_colno
        self._excerpt = f"    {self.line}\n" if self.line else ""

    def __iter__(self) -> Iterator[Any]:
        return iter((self.filename, self.lineno, self.name, self.line))

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __len__(self) -> int:
        return 4

    def __eq__(self, other: object) -> Any:
        return tuple(self) == tuple(other) if isinstance(other, (FrameSummary, tuple)) else NotImplemented

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


class StackSummary(list[FrameSummary]):
    @classmethod
    def extract(cls, *args: Any, **kwargs: Any) -> Self:
        _capy.unsupported("traceback's access to frames")

    @classmethod
    def from_list(cls, a_list: Iterable[Any]) -> Self:
        return cls(row if isinstance(row, FrameSummary) else FrameSummary(*row[:3], line=row[3]) for row in a_list)

    def format_frame_summary(self, frame_summary: FrameSummary) -> str | None:
        frame = frame_summary
        return f'  File "{frame.filename}", line {frame.lineno}, in {frame.name}\n{frame._excerpt}'

    def format(self) -> list[str]:
        from itertools import groupby

        shown = [(frame[:3], text) for frame in self if (text := self.format_frame_summary(frame)) is not None]
        pieces = []
        for _, run in groupby(shown, lambda pair: pair[0]):
            texts = [text for _, text in run]
            pieces += texts[:_MAX_REPEATS]
            if (more := len(texts) - _MAX_REPEATS) > 0:
                pieces.append(f"  [Previous line repeated {more} more time{'s' * (more > 1)}]\n")
        return pieces


def extract_tb(tb: Any, limit: int | None = None) -> StackSummary:
    stack = StackSummary()
    for filename, name, line, excerpt, lineno, colno, end_lineno, end_colno in _capy.traceback_entries(tb, limit):
        stack.append(FrameSummary(filename, lineno, name, line=line, end_lineno=end_lineno, colno=colno, end_colno=end_colno))
        stack[-1]._excerpt = excerpt
    return stack


class TracebackException:
    """An exception that is ready to be shown."""

    exc_type: Any = None

    def __init__(
        self, exc_type: Any, exc_value: Any, exc_traceback: Any, *, limit: int | None = None, lookup_lines: bool = True,
        capture_locals: bool = False, compact: bool = False, max_group_width: int = 15, max_group_depth: int = 10,
    ) -> None:  # fmt: skip
        if capture_locals or (max_group_width, max_group_depth) != (15, 10):
            _capy.unsupported("a traceback with locals, or with other bounds on groups,")
        self.exc_type, self._error, self._trace, self._limit = exc_type, exc_value, exc_traceback, limit

    @classmethod
    def from_exception(cls, exc: BaseException, **options: Any) -> Self:
        return cls(type(exc), exc, exc.__traceback__, **options)

    def _linked(self, error: BaseException | None) -> Self | None:
        return None if error is None else self.from_exception(error, limit=self._limit)

    @property
    def stack(self) -> StackSummary:
        return extract_tb(self._trace, self._limit)

    @property
    def exc_type_str(self) -> str:
        return f"{self.exc_type.__module__}.{self.exc_type.__qualname__}".removeprefix("builtins.").removeprefix("__main__.")

    @property
    def exceptions(self) -> list[Self | None] | None:
        return list(map(self._linked, self._error.exceptions)) if isinstance(self._error, BaseExceptionGroup) else None

    @property
    def __cause__(self) -> Self | None:
        return self._linked(self._error.__cause__)

    @property
    def __context__(self) -> Self | None:
        return self._linked(self._error.__context__)

    @property
    def __suppress_context__(self) -> bool:
        return bool(self._error.__suppress_context__)

    def __str__(self) -> str:
        return str(self._error)

    def format(self, *, chain: bool = True) -> Iterator[str]:
        if self._error is None:
            return self.format_exception_only()
        return iter(_capy.format_exception(self._error, self._trace, self._limit, chain))

    def format_exception_only(self, *, show_group: bool = False) -> Iterator[str]:
        yield from ["NoneType: None\n"] if self._error is None else _capy.format_summary(self._error)
        for member in filter(None, show_group and self.exceptions or ()):
            for piece in member.format_exception_only(show_group=True):
                yield from ("   " + line for line in piece.splitlines(keepends=True))

    def print(self, *, file: Any = None, chain: bool = True) -> None:
        _write(self.format(chain=chain), file)


def _write(pieces: Iterable[str], file: Any) -> None:
    for piece in pieces:
        (sys.stderr if file is None else file).write(piece)


def format_exception(exc: Any, /, value: Any = _OMITTED, tb: Any = _OMITTED, limit: Any = None, chain: bool = True) -> list[str]:
    if (value is _OMITTED) != (tb is _OMITTED):
        raise ValueError("Both or neither of value and tb must be given")
    if value is _OMITTED:
        if not (exc is None or isinstance(exc, BaseException)):
            raise TypeError(f"Exception expected for value, {type(exc).__name__} found")
        value, tb = exc, None if exc is None else exc.__traceback__
    return list(TracebackException(type(value), value, tb, limit=limit).format(chain=chain))


def format_exception_only(exc: Any, /, value: Any = _OMITTED, *, show_group: bool = False) -> list[str]:
    error = exc if value is _OMITTED else value
    return list(TracebackException(type(error), error, None).format_exception_only(show_group=show_group))


def format_exc(limit: int | None = None, chain: bool = True) -> str:
    return "".join(format_exception(sys.exception(), limit=limit, chain=chain))


def format_list(extracted_list: Iterable[Any]) -> list[str]:
    return StackSummary.from_list(extracted_list).format()


def format_tb(tb: Any, limit: int | None = None) -> list[str]:
    return extract_tb(tb, limit).format()


def print_exception(
    exc: Any, /, value: Any = _OMITTED, tb: Any = _OMITTED, limit: Any = None, file: Any = None, chain: bool = True
) -> None:
    _write(format_exception(exc, value, tb, limit, chain), file)


def print_exc(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    _write([format_exc(limit, chain)], file)


def print_list(extracted_list: Iterable[Any], file: Any = None) -> None:
    _write(format_list(extracted_list), file)


def print_tb(tb: Any, limit: int | None = None, file: Any = None) -> None:
    _write(format_tb(tb, limit), file)


def print_last(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    raise ValueError("no last exception")  # only an interactive session of CPython keeps one


def clear_frames(tb: Any) -> None:
    """A traceback keeps no variables, so there are none to clear."""


extract_stack = format_stack = print_stack = walk_stack = walk_tb = StackSummary.extract
