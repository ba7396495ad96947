"""Reading and writing by descriptor."""

import io
from typing import Any

import _capy
import _descriptors
import _fileio
import _files

from ._status import refuse_dir_fd


def open(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
    refuse_dir_fd(dir_fd)
    try:
        if not flags & _descriptors.O_DIRECTORY:
            return _descriptors.register(_descriptors.open_path(path, flags, mode))
    except IsADirectoryError:
        if flags & (_descriptors.O_WRONLY | _descriptors.O_RDWR | _descriptors.O_CREAT):
            raise
    _capy.unsupported("opening a directory")


def fdopen(fd: int, *args: Any, **kwargs: Any) -> Any:
    if not isinstance(fd, int):
        raise TypeError(f"invalid fd type ({type(fd)}, expected integer)")
    return io.open(fd, *args, **kwargs)  # noqa: UP020 - tests patch io.open


def close(fd: int) -> None:
    _descriptors.close(fd)


def read(fd: int, length: int, /) -> bytes:
    if length < 0:
        raise OSError(22, _files.strerror(22))
    return _descriptors.handle_of(fd).read(length)


def write(fd: int, data: Any, /) -> int:
    return _descriptors.handle_of(fd).write(data)


def lseek(fd: int, position: int, whence: int, /) -> int:
    return _descriptors.handle_of(fd).seek(position, whence)


def ftruncate(fd: int, length: int, /) -> None:
    _descriptors.handle_of(fd).truncate(length)


def truncate(path: Any, length: int) -> None:
    with _fileio.FileIO(path, "r+", closefd=not isinstance(path, int)) as file:
        file.truncate(length)


def fsync(fd: Any) -> None:
    """What a stream has flushed is in the file, so this only checks the descriptor."""
    _descriptors.handle_of(fd if isinstance(fd, int) else fd.fileno())


def isatty(fd: int, /) -> bool:
    return False
