"""Compares what an example printed with what its docstring shows."""

from doctest import _flags as flags
from doctest._parser import Example


def indented(text: str, width: int = 4) -> str:
    return "\n".join(line and " " * width + line for line in text.split("\n"))


def _fits(pattern: str, text: str) -> bool:
    first, *rest = pattern.split(flags.ELLIPSIS_MARKER)
    if not rest or not text.startswith(first):
        return False
    text = text[len(first) :]
    for piece in rest[:-1]:
        if piece not in text:
            return False
        text = text[text.index(piece) + len(piece) :]
    return text.endswith(rest[-1])


class OutputChecker:
    __module__ = "doctest"

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        want, got = (text.encode("ascii", "backslashreplace").decode() for text in (want, got))
        if want == got:
            return True
        if not optionflags & flags.DONT_ACCEPT_TRUE_FOR_1 and {"1\n": "True\n", "0\n": "False\n"}.get(want) == got:
            return True
        if not optionflags & flags.DONT_ACCEPT_BLANKLINE:
            want = "\n".join("" if line.rstrip() == flags.BLANKLINE_MARKER else line for line in want.split("\n"))
            got = "\n".join(line if line.strip() else "" for line in got.split("\n"))
        if optionflags & flags.NORMALIZE_WHITESPACE:
            want, got = " ".join(want.split()), " ".join(got.split())
        return want == got or bool(optionflags & flags.ELLIPSIS) and _fits(want, got)

    def output_difference(self, example: Example, got: str, optionflags: int) -> str:
        want = example.want
        if not optionflags & flags.DONT_ACCEPT_BLANKLINE:
            *lines, last = got.split("\n")
            got = "\n".join([*(line if line.strip(" ") else flags.BLANKLINE_MARKER for line in lines), last])
        is_long = min(want.count("\n"), got.count("\n")) > 2
        if optionflags & flags.REPORT_NDIFF or is_long and optionflags & (flags.REPORT_UDIFF | flags.REPORT_CDIFF):
            return self._diff(want.splitlines(keepends=True), got.splitlines(keepends=True), optionflags)
        expected = f"Expected:\n{indented(want)}" if want else "Expected nothing\n"
        return expected + (f"Got:\n{indented(got)}" if got else "Got nothing\n")

    def _diff(self, want: list[str], got: list[str], optionflags: int) -> str:
        import difflib

        if optionflags & flags.REPORT_UDIFF:
            title, lines = "unified diff with -expected +actual", list(difflib.unified_diff(want, got, n=2))[2:]
        elif optionflags & flags.REPORT_CDIFF:
            title, lines = "context diff with expected followed by actual", list(difflib.context_diff(want, got, n=2))[2:]
        else:
            title, lines = "ndiff with -expected +actual", list(difflib.ndiff(want, got))
        return f"Differences ({title}):\n" + indented("".join(lines))
