"""Read and write the gzip format."""

import builtins
import io
import zlib
from zlib._base import GZIP_MAGIC, gzip_header_size, gzip_trailer

import _files
from _buffers import as_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["READ", "WRITE", "BadGzipFile", "GzipFile", "compress", "decompress", "open"]

READ, WRITE = "rb", "wb"
_CUT_SHORT = "Compressed file ended before the end-of-stream marker was reached"
_BAD_DESCRIPTOR = 9
_INPUT_PIECE, _OUTPUT_PIECE = 1 << 14, 1 << 18


class BadGzipFile(OSError):
    """The data is not in the gzip format, or fails its checks."""


def _header(level: int, mtime: float | None, name: bytes = b"") -> bytes:
    if mtime is None:
        import time

        mtime = time.time()
    effort, unknown_system = {9: 2, 1: 4}.get(level, 0), 255
    fixed = GZIP_MAGIC + bytes([8, 8 if name else 0]) + int(mtime).to_bytes(4, "little") + bytes([effort, unknown_system])
    return fixed + name + b"\0" if name else fixed


class _Members:
    """Decompresses the members of a file in turn, no further than they are asked for."""

    def __init__(self, data: bytes, shows_checksums: bool = True) -> None:
        self._shows_checksums = shows_checksums
        self.mtime: int | None = None
        self._data, self._at = data, 0
        self._stream: Any = None
        self._checksum = self._size = 0

    def _start_member(self) -> None:
        data = self._data[self._at : self._at + 10]
        if not data.startswith(GZIP_MAGIC):
            raise BadGzipFile(f"Not a gzipped file ({data[:2]!r})")
        if len(data) >= 10 and data[2] != zlib.DEFLATED:
            raise BadGzipFile("Unknown compression method")
        if (size := gzip_header_size(self._data, self._at)) is None:
            raise EOFError(_CUT_SHORT)
        self.mtime = int.from_bytes(data[4:8], "little")
        self._at, self._stream = self._at + size, zlib.decompressobj(-zlib.MAX_WBITS)
        self._checksum = self._size = 0

    def _end_member(self) -> None:
        data = self._data[self._at : self._at + 8]
        if len(data) < 8:
            raise EOFError(_CUT_SHORT)
        if (stored := int.from_bytes(data[:4], "little")) != self._checksum:
            raise BadGzipFile("CRC check failed" + f" {stored:#x} != {self._checksum:#x}" * self._shows_checksums)
        if data != gzip_trailer(self._checksum, self._size):
            raise BadGzipFile("Incorrect length of data produced")
        self._at, self._stream = self._at + 8, None
        while self._data.startswith(b"\0", self._at):
            padded = self._data[self._at : self._at + _INPUT_PIECE]
            self._at += len(padded) - len(padded.lstrip(b"\0"))

    def _inflate_piece(self) -> bytes:
        stream, piece = self._stream, self._data[self._at : self._at + _INPUT_PIECE]
        part: bytes = stream.decompress(piece, _OUTPUT_PIECE)
        if not (piece or part or stream.eof):
            raise EOFError(_CUT_SHORT)
        self._at += len(piece) - len(stream.unconsumed_tail) - len(stream.unused_data)
        self._checksum, self._size = zlib.crc32(part, self._checksum), self._size + len(part)
        return part

    def more(self) -> bytes:
        """Return the next part, which is empty only at the end."""
        while self._stream or self._at < len(self._data):
            if not self._stream:
                self._start_member()
            elif self._stream.eof:
                self._end_member()
            elif part := self._inflate_piece():
                return part
        return b""


def compress(data: object, compresslevel: int = 9, *, mtime: float | None = 0) -> bytes:
    """Return data as one gzip member. An mtime of None stands for now."""
    header = _header(compresslevel, mtime)
    return header + zlib.compress(data, compresslevel, 16 + zlib.MAX_WBITS)[len(header) :]


def decompress(data: object) -> bytes:
    """Return the contents of all the members."""
    members = _Members(as_bytes(data), shows_checksums=False)
    return b"".join(iter(members.more, b""))


class _Closer:
    """Completes a file that is dropped. A run that has a __del__ pays for searches, so other files go without.

    The file calls _files.watch, which has the next uses of a path look whether it was dropped.
    """

    def __init__(self, file: io.IOBase) -> None:
        self._file = file

    def __del__(self) -> None:
        self._file.close()


class GzipFile(io.BufferedIOBase):
    """A binary file that compresses what is written to it, or decompresses what is read."""

    _owned: Any = None
    _closer: _Closer | None = None
    fileobj: Any = None

    def __init__(
        self,
        filename: Any = None,
        mode: str | None = None,
        compresslevel: int = 9,
        fileobj: Any = None,
        mtime: float | None = None,
    ) -> None:
        if mode and ("t" in mode or "U" in mode):
            raise ValueError(f"Invalid mode: {mode!r}")
        if mode and "b" not in mode:
            mode += "b"
        if fileobj is None:
            fileobj = self._owned = builtins.open(filename, mode or READ)  # noqa: SIM115
        name: Any = getattr(fileobj, "name", "") if filename is None else filename
        name = name.__fspath__() if hasattr(type(name), "__fspath__") else name
        self.name = name if isinstance(name, (str, bytes)) else ""
        mode = mode or str(getattr(fileobj, "mode", READ))
        if not mode.startswith(("r", "w", "a", "x")):
            raise ValueError(f"Invalid mode: {mode!r}")
        self.mode = READ if mode[0] == "r" else WRITE
        self._position = self._checksum = 0
        self._compressed = b""
        self._members: _Members | None = None
        self._part = io.BytesIO()
        if self.mode == WRITE:
            self._stream = zlib.compressobj(compresslevel, wbits=-zlib.MAX_WBITS)
            fileobj.write(_header(compresslevel, mtime, self._stored_name()))
        self.fileobj = fileobj
        if self._owned is not None and self.mode == WRITE:
            self._closer = _Closer(self)
            _files.watch()

    def _stored_name(self) -> bytes:
        try:
            name = self.name if isinstance(self.name, bytes) else self.name.rpartition("/")[2].encode("latin-1")
        except UnicodeEncodeError:
            return b""
        return name.rpartition(b"/")[2].removesuffix(b".gz")

    def __repr__(self) -> str:
        return f"<gzip {repr(self.fileobj)[1:-1]} {id(self):#x}>"

    @property
    def mtime(self) -> int | None:
        """The time in the header that was read last."""
        return self._members.mtime if self._members else None

    @property
    def closed(self) -> bool:
        return self.fileobj is None

    def readable(self) -> bool:
        return self.mode == READ

    def writable(self) -> bool:
        return self.mode == WRITE

    def seekable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self.fileobj.fileno())

    def _require(self, mode: str, action: str) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file")
        if mode != self.mode:
            raise OSError(_BAD_DESCRIPTOR, f"{action}() on {'read' if self.readable() else 'write'}-only GzipFile object")

    def write(self, data: Any) -> int:
        self._require(WRITE, "write")
        chunk = bytes(memoryview(data))
        if output := self._stream.compress(chunk):
            self.fileobj.write(output)
        self._checksum = zlib.crc32(chunk, self._checksum)
        self._position += len(chunk)
        if self._closer is not None:
            _files.watch()
        return len(chunk)

    def flush(self, zlib_mode: int = zlib.Z_SYNC_FLUSH) -> None:
        self._require(self.mode, "flush")
        if self.writable():
            self.fileobj.write(self._stream.flush(zlib_mode))
            self.fileobj.flush()

    def close(self) -> None:
        target, owned, self.fileobj, self._owned = self.fileobj, self._owned, None, None
        try:
            if target is not None and self.writable():
                target.write(self._stream.flush() + gzip_trailer(self._checksum, self._position))
        finally:
            if owned is not None:
                owned.close()

    def _next_part(self) -> bool:
        if self._members is None:
            self._compressed += self.fileobj.read()
            self._members = _Members(self._compressed)
        part = self._members.more()
        self._part = io.BytesIO(part)
        return bool(part)

    def _gather(self, size: int | None, one_line: bool) -> bytes:
        self._require(READ, "read")
        wanted, parts = -1 if size is None else size, []
        while wanted:
            piece = self._part.readline(wanted) if one_line else self._part.read(wanted)
            parts.append(piece)
            self._position += len(piece)
            wanted -= len(piece) if wanted > 0 else 0
            if one_line and piece.endswith(b"\n") or not piece and not self._next_part():
                break
        return b"".join(parts)

    def read(self, size: int | None = -1) -> bytes:
        return self._gather(size, False)

    def read1(self, size: int = -1) -> bytes:
        available = len(self.peek(1))
        return self.read(available if size < 0 else min(size, available))

    def readline(self, size: int | None = -1) -> bytes:
        return self._gather(size, True)

    def peek(self, n: int) -> bytes:
        self._require(READ, "peek")
        ahead = self._part.read(io.DEFAULT_BUFFER_SIZE)
        if not ahead and self._next_part():
            return self.peek(n)
        self._part.seek(-len(ahead), io.SEEK_CUR)
        return ahead

    def tell(self) -> int:
        self._require(self.mode, "tell")
        return self._position

    def rewind(self) -> None:
        """Go back to the start of a file that is being read."""
        if self.writable():
            raise OSError("Can't rewind in write mode")
        self._members, self._part, self._position = None, io.BytesIO(), 0

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END and self.readable():
            while self.read(_OUTPUT_PIECE):
                pass
        elif whence not in (io.SEEK_SET, io.SEEK_CUR):
            raise ValueError("Seek from end not supported" if self.writable() else f"Invalid value for whence: {whence}")
        target = offset if whence == io.SEEK_SET else self._position + offset
        if self.writable():
            if target < self._position:
                raise OSError("Negative seek in write mode")
            self.write(bytes(target - self._position))
        elif target < self._position:
            self.rewind()
        while self._position < target and self.read(min(target - self._position, _OUTPUT_PIECE)):
            pass
        return self._position


def open(
    filename: Any,
    mode: str = READ,
    compresslevel: int = 9,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Any:
    """Open a gzip file, given its name or a binary file. A mode with t gives a text file."""
    is_text = "t" in mode
    if is_text and "b" in mode:
        raise ValueError(f"Invalid mode: {mode!r}")
    for option, value in {"encoding": encoding, "errors": errors, "newline": newline}.items():
        if value is not None and not is_text:
            raise ValueError(f"Argument '{option}' not supported in binary mode")
    is_name = isinstance(filename, (str, bytes)) or hasattr(type(filename), "__fspath__")
    if not (is_name or hasattr(filename, "read") or hasattr(filename, "write")):
        raise TypeError("filename must be a str or bytes object, or a file")
    binary = GzipFile(filename if is_name else None, mode.replace("t", ""), compresslevel, None if is_name else filename)
    return io.TextIOWrapper(binary, encoding, errors, newline) if is_text else binary
