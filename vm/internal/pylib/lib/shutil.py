"""Copying, moving and removing files and whole trees."""

import os
from collections.abc import Callable, Collection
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
_CROSS_DEVICE = 18


class Error(OSError):
    pass


class SameFileError(Error):
    pass


def copyfileobj(fsrc: Any, fdst: Any, length: int = 0) -> None:
    while piece := fsrc.read(length or _PIECE):
        fdst.write(piece)


def _is_same(first: Any, second: Any) -> bool:
    return os.path.exists(first) and os.path.exists(second) and os.path.samefile(first, second)


def copyfile(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    if _is_same(src, dst):
        raise SameFileError(f"{src!r} and {dst!r} are the same file")
    if follow_symlinks or not os.path.islink(src):
        with _fileio.FileIO(os.fspath(src)) as reader, _fileio.FileIO(os.fspath(dst), "w") as writer:
            copyfileobj(reader, writer)
    else:
        os.symlink(os.readlink(src), dst)
    return dst


def _are_links(src: Any, dst: Any, follow_symlinks: bool) -> bool:
    """A link has no mode or times of its own to copy."""
    return not follow_symlinks and all(map(os.path.islink, (src, dst)))


def copymode(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    if not _are_links(src, dst, follow_symlinks):
        os.chmod(dst, os.stat(src).st_mode)


def copystat(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    if not _are_links(src, dst, follow_symlinks):
        status = os.stat(src)
        os.utime(dst, ns=(status.st_atime_ns, status.st_mtime_ns))
        os.chmod(dst, status.st_mode)


def _destination(src: Any, dst: Any) -> Any:
    return os.path.join(dst, os.path.basename(os.path.normpath(src))) if os.path.isdir(dst) else dst


def copy(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    made = copyfile(src, _destination(src, dst), follow_symlinks=follow_symlinks)
    copymode(src, made, follow_symlinks=follow_symlinks)
    return made


def copy2(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    made = copyfile(src, _destination(src, dst), follow_symlinks=follow_symlinks)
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

    def copy_entry(source: Any, target: Any) -> None:
        if symlinks and os.path.islink(source):
            os.symlink(os.readlink(source), target)
        elif os.path.isdir(source):
            copy_directory(source, target)
        elif os.path.exists(source) or not ignore_dangling_symlinks:
            copy_function(source, target)

    def copy_directory(source: Any, target: Any) -> None:
        names = os.listdir(source)
        skipped = ignore(os.fspath(source), names.copy()) if ignore else ()
        os.makedirs(target, exist_ok=dirs_exist_ok)
        for name in names:
            pair = os.path.join(source, name), os.path.join(target, name)
            try:
                if name not in skipped:
                    copy_entry(*pair)
            except OSError as error:
                failures.append((*pair, str(error)))
        copystat(source, target)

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

    def attempt(function: Any, subject: Any) -> None:
        try:
            function(subject)
        except OSError as error:
            report(function, subject, error)

    if os.path.islink(path):
        report(os.path.islink, path, OSError("Cannot call rmtree on a symbolic link"))
        return
    for directory, branches, leaves in os.walk(path, False, lambda error: report(os.scandir, error.filename, error)):
        links = [name for name in branches if os.path.islink(os.path.join(directory, name))]
        for name in leaves + links:
            attempt(os.unlink, os.path.join(directory, name))
        attempt(os.rmdir, directory)


def move(src: Any, dst: Any, copy_function: _Copier = copy2) -> Any:
    target = dst if _is_same(src, dst) and os.path.isdir(src) else _destination(src, dst)
    if target is not dst and os.path.exists(target):
        raise Error(f"Destination path '{target}' already exists")
    is_tree = os.path.isdir(src) and not os.path.islink(src)
    if is_tree and os.path.abspath(target).startswith(os.path.join(os.path.abspath(src), "")):
        raise Error(f"Cannot move a directory '{src}' into itself '{dst}'.")
    try:
        os.rename(src, target)
        return target
    except OSError as error:
        # Copying gets to another mount, and for a tree makes the directories above the target.
        if error.errno != _CROSS_DEVICE and not isinstance(error, FileNotFoundError):
            raise
    if is_tree:
        copytree(src, target, True, None, copy_function)
        rmtree(src)
        return target
    if os.path.islink(src):
        os.symlink(os.readlink(src), target)
    else:
        copy_function(src, target)
    os.remove(src)
    return target


def which(cmd: Any, mode: int = os.F_OK | os.X_OK, path: Any = None) -> Any:
    searched = os.environ.get("PATH", os.defpath) if path is None else os.fsdecode(path)
    for directory in [""] if "/" in os.fsdecode(cmd) else searched.split(os.pathsep):
        found = os.path.join(directory, os.fsdecode(cmd))
        if os.path.isfile(found) and os.access(found, mode):
            return os.fsencode(found) if isinstance(cmd, bytes) else found
    return None
