"""Joining what a step has printed between its pauses."""

import re

MARK = re.compile(r"\n\.\.\. \[(\d+) characters omitted\] \.\.\.\n")


def join_logs(earlier: str, later: str, limit: int) -> str:
    """Return what capy would have kept of the two as one text. It may have cut each already. A limit of 0 keeps all."""
    head, tail = limit - limit // 2, limit // 2
    text, omitted = "", 0
    for part in (earlier, later):
        # A part that was not cut is too short for this, even if the code has printed a mark.
        if limit and (mark := MARK.fullmatch(part, head, len(part) - tail)):
            text, omitted = text + part[:head] + part[mark.end() :], omitted + int(mark[1])
        else:
            text += part
    omitted += len(text) - limit
    return f"{text[:head]}\n... [{omitted} characters omitted] ...\n{text[len(text) - tail :]}" if limit and omitted > 0 else text
