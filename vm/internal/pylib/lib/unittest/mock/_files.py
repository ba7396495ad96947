"""A mock of open."""

from typing import Any
from unittest.mock._calls import DEFAULT
from unittest.mock._magic import MagicMock

_FILE_NAMES = """
    buffer close closed detach encoding errors fileno flush getbuffer getvalue isatty line_buffering name newlines read
    read1 readable readinto readinto1 readline readlines reconfigure seek seekable tell truncate writable write
    write_through writelines __enter__ __exit__ __iter__ __next__ __eq__ __ne__ __hash__ __str__
"""


def mock_open(mock: Any = None, read_data: str | bytes | None = "") -> Any:
    from io import BytesIO, StringIO

    content: Any = None

    def rewind(*args: Any, **kwargs: Any) -> Any:
        nonlocal content
        content = BytesIO(read_data) if isinstance(read_data, bytes) else StringIO(read_data)
        return DEFAULT

    def reads(method: Any, name: str) -> None:
        # A return value that the test sets takes the place of the content.
        method.return_value = None
        method.side_effect = lambda *args: getattr(content, name)(*args) if method.return_value is None else DEFAULT

    def next_line() -> Any:
        return next(content) if handle.readline.return_value is None else handle.readline.return_value

    def close(*exception: Any) -> None:
        handle.close()

    rewind()
    handle = MagicMock(spec=_FILE_NAMES.split())
    for name in "read", "readline", "readlines":
        reads(getattr(handle, name), name)
    handle.write.return_value = None
    handle.__enter__.return_value = handle
    handle.__exit__.side_effect = close
    handle.__next__.side_effect = next_line
    handle.__iter__.side_effect = lambda: iter(content)
    if mock is None:
        mock = MagicMock(name="open", spec=dir(len))  # any builtin function has the attributes of open
    mock.side_effect, mock.return_value = rewind, handle
    return mock
