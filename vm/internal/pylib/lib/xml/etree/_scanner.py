"""Check XML text and split it into events, with the complaints that expat would make.

Go's encoding/xml is not used, because it accepts much that is not well-formed and reads no entity declarations.
"""

import re
from xml.etree._parser import ParseError
from xml.etree._writer import XML_NAMESPACE

import _capy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_CODES = {
    "syntax error": 2,
    "no element found": 3,
    "not well-formed (invalid token)": 4,
    "unclosed token": 5,
    "mismatched tag": 7,
    "duplicate attribute": 8,
    "junk after document element": 9,
    "undefined entity": 11,
    "recursive entity reference": 12,
    "asynchronous entity": 13,
    "reference to invalid character number": 14,
    "XML or text declaration not at start of entity": 17,
    "unclosed CDATA section": 20,
    "unbound prefix": 27,
    "XML declaration not well-formed": 30,
}
INVALID = "not well-formed (invalid token)"
_PREDEFINED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
_S = r"[ \t\n]"
_LOCAL = r"[^\W\d][-\w.\xb7\u0300-\u036f]*+"
_NAME = rf"{_LOCAL}(?::{_LOCAL})?+"
_QUOTED = r"""(?:"[^"]*+"|'[^']*+')"""
_PAIR = rf"""{_S}++({_NAME}){_S}*+={_S}*+("[^"<]*+"|'[^'<]*+')"""
_ATTRIBUTE = re.compile(_PAIR)
_START_TAG = re.compile(rf"<({_NAME})(?:{_PAIR})*+{_S}*+(/?)>")
_END_TAG = re.compile(rf"</({_NAME}){_S}*+>")
_TEXT = re.compile(r"[^<&]+")
_REFERENCE = re.compile(rf"&(?:({_LOCAL})|#([0-9]+)|#x([0-9a-fA-F]+));")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# The longest start of some markup that could still turn out well. The fault is at its end.
_HOPEFUL = (
    rf"(?s)&(?:#x[0-9a-fA-F]*|#[0-9]*|{_LOCAL})?|</(?:{_NAME}{_S}*)?|<!--(?:(?!--).)*+(?:--)?|<\?(?:{_LOCAL}(?:{_S}.*|\?)?)?"
    rf"|<!DOCTYPE.*|<!(?:-|\[C?D?A?T?A?|[A-Z]*\z)?|<(?:{_NAME}(?:{_PAIR})*+"
    rf"""(?::|{_S}++{_NAME}{_S}*+(?:={_S}*+(?:"[^"<]*|'[^'<]*)?)?|{_S}*+/?))?"""
)


class _Fault(Exception):
    """The arguments are a complaint, an offset, and whether more text could mend it."""


class Scanner:
    """Calls emit with start, end, data, comment, pi, doctype, start_ns or end_ns, and the event's arguments."""

    def __init__(self, emit: Callable[..., None]) -> None:
        self._emit = emit
        self._rest, self._line, self._column = "", 1, 0
        self._at_start, self._had_root = True, False
        # For each open element: its name as written and in full, its namespaces, and the prefixes that it declared.
        self._open: list[tuple[str, str, dict[str, str], list[str]]] = []
        self._entities: dict[str, str] = {}
        self._expanding: list[str] = []

    def feed(self, more: str, is_last: bool) -> None:
        text, at = self._rest + more, 0
        forbidden = _FORBIDDEN.search(text)
        text = text[: forbidden.start()] if forbidden else text
        try:
            while at < len(text):
                at = self._step(text, at)
                self._at_start = False
            if forbidden or is_last and (self._open or not self._had_root):
                raise _Fault("no element found", at, True)
        except _Fault as fault:
            complaint, offset, may_mend = fault.args
            if is_last or forbidden or not may_mend:
                if forbidden and may_mend:
                    complaint, offset = INVALID, len(text)
                line, column = self._position(text, offset)
                error = ParseError(f"{complaint}: line {line}, column {column}")
                error.code, error.position = _CODES[complaint], (line, column)
                raise error from None
        self._line, self._column = self._position(text, at)
        self._rest = text[at:]

    def _position(self, text: str, offset: int) -> tuple[int, int]:
        breaks = text.count("\n", 0, offset)
        return self._line + breaks, offset - text.rfind("\n", 0, offset) - 1 if breaks else self._column + offset

    def _malformed(self, text: str, at: int) -> _Fault:
        hopeful = re.compile(_HOPEFUL).match(text, at)
        end = hopeful.end() if hopeful else at
        return _Fault("unclosed token", at, True) if end == len(text) else _Fault(INVALID, end, False)

    def _step(self, text: str, at: int) -> int:
        """Handle what starts at an offset, and return where it ends."""
        if text[at] != "<" and not self._open:
            return self._outside(text, at)
        if run := _TEXT.match(text, at):
            if "]]>" in run[0]:
                raise _Fault(INVALID, text.index("]]>", at) + 2, False)
            self._emit("data", run[0])
            return run.end()
        if text[at] == "&":
            return self._reference(text, at, True)[1]
        if text.startswith(("<!", "<?"), at):
            return self._special(text, at)
        if self._had_root and not self._open and not text.startswith("</", at) and at + 1 < len(text):
            raise _Fault("junk after document element", at, False)
        if tag := _START_TAG.match(text, at):
            self._start(text, tag)
        elif text.startswith("</", at) and not self._open:
            raise _Fault(INVALID, at + 1, False)
        elif not (tag := _END_TAG.match(text, at)):
            raise self._malformed(text, at)
        elif tag[1] != self._open[-1][0]:
            raise _Fault("mismatched tag", at + 2, False)
        else:
            self._end()
        return tag.end()

    def _outside(self, text: str, at: int) -> int:
        if text[at] in " \t\n":
            return at + 1
        word = re.compile(r"[-\w.:]*").match(text, at)
        end = word.end() if word else at
        follower = text[end : end + 1]
        if follower and follower not in (" \t\n>),[|%+*?" if end > at else "\"'[](),|>"):
            raise _Fault(INVALID, end, False)
        raise _Fault("junk after document element" if self._had_root else "syntax error", at, not follower)

    def _reference(self, text: str, at: int, is_content: bool) -> tuple[str, int]:
        """Return what a reference stands for, and where it ends. In content, it is emitted too."""
        if not (found := _REFERENCE.match(text, at)):
            raise self._malformed(text, at)
        name, decimal, hexadecimal = found.groups()
        if name and name not in _PREDEFINED:
            return self._expand(name, at, is_content), found.end()
        if name:
            value = _PREDEFINED[name]
        elif (code := int(decimal.lstrip("0")[:9] or 0) if decimal else int(hexadecimal, 16)) > 0x10FFFF or _FORBIDDEN.match(
            value := chr(code)
        ):
            raise _Fault("reference to invalid character number", at, False)
        if is_content:
            self._emit("data", value)
        return value, found.end()

    def _expand(self, name: str, at: int, is_content: bool) -> str:
        if name not in self._entities or name in self._expanding:
            raise _Fault("recursive entity reference" if name in self._expanding else "undefined entity", at, False)
        body, offset, depth = self._entities[name], 0, len(self._open)
        self._expanding.append(name)
        try:
            if not is_content:
                return self._attribute_value(body, 0, len(body), 0)
            while offset < len(body):
                offset = self._step(body, offset)
            if len(self._open) != depth:
                raise _Fault("asynchronous entity", at, False)
            return ""
        except _Fault as fault:
            raise _Fault(fault.args[0], at, False) from None
        finally:
            self._expanding.pop()

    def _attribute_value(self, text: str, at: int, end: int, tag_start: int) -> str:
        parts = []
        while True:
            ampersand = text.find("&", at, end)
            parts.append(text[at : end if ampersand < 0 else ampersand].replace("\n", " ").replace("\t", " "))
            if ampersand < 0:
                return "".join(parts)
            try:
                value, at = self._reference(text, ampersand, False)
            except _Fault as fault:
                raise _Fault(fault.args[0], tag_start, False) if fault.args[0] == "undefined entity" else fault from None
            parts.append(value)

    def _start(self, text: str, tag: re.Match[str]) -> None:
        namespaces = self._open[-1][2] if self._open else {"xml": XML_NAMESPACE, "": ""}
        written: dict[str, str] = {}
        for pair in _ATTRIBUTE.finditer(text, tag.end(1), tag.end()) if tag[2] else ():
            if pair[1] in written:
                raise _Fault("duplicate attribute", pair.start(1), False)
            written[pair[1]] = self._attribute_value(text, pair.start(2) + 1, pair.end(2) - 1, tag.start())
        declared = {key[6:]: written.pop(key) for key in list(written) if key == "xmlns" or key.startswith("xmlns:")}
        if declared:
            namespaces = namespaces | declared

        def in_full(name: str) -> str:
            prefix, _, local = name.rpartition(":")
            if prefix not in namespaces:
                raise _Fault("unbound prefix", tag.start(), False)
            return f"{{{namespaces[prefix]}}}{local}" if namespaces[prefix] else local

        attributes = {in_full(key) if ":" in key else key: value for key, value in written.items()}
        if len(attributes) < len(written):
            raise _Fault("duplicate attribute", tag.start(), False)
        self._open.append((tag[1], in_full(tag[1]), namespaces, list(declared)))
        self._had_root = True
        for prefix, uri in declared.items():
            self._emit("start_ns", prefix, uri)
        self._emit("start", self._open[-1][1], attributes)
        if tag[4]:
            self._end()

    def _end(self) -> None:
        _, name, _, declared = self._open.pop()
        self._emit("end", name)
        for prefix in reversed(declared):
            self._emit("end_ns", prefix)

    def _special(self, text: str, at: int) -> int:
        found: Any
        if text.startswith("<![CDATA[", at):
            if not self._open:
                raise _Fault("junk after document element" if self._had_root else "syntax error", at, False)
            if (end := text.find("]]>", at)) < 0:
                raise _Fault("unclosed CDATA section", len(text), True)
            if end > at + 9:
                self._emit("data", text[at + 9 : end])
            return end + 3
        if found := re.compile(r"(?s)<!--((?:(?!--).)*+)-->").match(text, at):
            self._emit("comment", found[1])
        elif found := re.compile(rf"(?s)<\?({_LOCAL})(?:{_S}++(.*?))?\?>").match(text, at):
            self._instruction(found[1], found[2] or "", at)
        elif text.startswith("<!DOCTYPE", at) and self._had_root:
            raise _Fault(INVALID, at + 2, False) if self._open else _Fault("junk after document element", at, False)
        elif found := re.compile(
            rf"""(?s)<!DOCTYPE{_S}+({_NAME}){_S}*(?:(?:SYSTEM|PUBLIC{_S}+({_QUOTED})){_S}+({_QUOTED}){_S}*)?"""
            rf"""(?:\[((?:<!--.*?-->|{_QUOTED}|[^]"'])*+)\]{_S}*)?>"""
        ).match(text, at):
            self._emit("doctype", found[1], found[2] and found[2][1:-1], found[3] and found[3][1:-1])
            self._declare(found[4] or "")
        else:
            raise self._malformed(text, at)
        return int(found.end())

    def _instruction(self, target: str, body: str, at: int) -> None:
        if target != "xml":
            self._emit("pi", target, body)
        elif not self._at_start:
            is_after = self._had_root and not self._open
            raise _Fault(
                "junk after document element" if is_after else "XML or text declaration not at start of entity", at, False
            )
        elif not re.fullmatch(rf"version{_S}*={_S}*{_QUOTED}(?:{_S}+(?:encoding|standalone){_S}*={_S}*{_QUOTED})*{_S}*", body):
            raise _Fault("XML declaration not well-formed", at + 6, False)

    def _declare(self, subset: str) -> None:
        """Note the entities of a DOCTYPE. An external one is never fetched, so it stays undefined."""
        for kind, body in re.findall(rf"""(?s)<!--.*?-->|<!([A-Z]+)((?:{_QUOTED}|[^>"'])*+)>""", subset):
            if kind == "ATTLIST" and re.search("[\"']", body) or kind == "ENTITY" and body.lstrip().startswith("%"):
                _capy.unsupported("an XML DOCTYPE with default attributes or parameter entities")
            if kind == "ENTITY" and (entity := re.fullmatch(rf"\s+({_LOCAL})\s+({_QUOTED})\s*", body)):
                value = _REFERENCE.sub(lambda use: use[0] if use[1] else self._reference(use[0], 0, False)[0], entity[2][1:-1])
                self._entities.setdefault(entity[1], value)
