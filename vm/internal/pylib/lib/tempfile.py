"""Files and directories with fresh names. They go when they are closed or cleaned up, or are dropped soon after use."""

import io
import os
import random
import stat as modes
from collections.abc import Callable, Iterator
from os._status import is_kind, listdir, seems_kind
from typing import Any, Self

import _files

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
    found = next((path for path in chosen if is_kind(path, modes.S_ISDIR)), None)
    return "/tmp" if found is None else str(os.path.abspath(found))


def gettempdirb() -> bytes:
    return os.fsencode(gettempdir())


def _claim(make: Callable[[Any], Any], suffix: Any, prefix: Any, directory: Any, is_absolute: bool = False) -> tuple[Any, Any]:
    """Try fresh names until make takes one. Another run that shares a mount, and has the same seed, may take a name first."""
    kinds = {isinstance(os.fspath(part), bytes) for part in (suffix, prefix, directory) if part is not None}
    if len(kinds) > 1:
        raise TypeError("Can't mix bytes and non-bytes in path components.")
    directory = os.fsdecode(gettempdir() if directory is None else directory)
    directory = os.path.abspath(directory) if is_absolute else directory
    start, end = os.fsdecode(gettempprefix() if prefix is None else prefix), os.fsdecode(suffix or "")
    for _ in range(TMP_MAX):
        path = os.path.join(directory, start + "".join(_chance.choices("0123456789_abcdefghijklmnopqrstuvwxyz", k=8)) + end)
        path = os.fsencode(path) if True in kinds else path
        try:
            return make(path), path
        except FileExistsError:
            continue
    raise FileExistsError(17, "every temporary name that was tried is taken")


def _require_absent(path: Any) -> None:
    if seems_kind(path, bool, follow=False):
        raise FileExistsError


def _create(suffix: Any, prefix: Any, directory: Any) -> tuple[int, Any]:
    return _claim(lambda path: os.open(path, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o600), suffix, prefix, directory, True)


def mktemp(suffix: Any = "", prefix: Any = "tmp", dir: Any = None) -> Any:
    return _claim(_require_absent, suffix, prefix, dir)[1]


def mkstemp(suffix: Any = None, prefix: Any = None, dir: Any = None, text: bool = False) -> tuple[int, Any]:
    return _create(suffix, prefix, dir)


def mkdtemp(suffix: Any = None, prefix: Any = None, dir: Any = None) -> Any:
    return os.path.abspath(_claim(lambda path: os.mkdir(path, 0o700), suffix, prefix, dir)[1])


class _Remover:
    """Dies with its owner. Once the watch is over its death may be noticed late, when the name has another use."""

    def __init__(self, remove: Callable[[Any], None], path: Any) -> None:
        self._remove, self._path, self.until = remove, path, _files.watch()

    def __del__(self) -> None:
        if _files.is_watched(self.until):
            self._remove(self._path)


class _Temporary:
    """A script that reads the name, and has no with statement to clean up, may rely on dropping the object."""

    _path: Any
    _remove: Callable[[Any], None]
    _is_doomed: bool
    _is_managed = False
    _remover: _Remover | None = None

    @property
    def name(self) -> Any:
        if self._is_doomed and not self._is_managed and self._remover is None:
            self._remover = _Remover(self._remove, self._path)
        return self._path

    @name.setter
    def name(self, path: Any) -> None:
        self._path = path

    def _manage(self) -> None:
        self._is_managed = True
        if self._remover:
            self._remover.until = -1


def _remove_file(path: Any) -> None:
    if is_kind(path, bool, follow=False):
        _files.remove(path)


def _remove_tree(top: Any, ignores_errors: bool = False) -> None:
    import shutil

    if not is_kind(top, modes.S_ISDIR):
        return
    pending = [top]
    while pending:
        if is_kind(path := pending.pop(), modes.S_ISDIR, follow=False):
            _files.chmod(path, 0o700)
            pending += [os.path._join(path, name) for name in listdir(path)]
    shutil.rmtree(top, ignores_errors)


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


class _TemporaryFileWrapper(_StandIn, _Temporary):
    _remove = staticmethod(_remove_file)

    def __init__(self, file: Any, name: Any, delete: bool, delete_on_close: bool) -> None:
        self.file = self._file = file
        self._path, self._is_doomed, self._goes_on_close = name, delete, delete_on_close

    def _delete(self) -> None:
        self._manage()
        if self._is_doomed:
            _remove_file(self._path)
        self._is_doomed = False

    def __enter__(self) -> Self:
        self._manage()
        return super().__enter__()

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
    number, path = _create(suffix, prefix, dir)
    os.close(number)
    try:
        file = io.open(path, mode.replace("x", "w"), buffering, encoding, errors, newline)  # noqa: UP020, SIM115
    except BaseException:
        _files.remove(path)
        raise
    return _TemporaryFileWrapper(file, path, delete, delete_on_close)


def TemporaryFile(
    mode: str = "w+b", buffering: int = -1, encoding: str | None = None, newline: str | None = None,
    suffix: Any = None, prefix: Any = None, dir: Any = None, *, errors: str | None = None,
) -> Any:  # fmt: skip
    number, path = _create(suffix, prefix, dir)
    _files.remove(path)
    return io.open(number, mode, buffering, encoding, errors, newline)  # noqa: UP020 - tests patch io.open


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


class TemporaryDirectory(_Temporary):
    _remove = staticmethod(_remove_tree)

    def __init__(
        self, suffix: Any = None, prefix: Any = None, dir: Any = None, ignore_cleanup_errors: bool = False, *, delete: bool = True
    ) -> None:
        self._ignores_errors, self._is_doomed = ignore_cleanup_errors, delete
        self._path = mkdtemp(suffix, prefix, dir)

    def cleanup(self) -> None:
        self._manage()
        _remove_tree(self._path, self._ignores_errors)

    def __enter__(self) -> Any:
        self._manage()
        return self._path

    def __exit__(self, *failure: object) -> None:
        if self._is_doomed:
            self.cleanup()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._path!r}>"
