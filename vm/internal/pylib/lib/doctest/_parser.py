"""Cuts a docstring into examples."""

from doctest._flags import OPTIONFLAGS_BY_NAME
from typing import Any

_HEADINGS = ("Traceback (most recent call last):", "Traceback (innermost last):")


def ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"


def margin_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


class Example:
    __module__ = "doctest"

    def __init__(
        self, source: str, want: str, exc_msg: str | None = None, lineno: int = 0, indent: int = 0, options: Any = None
    ) -> None:
        self.source, self.want, self.exc_msg = ended(source) or "\n", ended(want), exc_msg and ended(exc_msg)
        self.lineno, self.indent, self.options = lineno, indent, options or {}

    def __eq__(self, other: object) -> Any:
        return vars(self) == vars(other) if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.source, self.want, self.lineno))


class DocTest:
    __module__ = "doctest"

    def __init__(self, examples: list[Example], globs: Any, name: str, filename: Any, lineno: Any, docstring: Any) -> None:
        self.examples, self.globs, self.name = examples, globs.copy(), name
        self.filename, self.lineno, self.docstring = filename, lineno, docstring

    def __repr__(self) -> str:
        count = len(self.examples)
        return f"<DocTest {self.name} from {self.filename}:{self.lineno} ({count or 'no'} example{'s' * (count != 1)})>"

    def __eq__(self, other: object) -> Any:
        return vars(self) == vars(other) if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.name, self.docstring))

    def __lt__(self, other: DocTest) -> bool:
        return (self.name, self.lineno or 0) < (other.name, other.lineno or 0)


def _expected_error(want: list[str]) -> str | None:
    if want and want[0].rstrip() in _HEADINGS:
        for index, line in enumerate(want[1:], 1):
            if line[0].isalnum() or line[0] == "_":
                return "\n".join(want[index:])
    return None


def _directives(source: list[str], place: str) -> dict[int, bool]:
    options = {}
    for line in source:
        before, marker, words = line.rpartition("doctest:")
        if not marker or not before.rstrip().endswith("#") or "'" in words or '"' in words:
            continue
        for word in words.replace(",", " ").split():
            if word[0] not in "+-" or word[1:] not in OPTIONFLAGS_BY_NAME:
                raise ValueError(f"{place} has an invalid option: {word!r}")
            options[OPTIONFLAGS_BY_NAME[word[1:]]] = word[0] == "+"
    return options


class DocTestParser:
    __module__ = "doctest"

    def parse(self, string: str, name: str = "<string>") -> list[str | Example]:
        lines = string.expandtabs().split("\n")
        margin = min((margin_of(line) for line in lines if line.strip()), default=0)
        lines = [line[margin:] for line in lines]
        pieces: list[str | Example] = []
        prose = at = 0
        while at < len(lines):
            if not lines[at].lstrip(" ").startswith(">>>"):
                at += 1
                continue
            pieces.append("".join(line + "\n" for line in lines[prose:at]))
            example, at = self._example(lines, at, name)
            prose = at
            if example is not None:
                example.indent += margin
                pieces.append(example)
        return [*pieces, "\n".join(lines[prose:])]

    def _example(self, lines: list[str], start: int, name: str) -> tuple[Example | None, int]:
        indent, source, want = margin_of(lines[start]), list[str](), list[str]()
        for at in range(start, len(lines)):
            line, place = lines[at], f"line {at + 1} of the docstring for {name}"
            text = line.lstrip(" ")
            if not text or source and text.startswith(">>>"):
                break
            is_source = not source or not want and text.startswith("...")
            if margin_of(line) < indent or is_source and margin_of(line) > indent:
                raise ValueError(f"{place} has inconsistent leading whitespace: {line!r}")
            if is_source and text[3:4] not in " ":
                raise ValueError(f"{place} lacks blank after {text[:3]}: {line!r}")
            if is_source:
                source.append(text[4:])
            else:
                want.append(line[indent:])
        end, place = start + len(source) + len(want), f"line {start + 1} of the doctest for {name}"
        options = _directives(source, place)
        if len(source) > 1 or source[0].strip()[:1] not in "#":
            return Example("\n".join(source), "\n".join(want), _expected_error(want), start, indent, options), end
        if options:
            raise ValueError(f"{place} has an option directive on a line with no example: {source[0]!r}")
        return None, end

    def get_examples(self, string: str, name: str = "<string>") -> list[Example]:
        return [piece for piece in self.parse(string, name) if isinstance(piece, Example)]

    def get_doctest(self, string: str, globs: Any, name: str, filename: Any, lineno: Any) -> DocTest:
        return DocTest(self.get_examples(string, name), globs, name, filename, lineno, string)
