"""An executor's files, as its host sees them."""

import os
import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import PurePath

from ._process import UNDEFINED, Process, RequestError

FILE_MODULES = ("errno", "glob", "os", "pathlib", "shutil", "tempfile")
FilePath = str | os.PathLike[str]


def _absolute(path: FilePath) -> str:
    """Start a relative path from the first working directory, so that a key keeps its meaning after os.chdir."""
    return posixpath.join("/work", path.as_posix() if isinstance(path, PurePath) else os.fspath(path))


def write_file(process: Process, path: FilePath, content: str | bytes) -> None:
    if not isinstance(content, (str, bytes)):
        raise TypeError(f"the content of {path} must be str or bytes, not {type(content).__name__}")
    data = content.encode() if isinstance(content, str) else content
    process.request("write_file", {"path": _absolute(path), "content": process.host.encode(data)})


class Files(Mapping[str, bytes]):
    """Reading gives a copy of any file that the code can see, and writing sends one."""

    def __init__(self, session: Callable[[], AbstractContextManager[Process]]) -> None:
        self._session = session

    def __getitem__(self, path: FilePath) -> bytes:
        if not isinstance(path, (str, os.PathLike)):
            raise KeyError(path)
        with self._session() as process:
            try:
                return bytes(process.request("read_file", {"path": _absolute(path)}))
            except RequestError as error:
                if error.code == UNDEFINED:
                    raise KeyError(path) from None
                raise

    def __setitem__(self, path: FilePath, content: str | bytes) -> None:
        with self._session() as process:
            write_file(process, path, content)

    def __iter__(self) -> Iterator[str]:
        with self._session() as process:
            return iter(process.request("file_names", {}))

    def __len__(self) -> int:
        return sum(1 for _ in self)
