"""The parsers that scripts feed."""

from xml.etree._elements import TreeBuilder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

_EVENTS = ("start", "end", "comment", "pi", "start-ns", "end-ns")


class ParseError(SyntaxError):
    """The text is not well-formed XML. position is a line and a column, and code is expat's number for the fault."""

    code: int
    position: tuple[int, int]


def _declared_encoding(head: bytes) -> str:
    import re

    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    if head.startswith((b"<\0", b"\0<")):
        return "utf-16-le" if head[0] else "utf-16-be"
    declared = re.match(rb"""<\?xml[^>]*\sencoding\s*=\s*["']([-\w.]+)""", head)
    return declared[1].decode() if declared else "utf-8"


class XMLParser:
    """Parse text that comes in pieces, and call a target's start, data, end and close."""

    target: Any = None

    def __init__(self, *, target: Any = None, encoding: str | None = None) -> None:
        from xml.etree._scanner import Scanner

        self.target = TreeBuilder() if target is None else target
        self._encoding = encoding
        self._scanner = Scanner(self._deliver)
        self._decoder: Any = None
        self._head, self._is_new, self._after_return = b"", True, False
        self._listener: Any = None

    def __getattr__(self, name: str) -> Any:
        if name in ("entity", "parser", "version"):
            import _capy

            _capy.unsupported(f"XMLParser.{name}")
        raise AttributeError(f"'xml.etree.ElementTree.XMLParser' object has no attribute {name!r}")

    def _deliver(self, event: str, *args: object) -> None:
        method = getattr(self.target, event, None)
        result = method(*args) if method else args if event == "start_ns" else None
        if self._listener:
            self._listener(event.replace("_", "-"), result)

    def _decode(self, data: bytes, is_last: bool) -> str:
        if self._decoder is None:
            data = self._head = self._head + data
            if not is_last and b">" not in data:
                return ""
            import codecs

            # Bytes that mean nothing become lone surrogates, which the scanner refuses in their place.
            self._decoder = codecs.getincrementaldecoder(self._encoding or _declared_encoding(data))("surrogateescape")
            self._head = b""
        return str(self._decoder.decode(data, is_last))

    def _scan(self, text: str, is_last: bool) -> None:
        if text:
            text = text.removeprefix("\ufeff" if self._is_new else "\n" if self._after_return else "")
            self._is_new, self._after_return = False, text.endswith("\r")
        self._scanner.feed(text.replace("\r\n", "\n").replace("\r", "\n"), is_last)

    def feed(self, data: Any, /) -> None:
        from _buffers import as_bytes

        self._scan(data if isinstance(data, str) else self._decode(as_bytes(data), False), False)

    def flush(self) -> None:
        """Parse all that has been fed, which feed has always done."""

    def close(self) -> Any:
        self._scan(self._decode(b"", True) if self._head or self._decoder else "", True)
        return self.target.close() if hasattr(self.target, "close") else None


class XMLPullParser:
    """Parse text that comes in pieces, and keep its events for read_events."""

    def __init__(self, events: Iterable[str] | None = None, *, _parser: XMLParser | None = None) -> None:
        from collections import deque

        self._wanted = ("end",) if events is None else tuple(events)
        for event in self._wanted:
            if event not in _EVENTS:
                raise ValueError(f"unknown event {event!r}")
        self._waiting: deque[Any] = deque()
        self._parser = _parser or XMLParser()
        self._parser._listener = self._note
        self._is_closed = False
        self._root = None

    def _note(self, event: str, subject: object) -> None:
        if event in self._wanted:
            self._waiting.append((event, subject))

    def feed(self, data: Any) -> None:
        if self._is_closed:
            raise ValueError("feed() called after end of stream")
        try:
            self._parser.feed(data)
        except ParseError as fault:
            self._waiting.append(fault)

    def flush(self) -> None:
        self._parser.flush()

    def close(self) -> None:
        self._is_closed = True
        self._root = self._parser.close()

    def read_events(self) -> Iterator[tuple[str, Any]]:
        while self._waiting:
            if isinstance(event := self._waiting.popleft(), ParseError):
                raise event
            yield event
