"""The functions that change the tree, and those that walk it."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import _capy
import _files

from . import path as paths
from ._names import spelt_like
from ._status import listdir, refuse_dir_fd


def _refuse_link_itself(path: Any, follow_symlinks: bool) -> None:
    if isinstance(path, int):
        _capy.unsupported("changing a file's mode or times by its descriptor")
    if not follow_symlinks and paths.islink(path):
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
    accessed, modified = ns or [time.time_ns()] * 2
    _files.set_times(path, accessed, modified)


def _parent(path: Any) -> Any:
    """Return the directory above a path, which may end in a slash."""
    above, last = paths.split(path)
    return above if last else paths.dirname(above)


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    missing = [name]
    while (above := _parent(missing[-1])) and not paths.lexists(above):
        missing.append(above)
    for directory in reversed(missing[1:]):
        if not paths.isdir(directory):  # one that ends in a dot exists once the one above does
            mkdir(directory)
    if not exist_ok or not paths.isdir(name):
        mkdir(name, mode)


def _prune(directory: Any) -> None:
    while directory:
        try:
            rmdir(directory)
        except OSError:
            return
        directory = _parent(directory)


def removedirs(name: Any) -> None:
    rmdir(name)
    _prune(_parent(name))


def renames(old: Any, new: Any) -> None:
    makedirs(_parent(new) or ".", exist_ok=True)
    rename(old, new)
    _prune(_parent(old))


type Level = tuple[Any, list[Any], list[Any]]


def levels(
    top: Any, is_top_down: bool, on_error: Callable[[OSError], object] | None, is_branch: Callable[[Any], bool], follows: bool
) -> Iterator[Level]:
    """Walk a tree, whose directories are those for which is_branch holds."""
    pending: list[tuple[Any, Level | None]] = [(_files.fspath(top), None)]
    while pending:
        directory, finished = pending.pop()
        if finished:
            yield finished
            continue
        try:
            names = listdir(directory)
        except OSError as error:
            if on_error:
                on_error(error)
            continue
        level: Level = directory, [], []
        for name in names:
            level[1 if is_branch(paths.join(directory, name)) else 2].append(name)
        if is_top_down:
            yield level
        else:
            pending.append((directory, level))
        below = [paths.join(directory, name) for name in reversed(level[1])]
        pending += [(branch, None) for branch in below if follows or not paths.islink(branch)]


def walk(
    top: Any, topdown: bool = True, onerror: Callable[[OSError], object] | None = None, followlinks: bool = False
) -> Iterator[Level]:
    return levels(top, topdown, onerror, paths.isdir, followlinks)
