"""Loggers, and the tree that their dotted names make."""

import sys
from logging._levels import CRITICAL, DEBUG, ERROR, INFO, NOTSET, WARNING, getLevelName, level_number
from logging._records import Filterer, LogRecord, getLogRecordFactory

import _capy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from logging._output import Handler
    from typing import Any


def warn_of_old_name(kind: str) -> None:
    import warnings

    warnings.warn(f"The 'warn' {kind} is deprecated, use 'warning' instead", DeprecationWarning, 3)


def _callers() -> Iterator[tuple[str, int, str, str]]:
    """Yield the calls in progress outside this package, innermost first."""
    depth = 0
    while site := _capy.call_site(depth, "logging"):
        yield site
        depth += 1


def _describe_stack(sites: list[tuple[str, int, str, str]]) -> str:
    lines = ["Stack (most recent call last):"]
    for filename, lineno, function, _ in reversed(sites):
        lines.append(f'  File "{filename}", line {lineno}, in {function}')
        if source := _capy.source_line(filename, lineno).strip():
            lines.append("    " + source)
    return "\n".join(lines)


class _LevelMethods:
    """The method for each level, which loggers and adapters share."""

    def _at_level(self, level: int, msg: object, args: tuple[object, ...], options: dict[str, Any]) -> None:
        raise NotImplementedError

    def debug(self, msg: object, *args: object, **kwargs: Any) -> None:
        self._at_level(DEBUG, msg, args, kwargs)

    def info(self, msg: object, *args: object, **kwargs: Any) -> None:
        self._at_level(INFO, msg, args, kwargs)

    def warning(self, msg: object, *args: object, **kwargs: Any) -> None:
        self._at_level(WARNING, msg, args, kwargs)

    def warn(self, msg: object, *args: object, **kwargs: Any) -> None:
        warn_of_old_name("method")
        self.warning(msg, *args, **kwargs)

    def error(self, msg: object, *args: object, **kwargs: Any) -> None:
        self._at_level(ERROR, msg, args, kwargs)

    def exception(self, msg: object, *args: object, exc_info: object = True, **kwargs: Any) -> None:
        self.error(msg, *args, exc_info=exc_info, **kwargs)

    def critical(self, msg: object, *args: object, **kwargs: Any) -> None:
        self._at_level(CRITICAL, msg, args, kwargs)


class Logger(Filterer, _LevelMethods):
    """A named channel for records, which go to its handlers and then to those of its ancestors."""

    root: RootLogger
    manager: Manager

    def __init__(self, name: str, level: int | str = NOTSET) -> None:
        Filterer.__init__(self)
        self.name, self.level = name, level_number(level)
        self.parent: Logger | None = None
        self.propagate, self.disabled = True, False
        self.handlers: list[Handler] = []

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    def __reduce__(self) -> tuple[object, ...]:
        return getLogger, (self.name,)

    def setLevel(self, level: int | str) -> None:
        self.level = level_number(level)

    def getEffectiveLevel(self) -> int:
        """Return the level of the nearest logger that has one, starting with this."""
        holder = self
        while not holder.level and holder.parent:
            holder = holder.parent
        return holder.level

    def isEnabledFor(self, level: int) -> bool:
        return not self.disabled and level > self.manager.disable and level >= self.getEffectiveLevel()

    def getChild(self, suffix: str) -> Logger:
        return self.manager.getLogger(suffix if self is self.root else f"{self.name}.{suffix}")

    def getChildren(self) -> set[Logger]:
        own = "" if self is self.root else self.name
        known = self.manager.loggerDict.items()
        return {logger for name, logger in known if isinstance(logger, Logger) and name.rpartition(".")[0] == own}

    def addHandler(self, hdlr: Handler) -> None:
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr: Handler) -> None:
        # A new list, so that a loop over the old one skips nothing.
        self.handlers = [kept for kept in self.handlers if kept != hdlr]

    def _handlers_in_reach(self) -> list[Handler]:
        found, logger = list(self.handlers), self
        while logger.propagate and logger.parent:
            logger = logger.parent
            found += logger.handlers
        return found

    def hasHandlers(self) -> bool:
        return bool(self._handlers_in_reach())

    def _at_level(self, level: int, msg: object, args: tuple[object, ...], options: dict[str, Any]) -> None:
        if self.isEnabledFor(level):
            self._log(level, msg, args, **options)

    def fatal(self, msg: object, *args: object, **kwargs: Any) -> None:
        self.critical(msg, *args, **kwargs)

    def log(self, level: int, msg: object, *args: object, **kwargs: Any) -> None:
        import logging

        if isinstance(level, int):
            self._at_level(level, msg, args, kwargs)
        elif logging.raiseExceptions:
            raise TypeError("level must be an integer")

    def findCaller(self, stack_info: bool = False, stacklevel: int = 1) -> tuple[str, int, str, str | None]:
        """Return the file, line and function of the call that is logging, and its stack if asked."""
        callers = _callers()
        site = ("(unknown file)", 0, "(unknown function)", "")
        for _ in range(max(stacklevel, 1)):
            site = next(callers, site)
        return site[0], site[1], site[2], _describe_stack([site, *callers]) if stack_info else None

    def makeRecord(
        self,
        name: str,
        level: int,
        fn: str,
        lno: int,
        msg: object,
        args: object,
        exc_info: object,
        func: str | None = None,
        extra: Mapping[str, object] | None = None,
        sinfo: str | None = None,
    ) -> LogRecord:
        record = (self.manager.logRecordFactory or getLogRecordFactory())(name, level, fn, lno, msg, args, exc_info, func, sinfo)
        if extra is not None:
            fields = vars(record)
            for field in extra:
                if field in fields or field in ("asctime", "message"):
                    raise KeyError(f"Attempt to overwrite {field!r} in LogRecord")
                fields[field] = extra[field]
        return record

    def _log(
        self,
        level: int,
        msg: object,
        args: object,
        exc_info: object = None,
        extra: Mapping[str, object] | None = None,
        stack_info: bool = False,
        stacklevel: int = 1,
    ) -> None:
        path, line, function, stack = self.findCaller(stack_info, stacklevel)
        if isinstance(exc_info, BaseException):
            exc_info = (type(exc_info), exc_info, exc_info.__traceback__)
        elif exc_info and not isinstance(exc_info, tuple):
            exc_info = sys.exc_info()
        self.handle(self.makeRecord(self.name, level, path, line, msg, args, exc_info, function, extra, stack))

    def handle(self, record: LogRecord) -> None:
        if not self.disabled and (verdict := self.filter(record)):
            self.callHandlers(verdict if isinstance(verdict, LogRecord) else record)

    def callHandlers(self, record: LogRecord) -> None:
        for handler in self._handlers_in_reach() or self._last_resort():
            if record.levelno >= handler.level:
                handler.handle(record)

    def _last_resort(self) -> list[Handler]:
        import logging

        if logging.lastResort:
            return [logging.lastResort]
        if logging.raiseExceptions and not self.manager.emittedNoHandlerWarning:
            self.manager.emittedNoHandlerWarning = True
            sys.stderr.write(f'No handlers could be found for logger "{self.name}"\n')
        return []


class RootLogger(Logger):
    """The ancestor of every logger."""

    def __init__(self, level: int | str) -> None:
        Logger.__init__(self, "root", level)


class PlaceHolder:
    """Stands for a name that has loggers below it and none of its own."""


def _checked_logger_class(klass: type[Logger]) -> type[Logger]:
    if not issubclass(klass, Logger):
        raise TypeError(f"logger not derived from logging.Logger: {klass.__name__}")
    return klass


class Manager:
    """Keeps the loggers by name, and each one's parent right."""

    def __init__(self, rootnode: RootLogger) -> None:
        self.root, self.disable, self.emittedNoHandlerWarning = rootnode, NOTSET, False
        self.loggerDict: dict[str, Logger | PlaceHolder] = {}
        self.loggerClass: type[Logger] | None = None
        self.logRecordFactory: Callable[..., LogRecord] | None = None

    def setLoggerClass(self, klass: type[Logger]) -> None:
        self.loggerClass = _checked_logger_class(klass)

    def setLogRecordFactory(self, factory: Callable[..., LogRecord]) -> None:
        self.logRecordFactory = factory

    def getLogger(self, name: str) -> Logger:
        if not isinstance(name, str):
            raise TypeError("A logger name must be a string")
        known = self.loggerDict.get(name)
        if isinstance(known, Logger):
            return known
        logger = self.loggerDict[name] = (self.loggerClass or _logger_class)(name)
        logger.manager, logger.parent = self, self._nearest_ancestor(name)
        if known is not None:
            for below in self.loggerDict.values():
                if isinstance(below, Logger) and below.parent is logger.parent and below.name.startswith(name + "."):
                    below.parent = logger
        return logger

    def _nearest_ancestor(self, name: str) -> Logger:
        while name := name.rpartition(".")[0]:
            if isinstance(ancestor := self.loggerDict.setdefault(name, PlaceHolder()), Logger):
                return ancestor
        return self.root


class LoggerAdapter(_LevelMethods):
    """Log through a logger, adding context to each call."""

    def __init__(self, logger: Any, extra: Mapping[str, object] | None = None, merge_extra: bool = False) -> None:
        self.logger, self.extra, self.merge_extra = logger, extra, merge_extra

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    def __class_getitem__(cls, logger_type: Any) -> object:
        from types import GenericAlias

        return GenericAlias(cls, logger_type)

    name = property(lambda self: self.logger.name)
    manager = property(lambda self: self.logger.manager)

    def process(self, msg: object, kwargs: dict[str, Any]) -> tuple[object, dict[str, Any]]:
        """Return the message and the keywords that the logger is to get."""
        given = kwargs.get("extra") if self.merge_extra else None
        kwargs["extra"] = self.extra if given is None else {**(self.extra or {}), **given}
        return msg, kwargs

    def _at_level(self, level: int, msg: object, args: tuple[object, ...], options: dict[str, Any]) -> None:
        self.log(level, msg, *args, **options)

    def log(self, level: int, msg: object, *args: object, **kwargs: Any) -> None:
        if self.isEnabledFor(level):
            message, options = self.process(msg, kwargs)
            self.logger.log(level, message, *args, **options)

    def _log(self, level: int, msg: object, args: object, **kwargs: Any) -> None:
        self.logger._log(level, msg, args, **kwargs)

    def setLevel(self, level: int | str) -> None:
        self.logger.setLevel(level)

    def isEnabledFor(self, level: int) -> Any:
        return self.logger.isEnabledFor(level)

    def getEffectiveLevel(self) -> Any:
        return self.logger.getEffectiveLevel()

    def hasHandlers(self) -> Any:
        return self.logger.hasHandlers()


_logger_class = Logger
root = Logger.root = RootLogger(WARNING)
Logger.manager = Manager(root)


def getLogger(name: str | None = None) -> Logger:
    """Return the logger of that name, making it if it is new. Without a name, return the root."""
    return Logger.manager.getLogger(name) if name and name != root.name else root


def getLoggerClass() -> type[Logger]:
    """Return the class of new loggers."""
    return _logger_class


def setLoggerClass(klass: type[Logger]) -> None:
    """Make new loggers of a subclass of Logger."""
    global _logger_class
    _logger_class = _checked_logger_class(klass)
