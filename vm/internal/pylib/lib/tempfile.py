"""Files and directories with fresh names. They go when they are closed or cleaned up, not when they are dropped."""

import io
import os
import random
from collections.abc import Callable, Iterator
from typing import Any, Self

import _fileio

__all__ = [
    "TMP_MAX", "NamedTemporaryFile", "SpooledTemporaryFile", "TemporaryDirectory", "TemporaryFile", "gettempdir", "gettempdirb",
    "gettempprefix", "gettempprefixb", "mkdtemp", "mkstemp", "mktemp", "tempdir",
]  # fmt: skip

TMP_MAX = 10000
tempdir: Any = None

_chance = random.Random()


def gettempprefix() -> str:
    return "tmp"


def gettempprefixb() -> bytes:
    return b"tmp"


def gettempdir() -> str:
    if tempdir is not None:
        return os.fsdecode(tempdir)
    chosen = (os.environ.get(variable, "") for variable in ("TMPDIR", "TEMP", "TMP"))
    return str(os.path.abspath(next(filter(os.path.isdir, chosen), "/tmp")))


def gettempdirb() -> bytes:
    return os.fsencode(gettempdir())


def _fresh_path(suffix: Any, prefix: Any, directory: Any) -> Any:
    kinds = {isinstance(os.fspath(part), bytes) for part in (suffix, prefix, directory) if part is not None}
    if len(kinds) > 1:
        raise TypeError("Can't mix bytes and non-bytes in path components.")
    start = os.path.join(os.path.abspath(os.fsdecode(gettempdir() if directory is None else directory)), "")
    start += os.fsdecode(gettempprefix() if prefix is None else prefix)
    while True:
        path = start + "".join(_chance.choices("0123456789_abcdefghijklmnopqrstuvwxyz", k=8)) + os.fsdecode(suffix or "")
        if not os.path.lexists(path):
            return os.fsencode(path) if True in kinds else path


def _claim(make: Callable[[Any], Any], suffix: Any, prefix: Any, directory: Any) -> tuple[Any, Any]:
    """Another run that shares a mount, and has the same seed, may take a name first."""
    while True:
        path = _fresh_path(suffix, prefix, directory)
        try:
            return make(path), path
        except FileExistsError:
            continue


def mktemp(suffix: Any = "", prefix: Any = "tmp", dir: Any = None) -> Any:
    return _fresh_path(suffix, prefix, dir)


def mkstemp(suffix: Any = None, prefix: Any = None, dir: Any = None, text: bool = False) -> tuple[int, Any]:
    return _claim(lambda path: os.open(path, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o600), suffix, prefix, dir)


def mkdtemp(suffix: Any = None, prefix: Any = None, dir: Any = None) -> Any:
    return _claim(lambda path: os.mkdir(path, 0o700), suffix, prefix, dir)[1]


class _StandIn:
    """Passes all that it does not define to a file."""

    _file: Any

    def __getattr__(self, name: str) -> Any:
        if name == "_file":
            raise AttributeError(name)
        return getattr(self._file, name)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._file)

    def __enter__(self) -> Self:
        self._file.__enter__()
        return self

    def __exit__(self, *failure: object) -> None:
        self._file.close()


class _TemporaryFileWrapper(_StandIn):
    def __init__(self, file: Any, name: Any, delete: bool, delete_on_close: bool) -> None:
        self.file = self._file = file
        self.name, self._is_doomed, self._goes_on_close = name, delete, delete_on_close

    def _delete(self) -> None:
        if self._is_doomed and os.path.lexists(self.name):
            os.remove(self.name)
        self._is_doomed = False

    def close(self) -> None:
        self._file.close()
        if self._goes_on_close:
            self._delete()

    def __exit__(self, *failure: object) -> None:
        self._file.close()
        self._delete()


def NamedTemporaryFile(
    mode: str = "w+b", buffering: int = -1, encoding: str | None = None, newline: str | None = None,
    suffix: Any = None, prefix: Any = None, dir: Any = None, delete: bool = True,
    *, errors: str | None = None, delete_on_close: bool = True,
) -> _TemporaryFileWrapper:  # fmt: skip
    number, path = mkstemp(suffix, prefix, dir)
    os.close(number)
    try:
        file = _fileio.open(path, mode.replace("x", "w"), buffering, encoding, errors, newline)
    except BaseException:
        os.remove(path)
        raise
    return _TemporaryFileWrapper(file, path, delete, delete_on_close)


def TemporaryFile(
    mode: str = "w+b", buffering: int = -1, encoding: str | None = None, newline: str | None = None,
    suffix: Any = None, prefix: Any = None, dir: Any = None, *, errors: str | None = None,
) -> Any:  # fmt: skip
    number, path = mkstemp(suffix, prefix, dir)
    os.remove(path)
    return _fileio.open(number, mode, buffering, encoding, errors, newline)


class SpooledTemporaryFile(_StandIn):
    """It never moves to a file of the tree by itself, since that is in memory too."""

    def __init__(
        self, max_size: int = 0, mode: str = "w+b", buffering: int = -1, encoding: str | None = None, newline: str | None = None,
        suffix: Any = None, prefix: Any = None, dir: Any = None, *, errors: str | None = None,
    ) -> None:  # fmt: skip
        self.mode, self.name, self._is_rolled = mode, None, False
        self._file = io.BytesIO() if "b" in mode else io.TextIOWrapper(io.BytesIO(), encoding, errors, newline)
        self._options = mode, buffering, encoding, newline, suffix, prefix, dir
        self._errors = errors

    def rollover(self) -> None:
        if self._is_rolled:
            return
        old, new = self._file, TemporaryFile(*self._options, errors=self._errors)  # noqa: SIM115
        getattr(new, "buffer", new).write(getattr(old, "buffer", old).getvalue())
        new.seek(old.tell())
        self._file, self.name, self._is_rolled = new, new.name, True

    def fileno(self) -> Any:
        self.rollover()
        return self._file.fileno()


class TemporaryDirectory:
    def __init__(
        self, suffix: Any = None, prefix: Any = None, dir: Any = None, ignore_cleanup_errors: bool = False, *, delete: bool = True
    ) -> None:
        self._ignores_errors, self._is_doomed = ignore_cleanup_errors, delete
        self.name = mkdtemp(suffix, prefix, dir)

    def cleanup(self) -> None:
        import shutil

        if not os.path.isdir(self.name):
            return
        os.chmod(self.name, 0o700)
        for directory, branches, _ in os.walk(self.name):
            for branch in branches:
                if not os.path.islink(path := os.path.join(directory, branch)):
                    os.chmod(path, 0o700)
        shutil.rmtree(self.name, self._ignores_errors)

    def __enter__(self) -> Any:
        return self.name

    def __exit__(self, *failure: object) -> None:
        if self._is_doomed:
            self.cleanup()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"
