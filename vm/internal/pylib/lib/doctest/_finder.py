"""Finds the docstrings of a module, a class or a function."""

import re
from collections.abc import Iterator
from doctest._parser import DocTest, DocTestParser
from doctest._prompt import docstring_of
from types import FunctionType, ModuleType
from typing import Any

import _capy
import _modules


def _is_documented_code(value: Any) -> bool:
    return isinstance(value, (type, FunctionType, property)) or callable(value) and hasattr(value, "__wrapped__")


def _members(owner: Any) -> Iterator[tuple[str, Any]]:
    """A script's own functions and classes. None of them is handed on: only their docstrings are."""
    for name, value in list(owner.__dict__.items()):
        if isinstance(value, (staticmethod, classmethod)):
            value = value.__func__
        if _is_documented_code(value) and (isinstance(value, property) or _home(value) == _home(owner)):
            yield name, value


def _home(value: Any) -> object:
    return value.__name__ if isinstance(value, ModuleType) else value.__module__


def _docstring_line(value: Any, source: str) -> int | None:
    """Counts from 0. It follows the parts of the qualified name down the source."""
    value, at = value.fget if isinstance(value, property) else value, 0
    if not isinstance(value, ModuleType):
        if not hasattr(value, "__qualname__"):
            return None
        for depth, name in enumerate(value.__qualname__.replace(".<locals>", "").split(".")):
            indent = "[ \t]+" if depth else ""
            heading = re.compile(rf"^{indent}(?:async +def|def|class) +{re.escape(name)}\b", re.MULTILINE).search(source, at)
            if heading is None:
                return None
            at = heading.start()
    opening = re.compile(r"""(?:^|\):|-> *\w+:|class \w+:)[ \t]*[rRuU]?["']""", re.MULTILINE).search(source, at)
    return None if opening is None else source.count("\n", 0, opening.start())


class DocTestFinder:
    __module__ = "doctest"

    def __init__(self, verbose: bool = False, parser: Any = None, recurse: bool = True, exclude_empty: bool = True) -> None:
        self._verbose, self._recurse, self._exclude_empty = verbose, recurse, exclude_empty
        self._parser = parser or DocTestParser()

    def find(self, obj: Any, name: Any = None, module: Any = None, globs: Any = None, extraglobs: Any = None) -> list[DocTest]:
        if name is None and not hasattr(obj, "__name__"):
            raise ValueError(f"DocTestFinder.find: name must be given when obj.__name__ doesn't exist: {type(obj)!r}")
        if module is None and not isinstance(obj, str):
            module = obj if isinstance(obj, ModuleType) else _modules.loaded(str(obj.__module__))
        if globs is None:
            globs = _modules.globals_of(module) if module else {}
        globs = {"__name__": "__main__"} | globs | (extraglobs or {})
        filename, source = _capy.script_source() if module and _home(module) == "__main__" else (None, "")
        tests = []
        for title, doc, line in _docstrings(obj, name or obj.__name__, self._recurse, source, set()):
            if self._verbose:
                print("Finding tests in", title)
            if doc or not self._exclude_empty:
                tests.append(self._parser.get_doctest(doc, globs, title, filename, line))
        return sorted(tests)


def _docstrings(value: Any, title: str, recurse: bool, source: str, seen: set[int]) -> Iterator[tuple[str, str, int | None]]:
    if id(value) in seen:
        return
    seen.add(id(value))
    doc = value if isinstance(value, str) else str(value.__doc__ or "")
    if not doc and isinstance(value, ModuleType):
        doc = docstring_of(source)
    yield title, doc, _docstring_line(value, source) if doc else None
    if recurse and isinstance(value, (ModuleType, type)):
        for name, member in _members(value):
            yield from _docstrings(member, f"{title}.{name}", recurse, source, seen)
    if recurse and isinstance(value, ModuleType) and hasattr(value, "__test__"):
        for name, member in value.__test__.items():
            yield from _docstrings(member, f"{title}.__test__.{name}", recurse, source, seen)
