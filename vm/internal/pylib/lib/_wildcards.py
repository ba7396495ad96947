"""The search of a tree by a pattern, for glob and pathlib."""

import fnmatch
import os
import stat as modes
from collections.abc import Callable, Iterator
from os._status import is_kind, scanned_names


def has_wildcard(part: str) -> bool:
    return "*" in part or "?" in part or "[" in part


class Search:
    """Yields paths relative to root, spelt as the pattern spells them. The empty one is root itself."""

    def __init__(
        self, root: str, exists: Callable[[str], bool], *, recursive: bool, hidden: bool, follows_links: bool,
        ignores_case: bool = False,
    ) -> None:  # fmt: skip
        self._root, self._exists, self._recursive, self._hidden = root, exists, recursive, hidden
        self._follows_links, self._ignores_case = follows_links, ignores_case

    def _full(self, found: str) -> str:
        return str(os.path._join(self._root, found) or ".")

    def _names(self, directory: str, part: str) -> list[str]:
        try:
            names = scanned_names(self._full(directory))
        except OSError:
            return []
        if not self._hidden and not part.startswith("."):
            names = [name for name in names if not name.startswith(".")]
        if self._ignores_case:
            return [name for name in names if fnmatch.fnmatchcase(name.lower(), part.lower())]
        return fnmatch.filter(names, part)

    def _below(self, directory: str) -> Iterator[tuple[str, bool]]:
        """Yield each path under a directory, and whether the search enters it."""
        pending = [directory + name for name in reversed(self._names(directory, "*"))]
        while pending:
            found = pending.pop()
            enters = is_kind(self._full(found), modes.S_ISDIR, self._follows_links)
            yield found, enters
            if enters:
                pending += [f"{found}/{name}" for name in reversed(self._names(found, "*"))]

    def matches(self, parts: list[str], directory: str = "") -> Iterator[str]:
        part, *rest = parts
        if part == "**" and self._recursive:
            yield from self.matches(rest or [""], directory)
            for found, enters in self._below(directory):
                if not rest:
                    yield found
                elif enters:
                    yield from self.matches(rest, found + "/")
            return
        is_listed = has_wildcard(part) or self._ignores_case and part not in ("", "..")
        for name in self._names(directory, part) if is_listed else [part]:
            if rest:
                yield from self.matches(rest, f"{directory}{name}/")
            elif is_listed or self._exists(self._full(directory + name)):
                yield directory + name
