"""What there is to know of a file, and the entries of a directory."""

import os
import stat as modes
from collections.abc import Callable, Iterator
from typing import Any, Self

import _capy
import _descriptors
import _files

from ._names import fsdecode, spelt_like

USER = 1000
_BILLION = 10**9
_FIELDS = ("st_mode", "st_ino", "st_dev", "st_nlink", "st_uid", "st_gid", "st_size", "st_atime", "st_mtime", "st_ctime")


class stat_result(tuple[int, ...]):
    __module__ = "os"

    st_blksize = 4096

    def __init__(self, items: Any) -> None:
        if len(self) != len(_FIELDS):
            raise TypeError(f"os.stat_result() takes an at least 10-sequence ({len(self)}-sequence given)")
        self.st_mode, self.st_ino, self.st_dev, self.st_nlink, self.st_uid, self.st_gid, self.st_size = self[:7]
        self.st_atime: float = self[7]
        self.st_mtime: float = self[8]
        self.st_ctime: float = self[9]
        self.st_atime_ns = self.st_mtime_ns = self.st_ctime_ns = self.st_blocks = 0

    def __repr__(self) -> str:
        return f"os.stat_result({', '.join(f'{field}={item}' for field, item in zip(_FIELDS, self, strict=True))})"


def _result(status: _files.Status) -> stat_result:
    size, *times = status[4:]
    result = stat_result((*status[:4], USER, USER, size, *(time // _BILLION for time in times)))
    result.st_atime_ns, result.st_mtime_ns, result.st_ctime_ns = times
    result.st_atime, result.st_mtime, result.st_ctime = (time / _BILLION for time in times)
    result.st_blocks = -(-size // 512)
    return result


def refuse_dir_fd(*given: int | None) -> None:
    if any(number is not None for number in given):
        _capy.unsupported("dir_fd")


def fstat(fd: int) -> stat_result:
    return _result(_descriptors.handle_of(fd).status())


def stat(path: Any, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> stat_result:
    refuse_dir_fd(dir_fd)
    return fstat(path) if isinstance(path, int) else _result(_files.status(path, bool(follow_symlinks)))


def lstat(path: Any, *, dir_fd: int | None = None) -> stat_result:
    return stat(path, dir_fd=dir_fd, follow_symlinks=False)


def is_kind(path: Any, test: Callable[[int], object], follow: bool = True) -> bool:
    """Report whether there is something at a path whose mode passes a test."""
    try:
        status = _descriptors.handle_of(path).status() if isinstance(path, int) else _files.status(path, bool(follow))
    except OSError, ValueError:
        return False
    return bool(test(status[0]))


def seems_kind(path: Any, test: Callable[[int], object], follow: bool = True) -> bool:
    """Like is_kind, but a mock of os.stat or os.lstat has its say."""
    look = os.stat if follow else os.lstat
    try:
        if (look is stat or look is lstat) and not isinstance(path, int):
            return bool(test(_files.status(path, follow)[0]))
        status = look(path)
    except OSError, ValueError:
        return False
    return test is bool or bool(test(status.st_mode))


def listdir(path: Any = None) -> list[Any]:
    if isinstance(path, int):
        _capy.unsupported("listing a directory by its descriptor")
    path = "." if path is None else _files.fspath(path)
    names = _files.names(path)
    return names if isinstance(path, str) else [spelt_like(path, name) for name in names]


class DirEntry:
    __module__ = "posix"

    def __init__(self, name: Any, path: Any) -> None:
        self.name, self.path = name, path

    def __fspath__(self) -> Any:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    def inode(self) -> int:
        return lstat(self.path).st_ino

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return is_kind(self.path, modes.S_ISDIR, follow_symlinks)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return is_kind(self.path, modes.S_ISREG, follow_symlinks)

    def is_symlink(self) -> bool:
        return is_kind(self.path, modes.S_ISLNK, follow=False)

    def is_junction(self) -> bool:
        return False

    def stat(self, *, follow_symlinks: bool = True) -> stat_result:
        return stat(self.path, follow_symlinks=follow_symlinks)


class ScandirIterator:
    def __init__(self, entries: Iterator[DirEntry]) -> None:
        self._entries = entries

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> DirEntry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())


def scandir(path: Any = None) -> ScandirIterator:
    names = listdir(path)
    directory = "." if path is None else _files.fspath(path)
    start = directory if fsdecode(directory).endswith("/") else directory + spelt_like(directory, "/")
    return ScandirIterator(DirEntry(name, start + name) for name in names)


def scanned(path: Any) -> list[DirEntry]:
    """Return all that os.scandir gives, which may be a mock."""
    with os.scandir(path) as entries:
        return [*entries._entries] if type(entries) is ScandirIterator else [*entries]


def scanned_names(path: Any) -> list[Any]:
    return listdir(path) if os.scandir is scandir else [entry.name for entry in scanned(path)]
