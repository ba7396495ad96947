"""Issue warnings, and choose which of them are shown, hidden or raised."""

import sys

import _capy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from re import Pattern
    from typing import Any, TextIO

    type Matcher = Pattern[str] | str | None
    type Filter = tuple[str, Matcher, type[Warning], Matcher, int]

from warnings._deprecated import deprecated

__all__ = [
    "catch_warnings",
    "deprecated",
    "filterwarnings",
    "formatwarning",
    "resetwarnings",
    "showwarning",
    "simplefilter",
    "warn",
    "warn_explicit",
]

defaultaction = "default"
filters: list[Filter] = [("default", None, DeprecationWarning, "__main__", 0)]
filters += [("ignore", None, quiet, None, 0) for quiet in (DeprecationWarning, PendingDeprecationWarning, ImportWarning)]
filters.append(("ignore", None, ResourceWarning, None, 0))
onceregistry: dict[object, object] = {}

_ACTIONS = ("error", "ignore", "always", "all", "default", "module", "once")
# What each module has already shown. An entry is stale once the filters have changed.
_registries: dict[str, dict[object, object]] = {}
_filters_version = 0
_recording: list[WarningMessage] | None = None


class WarningMessage:
    """A warning that catch_warnings recorded."""

    def __init__(
        self,
        message: Warning | str,
        category: type[Warning],
        filename: str,
        lineno: int,
        file: TextIO | None = None,
        line: str | None = None,
        source: object = None,
    ) -> None:
        self.message, self.category = message, category
        self.filename, self.lineno = filename, lineno
        self.file, self.line, self.source = file, line, source

    def __str__(self) -> str:
        kind = self.category.__name__ if self.category else None
        place = f"filename : {self.filename!r}, lineno : {self.lineno}, line : {self.line!r}"
        return f"{{message : {self.message!r}, category : {kind!r}, {place}}}"


def formatwarning(message: Warning | str, category: type[Warning], filename: str, lineno: int, line: str | None = None) -> str:
    """Return the text that stands for a warning."""
    quoted = _capy.source_line(filename, lineno) if line is None else line
    heading = f"{filename}:{lineno}: {category.__name__}: {message}\n"
    return f"{heading}  {quoted.strip()}\n" if quoted else heading


def showwarning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: TextIO | None = None,
    line: str | None = None,
) -> None:
    """Write a warning to a file, stderr by default."""
    if _recording is not None:
        _recording.append(WarningMessage(message, category, filename, lineno, file, line))
    elif (stream := sys.stderr if file is None else file) is not None:
        try:
            stream.write(formatwarning(message, category, filename, lineno, line))
        except OSError:
            pass


_own_showwarning = showwarning


def _filters_changed() -> None:
    global _filters_version
    _filters_version += 1


def _install(entry: Filter, append: bool) -> None:
    action, lineno = entry[0], entry[4]
    if action not in _ACTIONS:
        raise ValueError(f"invalid action: {action!r}")
    if not isinstance(lineno, int):
        raise TypeError("lineno must be an int")
    if lineno < 0:
        raise ValueError("lineno must be an int >= 0")
    if not append:
        filters[:] = [entry, *[other for other in filters if other != entry]]
    elif entry not in filters:
        filters.append(entry)
    _filters_changed()


def filterwarnings(
    action: str, message: str = "", category: type[Warning] = Warning, module: str = "", lineno: int = 0, append: bool = False
) -> None:
    """Add a filter. message and module are patterns, which must match from the start."""
    if not isinstance(message, str):
        raise TypeError("message must be a string")
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise TypeError("category must be a Warning subclass")
    if not isinstance(module, str):
        raise TypeError("module must be a string")
    import re

    text = re.compile(message, re.IGNORECASE) if message else None
    _install((action, text, category, re.compile(module) if module else None, lineno), append)


def simplefilter(action: str, category: type[Warning] = Warning, lineno: int = 0, append: bool = False) -> None:
    """Add a filter for every message and module."""
    _install((action, None, category, None, lineno), append)


def resetwarnings() -> None:
    """Remove every filter, the initial ones too."""
    filters.clear()
    _filters_changed()


def warn(
    message: Warning | str,
    category: type[Warning] | None = None,
    stacklevel: int = 1,
    source: object = None,
    *,
    skip_file_prefixes: tuple[str, ...] = (),
) -> None:
    """Issue a warning on behalf of the caller, or of one stacklevel - 1 calls further out."""
    if isinstance(message, Warning):
        category = type(message)
    elif category is None:
        category = UserWarning
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise TypeError(f"category must be a Warning subclass, not '{type(category).__name__}'")
    if not isinstance(skip_file_prefixes, tuple):
        raise TypeError(f"warn() argument 'skip_file_prefixes' must be tuple, not {type(skip_file_prefixes).__name__}")
    depth, remaining = 0, max(stacklevel, 2 if skip_file_prefixes else 1) - 1
    place = _capy.call_site(depth, "warnings")
    while place and remaining:
        depth += 1
        place = _capy.call_site(depth, "warnings")
        if place and not place[0].startswith(skip_file_prefixes):
            remaining -= 1
    filename, lineno, _, module = place or ("<sys>", 0, "", "sys")
    warn_explicit(message, category, filename, lineno, module, _registries.setdefault(module, {}), None, source)


def _accepts(matcher: Matcher, text: str) -> bool:
    if matcher is None:
        return True
    return matcher == text if isinstance(matcher, str) else bool(matcher.match(text))


def _action_for(text: str, category: type[Warning], module: str, lineno: int) -> str:
    for action, wanted_text, wanted_category, wanted_module, wanted_line in filters:
        applies = issubclass(category, wanted_category) and wanted_line in (0, lineno)
        if applies and _accepts(wanted_text, text) and _accepts(wanted_module, module):
            return action
    return defaultaction


def _seen_before(registry: dict[object, object], key: object) -> bool:
    if registry.get("version") != _filters_version:
        registry.clear()
        registry["version"] = _filters_version
    seen = bool(registry.get(key))
    registry[key] = True
    return seen


def warn_explicit(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    module: str | None = None,
    registry: dict[object, object] | None = None,
    module_globals: dict[str, object] | None = None,
    source: object = None,
) -> None:
    """Issue a warning for a place that the caller names."""
    if isinstance(message, Warning):
        warning, category = message, type(message)
    else:
        warning = category(message)
    text = str(message)
    if module is None:
        module = filename.removesuffix(".py") or "<unknown>"
    action = _action_for(text, category, module, lineno)
    if action not in _ACTIONS:
        raise RuntimeError(f"Unrecognized action ({action!r}) in warnings.filters")
    if action == "error":
        raise warning
    if action == "ignore":
        return
    if action == "once" and registry is None:
        registry = onceregistry
    key = (text, category, lineno if action == "default" else 0)
    if registry is not None and action in ("default", "module", "once") and _seen_before(registry, key):
        return
    if showwarning is _own_showwarning and _recording is not None:
        _recording.append(WarningMessage(warning, category, filename, lineno, source=source))
    elif callable(showwarning):
        showwarning(warning, category, filename, lineno, None, None)
    else:
        raise TypeError("warnings.showwarning() must be set to a function or method")


class catch_warnings:
    """Restore the filters and showwarning on leaving. With record, collect warnings in a list instead of showing them."""

    def __init__(
        self,
        *,
        record: bool = False,
        module: object = None,
        action: str | None = None,
        category: type[Warning] = Warning,
        lineno: int = 0,
        append: bool = False,
    ) -> None:
        if module is not None and getattr(module, "warn_explicit", None) is not warn_explicit:
            _capy.unsupported("catch_warnings with another module")
        self._record = record
        self._action = action
        self._scope = (category, lineno, append)
        self._saved: tuple[list[Filter], Callable[..., None], list[WarningMessage] | None] | None = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'record=True' if self._record else ''})"

    def __enter__(self) -> Any:
        global filters, showwarning, _recording
        if self._saved:
            raise RuntimeError(f"Cannot enter {self!r} twice")
        self._saved = (filters, showwarning, _recording)
        filters = list(filters)
        _filters_changed()
        if self._record:
            showwarning, _recording = _own_showwarning, []
        if self._action is not None:
            simplefilter(self._action, *self._scope)
        return _recording if self._record else None

    def __exit__(self, *exc_info: object) -> None:
        global filters, showwarning, _recording
        if not self._saved:
            raise RuntimeError(f"Cannot exit {self!r} without entering first")
        filters, showwarning, _recording = self._saved
        _filters_changed()
