"""The interfaces that a codec has."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class CodecInfo(tuple[object, ...]):
    """The functions and classes of one codec."""

    name: str
    encode: Any
    decode: Any
    streamreader: Any
    streamwriter: Any
    incrementalencoder: Any
    incrementaldecoder: Any

    def __new__(
        cls,
        encode: Any,
        decode: Any,
        streamreader: Any = None,
        streamwriter: Any = None,
        incrementalencoder: Any = None,
        incrementaldecoder: Any = None,
        name: Any = None,
    ) -> Any:
        info = tuple.__new__(cls, (encode, decode, streamreader, streamwriter))
        info.encode, info.decode, info.streamreader, info.streamwriter = info
        info.name, info.incrementalencoder, info.incrementaldecoder = name, incrementalencoder, incrementaldecoder
        return info

    def __repr__(self) -> str:
        return f"<codecs.CodecInfo object for encoding {self.name} at {id(self):#x}>"


class Codec:
    """Conversions without state. Each returns its output, and how much input it used."""

    def encode(self, input: Any, errors: str = "strict") -> Any:
        raise NotImplementedError

    def decode(self, input: Any, errors: str = "strict") -> Any:
        raise NotImplementedError


class _Incremental:
    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors
        self.buffer: Any = ""

    def reset(self) -> None:
        self.buffer = self.buffer[:0]

    def _advance(self, convert: Any, input: Any, final: bool) -> Any:
        pending = self.buffer + input
        output, used = convert(pending, self.errors, final)
        self.buffer = pending[used:]
        return output


class IncrementalEncoder(_Incremental):
    """Encode input that comes in pieces."""

    def encode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def getstate(self) -> Any:
        return self.buffer or 0

    def setstate(self, state: Any) -> None:
        self.buffer = state or ""


class IncrementalDecoder(_Incremental):
    """Decode input that comes in pieces."""

    def __init__(self, errors: str = "strict") -> None:
        self.errors, self.buffer = errors, b""

    def decode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def getstate(self) -> tuple[bytes, int]:
        return self.buffer, 0

    def setstate(self, state: tuple[bytes, int]) -> None:
        self.buffer = state[0]


class BufferedIncrementalEncoder(IncrementalEncoder):
    """Keeps the input that _buffer_encode has not used."""

    def _buffer_encode(self, input: Any, errors: str, final: bool) -> Any:
        raise NotImplementedError

    def encode(self, input: Any, final: bool = False) -> Any:
        return self._advance(self._buffer_encode, input, final)


class BufferedIncrementalDecoder(IncrementalDecoder):
    """Keeps the input that _buffer_decode has not used."""

    def _buffer_decode(self, input: Any, errors: str, final: bool) -> Any:
        raise NotImplementedError

    def decode(self, input: Any, final: bool = False) -> Any:
        return self._advance(self._buffer_decode, input, final)
