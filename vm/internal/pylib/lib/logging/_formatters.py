"""Turn records into text."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from logging._records import LogRecord
    from typing import Any

BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"


class PercentStyle:
    """A format with fields like %(name)s."""

    default_format = "%(message)s"
    basic_format = BASIC_FORMAT
    _time_fields: tuple[str, ...] = ("%(asctime)",)

    def __init__(self, fmt: str | None, *, defaults: Mapping[str, object] | None = None) -> None:
        self._fmt = fmt or self.default_format
        self._defaults = defaults

    def usesTime(self) -> bool:
        return any(field in self._fmt for field in self._time_fields)

    def validate(self) -> None:
        import re

        if not re.search(r"(?i)%\(\w+\)[-+#0 ]*(\d+|\*)?(\.(\d+|\*))?[acdefgiorsux%]", self._fmt):
            raise ValueError(f"Invalid format '{self._fmt}' for '%' style")

    def _fill(self, fields: dict[str, object]) -> str:
        return self._fmt % fields

    def format(self, record: LogRecord) -> str:
        try:
            return self._fill({**self._defaults, **vars(record)} if self._defaults else vars(record))
        except KeyError as missing:
            raise ValueError(f"Formatting field not found in record: {missing}")


class StrFormatStyle(PercentStyle):
    """A format with fields like {name}."""

    default_format = "{message}"
    basic_format = "{levelname}:{name}:{message}"
    _time_fields = ("{asctime",)

    def validate(self) -> None:
        import re
        import string

        try:
            fields = [part[1:] for part in string.Formatter().parse(self._fmt)]
            for name, spec, conversion in fields:
                if name and not re.fullmatch(r"\w+(\.\w+|\[[^]]+\])*", name):
                    raise ValueError(f"invalid field name/expression: {name!r}")
                if conversion and conversion not in "ars":
                    raise ValueError(f"invalid conversion: {conversion!r}")
                if spec and not re.fullmatch(r"(?i)(.?[<=>^])?[-+ ]?#?(\d+|{\w+})?[_,]?(\.(\d+|{\w+}))?[b-gnosx%]?", spec):
                    raise ValueError(f"bad specifier: {spec!r}")
        except ValueError as fault:
            raise ValueError(f"invalid format: {fault}")
        if not any(field[0] for field in fields):
            raise ValueError("invalid format: no fields")

    def _fill(self, fields: dict[str, object]) -> str:
        return self._fmt.format(**fields)


class StringTemplateStyle(PercentStyle):
    """A format with fields like $name."""

    default_format = "${message}"
    basic_format = "${levelname}:${name}:${message}"
    _time_fields = ("$asctime", "${asctime}")

    def validate(self) -> None:
        from string import Template

        template = Template(self._fmt)
        if not template.is_valid():
            raise ValueError("invalid format: bare '$' not allowed")
        if not template.get_identifiers():
            raise ValueError("invalid format: no fields")

    def _fill(self, fields: dict[str, object]) -> str:
        from string import Template

        return Template(self._fmt).substitute(fields)


def style_class(style: str) -> type[PercentStyle]:
    styles = {"%": PercentStyle, "{": StrFormatStyle, "$": StringTemplateStyle}
    if style not in styles:
        raise ValueError("Style must be one of: %,{,$")
    return styles[style]


class Formatter:
    """Lay a record out by a format, followed by its traceback and stack if it has them."""

    converter: Any = staticmethod(time.localtime)
    default_time_format = "%Y-%m-%d %H:%M:%S"
    default_msec_format: str | None = "%s,%03d"

    def __init__(
        self,
        fmt: str | None = None,
        datefmt: str | None = None,
        style: str = "%",
        validate: bool = True,
        *,
        defaults: Mapping[str, object] | None = None,
    ) -> None:
        self._style = style_class(style)(fmt, defaults=defaults)
        self._fmt, self.datefmt = self._style._fmt, datefmt
        if fmt and validate:
            self._style.validate()

    def usesTime(self) -> bool:
        return self._style.usesTime()

    def formatTime(self, record: LogRecord, datefmt: str | None = None) -> str:
        text = time.strftime(datefmt or self.default_time_format, self.converter(record.created))
        return text if datefmt or not self.default_msec_format else self.default_msec_format % (text, record.msecs)

    def formatException(self, ei: Any) -> str:
        import traceback

        return "".join(traceback.format_exception(ei[0], ei[1], ei[2])).removesuffix("\n")

    def formatStack(self, stack_info: str) -> str:
        return stack_info

    def formatMessage(self, record: LogRecord) -> str:
        return self._style.format(record)

    def format(self, record: Any) -> str:
        record.message = record.getMessage()
        if self.usesTime():
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info and not record.exc_text:
            record.exc_text = self.formatException(record.exc_info)
        for appendix in (record.exc_text, record.stack_info and self.formatStack(record.stack_info)):
            if appendix:
                text = text.removesuffix("\n") + "\n" + appendix
        return text


class BufferingFormatter:
    """Format several records, between a header and a footer."""

    def __init__(self, linefmt: Formatter | None = None) -> None:
        self.linefmt = linefmt or Formatter()

    def formatHeader(self, records: Sequence[LogRecord]) -> str:
        return ""

    def formatFooter(self, records: Sequence[LogRecord]) -> str:
        return ""

    def format(self, records: Sequence[LogRecord]) -> str:
        if not records:
            return ""
        return "".join([self.formatHeader(records), *map(self.linefmt.format, records), self.formatFooter(records)])
