"""The handlers that deliver records to streams and files."""

import builtins
import sys
from logging._formatters import Formatter
from logging._levels import NOTSET, getLevelName, level_number
from logging._records import Filterer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from logging._records import LogRecord
    from typing import Any

_plain = Formatter()
_named: dict[str, Handler] = {}
_open_handlers: dict[int, Handler] = {}


class _UncontendedLock:
    """A run has one thread, so a handler's reentrant lock is always free."""

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        return True

    def release(self, *exc_info: object) -> None:
        return None

    __enter__, __exit__ = acquire, release


class Handler(Filterer):
    """The base of all that deliver records. A subclass defines emit."""

    def __init__(self, level: int | str = NOTSET) -> None:
        Filterer.__init__(self)
        self.level = level_number(level)
        self.formatter: Formatter | None = None
        self._name: str | None = None
        self._closed = False
        self.lock: _UncontendedLock | None = None
        self.createLock()
        # Without weak references the list would keep every handler alive, so it takes only those with work to do at the end.
        if type(self).close is not Handler.close or type(self).flush not in (Handler.flush, StreamHandler.flush):
            _open_handlers[id(self)] = self

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._label()}({getLevelName(self.level)})>"

    def _label(self) -> str:
        return ""

    def get_name(self) -> str | None:
        return self._name

    def set_name(self, name: str | None) -> None:
        _named.pop(self._name or "", None)
        self._name = name
        if name:
            _named[name] = self

    name = property(get_name, set_name)

    def createLock(self) -> None:
        self.lock = _UncontendedLock()

    def acquire(self) -> None:
        if self.lock:
            self.lock.acquire()

    def release(self) -> None:
        if self.lock:
            self.lock.release()

    def setLevel(self, level: int | str) -> None:
        self.level = level_number(level)

    def setFormatter(self, fmt: Formatter | None) -> None:
        self.formatter = fmt

    def format(self, record: LogRecord) -> str:
        return (self.formatter or _plain).format(record)

    def emit(self, record: LogRecord) -> None:
        raise NotImplementedError("emit must be implemented by Handler subclasses")

    def handle(self, record: LogRecord) -> Any:
        """Emit the record if the filters pass it, and return their verdict."""
        from logging._records import LogRecord

        if verdict := self.filter(record):
            self.emit(verdict if isinstance(verdict, LogRecord) else record)
        return verdict

    def flush(self) -> None:
        """Deliver whatever is waiting. The base class keeps nothing."""

    def close(self) -> None:
        self._closed = True
        _named.pop(self._name or "", None)
        _open_handlers.pop(id(self), None)

    def handleError(self, record: LogRecord) -> None:
        """Report on stderr the exception that emit is handling."""
        import logging
        import traceback

        if logging.raiseExceptions and sys.stderr:
            report = f"--- Logging error ---\n{traceback.format_exc()}Logged from file {record.filename}, line {record.lineno}\n"
            try:
                report += f"Message: {record.msg!r}\nArguments: {record.args}\n"
            except Exception:  # noqa: BLE001
                report += "Unable to print the message and arguments - possible formatting error.\n"
            sys.stderr.write(report)


class NullHandler(Handler):
    """Drop every record."""

    def createLock(self) -> None:
        self.lock = None

    def handle(self, record: LogRecord) -> None:
        return None

    def emit(self, record: LogRecord) -> None:
        return None


class StreamHandler(Handler):
    """Write each record to a stream, stderr by default."""

    terminator = "\n"

    def __init__(self, stream: Any = None) -> None:
        Handler.__init__(self)
        self.stream: Any = sys.stderr if stream is None else stream

    def __class_getitem__(cls, stream_type: Any) -> object:
        from types import GenericAlias

        return GenericAlias(cls, stream_type)

    def _label(self) -> str:
        name = str(getattr(self.stream, "name", ""))
        return name and name + " "

    def setStream(self, stream: object) -> Any:
        """Change the stream. Return the old one, or None if it is the same."""
        if stream is self.stream:
            return None
        self.flush()
        old, self.stream = self.stream, stream
        return old

    def flush(self) -> None:
        if self.stream and hasattr(self.stream, "flush"):
            self.stream.flush()

    def emit(self, record: LogRecord) -> None:
        try:
            self.stream.write(self.format(record) + self.terminator)
            self.flush()
        except RecursionError:
            raise
        except Exception:  # noqa: BLE001
            self.handleError(record)


class _StderrHandler(StreamHandler):
    """Write to whatever sys.stderr is at the time."""

    def __init__(self, level: int) -> None:
        Handler.__init__(self, level)

    stream = property(lambda self: sys.stderr)


class FileHandler(StreamHandler):
    """Write each record to a file. With delay, the first record opens it."""

    def __init__(
        self, filename: Any, mode: str = "a", encoding: str | None = None, delay: bool = False, errors: str | None = None
    ) -> None:
        self.mode, self.encoding, self.delay, self.errors = mode, encoding, delay, errors
        builtins.open  # noqa: B018 - without files, this is where the run is refused
        import os.path

        self.baseFilename = os.path.abspath(filename)
        self.stream = None if delay else self._open()
        Handler.__init__(self)

    def _label(self) -> str:
        return f"{self.baseFilename} "

    def _open(self) -> Any:
        return builtins.open(self.baseFilename, self.mode, encoding=self.encoding, errors=self.errors)

    def emit(self, record: LogRecord) -> None:
        # To open a closed file again for writing would empty it.
        if self.stream is None and not (self._closed and self.mode == "w"):
            self.stream = self._open()
        if self.stream:
            StreamHandler.emit(self, record)

    def close(self) -> None:
        stream, self.stream = self.stream, None
        Handler.close(self)
        if stream:
            stream.close()


def getHandlerByName(name: str) -> Handler | None:
    """Return the open handler of that name, if there is one."""
    return _named.get(name)


def getHandlerNames() -> frozenset[str]:
    """Return the names of the open handlers."""
    return frozenset(_named)


def shutdown() -> None:
    """Flush and close the handlers, the newest first."""
    for handler in reversed(list(_open_handlers.values())):
        try:
            if getattr(handler, "flushOnClose", True):
                handler.flush()
            handler.close()
        except OSError, ValueError:
            pass
