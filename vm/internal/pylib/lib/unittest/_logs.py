"""The context manager behind assertLogs and assertNoLogs."""

import logging
from typing import Any, NamedTuple


class _LoggingWatcher(NamedTuple):
    records: list[Any]
    output: list[str]


class Collector(logging.Handler):
    def __init__(self, level: Any) -> None:
        super().__init__(level)
        self.setFormatter(logging.Formatter("%(levelname)s:%(name)s:%(message)s"))
        self.seen = _LoggingWatcher([], [])

    def emit(self, record: Any) -> None:
        self.seen.records.append(record)
        self.seen.output.append(self.format(record))


class Logs:
    def __init__(self, case: Any, logger: Any, level: Any, wants_some: bool) -> None:
        self.case, self.wants_some = case, wants_some
        self.logger = logger if isinstance(logger, logging.Logger) else logging.getLogger(logger)
        self.collector = Collector(level or logging.INFO)

    def install(self, handlers: Any, level: Any, propagate: Any) -> None:
        logger = self.logger
        self.replaced = logger.handlers, logger.level, logger.propagate
        logger.handlers, logger.propagate = handlers, propagate
        logger.setLevel(level)

    def __enter__(self) -> _LoggingWatcher | None:
        self.install([self.collector], self.collector.level, False)
        return self.collector.seen if self.wants_some else None

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        self.install(*self.replaced)
        output = self.collector.seen.output
        if kind is not None or bool(output) == self.wants_some:
            return
        if output:
            self.case._reject(None, f"Unexpected logs found: {output!r}")
        level = logging.getLevelName(self.collector.level)
        self.case._reject(None, f"no logs of level {level} or higher triggered on {self.logger.name}")
