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


def iglob(
    pathname: Any, *, root_dir: Any = None, dir_fd: int | None = None, recursive: bool = False, include_hidden: bool = False
) -> Iterator[Any]:
    if dir_fd is not None:
        _capy.unsupported("dir_fd")
    search = _wildcards.Search(os.fsdecode(root_dir or ""), recursive=recursive, hidden=include_hidden, follows_links=True)
    found = filter(None, search.matches(os.fsdecode(pathname).split("/")))
    return map(os.fsencode, found) if isinstance(pathname, bytes) else found


def glob(
    pathname: Any, *, root_dir: Any = None, dir_fd: int | None = None, recursive: bool = False, include_hidden: bool = False
) -> list[Any]:
    return [*iglob(pathname, recursive=recursive, include_hidden=include_hidden, root_dir=root_dir, dir_fd=dir_fd)]
