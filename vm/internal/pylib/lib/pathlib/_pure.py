"""What can be done with a path without looking at any file."""

import fnmatch
import os
from collections.abc import Sequence
from typing import Any, Self, overload

import _capy


def _segment(given: Any) -> str:
    text = os.fspath(given) if isinstance(given, os.PathLike) else given
    if isinstance(text, str):
        return text
    expected = "argument should be a str or an os.PathLike object where __fspath__ returns a str"
    raise TypeError(f"{expected}, not {type(text).__name__!r}")


def _fits(names: Sequence[str], patterns: Sequence[str], is_recursive: bool) -> bool:
    """Follow all the ways to match at once, as the counts of names that the patterns so far can cover."""
    covered = {0}
    for index, pattern in enumerate(patterns):
        if pattern == "**" and is_recursive and covered:
            needs_a_name = index == len(patterns) - 1 and index > 0 and "/" not in patterns[index - 1]
            covered = set(range(min(covered) + needs_a_name, len(names) + 1))
        else:
            candidates = (count for count in covered if count < len(names) and ("/" in names[count]) == ("/" in pattern))
            covered = {count + 1 for count in candidates if fnmatch.fnmatchcase(names[count], pattern)}
    return len(names) in covered


class PurePath:
    __module__ = "pathlib"

    parser = os.path
    drive = ""

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return object.__new__(PurePosixPath if cls is PurePath else cls)

    def __init__(self, *args: Any) -> None:
        text = _segment(args[0]) if len(args) == 1 else os.path.join(*map(_segment, args)) if args else ""
        _, root, rest = os.path._splitroot(text)
        self._root: str = root
        self._names: tuple[str, ...] = tuple(name for name in rest.split("/") if name not in ("", "."))

    def with_segments(self, *pathsegments: Any) -> Self:
        return type(self)(*pathsegments)

    def __str__(self) -> str:
        return self._root + "/".join(self._names) or "."

    def __fspath__(self) -> str:
        return str(self)

    def __bytes__(self) -> bytes:
        return os.fsencode(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.parts

    def __hash__(self) -> int:
        return hash(str(self))

    def __eq__(self, other: object) -> bool:
        return self.parts == other.parts if isinstance(other, PurePath) else NotImplemented

    def _order(self) -> list[str]:
        return str(self).split("/")

    def __lt__(self, other: object) -> bool:
        return self._order() < other._order() if isinstance(other, PurePath) else NotImplemented

    def __le__(self, other: object) -> bool:
        return self._order() <= other._order() if isinstance(other, PurePath) else NotImplemented

    def __gt__(self, other: object) -> bool:
        return self._order() > other._order() if isinstance(other, PurePath) else NotImplemented

    def __ge__(self, other: object) -> bool:
        return self._order() >= other._order() if isinstance(other, PurePath) else NotImplemented

    def __truediv__(self, other: Any) -> Self:
        return self.with_segments(self, other) if isinstance(other, (str, os.PathLike)) else NotImplemented

    def __rtruediv__(self, other: Any) -> Self:
        return self.with_segments(other, self) if isinstance(other, (str, os.PathLike)) else NotImplemented

    def joinpath(self, *pathsegments: Any) -> Self:
        return self.with_segments(self, *pathsegments)

    @property
    def root(self) -> str:
        return self._root

    anchor = root

    @property
    def parts(self) -> tuple[str, ...]:
        return (self._root, *self._names) if self._root else self._names

    @property
    def name(self) -> str:
        return self._names[-1] if self._names else ""

    @property
    def stem(self) -> str:
        return self.name.removesuffix(self.suffix)

    @property
    def suffix(self) -> str:
        return "".join(self.suffixes[-1:])

    @property
    def suffixes(self) -> list[str]:
        _, *endings = self.name.lstrip(".").split(".")
        return [f".{ending}" for ending in endings]

    @property
    def parent(self) -> Self:
        return self.with_segments(self._root + "/".join(self._names[:-1]))

    @property
    def parents(self) -> _Parents:
        return _Parents(self)

    def as_posix(self) -> str:
        return str(self)

    def as_uri(self) -> str:
        import urllib.parse

        if not self._root:
            raise ValueError("relative paths can't be expressed as file URIs")
        return "file://" + urllib.parse.quote(bytes(self))

    def is_absolute(self) -> bool:
        return bool(self._root)

    def is_reserved(self) -> bool:
        return False

    def with_name(self, name: str) -> Self:
        if not name or name == "." or "/" in name:
            raise ValueError(f"Invalid name {name!r}")
        if not self._names:
            raise ValueError(f"{self!r} has an empty name")
        return self.parent / name

    def with_stem(self, stem: str) -> Self:
        if self.suffix and not stem:
            raise ValueError(f"{self!r} has a non-empty suffix")
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix: str) -> Self:
        if self._names and suffix[:1] not in ("", "."):
            raise ValueError(f"Invalid suffix {suffix!r}")
        return self.with_name((self.stem or "_") + suffix)  # which refuses a path that has no name

    def is_relative_to(self, other: Any) -> bool:
        base = self.with_segments(other)
        return self._root == base._root and self._names[: len(base._names)] == base._names

    def relative_to(self, other: Any, *, walk_up: bool = False) -> Self:
        base = self.with_segments(other)
        shared = len(os.path.commonprefix([self._names, base._names]))
        if not walk_up and not self.is_relative_to(base):
            problem = f"{str(self)!r} is not in the subpath of {str(base)!r}"
        elif ".." in base._names[shared:]:
            problem = f"'..' segment in {str(base)!r} cannot be walked"
        elif self._root != base._root:
            problem = f"{str(self)!r} and {str(base)!r} have different anchors"
        else:
            return self.with_segments("/".join([*[".."] * (len(base._names) - shared), *self._names[shared:]]))
        raise ValueError(problem)

    def _parts_to_match(self, pattern: Any, case_sensitive: bool | None) -> list[tuple[str, ...]]:
        both = self.parts, self.with_segments(pattern).parts
        return [tuple(map(str.lower, parts)) if case_sensitive is False else parts for parts in both]

    def full_match(self, pattern: Any, *, case_sensitive: bool | None = None) -> bool:
        names, patterns = self._parts_to_match(pattern, case_sensitive)
        return _fits(names, patterns, is_recursive=True)

    def match(self, path_pattern: Any, *, case_sensitive: bool | None = None) -> bool:
        names, patterns = self._parts_to_match(path_pattern, case_sensitive)
        if not patterns:
            raise ValueError("empty pattern")
        return _fits(names[-len(patterns) :], patterns, is_recursive=False)


class _Parents(Sequence[PurePath]):
    def __init__(self, path: PurePath) -> None:
        self._path = path

    def __len__(self) -> int:
        return len(self._path._names)

    @overload
    def __getitem__(self, index: int) -> PurePath: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[PurePath]: ...
    def __getitem__(self, index: int | slice) -> PurePath | Sequence[PurePath]:
        if isinstance(index, slice):
            return tuple(self)[index]
        if index not in range(-len(self), len(self)):
            raise IndexError(index)
        return self._path.with_segments(self._path.root + "/".join(self._path._names[: -1 - index % len(self)]))

    def __repr__(self) -> str:
        return f"<{type(self._path).__name__}.parents>"


class PurePosixPath(PurePath):
    __module__ = "pathlib"


class PureWindowsPath(PurePath):
    __module__ = "pathlib"

    def __init__(self, *args: Any) -> None:
        _capy.unsupported("pathlib.PureWindowsPath")
