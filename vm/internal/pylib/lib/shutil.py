"""Copying, moving and removing files and whole trees."""

import builtins
import os
import stat as modes
from collections.abc import Callable, Collection
from os._status import scanned
from typing import Any

import _capy
import _fileio

__all__ = [
    "Error", "SameFileError", "copy", "copy2", "copyfile", "copyfileobj", "copymode", "copystat", "copytree", "ignore_patterns",
    "move", "rmtree", "which",
]  # fmt: skip

type _Ignore = Callable[[Any, list[Any]], Collection[Any]]
type _Copier = Callable[[Any, Any], object]

_PIECE = 1 << 18


class Error(OSError):
    pass


class SameFileError(Error):
    pass


def copyfileobj(fsrc: Any, fdst: Any, length: int = 0) -> None:
    while piece := fsrc.read(length or _PIECE):
        fdst.write(piece)


_pour = copyfileobj


def _is_same(first: Any, second: Any) -> bool:
    try:
        return os.path.samefile(first, second)
    except OSError:
        return False


def _open(path: Any, mode: str) -> Any:
    """A copy needs no buffer, but it does go through a mock of open."""
    return _fileio.FileIO(os.fspath(path), mode) if builtins.open is open else builtins.open(path, mode)


def copyfile(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    if _is_same(src, dst):
        raise SameFileError(f"{src!r} and {dst!r} are the same file")
    if not follow_symlinks and os.path.islink(src):
        os.symlink(os.readlink(src), dst)
        return dst
    with _open(src, "rb") as reader:
        try:
            opened = _open(dst, "wb")
        except IsADirectoryError as error:
            if os.path.exists(dst):
                raise
            raise FileNotFoundError(f"Directory does not exist: {dst}") from error
        with opened as writer:
            _pour(reader, writer)
    return dst


def _are_links(src: Any, dst: Any, follow_symlinks: bool) -> bool:
    """A link has no mode or times of its own to copy."""
    return not follow_symlinks and all(map(os.path.islink, (src, dst)))


def copymode(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    if not _are_links(src, dst, follow_symlinks):
        os.chmod(dst, modes.S_IMODE(os.stat(src).st_mode))


def copystat(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    if not _are_links(src, dst, follow_symlinks):
        status = os.stat(src)
        os.utime(dst, ns=(status.st_atime_ns, status.st_mtime_ns))
        os.chmod(dst, modes.S_IMODE(status.st_mode))


def _destination(src: Any, dst: Any) -> Any:
    return os.path.join(dst, os.path.basename(src)) if os.path.isdir(dst) else dst


def copy(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    made = _destination(src, dst)
    copyfile(src, made, follow_symlinks=follow_symlinks)
    copymode(src, made, follow_symlinks=follow_symlinks)
    return made


def copy2(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    made = _destination(src, dst)
    copyfile(src, made, follow_symlinks=follow_symlinks)
    copystat(src, made, follow_symlinks=follow_symlinks)
    return made


def ignore_patterns(*patterns: str) -> _Ignore:
    import fnmatch

    return lambda _, names: {name for pattern in patterns for name in fnmatch.filter(names, pattern)}


def copytree(
    src: Any, dst: Any, symlinks: bool = False, ignore: _Ignore | None = None, copy_function: _Copier = copy2,
    ignore_dangling_symlinks: bool = False, dirs_exist_ok: bool = False,
) -> Any:  # fmt: skip
    failures: list[tuple[Any, Any, str]] = []

    def copy_entry(entry: Any, source: Any, target: Any) -> None:
        is_link = entry.is_symlink()
        if symlinks and is_link:
            os.symlink(os.readlink(source), target)
        elif entry.is_dir():
            copy_directory(source, target)
        elif not (is_link and ignore_dangling_symlinks) or os.path.exists(source):
            copy_function(source, target)

    def copy_directory(source: Any, target: Any) -> None:
        entries = scanned(source)
        skipped = ignore(os.fspath(source), [entry.name for entry in entries]) if ignore else ()
        os.makedirs(target, exist_ok=dirs_exist_ok)
        for entry in entries:
            pair = os.path.join(source, entry.name), os.path.join(target, entry.name)
            try:
                if entry.name not in skipped:
                    copy_entry(entry, *pair)
            except OSError as error:
                failures.append((*pair, str(error)))
        try:
            copystat(source, target)
        except OSError as error:
            failures.append((source, target, str(error)))

    copy_directory(src, dst)
    if failures:
        raise Error(failures)
    return dst


def rmtree(path: Any, ignore_errors: bool = False, onerror: Any = None, *, onexc: Any = None, dir_fd: int | None = None) -> None:
    if dir_fd is not None:
        _capy.unsupported("dir_fd")

    def report(function: Any, subject: Any, error: OSError) -> None:
        if ignore_errors:
            return
        error.filename = subject
        if onexc:
            onexc(function, subject, error)
        elif onerror:
            onerror(function, subject, (type(error), error, error.__traceback__))
        else:
            raise error

    def attempt(function: Any, subject: Any, role: Any = None) -> Any:
        try:
            return function(subject)
        except OSError as error:
            report(role or function, subject, error)

    if (status := attempt(os.lstat, path)) is None:
        return
    if modes.S_ISLNK(status.st_mode):
        report(os.path.islink, path, OSError("Cannot call rmtree on a symbolic link"))
        return
    pending = [(path, False)]
    while pending:
        directory, is_emptied = pending.pop()
        if is_emptied:
            attempt(os.rmdir, directory)
        elif (entries := attempt(scanned, directory, os.scandir)) is not None:
            pending.append((directory, True))
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    pending.append((entry.path, False))
                else:
                    attempt(os.unlink, entry.path)


def move(src: Any, dst: Any, copy_function: _Copier = copy2) -> Any:
    target = dst
    if os.path.isdir(dst) and not (_is_same(src, dst) and not os.path.islink(src)):
        source = os.fspath(src)
        target = os.path.join(dst, os.path.basename(source.rstrip("/" if isinstance(source, str) else b"/")))
        if os.path.exists(target):
            raise Error(f"Destination path '{target}' already exists")
    try:
        os.rename(src, target)
    except OSError:
        # Copying gets to another mount, and for a tree makes the directories above the target.
        _move_by_copying(src, dst, target, copy_function)
    return target


def _move_by_copying(src: Any, dst: Any, target: Any, copy_function: _Copier) -> None:
    if os.path.islink(src):
        os.symlink(os.readlink(src), target)
    elif not os.path.isdir(src):
        copy_function(src, target)
    elif f"{os.fsdecode(os.path.realpath(dst))}/".startswith(f"{os.fsdecode(os.path.realpath(src))}/"):
        raise Error(f"Cannot move a directory '{src}' into itself '{dst}'.")
    else:
        copytree(src, target, symlinks=True, copy_function=copy_function)
        rmtree(src)
        return
    os.unlink(src)


def which(cmd: Any, mode: int = os.F_OK | os.X_OK, path: Any = None) -> Any:
    searched = os.environ.get("PATH", os.defpath) if path is None else os.fsdecode(path)
    directories = [""] if "/" in os.fsdecode(cmd) else searched.split(os.pathsep)
    for directory in directories:
        found = os.path.join(directory, os.fsdecode(cmd))
        if os.path.exists(found) and os.access(found, mode) and not os.path.isdir(found):
            return os.fsencode(found) if isinstance(cmd, bytes) else found
    if "/usr/bin" in directories:
        try:  # this lists the gap, since a real system may have the program
            _capy.unsupported(f"finding the program {os.fsdecode(cmd)}")
        except NotImplementedError:
            pass
    return None
