"""Take deflated data out of the zlib and gzip formats."""

from binascii import crc32
from zlib._base import GZIP_MAGIC, error, gzip_header_size, gzip_trailer

import _capy
from _buffers import as_bytes


def _bad_data(reason: str) -> error:
    return error(f"Error -3 while decompressing data: {reason}")


def _window_is_valid(wbits: int) -> bool:
    return 8 <= -wbits <= 15 or 0 <= wbits < 48 and not 0 < wbits % 16 < 8


class Decompress:
    """A stream that is being decompressed."""

    def __init__(self, wbits: int, dictionary: bytes) -> None:
        self.eof, self.unused_data, self.unconsumed_tail = False, b"", b""
        self._wbits, self._dictionary = wbits, dictionary
        self._inflater = _capy.inflater(dictionary)
        # What has come of the header or the trailer.
        self._input = b""
        self._is_past_header = self._is_gzip = False
        self._returned, self._adler, self._crc = 0, 1, 0

    def _header_size(self) -> int | None:
        data = self._input
        if self._wbits < 0:
            return 0
        if len(data) < 2:
            return None
        self._is_gzip = self._wbits >= 16 and data.startswith(GZIP_MAGIC)
        if self._is_gzip:
            if len(data) > 3 and (data[2] != 8 or data[3] >= 32):
                raise _bad_data("unknown compression method" if data[2] != 8 else "unknown header flags set")
            return gzip_header_size(data)
        if 16 <= self._wbits < 32 or int.from_bytes(data[:2]) % 31:
            raise _bad_data("incorrect header check")
        if data[0] % 16 != 8:
            raise _bad_data("unknown compression method")
        if data[0] // 16 + 8 > (self._wbits % 16 or 15):
            raise _bad_data("invalid window size")
        if not data[1] & 32:
            return 2
        if len(data) < 6:
            return None
        if not self._dictionary:
            raise error("Error 2 while decompressing data")
        if int.from_bytes(data[2:6]) != _capy.adler32(self._dictionary, 1):
            raise error("Error -3 while setting zdict: invalid input data")
        return 6

    def _check_trailer(self) -> None:
        wanted = b"" if self._wbits < 0 else gzip_trailer(self._crc, self._returned) if self._is_gzip else self._adler.to_bytes(4)
        found = self._input[: len(wanted)]
        if len(found) >= 4 and found[:4] != wanted[:4]:
            raise _bad_data("incorrect data check")
        if len(found) == len(wanted):
            if found != wanted:
                raise _bad_data("incorrect length check")
            self.eof, self.unused_data, self._input = True, self._input[len(wanted) :], b""

    def decompress(self, data: object, /, max_length: int = 0) -> bytes:
        """Take more input and return its output. Input that max_length leaves over goes to unconsumed_tail."""
        chunk = as_bytes(data)
        if max_length < 0:
            raise ValueError("max_length must be non-negative")
        if self.eof:
            self.unused_data += chunk
            return b""
        self.unconsumed_tail = b""
        if not self._is_past_header:
            self._input += chunk
            if (start := self._header_size()) is None:
                return b""
            chunk, self._input, self._is_past_header = self._input[start:], b"", True
        output, used, state = self._inflater.inflate(chunk, max_length)
        self._returned += len(output)
        if self._is_gzip:
            self._crc = crc32(output, self._crc)
        elif self._wbits >= 0:
            self._adler = _capy.adler32(output, self._adler)
        if state == "finished":
            self._input += chunk[used:]
            self._check_trailer()
        elif state == "limited":
            self.unconsumed_tail = chunk[used:]
        elif state != "starved":
            raise _bad_data(state)
        return output

    def flush(self, length: int = 16384, /) -> bytes:
        """Return all the output that is left."""
        if length <= 0:
            raise ValueError("length must be greater than zero")
        try:
            return self.decompress(self.unconsumed_tail)
        except error:
            return b""

    def copy(self) -> Decompress:
        """Return a stream that goes on from here by itself."""
        twin = object.__new__(Decompress)
        vars(twin).update(vars(self))
        twin._inflater = self._inflater.copy()
        return twin


def decompressobj(wbits: int = 15, zdict: object = b"") -> Decompress:
    """Start to decompress a stream. A negative wbits expects no wrapping, 16 more gzip's, and 32 more either kind."""
    if not _window_is_valid(wbits):
        raise ValueError("Invalid initialization option")
    return Decompress(wbits, as_bytes(zdict))


def decompress(data: object, /, wbits: int = 15, bufsize: int = 16384) -> bytes:
    """Return data decompressed."""
    if bufsize < 0:
        raise ValueError("bufsize must be non-negative")
    if not _window_is_valid(wbits):
        raise error("Error -2 while preparing to decompress data: inconsistent stream state")
    stream = Decompress(wbits, b"")
    output = stream.decompress(data)
    if not stream.eof:
        raise error("Error -5 while decompressing data: incomplete or truncated stream")
    return output
