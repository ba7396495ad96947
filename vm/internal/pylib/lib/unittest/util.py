"""How values and classes are shown in messages."""

_MAX_LENGTH = 80
# What a shortened pair of reprs keeps: either end, and the shared text just before they differ.
_EDGE = 5
_GAP = 12


def safe_repr(obj: object, short: bool = False) -> str:
    try:
        text = repr(obj)
    except Exception:
        text = object.__repr__(obj)
    return text[:_MAX_LENGTH] + " [truncated]..." if short and len(text) >= _MAX_LENGTH else text


def strclass(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def _elide(text: str, head: int, tail: int) -> str:
    hidden = len(text) - head - tail
    return f"{text[:head]}[{hidden} chars]{text[len(text) - tail :]}" if hidden > _GAP else text


def unequal(first: object, second: object) -> str:
    return " != ".join(shortened(first, second))


def shortened(first: object, second: object) -> tuple[str, str]:
    """The two reprs, cut down to where they part if they are long."""
    left, right = safe_repr(first), safe_repr(second)
    longest = max(len(left), len(right))
    if longest <= _MAX_LENGTH:
        return left, right
    shared = next((i for i, (a, b) in enumerate(zip(left, right)) if a != b), min(len(left), len(right)))
    start, left, right = left[:shared], left[shared:], right[shared:]
    room = _MAX_LENGTH - (longest - shared) - _EDGE - _GAP
    start = _elide(start, _EDGE, max(room, _EDGE))
    if room <= _EDGE:
        kept = _MAX_LENGTH - 3 * _EDGE - 2 * _GAP
        left, right = _elide(left, kept, _EDGE), _elide(right, kept, _EDGE)
    return start + left, start + right
