"""The collector's settings, which are remembered but change nothing, and collect, which runs finalisers."""

import _capy

garbage: list[object] = []

_is_enabled = True
_thresholds: tuple[int, ...] = (2000, 10, 10)


def enable() -> None:
    global _is_enabled
    _is_enabled = True


def disable() -> None:
    global _is_enabled
    _is_enabled = False


def isenabled() -> bool:
    return _is_enabled


def collect(generation: int = 2) -> int:
    if generation not in range(3):
        raise ValueError("invalid generation")
    return _capy.finalize_unreachable()


def is_tracked(obj: object, /) -> bool:
    """Reports whether the object can be part of a cycle."""
    if type(obj) is tuple:
        return any(map(is_tracked, obj))
    return type(obj) not in (type(None), bool, int, float, complex, str, bytes, bytearray, range, object, type(...))


def get_threshold() -> tuple[int, ...]:
    return _thresholds


def set_threshold(threshold0: int, /, *others: int) -> None:
    global _thresholds
    if len(others) > 2:
        raise TypeError("gc.set_threshold requires 1 to 3 arguments")
    _thresholds = (threshold0, *others, *_thresholds[1 + len(others) :])


def freeze() -> None:
    """There are no generations to move objects between."""


def unfreeze() -> None:
    """There are no generations to move objects between."""
