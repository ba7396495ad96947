"""Explanations of how two values differ. Only a failing assertion needs them."""

from difflib import ndiff
from pprint import pformat
from typing import Any
from unittest.util import safe_repr, shortened, unequal

_CANNOT_INDEX = (TypeError, IndexError, NotImplementedError)


def of_layouts(first: object, second: object) -> str:
    return "\n" + "\n".join(ndiff(pformat(first).splitlines(), pformat(second).splitlines()))


def of_texts(first: str, second: str) -> str:
    # Every line of the diff has to end, and both sides get the same ending so that it is no difference.
    ending = "\n" if any(text and not text.endswith("\n") for text in (first, second)) else ""
    before, after = ((text and text + ending).splitlines(keepends=True) for text in (first, second))
    return "\n" + "".join(ndiff(before, after))


def of_sequences(first: Any, second: Any, noun: str, any_type: bool) -> str | None:
    """None means that the items are the same, and that this is enough."""
    sides = {"first": first, "second": second}
    common = min(len(first), len(second))
    detail = ""
    for index in range(common):
        pair = []
        for side, sequence in sides.items():
            try:
                pair.append(sequence[index])
            except _CANNOT_INDEX:
                detail = f"\nUnable to index element {index} of {side} {noun}\n"
                break
        if not detail and pair[0] != pair[1]:
            detail = f"\nFirst differing element {index}:\n" + "".join(text + "\n" for text in shortened(*pair))
        if detail:
            break
    if not detail and any_type and len(first) == len(second) and type(first) is not type(second):
        return None
    for side, sequence in sides.items():
        if len(sequence) > common:
            detail += f"\n{side.capitalize()} {noun} contains {len(sequence) - common} additional elements.\n"
            try:
                detail += f"First extra element {common}:\n{safe_repr(sequence[common])}\n"
            except _CANNOT_INDEX:
                detail += f"Unable to index element {common} of {side} {noun}\n"
    return f"{noun.capitalize()}s differ: {unequal(first, second)}\n{detail}"
