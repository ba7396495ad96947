"""Read a literal without running any code."""

import re

import _capy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DEEPEST = 200
_DIGITS = r"[0-9](?:_?[0-9])*+"
_TOKEN = re.compile(
    r"(?s)[][(){},:\n]|[ \t\f]+|\\\n(?!\z)|#[^\n]*"
    r"""|(?i:[ub]|br|rb?)?(?:'''(?:[^\\']++|\\.|'(?!''))*+'''|\"\"\"(?:[^\\"]++|\\.|"(?!""))*+\"\"\""""
    r"""|'(?!'')(?:[^\\'\n]++|\\.)*+'|"(?!"")(?:[^\\"\n]++|\\.)*+")"""
    rf"|0[xXoObB]\w+|(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?{_DIGITS})?[jJ]?|\w+|\.\.\.|."
)
_NAMED = {"True": True, "False": False, "None": None, "...": ...}


class _NotLiteral(Exception):
    """The text is some other expression, or none. The argument is the index of the token that showed it."""


def _is_string(token: str) -> bool:
    return len(token) > 1 and token[-1] in "'\""


def _string(token: str) -> Any:
    start = token.index(token[-1])
    prefix = token[:start].lower()
    quotes = 3 if token.startswith(token[-1] * 3, start) else 1
    body = token[start + quotes : -quotes]
    escaped = "\\" in body and "r" not in prefix
    if "b" in prefix:
        from codecs import escape_decode

        return escape_decode(body.encode("ascii"))[0] if escaped else body.encode("ascii")
    if not escaped:
        return body
    # A backslash before a character outside ASCII stays, so it must not join the escape that stands in for that character.
    body = re.sub(r"(?s)\\(.)", lambda pair: pair[0] if pair[1].isascii() else "\\" + pair[0], body)
    return body.encode("ascii", "backslashreplace").decode("unicode_escape")


def _number(token: str) -> complex:
    if token.isdigit() or token[:2].lower() in ("0x", "0o", "0b") or token.replace("_", "").isdigit():
        return int(token, 0)
    return complex(token) if token[-1] in "jJ" else float(token)


class _Reader:
    def __init__(self, source: str) -> None:
        self.tokens: list[str] = []
        self.lines: list[int] = []
        self.at = 0
        # An unhashable key is reported only if the whole text turns out to be a literal.
        self.unhashable: TypeError | None = None
        depth, line, at_line_start = 0, 1, True
        for token in _TOKEN.findall(source):
            if token == "\n":
                line += 1
                if not depth:
                    if self.tokens and self.tokens[-1].isspace():
                        self._drop_last()
                    if self.tokens:
                        self._add(token, line)
                    at_line_start = True
                continue
            if token[0] == "#":
                if self.tokens and self.tokens[-1] == " ":
                    self._drop_last()
            elif token[0] in " \t\f" or token == "\\\n":
                if at_line_start and token[-1] in " \t":
                    self._add(" ", line)  # Indentation, which no literal has.
            else:
                self._add(token, line)
                depth += (token in "([{") - (token in ")]}")
                if depth > _DEEPEST:
                    raise SyntaxError("too many nested parentheses", ("<unknown>", line, 1, None))
            line += token.count("\n")
            at_line_start = False
        self._add("", line)

    def _add(self, token: str, line: int) -> None:
        self.tokens.append(token)
        self.lines.append(line)

    def _drop_last(self) -> None:
        del self.tokens[-1], self.lines[-1]

    def _skip(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def _expect(self, token: str) -> None:
        if not self._skip(token):
            raise _NotLiteral(self.at)

    def whole(self) -> object:
        items = [self._value()[0]]
        bare = self.tokens[self.at] != ","
        while self._skip(",") and self.tokens[self.at] not in ("", "\n"):
            items.append(self._value()[0])
        while self._skip("\n"):
            pass
        self._expect("")
        if self.unhashable:
            raise self.unhashable
        return items[0] if bare else tuple(items)

    def _value(self) -> tuple[Any, int]:
        """Return a value, and how it was written: 0 for a plain constant, 1 with a sign, 2 as a sum."""
        sign = self.tokens[self.at]
        if sign in ("+", "-"):
            self.at += 1
            value = self._unsigned((int, float, complex))
            value, form = -value if sign == "-" else value, 1
        else:
            value, form = self._atom()
        operator = self.tokens[self.at]
        if operator not in ("+", "-") or type(value) not in (int, float):
            return value, form
        self.at += 1
        imaginary = self._unsigned((complex,))
        return value + imaginary if operator == "+" else value - imaginary, 2

    def _unsigned(self, kinds: tuple[type, ...]) -> Any:
        start = self.at
        value, form = self._atom()
        if form or type(value) not in kinds:
            raise _NotLiteral(start)
        return value

    def _atom(self) -> tuple[Any, int]:
        start, token = self.at, self.tokens[self.at]
        self.at += 1
        if token == "[":
            return self._items([], "]"), 0
        if token == "{":
            return self._braces(), 0
        if token == "(":
            if self._skip(")"):
                return (), 0
            first = self._value()
            return first if self._skip(")") else (tuple(self._items([first[0]], ")")), 0)
        if token in _NAMED:
            return _NAMED[token], 0
        if token == "set" and self._skip("(") and self._skip(")"):
            return set(), 0
        try:
            if _is_string(token):
                text = _string(token)
                while _is_string(self.tokens[self.at]):
                    text += _string(self.tokens[self.at])
                    self.at += 1
                return text, 0
            if token and token[0] in "0123456789.":
                return _number(token), 0
        except ValueError, TypeError:
            pass  # The compiler has the right words for a bad escape or number.
        raise _NotLiteral(start)

    def _another(self, started: bool, closer: str) -> bool:
        """Move to the next item of a display, or past its end."""
        if started and not self._skip(","):
            self._expect(closer)
            return False
        return not self._skip(closer)

    def _items(self, items: list[Any], closer: str) -> list[Any]:
        while self._another(bool(items), closer):
            items.append(self._value()[0])
        return items

    def _braces(self) -> object:
        if self._skip("}"):
            return {}
        items = [self._value()[0]]
        if is_dict := self._skip(":"):
            items.append(self._value()[0])
            while self._another(True, "}"):
                items.append(self._value()[0])
                self._expect(":")
                items.append(self._value()[0])
        else:
            self._items(items, "}")
        try:
            return dict(zip(items[::2], items[1::2])) if is_dict else set(items)
        except TypeError as fault:
            self.unhashable = self.unhashable or fault
            return None

    def complaint(self, at: int) -> str:
        token = self.tokens[at]
        is_name = token.isidentifier() and self.tokens[at + 1] in ("", "\n", ",", ":", ")", "]", "}")
        culprit = f"Name(id={token!r}, ctx=Load())" if is_name else f"the expression at {token!r}"
        return f"malformed node or string on line {self.lines[at]}: {culprit}"


def literal_eval(node_or_string: object) -> Any:
    """Return the value of a string that holds only constants and displays of them."""
    if not isinstance(node_or_string, str):
        raise ValueError(f"malformed node or string: {node_or_string!r}")  # noqa: TRY004
    source = node_or_string.lstrip(" \t")
    if not source:
        raise SyntaxError("invalid syntax", ("<unknown>", 0, 0, ""))
    if "\0" in source:
        raise SyntaxError("source code string cannot contain null bytes")
    reader = _Reader(source.replace("\r\n", "\n").replace("\r", "\n"))
    try:
        return reader.whole()
    except _NotLiteral as stop:
        at = stop.args[0]
    _capy.check_expression(source, "<unknown>")
    raise ValueError(reader.complaint(at))
