"""The record of one event, and the filters that judge it."""

import time
from logging._levels import getLevelName

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

_loaded_at = time.time_ns()


def _is_mapping(value: object) -> bool:
    from collections.abc import Mapping

    return isinstance(value, Mapping)


class LogRecord:
    """An event: its message, where it was logged, and when."""

    def __init__(
        self,
        name: Any,
        level: Any,
        pathname: Any,
        lineno: int,
        msg: object,
        args: Any,
        exc_info: Any,
        func: str | None = None,
        sinfo: str | None = None,
        **kwargs: object,
    ) -> None:
        import logging

        import _capy

        now = time.time_ns()
        # Formatters that dump vars(record) show the attributes in this order.
        self.name = name
        self.msg = msg
        self.args = args[0] if args and len(args) == 1 and _is_mapping(args[0]) and args[0] else args
        self.levelname = getLevelName(level)
        self.levelno = level
        self.pathname = pathname
        if isinstance(pathname, str):
            self.filename = pathname.rpartition("/")[2]
            self.module = self.filename.rpartition(".")[0] or self.filename
        else:
            self.filename, self.module = pathname, "Unknown module"
        self.exc_info = exc_info
        self.exc_text: str | None = None
        self.stack_info = sinfo
        self.lineno = lineno
        self.funcName = func
        self.created = now / 1e9
        self.msecs = float(now // 1_000_000 % 1000)
        self.relativeCreated = (now - _loaded_at) / 1e6
        self.thread, self.threadName = _current_thread() if logging.logThreads else (None, None)
        self.processName = "MainProcess" if logging.logMultiprocessing else None
        self.process = 1 if logging.logProcesses else None
        self.taskName = _current_task_name() if logging.logAsyncioTasks and _capy.is_imported("asyncio") else None

    def __repr__(self) -> str:
        return f'<LogRecord: {self.name}, {self.levelno}, {self.pathname}, {self.lineno}, "{self.msg}">'

    def getMessage(self) -> str:
        """Return the message with its arguments filled in."""
        return str(self.msg) % self.args if self.args else str(self.msg)


def _current_thread() -> tuple[int | None, str | None]:
    import _capy

    if not _capy.is_imported("threading"):
        return 1, "MainThread"
    import threading

    return threading.get_ident(), threading.current_thread().name


def _current_task_name() -> str | None:
    import asyncio

    try:
        task = asyncio.current_task()
    except RuntimeError:
        return None
    return task.get_name() if task else None


_factory: Callable[..., LogRecord] = LogRecord


def getLogRecordFactory() -> Callable[..., LogRecord]:
    """Return what makes records."""
    return _factory


def setLogRecordFactory(factory: Callable[..., LogRecord]) -> None:
    """Make records with another callable, which takes LogRecord's arguments."""
    global _factory
    _factory = factory


def makeLogRecord(dict: Mapping[str, object]) -> LogRecord:
    """Return a record with the given attributes."""
    record = _factory(None, None, "", 0, "", (), None, None)
    vars(record).update(dict)
    return record


class Filter:
    """Pass the records of one logger and of those below it."""

    def __init__(self, name: str = "") -> None:
        self.name, self.nlen = name, len(name)

    def filter(self, record: LogRecord) -> bool:
        return not self.name or f"{record.name}.".startswith(self.name + ".")


class Filterer:
    """The list of filters that a logger or a handler has."""

    def __init__(self) -> None:
        self.filters: list[Any] = []

    def addFilter(self, filter: object) -> None:
        if filter not in self.filters:
            self.filters.append(filter)

    def removeFilter(self, filter: object) -> None:
        if filter in self.filters:
            self.filters.remove(filter)

    def filter(self, record: LogRecord) -> Any:
        """Return False if a filter drops the record, and otherwise the record, which a filter may have replaced."""
        for judge in self.filters:
            verdict = getattr(judge, "filter", judge)(record)
            if isinstance(verdict, LogRecord):
                record = verdict
            elif not verdict:
                return False
        return record
