"""Runs a statement as the interactive prompt does, showing the value of each expression in it."""

import re
from collections.abc import Iterator
from typing import Any

_SHOW = "_doctest_show"
_STRING = "|".join(rf"{quote}(?:\\[\s\S]|(?!{quote})[^\\])*+{quote}" for quote in ('"""', "'''", '"', "'"))
_TOKEN = _STRING + r"|#[^\n]*|\\\n|:=|[][(){};:\n]"
_HEADING = r"\s*(if|elif|else|for|while|with|try|except|finally|async|def|class|match|case)\b"


def _statements(source: str) -> Iterator[tuple[int, int]]:
    """The start and end of each simple statement and each heading."""
    start = depth = 0
    for token in re.finditer(_TOKEN, source):
        mark = token[0][0] if token[0] != ":=" else "="
        depth += (mark in "([{") - (mark in ")]}")
        if depth == 0 and (mark in ";#\n" or mark == ":" and re.match(_HEADING, source[start:])):
            text = source[start : token.start()]
            if text.strip():
                yield token.start() - len(text.lstrip()), token.start()
            start = token.end()


def _is_expression(text: str) -> bool:
    try:
        compile(text, "<doctest>", "eval")
    except SyntaxError:
        return False
    return True


def _showing(source: str) -> str:
    """Wraps the expression statements that are outside any def or class."""
    pieces, copied, definition = [], 0, None
    for start, end in _statements(source):
        column = start - source.rfind("\n", 0, start)
        if definition is not None and column > definition:
            continue
        text = source[start:end]
        definition = column if re.match(r"(async\s+)?(def|class)\b", text) else None
        if source[end] != ":" and _is_expression(text):
            pieces += [source[copied:start], f"{_SHOW}(({text}))"]
            copied = end
    return "".join(pieces) + source[copied:]


def docstring_of(source: str) -> str:
    """The docstring of a script, which the compiler keeps only if the script names __doc__."""
    for start, end in _statements(source + "\n"):
        return str(eval(source[start:end], {})) if re.fullmatch(rf"[rRuU]?(?:{_STRING})\s*", source[start:end]) else ""
    return ""


def execute(source: str, filename: str, globs: dict[str, Any]) -> None:
    def show(value: object) -> None:
        if value is not None:
            print(repr(value))
            globs["_"] = value

    if _is_expression(source):
        show(eval(compile(source, filename, "eval"), globs))
        return
    code = compile(source, filename, "exec")
    if (showing := _showing(source)) != source:
        code, globs[_SHOW] = compile(showing, filename, "exec"), show
    try:
        exec(code, globs)  # noqa: S102 - the example runs under the policy of the script
    finally:
        globs.pop(_SHOW, None)
