"""Wrap deflated data in the zlib and gzip formats."""

from binascii import crc32
from operator import index
from zlib._base import GZIP_MAGIC, WINDOW, error, gzip_trailer

import _capy
from _buffers import as_bytes

Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_FINISH, Z_BLOCK, Z_TREES = range(7)
_USUAL_LEVEL = 6
# So much input waits for a flush. More is compressed at once, so that a long stream takes little memory.
_MOST_WAITING = 1 << 22


def _settings_are_valid(level: int, wbits: int) -> bool:
    return -1 <= level <= 9 and (8 <= wbits <= 15 or 9 <= -wbits <= 15 or 25 <= wbits <= 31)


class Compress:
    """A stream that is being compressed."""

    def __init__(self, level: int, wbits: int, dictionary: bytes) -> None:
        self._level = _USUAL_LEVEL if level == -1 else level
        self._window_bits = max(abs(wbits) % 16, 9)
        self._is_zlib, self._is_gzip = 0 < wbits < 16, wbits > 16
        self._history = dictionary[-WINDOW:]
        self._waiting = bytearray()
        self._checksum, self._size, self._finished = int(self._is_zlib), 0, False
        self._header = b""
        if self._is_gzip:
            effort = 2 if self._level == 9 else 4 if self._level < 2 else 0
            self._header = GZIP_MAGIC + bytes([8, 0, 0, 0, 0, 0, effort, 3])
        elif self._is_zlib:
            effort = (self._level > 1) + (self._level > 5) + (self._level > 6)
            fields = (self._window_bits - 8) << 12 | 8 << 8 | effort << 6 | bool(dictionary) << 5
            self._header = (fields + 31 - fields % 31).to_bytes(2)
            if dictionary:
                self._header += _capy.adler32(dictionary, 1).to_bytes(4)

    def _take_header(self) -> bytes:
        header, self._header = self._header, b""
        return header

    def _take(self, chunk: bytes) -> None:
        if self._finished:
            raise error("Error -2 while compressing data: inconsistent stream state")
        self._waiting += chunk
        self._size += len(chunk)
        self._checksum = crc32(chunk, self._checksum) if self._is_gzip else _capy.adler32(chunk, self._checksum)

    def compress(self, data: object, /) -> bytes:
        """Take more input, and return whatever output is ready."""
        self._take(as_bytes(data))
        return self.flush(Z_SYNC_FLUSH) if len(self._waiting) > _MOST_WAITING else self._take_header()

    def flush(self, mode: int = Z_FINISH, /) -> bytes:
        """Return the output for all input so far. Z_FINISH ends the stream."""
        if mode == Z_NO_FLUSH:
            return b""
        if self._finished or not Z_NO_FLUSH < mode <= Z_BLOCK:
            raise error("Error -2 while flushing: inconsistent stream state")
        data, self._finished = bytes(self._waiting), mode == Z_FINISH
        self._waiting.clear()
        output = self._take_header() + _capy.deflate(data, self._history, self._level, self._window_bits, self._finished)
        self._history = b"" if mode == Z_FULL_FLUSH else (self._history + data[-WINDOW:])[-WINDOW:]
        if self._finished and self._is_gzip:
            return output + gzip_trailer(self._checksum, self._size)
        return output + self._checksum.to_bytes(4) if self._finished and self._is_zlib else output

    def copy(self) -> Compress:
        """Return a stream that goes on from here by itself."""
        if self._finished:
            raise ValueError("Cannot copy flushed objects.")
        twin = object.__new__(Compress)
        vars(twin).update(vars(self), _waiting=self._waiting.copy())
        return twin

    def __copy__(self) -> Compress:
        return self.copy()


def compressobj(
    level: int = -1, method: int = 8, wbits: int = 15, memLevel: int = 8, strategy: int = 0, zdict: object = b""
) -> Compress:
    """Start to compress a stream. A negative wbits asks for no wrapping, and one above 16 for gzip's."""
    if not (_settings_are_valid(level, wbits) and method == 8 and 1 <= memLevel <= 9 and 0 <= strategy <= 4):
        raise ValueError("Invalid initialization option")
    dictionary = as_bytes(zdict)
    if dictionary and wbits > 16:
        raise ValueError("Invalid dictionary")
    return Compress(level, wbits, dictionary)


def compress(data: object, /, level: int = -1, wbits: int = 15) -> bytes:
    """Return data compressed."""
    whole = as_bytes(data)
    if not _settings_are_valid(index(level), index(wbits)):
        raise error("Bad compression level")
    stream = Compress(level, wbits, b"")
    stream._take(whole)
    return stream.flush()
