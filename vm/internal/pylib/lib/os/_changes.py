"""The functions that change the tree, and those that walk it."""

import os
import stat as modes
from collections.abc import Callable, Iterator
from time import time_ns
from typing import Any

import _capy
import _files

from . import path as paths
from ._names import spelt_like
from ._status import is_kind, refuse_dir_fd, scanned, stat


def _refuse_link_itself(path: Any, follow_symlinks: bool) -> None:
    if isinstance(path, int):
        _capy.unsupported("changing a file's mode or times by its descriptor")
    if not follow_symlinks and is_kind(path, modes.S_ISLNK, follow=False):
        _capy.unsupported("follow_symlinks=False on a link")


def mkdir(path: Any, mode: int = 0o777, *, dir_fd: int | None = None) -> None:
    refuse_dir_fd(dir_fd)
    _files.mkdir(path, mode)


def remove(path: Any, *, dir_fd: int | None = None) -> None:
    refuse_dir_fd(dir_fd)
    _files.remove(path)


def rmdir(path: Any, *, dir_fd: int | None = None) -> None:
    refuse_dir_fd(dir_fd)
    _files.rmdir(path)


def rename(src: Any, dst: Any, *, src_dir_fd: int | None = None, dst_dir_fd: int | None = None) -> None:
    refuse_dir_fd(src_dir_fd, dst_dir_fd)
    _files.rename(src, dst)


def link(
    src: Any, dst: Any, *, src_dir_fd: int | None = None, dst_dir_fd: int | None = None, follow_symlinks: bool = True
) -> None:
    refuse_dir_fd(src_dir_fd, dst_dir_fd)
    _refuse_link_itself(src, follow_symlinks)
    _files.link(src, dst)


def symlink(src: Any, dst: Any, target_is_directory: bool = False, *, dir_fd: int | None = None) -> None:
    refuse_dir_fd(dir_fd)
    _files.symlink(src, dst)


def readlink(path: Any, *, dir_fd: int | None = None) -> Any:
    refuse_dir_fd(dir_fd)
    return spelt_like(path, _files.readlink(path))


def chmod(path: Any, mode: int, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> None:
    refuse_dir_fd(dir_fd)
    _refuse_link_itself(path, follow_symlinks)
    _files.chmod(path, mode)


def utime(path: Any, times: Any = None, *, ns: Any = None, dir_fd: int | None = None, follow_symlinks: bool = True) -> None:
    refuse_dir_fd(dir_fd)
    _refuse_link_itself(path, follow_symlinks)
    if times is not None:
        if ns is not None:
            raise ValueError("utime: you may specify either 'times' or 'ns' but not both")
        if not isinstance(times, tuple) or len(times) != 2:
            raise TypeError("utime: 'times' must be either a tuple of two ints or None")
        ns = [int(seconds // 1) * 10**9 + int(seconds % 1 * 1e9) for seconds in times]
    accessed, modified = ns or [time_ns()] * 2
    _files.set_times(path, accessed, modified)


def _parent(path: Any) -> Any:
    """Return the directory above a path, which may end in a slash."""
    above, last = paths.split(path)
    return above if last else paths.split(above)[0]


def is_surely_made(name: Any) -> bool:
    """Tell, faster than a failed mkdir would, that a directory exists and that no mock awaits the attempt."""
    return os.mkdir is mkdir and os.stat is stat and paths.isdir is paths._isdir and is_kind(name, modes.S_ISDIR)


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    missing = [name]
    while (above := _parent(missing[-1])) and above != missing[-1] and not paths.exists(above):
        missing.append(above)
    for directory in reversed(missing[1:]):
        try:
            os.mkdir(directory, 0o777)
        except FileExistsError:
            continue  # one that ends in a dot exists once the one above does
    if exist_ok and is_surely_made(name):
        return
    try:
        os.mkdir(name, mode)
    except OSError:
        if not (exist_ok and paths.isdir(name)):
            raise


def _prune(directory: Any) -> None:
    while directory:
        try:
            os.rmdir(directory)
        except OSError:
            return
        directory = _parent(directory)


def removedirs(name: Any) -> None:
    os.rmdir(name)
    _prune(_parent(name))


def renames(old: Any, new: Any) -> None:
    if (above := _parent(new)) and not paths.exists(above):
        os.makedirs(above)
    os.rename(old, new)
    _prune(_parent(old))


type Level = tuple[Any, list[Any], list[Any]]

# Path.walk gives this as followlinks, to have a link to a directory listed among the files.
LINKS_ARE_FILES: Any = object()


def walk(
    top: Any, topdown: bool = True, onerror: Callable[[OSError], object] | None = None, followlinks: bool = False
) -> Iterator[Level]:
    lists_links = followlinks is LINKS_ARE_FILES
    pending: list[tuple[Any, Level | None]] = [(_files.fspath(top), None)]
    while pending:
        directory, finished = pending.pop()
        if finished:
            yield finished
            continue
        try:
            entries = scanned(directory)
        except OSError as error:
            if onerror:
                onerror(error)
            continue
        level: Level = directory, [], []
        branches = []
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) if lists_links else entry.is_dir():
                level[1].append(entry.name)
                branches.append(entry)
            else:
                level[2].append(entry.name)
        if topdown:
            yield level  # the caller may now change the names of the directories
            below = [paths.join(directory, name) for name in reversed(level[1])]
            pending += [(branch, None) for branch in below if followlinks or not paths.islink(branch)]
        else:
            pending.append((directory, level))
            pending += [(entry.path, None) for entry in reversed(branches) if followlinks or not entry.is_symlink()]
