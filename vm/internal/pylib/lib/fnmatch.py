"""Match names against shell patterns, as on a system whose file names are case-sensitive."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = ["filter", "filterfalse", "fnmatch", "fnmatchcase", "translate"]

_CACHE_SIZE = 1024
_matchers: dict[str | bytes, Callable[[Any], object]] = {}


def _character_class(body: str) -> str:
    """Translate what stands between [ and ]. A range that runs backwards matches nothing."""
    negated = body.startswith("!")
    members = ""
    for low, high, single in re.findall(r"(?s)(.)-(.)|(.)", body[negated:]):
        if single or low <= high:
            members += "-".join("\\" + c if c in "\\-&~|" else c for c in single or low + high)
    if not members:
        return "." if negated else "(?!)"
    if negated:
        return f"[^{members}]"
    return f"[\\{members}]" if members[0] in "^[" else f"[{members}]"


def translate(pat: str) -> str:
    """Return a regular expression for a pattern."""
    between_stars = [""]
    for token in re.findall(r"(?s)\*+|\[!?+\]?+[^]]*\]|.", pat):
        if token[0] == "*":
            between_stars.append("")
        elif len(token) > 1:
            between_stars[-1] += _character_class(token[1:-1])
        else:
            between_stars[-1] += "." if token == "?" else re.escape(token)
    first, *rest = between_stars
    # The earliest match of each inner part is as good as any, so atomic groups spare all backtracking.
    inner = "".join(f"(?>.*?{part})" for part in rest[:-1])
    last = ".*" + rest[-1] if rest else ""
    return rf"(?s:{first}{inner}{last})\z"


def _matcher(pat: str | bytes) -> Callable[[Any], object]:
    if pat not in _matchers:
        if len(_matchers) >= _CACHE_SIZE:
            _matchers.clear()
        source: Any = translate(pat.decode("latin-1")).encode("latin-1") if isinstance(pat, bytes) else translate(pat)
        _matchers[pat] = re.compile(source).match
    return _matchers[pat]


def _path_text(path: Any) -> str | bytes:
    if isinstance(path, (str, bytes)):
        return path
    if not hasattr(type(path), "__fspath__"):
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type(path).__name__}")
    return _path_text(path.__fspath__())


def fnmatchcase(name: str | bytes, pat: str | bytes) -> bool:
    """Report whether a string matches a pattern."""
    return _matcher(pat)(name) is not None


def fnmatch(name: object, pat: object) -> bool:
    """Report whether a string or a path matches a pattern."""
    return fnmatchcase(_path_text(name), _path_text(pat))


def filter(names: Iterable[Any], pat: object) -> list[Any]:
    """Return the names that match."""
    matches = _matcher(_path_text(pat))
    return [name for name in names if matches(name)]


def filterfalse(names: Iterable[Any], pat: object) -> list[Any]:
    """Return the names that do not match."""
    matches = _matcher(_path_text(pat))
    return [name for name in names if not matches(name)]
