"""The builtin open, and the members of io and contextlib that need files."""

import io
from collections.abc import Callable
from typing import Any

import _descriptors
import _files
from _descriptors import O_APPEND, O_CLOEXEC, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY

type Opener = Callable[[Any, int], int] | None

_FLAGS = {"r": 0, "w": O_CREAT | O_TRUNC, "x": O_CREAT | O_EXCL, "a": O_CREAT | O_APPEND}


class FileIO(io.RawIOBase):
    """An open file with no buffer."""

    __module__ = "_io"

    def __init__(self, file: Any, mode: str = "r", closefd: bool = True, opener: Opener = None) -> None:
        if set(mode) - set("rwxab+"):
            raise ValueError(f"invalid mode: {mode}")
        action = mode.replace("b", "").replace("+", "", 1)
        if action not in _FLAGS:
            raise ValueError("Must have exactly one of create/read/write/append mode and at most one plus")
        updates = "+" in mode
        self._reads, self._writes = updates or action == "r", updates or action != "r"
        self.name, self.closefd = file, bool(closefd)
        self.mode = ("r" if updates and action == "w" else action) + ("b+" if updates else "b")
        flags = _FLAGS[action] | (O_RDWR if updates else O_RDONLY if self._reads else O_WRONLY)
        self._number = self._given_number(flags, opener)
        number = self._number
        self._handle = _descriptors.open_path(file, flags, 0o666) if number is None else _descriptors.handle_of(number)
        if action == "a" and self.seekable():
            self._handle.seek(0, io.SEEK_END)

    def _given_number(self, flags: int, opener: Opener) -> int | None:
        if isinstance(self.name, int):
            if self.name < 0:
                raise ValueError("negative file descriptor")
            return self.name
        if not self.closefd:
            raise ValueError("Cannot use closefd=False with file name")
        return None if opener is None else opener(self.name, flags | O_CLOEXEC)

    def _open_handle(self, is_able: bool = True, purpose: str = "") -> _files.Handle | _descriptors.Stream:
        if self.closed:
            raise ValueError("I/O operation on closed file")
        if not is_able:
            raise io.UnsupportedOperation(f"File not open for {purpose}")
        return self._handle

    def read(self, size: int | None = -1, /) -> bytes:
        return self._open_handle(self._reads, "reading").read(-1 if size is None else size)

    def readall(self) -> bytes:
        return FileIO.read(self)

    def readinto(self, buffer: Any, /) -> int:
        target = memoryview(buffer).cast("B")
        data = FileIO.read(self, len(target))
        target[: len(data)] = data
        return len(data)

    def write(self, data: Any, /) -> int:
        return self._open_handle(self._writes, "writing").write(data)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        return self._open_handle().seek(offset, whence)

    def truncate(self, size: int | None = None, /) -> int:
        size = self.tell() if size is None else size
        self._open_handle(self._writes, "writing").truncate(size)
        return size

    def flush(self) -> None:
        """The handle keeps what the streams above have not flushed."""
        super().flush()
        self._handle.flush()

    def readable(self) -> bool:
        self._open_handle()
        return self._reads

    def writable(self) -> bool:
        self._open_handle()
        return self._writes

    def seekable(self) -> bool:
        return not isinstance(self._open_handle(), _descriptors.Stream)

    def fileno(self) -> int:
        handle = self._open_handle()
        if self._number is None:
            self._number = _descriptors.register(handle)
        return self._number

    def close(self) -> None:
        if self.closed:
            return
        super().close()
        if self._number is None:
            self._handle.close()
        elif self.closefd:
            _descriptors.close(self._number)

    def __repr__(self) -> str:
        state = "[closed]" if self.closed else f"name={self.name!r} mode={self.mode!r} closefd={self.closefd}"
        return f"<_io.FileIO {state}>"


def _check_mode(mode: str, text_options: dict[str, str | None]) -> None:
    if not isinstance(mode, str):
        raise TypeError(f"open() argument 'mode' must be str, not {type(mode).__name__}")
    letters = set(mode)
    if len(letters) < len(mode) or letters - set("rwxabt+"):
        raise ValueError(f"invalid mode: {mode!r}")
    if letters >= {"b", "t"}:
        raise ValueError("can't have text and binary mode at once")
    if len(letters.intersection(_FLAGS)) > 1:
        raise ValueError("must have exactly one of create/read/write/append mode")
    for option, given in text_options.items():
        if given is not None and "b" in letters:
            raise ValueError(f"binary mode doesn't take {option} argument")


def open(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: Opener = None,
) -> Any:
    _check_mode(mode, {"an encoding": encoding, "an errors": errors, "a newline": newline})
    raw = FileIO(file if isinstance(file, int) else _files.fspath(file), mode.replace("t", ""), closefd, opener)
    if buffering == 0:
        if "b" not in mode:
            raise ValueError("can't have unbuffered text I/O")
        return raw
    kind: Any = io.BufferedRandom if "+" in mode else io.BufferedReader if "r" in mode else io.BufferedWriter
    binary = kind(raw, buffering if buffering > 1 else io.DEFAULT_BUFFER_SIZE)
    binary.mode = raw.mode
    if "b" in mode:
        return binary
    text: Any = io.TextIOWrapper(binary, None if encoding == "locale" else encoding, errors, newline, buffering == 1)
    text.mode = mode
    if "a" in mode and raw.seekable():
        text.seek(0, io.SEEK_END)  # so that no second byte order mark is written
    return text


def open_code(path: str) -> Any:
    return open(path, "rb")


class chdir:
    """Changes the working directory for the length of a with statement."""

    __module__ = "contextlib"

    def __init__(self, path: Any) -> None:
        self.path = path
        self._left: list[str] = []

    def __enter__(self) -> None:
        here = _files.getcwd()
        _files.chdir(self.path)
        self._left.append(here)

    def __exit__(self, *failure: object) -> None:
        _files.chdir(self._left.pop())
