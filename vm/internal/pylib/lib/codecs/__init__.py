"""The registry of codecs."""

import builtins
from codecs._classes import (
    BufferedIncrementalDecoder,
    BufferedIncrementalEncoder,
    Codec,
    CodecInfo,
    IncrementalDecoder,
    IncrementalEncoder,
)
from codecs._handlers import (
    backslashreplace_errors,
    ignore_errors,
    lookup_error,
    namereplace_errors,
    register_error,
    replace_errors,
    strict_errors,
    xmlcharrefreplace_errors,
)
from codecs._standard import decode_text, encode_text, find_standard
from codecs._streams import StreamReader, StreamReaderWriter, StreamWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

__all__ = [
    "BOM",
    "BOM_BE",
    "BOM_LE",
    "BOM_UTF8",
    "BOM_UTF16",
    "BOM_UTF16_BE",
    "BOM_UTF16_LE",
    "BOM_UTF32",
    "BOM_UTF32_BE",
    "BOM_UTF32_LE",
    "BufferedIncrementalDecoder",
    "BufferedIncrementalEncoder",
    "Codec",
    "CodecInfo",
    "IncrementalDecoder",
    "IncrementalEncoder",
    "StreamReader",
    "StreamReaderWriter",
    "StreamWriter",
    "backslashreplace_errors",
    "decode",
    "encode",
    "getdecoder",
    "getencoder",
    "getincrementaldecoder",
    "getincrementalencoder",
    "getreader",
    "getwriter",
    "ignore_errors",
    "iterdecode",
    "iterencode",
    "lookup",
    "lookup_error",
    "namereplace_errors",
    "open",
    "register",
    "register_error",
    "replace_errors",
    "strict_errors",
    "unregister",
    "xmlcharrefreplace_errors",
]

BOM_UTF8 = b"\xef\xbb\xbf"
BOM = BOM_LE = BOM_UTF16 = BOM_UTF16_LE = b"\xff\xfe"
BOM_BE = BOM_UTF16_BE = BOM_LE[::-1]
BOM_UTF32 = BOM_UTF32_LE = BOM_LE + b"\0\0"
BOM_UTF32_BE = BOM_UTF32_LE[::-1]

_searchers: list[Callable[[str], Any]] = [find_standard]
_found: dict[str, CodecInfo] = {}


def register(search_function: Callable[[str], Any], /) -> None:
    """Add a function that returns the CodecInfo for a name, or None."""
    if not callable(search_function):
        raise TypeError("argument must be callable")
    _searchers.append(search_function)


def unregister(search_function: Callable[[str], Any], /) -> None:
    """Remove a search function, and forget what was found."""
    if search_function in _searchers:
        _searchers.remove(search_function)
        _found.clear()


def lookup(encoding: str, /) -> CodecInfo:
    """Return the codec of that name."""
    if not isinstance(encoding, str):
        raise TypeError(f"lookup() argument must be str, not {type(encoding).__name__}")
    if encoding not in _found:
        key = "_".join("".join(c if c.isalnum() or c == "." else " " for c in encoding.lower()).split())
        for search in _searchers:
            if (info := search(key)) is not None:
                break
        else:
            raise LookupError(f"unknown encoding: {encoding}")
        if not isinstance(info, tuple) or len(info) != 4:
            raise TypeError("codec search functions must return 4-tuples")
        _found[encoding] = info if isinstance(info, CodecInfo) else CodecInfo(*info)
    return _found[encoding]


def encode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    """Return obj encoded, by any kind of codec."""
    return lookup(encoding).encode(obj, errors)[0]


def decode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    """Return obj decoded, by any kind of codec."""
    return lookup(encoding).decode(obj, errors)[0]


def getencoder(encoding: str) -> Any:
    return lookup(encoding).encode


def getdecoder(encoding: str) -> Any:
    return lookup(encoding).decode


def getreader(encoding: str) -> Any:
    return lookup(encoding).streamreader


def getwriter(encoding: str) -> Any:
    return lookup(encoding).streamwriter


def _present(part: Any, encoding: str) -> Any:
    if part is None:
        raise LookupError(encoding)
    return part


def getincrementalencoder(encoding: str) -> Any:
    return _present(lookup(encoding).incrementalencoder, encoding)


def getincrementaldecoder(encoding: str) -> Any:
    return _present(lookup(encoding).incrementaldecoder, encoding)


def _convert_each(convert: Any, pieces: Iterable[Any], nothing: object) -> Iterator[Any]:
    yield from filter(None, map(convert, pieces))
    if last := convert(nothing, True):
        yield last


def iterencode(iterator: Iterable[str], encoding: str, errors: str = "strict", **kwargs: object) -> Iterator[Any]:
    """Encode pieces of text as they come."""
    yield from _convert_each(getincrementalencoder(encoding)(errors, **kwargs).encode, iterator, "")


def iterdecode(iterator: Iterable[bytes], encoding: str, errors: str = "strict", **kwargs: object) -> Iterator[Any]:
    """Decode pieces of data as they come."""
    yield from _convert_each(getincrementaldecoder(encoding)(errors, **kwargs).decode, iterator, b"")


def open(filename: Any, mode: str = "r", encoding: str | None = None, errors: str = "strict", buffering: int = -1) -> Any:
    """Open a file through a codec, with no translation of line ends."""
    import warnings

    warnings.warn("codecs.open() is deprecated. Use open() instead.", DeprecationWarning, 2)
    if encoding is None:
        return builtins.open(filename, mode, buffering)
    info = lookup(encoding)
    file = builtins.open(filename, mode.replace("b", "") + "b", buffering)  # noqa: SIM115
    wrapped = StreamReaderWriter(file, info.streamreader, info.streamwriter, errors)
    wrapped.encoding = encoding
    return wrapped


def escape_encode(data: bytes, errors: str | None = None, /) -> tuple[bytes, int]:
    """Return bytes as they would stand in a literal in single quotes."""
    return repr(b'"' + data)[3:-1].encode(), len(data)


def escape_decode(data: bytes | str, errors: str | None = None, /) -> tuple[bytes, int]:
    """Return the bytes that the inside of a bytes literal stands for."""
    import re

    def one(escape: re.Match[bytes]) -> bytes:
        if escape[0] == b"\\":
            raise ValueError("Trailing \\ in string")
        if escape[0] == b"\\x":
            raise ValueError(f"invalid \\x escape at position {escape.start()}")
        if escape[1]:
            return bytes([int(escape[1], 8) % 256])
        return escape[0] if escape[0][1] in b"uUN" else escape[0].decode("unicode_escape").encode("latin-1")

    if errors not in (None, "strict"):
        import _capy

        _capy.unsupported("escape_decode with an error handler")
    raw = data.encode() if isinstance(data, str) else data
    return re.sub(rb"(?s)\\(?:([0-7]{1,3})|x[0-9a-fA-F]{2}|.?)", one, raw), len(raw)


def _pair(name: str, is_final: bool = False) -> tuple[Any, Any]:
    def encoder(text: str, errors: str | None = None, /) -> tuple[bytes, int]:
        return encode_text(name, text, errors)

    def decoder(data: bytes, errors: str | None = None, final: bool = is_final, /) -> tuple[str, int]:
        return decode_text(name, data, errors, final)

    return encoder, decoder


ascii_encode, ascii_decode = _pair("ascii")
latin_1_encode, latin_1_decode = _pair("latin-1")
utf_8_encode, utf_8_decode = _pair("utf-8")
utf_16_encode, utf_16_decode = _pair("utf-16")
utf_16_le_encode, utf_16_le_decode = _pair("utf-16-le")
utf_16_be_encode, utf_16_be_decode = _pair("utf-16-be")
utf_32_encode, utf_32_decode = _pair("utf-32")
utf_32_le_encode, utf_32_le_decode = _pair("utf-32-le")
utf_32_be_encode, utf_32_be_decode = _pair("utf-32-be")
unicode_escape_encode, unicode_escape_decode = _pair("unicode-escape", True)
raw_unicode_escape_encode, raw_unicode_escape_decode = _pair("raw-unicode-escape", True)
