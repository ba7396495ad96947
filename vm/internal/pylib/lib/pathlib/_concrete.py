"""Paths that can be used on the run's files."""

import io
import os
import stat as modes
from collections.abc import Callable, Iterator
from os._changes import LINKS_ARE_FILES, is_surely_made
from os._status import scanned_names, seems_kind
from typing import Any, Self

import _wildcards

from ._pure import PurePath, PurePosixPath, PureWindowsPath


class UnsupportedOperation(NotImplementedError):
    __module__ = "pathlib"


def _is_there(path: str) -> bool:
    return seems_kind(path, bool, follow=False)


class Path(PurePath):
    __module__ = "pathlib"

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return object.__new__(PosixPath if cls is Path else cls)

    @classmethod
    def cwd(cls) -> Self:
        return cls(os.getcwd())

    @classmethod
    def home(cls) -> Self:
        return cls("~").expanduser()

    def expanduser(self) -> Self:
        first, slash, rest = str(self).partition("/")
        expanded = os.path.expanduser(first) if first.startswith("~") else first
        if expanded.startswith("~"):
            raise RuntimeError("Could not determine home directory.")
        return self.with_segments(expanded.rstrip("/") + slash + rest or "/")

    def absolute(self) -> Self:
        return self if self.root else self.with_segments(os.path._join(os.getcwd(), self))

    def resolve(self, strict: bool = False) -> Self:
        return self.with_segments(os.path.realpath(self, strict=strict))

    def readlink(self) -> Self:
        return self.with_segments(os.readlink(self))

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self, follow_symlinks=follow_symlinks)

    def lstat(self) -> os.stat_result:
        return os.lstat(self)

    def exists(self, *, follow_symlinks: bool = True) -> bool:
        return (os.path.exists if follow_symlinks else os.path.lexists)(self)

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isdir(self) if follow_symlinks else seems_kind(self, modes.S_ISDIR, follow=False)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isfile(self) if follow_symlinks else seems_kind(self, modes.S_ISREG, follow=False)

    def is_symlink(self) -> bool:
        return os.path.islink(self)

    def is_junction(self) -> bool:
        return False

    def is_mount(self) -> bool:
        return os.path.ismount(self)

    def is_block_device(self) -> bool:
        return seems_kind(self, modes.S_ISBLK)

    def is_char_device(self) -> bool:
        return seems_kind(self, modes.S_ISCHR)

    def is_fifo(self) -> bool:
        return seems_kind(self, modes.S_ISFIFO)

    def is_socket(self) -> bool:
        return seems_kind(self, modes.S_ISSOCK)

    def samefile(self, other_path: Any) -> bool:
        return os.path.samestat(self.stat(), self.with_segments(other_path).stat())

    def open(
        self, mode: str = "r", buffering: int = -1, encoding: Any = None, errors: Any = None, newline: Any = None
    ) -> Any:
        path: Any = self
        return io.open(path, mode, buffering, encoding, errors, newline)  # noqa: UP020 - tests patch io.open

    def read_bytes(self) -> Any:
        with self.open("rb") as file:
            return file.read()

    def read_text(self, encoding: Any = None, errors: Any = None, newline: Any = None) -> Any:
        with self.open("r", -1, encoding, errors, newline) as file:
            return file.read()

    def write_bytes(self, data: Any) -> Any:
        content = memoryview(data)  # a wrong type must not empty the file
        with self.open("wb") as file:
            return file.write(content)

    def write_text(self, data: str, encoding: Any = None, errors: Any = None, newline: Any = None) -> Any:
        if isinstance(data, str):
            with self.open("w", -1, encoding, errors, newline) as file:
                return file.write(data)
        raise TypeError(f"data must be str, not {type(data).__name__}")

    def iterdir(self) -> Iterator[Self]:
        start = os.path._join(self, "")
        return map(self.with_segments, [start + name for name in scanned_names(str(self))])

    def glob(self, pattern: Any, *, case_sensitive: bool | None = None, recurse_symlinks: bool = False) -> Iterator[Self]:
        wanted = self.with_segments(pattern)
        if wanted.root:
            raise NotImplementedError("Non-relative patterns are unsupported")
        if not wanted.parts:
            raise ValueError(f"Unacceptable pattern: {pattern!r}")
        start = os.path.join(str(self), "")
        search = _wildcards.Search(
            start, _is_there, recursive=True, hidden=True, follows_links=recurse_symlinks, ignores_case=case_sensitive is False
        )
        ending = [""] if os.fspath(pattern).endswith("/") else []
        return (self.with_segments(start + found) for found in dict.fromkeys(search.matches([*wanted.parts, *ending])))

    def rglob(self, pattern: Any, *, case_sensitive: bool | None = None, recurse_symlinks: bool = False) -> Iterator[Self]:
        return self.glob(os.path.join("**", pattern), recurse_symlinks=recurse_symlinks, case_sensitive=case_sensitive)

    def walk(
        self, top_down: bool = True, on_error: Callable[[OSError], object] | None = None, follow_symlinks: bool = False
    ) -> Iterator[tuple[Self, list[str], list[str]]]:
        found = os.walk(str(self), top_down, on_error, follow_symlinks or LINKS_ARE_FILES)
        return ((self.with_segments(directory), branches, leaves) for directory, branches, leaves in found)

    def touch(self, mode: int = 0o666, exist_ok: bool = True) -> None:
        try:
            if exist_ok:
                return os.utime(self, None)
        except OSError:
            pass  # it is yet to be made, or opening it will say what is wrong
        os.close(os.open(self, os.O_WRONLY | os.O_CREAT | (0 if exist_ok else os.O_EXCL), mode))

    def mkdir(self, mode: int = 0o777, parents: bool = False, exist_ok: bool = False) -> None:
        if exist_ok and is_surely_made(self):
            return
        try:
            os.mkdir(self, mode)
        except OSError as error:
            lacks_parent = isinstance(error, FileNotFoundError)
            if lacks_parent and parents and self.name:
                self.parent.mkdir(0o777, True, True)
                self.mkdir(mode, False, exist_ok)
            elif lacks_parent or not (exist_ok and self.is_dir()):
                raise

    def chmod(self, mode: int, *, follow_symlinks: bool = True) -> None:
        os.chmod(self, mode, follow_symlinks=follow_symlinks)

    def unlink(self, missing_ok: bool = False) -> None:
        try:
            os.unlink(self)
        except FileNotFoundError:
            if not missing_ok:
                raise

    def rmdir(self) -> None:
        os.rmdir(self)

    def rename(self, target: Any) -> Self:
        os.rename(self, target)
        return self.with_segments(target)

    def replace(self, target: Any) -> Self:
        os.replace(self, target)
        return self.with_segments(target)

    def copy(self, target: Any, *, follow_symlinks: bool = True, preserve_metadata: bool = False) -> Self:
        import shutil

        copy_file = shutil.copy2 if preserve_metadata else shutil.copyfile
        if self.is_dir(follow_symlinks=follow_symlinks):
            if self.with_segments(target).resolve().is_relative_to(self.resolve()):
                raise OSError(22, "Source path is a parent of target path", str(self), None, os.fspath(target))
            shutil.copytree(self, target, not follow_symlinks, None, copy_file)
        else:
            shutil.copyfile(self, target, follow_symlinks=follow_symlinks)
            if preserve_metadata:
                shutil.copystat(self, target, follow_symlinks=follow_symlinks)
        return self.with_segments(target)

    def copy_into(self, target_dir: Any, **options: bool) -> Self:
        return self.copy(self._namesake_in(target_dir), **options)

    def move(self, target: Any) -> Self:
        import shutil

        if os.lstat(self).st_dev == os.stat(self.with_segments(target).parent).st_dev:
            return self.replace(target)
        moved = self.copy(target, follow_symlinks=False, preserve_metadata=True)
        (shutil.rmtree if self.is_dir(follow_symlinks=False) else os.unlink)(self)
        return moved

    def move_into(self, target_dir: Any) -> Self:
        return self.move(self._namesake_in(target_dir))

    def _namesake_in(self, directory: Any) -> Self:
        if not self.name:
            raise ValueError(f"{self!r} has an empty name")
        return self.with_segments(directory, self.name)

    def symlink_to(self, target: Any, target_is_directory: bool = False) -> None:
        os.symlink(target, self)

    def hardlink_to(self, target: Any) -> None:
        os.link(target, self)


class PosixPath(Path, PurePosixPath):
    __module__ = "pathlib"


class WindowsPath(Path, PureWindowsPath):
    __module__ = "pathlib"

    def __init__(self, *args: Any) -> None:
        raise UnsupportedOperation("cannot instantiate 'WindowsPath' on your system")
