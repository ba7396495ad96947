"""An executor's files, as its host sees them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager

from ._process import UNDEFINED, Process, RequestError


def write_file(process: Process, path: str, content: str | bytes) -> None:
    if not isinstance(content, (str, bytes)):
        raise TypeError(f"the content of {path} must be str or bytes, not {type(content).__name__}")
    data = content.encode() if isinstance(content, str) else content
    process.request("write_file", {"path": path, "content": process.codec.encode(data)})


class Files(Mapping[str, bytes]):
    """Reading gives a copy of any file that the code can see, and writing sends one."""

    def __init__(self, session: Callable[[], AbstractContextManager[Process]]) -> None:
        self._session = session

    def __getitem__(self, path: str) -> bytes:
        with self._session() as process:
            try:
                return bytes(process.request("read_file", {"path": path}))
            except RequestError as error:
                if error.code == UNDEFINED:
                    raise KeyError(path) from None
                raise

    def __setitem__(self, path: str, content: str | bytes) -> None:
        with self._session() as process:
            write_file(process, path, content)

    def __iter__(self) -> Iterator[str]:
        with self._session() as process:
            return iter(process.request("file_names", {}))

    def __len__(self) -> int:
        return sum(1 for _ in self)
