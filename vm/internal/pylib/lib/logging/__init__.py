"""Log events through a tree of named loggers."""

from logging._formatters import (
    BASIC_FORMAT,
    BufferingFormatter,
    Formatter,
    PercentStyle,
    StrFormatStyle,
    StringTemplateStyle,
    style_class,
)
from logging._levels import (
    CRITICAL,
    DEBUG,
    ERROR,
    FATAL,
    INFO,
    NOTSET,
    WARN,
    WARNING,
    _levelToName,
    _nameToLevel,
    addLevelName,
    getLevelName,
    getLevelNamesMapping,
    level_number,
)
from logging._loggers import (
    Logger,
    LoggerAdapter,
    Manager,
    PlaceHolder,
    RootLogger,
    getLogger,
    getLoggerClass,
    root,
    setLoggerClass,
    warn_of_old_name,
)
from logging._output import (
    FileHandler,
    Handler,
    NullHandler,
    StreamHandler,
    _StderrHandler,
    getHandlerByName,
    getHandlerNames,
    shutdown,
)
from logging._records import Filter, Filterer, LogRecord, getLogRecordFactory, makeLogRecord, setLogRecordFactory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "BASIC_FORMAT",
    "CRITICAL",
    "DEBUG",
    "ERROR",
    "FATAL",
    "INFO",
    "NOTSET",
    "WARN",
    "WARNING",
    "BufferingFormatter",
    "FileHandler",
    "Filter",
    "Filterer",
    "Formatter",
    "Handler",
    "LogRecord",
    "Logger",
    "LoggerAdapter",
    "Manager",
    "NullHandler",
    "PercentStyle",
    "PlaceHolder",
    "RootLogger",
    "StrFormatStyle",
    "StreamHandler",
    "StringTemplateStyle",
    "_levelToName",
    "_nameToLevel",
    "addLevelName",
    "basicConfig",
    "captureWarnings",
    "critical",
    "debug",
    "disable",
    "error",
    "exception",
    "fatal",
    "getHandlerByName",
    "getHandlerNames",
    "getLevelName",
    "getLevelNamesMapping",
    "getLogRecordFactory",
    "getLogger",
    "getLoggerClass",
    "info",
    "lastResort",
    "log",
    "makeLogRecord",
    "raiseExceptions",
    "root",
    "setLogRecordFactory",
    "setLoggerClass",
    "shutdown",
    "warn",
    "warning",
]

for _class in (Filter, Formatter, Handler, StreamHandler, FileHandler, NullHandler, LogRecord, Logger, RootLogger, LoggerAdapter):
    _class.__module__ = __name__

raiseExceptions = True
logThreads = logProcesses = logMultiprocessing = logAsyncioTasks = True
lastResort: Handler | None = _StderrHandler(WARNING)
_replaced_showwarning: Any = None


def basicConfig(
    *, force: bool = False, encoding: str | None = None, errors: str | None = "backslashreplace", **kwargs: Any
) -> None:
    """Give the root logger handlers, a format and a level, unless it has handlers and force is false."""
    if force:
        for old in root.handlers:
            root.removeHandler(old)
            old.close()
    if root.handlers:
        return
    handlers = kwargs.pop("handlers", None)
    if handlers is None:
        handlers = [_basic_handler(kwargs, encoding, errors)]
    elif kwargs.keys() & {"stream", "filename"}:
        raise ValueError("'stream' or 'filename' should not be specified together with 'handlers'")
    style = kwargs.pop("style", "%")
    formatter = Formatter(kwargs.pop("format", style_class(style).basic_format), kwargs.pop("datefmt", None), style)
    for handler in handlers:
        if handler.formatter is None:
            handler.setFormatter(formatter)
        root.addHandler(handler)
    if (level := kwargs.pop("level", None)) is not None:
        root.setLevel(level)
    if kwargs:
        raise ValueError(f"Unrecognised argument(s): {', '.join(kwargs)}")


def _basic_handler(options: dict[str, Any], encoding: str | None, errors: str | None) -> Handler:
    if options.keys() >= {"stream", "filename"}:
        raise ValueError("'stream' and 'filename' should not be specified together")
    mode = options.pop("filemode", "a")
    if path := options.pop("filename", None):
        return FileHandler(path, mode, encoding=encoding, errors=None if "b" in mode else errors)
    return StreamHandler(options.pop("stream", None))


def _configured_root() -> Logger:
    if not root.handlers:
        basicConfig()
    return root


def debug(msg: object, *args: object, **kwargs: Any) -> None:
    """Log on the root logger at the level DEBUG."""
    _configured_root().debug(msg, *args, **kwargs)


def info(msg: object, *args: object, **kwargs: Any) -> None:
    """Log on the root logger at the level INFO."""
    _configured_root().info(msg, *args, **kwargs)


def warning(msg: object, *args: object, **kwargs: Any) -> None:
    """Log on the root logger at the level WARNING."""
    _configured_root().warning(msg, *args, **kwargs)


def error(msg: object, *args: object, **kwargs: Any) -> None:
    """Log on the root logger at the level ERROR."""
    _configured_root().error(msg, *args, **kwargs)


def critical(msg: object, *args: object, **kwargs: Any) -> None:
    """Log on the root logger at the level CRITICAL."""
    _configured_root().critical(msg, *args, **kwargs)


fatal = critical


def warn(msg: object, *args: object, **kwargs: Any) -> None:
    """The old name of warning."""
    warn_of_old_name("function")
    warning(msg, *args, **kwargs)


def exception(msg: object, *args: object, exc_info: object = True, **kwargs: Any) -> None:
    """Log an error on the root logger, with the exception that is being handled."""
    error(msg, *args, exc_info=exc_info, **kwargs)


def log(level: int, msg: object, *args: object, **kwargs: Any) -> None:
    """Log on the root logger at any level."""
    _configured_root().log(level, msg, *args, **kwargs)


def disable(level: int | str = CRITICAL) -> None:
    """Drop the records of this level and below, in every logger."""
    root.manager.disable = level_number(level)


def _log_warning(message: Any, category: type[Warning], filename: str, lineno: int, file: Any = None, line: Any = None) -> None:
    import warnings

    if file is not None:
        _replaced_showwarning(message, category, filename, lineno, file, line)
        return
    logger = getLogger("py.warnings")
    if not logger.handlers:
        logger.addHandler(NullHandler())
    logger.warning(warnings.formatwarning(message, category, filename, lineno, line))


def captureWarnings(capture: bool) -> None:
    """Start or stop sending warnings to the logger py.warnings."""
    global _replaced_showwarning
    import warnings

    if capture and _replaced_showwarning is None:
        _replaced_showwarning, warnings.showwarning = warnings.showwarning, _log_warning
    elif not capture and _replaced_showwarning is not None:
        _replaced_showwarning, warnings.showwarning = None, _replaced_showwarning
