"""The numbers by which a script knows its open files. A file gets one only when it is asked for."""

from typing import Any, NoReturn

import _files

O_RDONLY, O_WRONLY, O_RDWR = 0, 1, 2
O_CREAT = 0o100
O_EXCL = 0o200
O_TRUNC = 0o1000
O_APPEND = 0o2000
O_DIRECTORY, O_NOFOLLOW, O_CLOEXEC = 0o200000, 0o400000, 0o2000000


def _bad_descriptor() -> NoReturn:
    raise OSError(9, _files.strerror(9))


class Stream:
    """One of the host's three streams, with the methods of a handle. It acts as a pipe, but the input has a size."""

    def __init__(self, number: int) -> None:
        self._number = number

    def read(self, size: int) -> bytes:
        return _files.read_input(size) if self._number == 0 else _bad_descriptor()

    def write(self, data: Any) -> int:
        return _files.write_output(data, self._number == 2) if self._number else _bad_descriptor()

    def seek(self, offset: int, whence: int) -> int:
        raise OSError(29, "Illegal seek")

    def truncate(self, size: int) -> None:
        raise OSError(22, _files.strerror(22))

    def status(self) -> _files.Status:
        return 0o010600, self._number, -1, 1, 0 if self._number else _files.input_size(), 0, 0, 0

    def flush(self) -> None:
        """Nothing waits, as nothing does for sys.stdout."""

    def close(self) -> None:
        """The host's stream stays open, for sys.stdout and its kin."""


_handles: dict[int, _files.Handle | Stream] = {number: Stream(number) for number in range(3)}


def open_path(path: Any, flags: int, mode: int) -> _files.Handle | Stream:
    opened = _files.open(path, flags, mode)
    return Stream(opened) if isinstance(opened, int) else opened


def handle_of(number: int) -> _files.Handle | Stream:
    if not isinstance(number, int):
        raise TypeError(f"'{type(number).__name__}' object cannot be interpreted as an integer")
    return _handles.get(number) or _bad_descriptor()


def register(handle: _files.Handle | Stream) -> int:
    number = 3
    while number in _handles:
        number += 1
    _handles[number] = handle
    return number


def close(number: int) -> None:
    handle_of(number).close()
    if number > 2:
        del _handles[number]
