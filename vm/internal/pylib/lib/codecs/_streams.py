"""Files that encode what is written and decode what is read."""

from codecs._classes import Codec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Wrapper:
    """Has whatever its stream has."""

    stream: Any

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.stream.close()


class StreamWriter(Codec, _Wrapper):
    """Write to a stream through encode."""

    def __init__(self, stream: Any, errors: str = "strict") -> None:
        self.stream, self.errors = stream, errors

    def write(self, object: Any) -> None:
        self.stream.write(self.encode(object, self.errors)[0])

    def writelines(self, list: Any) -> None:
        self.write("".join(list))

    def reset(self) -> None:
        """Forget any state. The base class has none."""

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        if (offset, whence) == (0, 0):
            self.reset()


class StreamReader(Codec, _Wrapper):
    """Read from a stream through decode."""

    charbuffertype: Any = str
    _LINE_READ = 72

    def __init__(self, stream: Any, errors: str = "strict") -> None:
        self.stream, self.errors = stream, errors
        StreamReader.reset(self)

    def reset(self) -> None:
        self._undecoded, self._decoded = b"", self.charbuffertype()

    def _fill(self, size: int) -> bool:
        fresh = self.stream.read() if size < 0 else self.stream.read(size)
        if pending := self._undecoded + fresh:
            text, used = self.decode(pending, self.errors)
            self._undecoded, self._decoded = pending[used:], self._decoded + text
        return bool(fresh)

    def _take(self, count: int) -> Any:
        taken, self._decoded = self._decoded[:count], self._decoded[count:]
        return taken

    def read(self, size: int = -1, chars: int = -1, firstline: bool = False) -> Any:
        wanted = size if chars < 0 else chars
        while not 0 <= wanted <= len(self._decoded) and self._fill(size):
            pass
        return self._take(len(self._decoded) if wanted < 0 else wanted)

    def readline(self, size: int | None = None, keepends: bool = True) -> Any:
        # A line is known to be whole once something follows it, since \n may follow \r.
        while len(lines := self._decoded[:size].splitlines(True)) < 2 and (size is None or len(self._decoded) < size):
            if not self._fill(max(self._LINE_READ, len(self._decoded))):
                break
        line = self._take(len(lines[0]) if lines else 0)
        return line if keepends or not line else line.splitlines()[0]

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> Any:
        return self.read().splitlines(keepends)

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        self.reset()

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration


class StreamReaderWriter(_Wrapper):
    """A reader and a writer of one stream."""

    encoding = "unknown"

    def __init__(self, stream: Any, Reader: Any, Writer: Any, errors: str = "strict") -> None:
        self.stream, self.errors = stream, errors
        self.reader, self.writer = Reader(stream, errors), Writer(stream, errors)

    def read(self, size: int = -1) -> Any:
        return self.reader.read(size)

    def readline(self, size: int | None = None, keepends: bool = True) -> Any:
        return self.reader.readline(size, keepends)

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> Any:
        return self.reader.readlines(sizehint, keepends)

    def write(self, data: Any) -> None:
        self.writer.write(data)

    def writelines(self, list: Any) -> None:
        self.writer.writelines(list)

    def reset(self) -> None:
        self.reader.reset()
        self.writer.reset()

    def seek(self, offset: int, whence: int = 0) -> None:
        self.writer.seek(offset, whence)
        self.reader.reset()

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return next(self.reader)
