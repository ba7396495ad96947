"""Finds the paths that match a pattern, in order of name."""

import os
from collections.abc import Iterator
from typing import Any

import _capy
import _wildcards

__all__ = ["escape", "glob", "iglob"]


def has_magic(s: Any) -> bool:
    return _wildcards.has_wildcard(os.fsdecode(s))


def escape(pathname: Any) -> Any:
    text = "".join(f"[{character}]" if character in "*?[" else character for character in os.fsdecode(pathname))
    return os.fsencode(text) if isinstance(pathname, bytes) else text


def _exists(path: str) -> bool:
    return os.path.isdir(path) if path.endswith("/") else os.path.lexists(path)


def _rejoined(path: str) -> str:
    directory, name = os.path._split(path)
    return str(os.path.join(directory, name)) if directory else name


def iglob(
    pathname: Any, *, root_dir: Any = None, dir_fd: int | None = None, recursive: bool = False, include_hidden: bool = False
) -> Iterator[Any]:
    if dir_fd is not None:
        _capy.unsupported("dir_fd")
    search = _wildcards.Search(os.fsdecode(root_dir or ""), _exists, recursive=recursive, hidden=include_hidden, follows_links=True)
    pattern = os.fsdecode(pathname)
    found: Iterator[str] = filter(None, search.matches(pattern.split("/")))
    if os.path.join is not os.path._join and _wildcards.has_wildcard(pattern):  # a mock makes each result
        found = map(_rejoined, found)
    return map(os.fsencode, found) if isinstance(pathname, bytes) else found


def glob(
    pathname: Any, *, root_dir: Any = None, dir_fd: int | None = None, recursive: bool = False, include_hidden: bool = False
) -> list[Any]:
    return [*iglob(pathname, recursive=recursive, include_hidden=include_hidden, root_dir=root_dir, dir_fd=dir_fd)]
