"""The standard codecs: the encodings of str.encode, and those from bytes to bytes or from text to text."""

from codecs._classes import BufferedIncrementalDecoder, CodecInfo, IncrementalEncoder
from codecs._handlers import BUILT_IN, convert_around_errors
from codecs._streams import StreamReader, StreamWriter

import _capy
from _buffers import as_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For each encoding that starts with a mark: the plain encoding that each mark stands for, the usual one first.
_MARKED = {"utf-8-sig": ("utf-8",), "utf-16": ("utf-16-le", "utf-16-be"), "utf-32": ("utf-32-le", "utf-32-be")}
_SPELLINGS = {"latin-1": "iso8859-1", "unicodeescape": "unicode-escape", "rawunicodeescape": "raw-unicode-escape"}
_TRANSFORMS = {"hex": "hex", "base64": "base64", "base_64": "base64", "zlib": "zlib", "zip": "zlib", "rot13": "rot-13"}
_TRANSFORMS |= {"rot_13": "rot-13", "quopri": "quopri", "quoted_printable": "quopri", "quotedprintable": "quopri"}


def _unfinished(data: bytes, name: str) -> int:
    """Return how many bytes at the end may be the start of a character."""
    if name.startswith("utf-32"):
        return len(data) % 4
    if name.startswith("utf-16"):
        odd = len(data) % 2
        unit = int.from_bytes(data[: len(data) - odd][-2:], "big" if name.endswith("be") else "little")
        return odd + 2 * (0xD800 <= unit < 0xDC00)
    if name.endswith("escape"):
        import re

        cut = re.search(rb"(?<!\\)(?:\\\\)*+(\\(?:x\w?|u\w{0,3}|U\w{0,7}|N(?:\{[^}]*)?)?)\z", data)
        return len(cut[1]) if cut else 0
    if name == "utf-8":
        for size in (1, 2, 3):
            try:
                data[-size:].decode()
            except UnicodeDecodeError as fault:
                if fault.start == 0 and fault.reason == "unexpected end of data":
                    return min(size, len(data))
    return 0


def encode_text(name: str, text: str, errors: str | None = None) -> tuple[bytes, int]:
    if not isinstance(text, str):
        raise TypeError(
            f"{name.replace('iso8859', 'latin').replace('-', '_')}_encode() argument 1 must be str, not {type(text).__name__}"
        )
    if errors is None or errors in BUILT_IN:
        return text.encode(name, errors or "strict"), len(text)
    plain = _MARKED.get(name, (name,))[0]
    return "".encode(name) + b"".join(convert_around_errors(lambda part: part.encode(plain), text, errors)), len(text)


def _find_mark(name: str, data: bytes) -> tuple[str, int]:
    """Return the plain encoding of data, and the size of its mark."""
    for plain in _MARKED.get(name, ()):
        if data.startswith(mark := "\ufeff".encode(plain)):
            return plain, len(mark)
    return _MARKED.get(name, (name,))[0], 0


def decode_text(name: str, input: Any, errors: str | None = None, final: bool = True) -> tuple[str, int]:
    data = input.encode() if isinstance(input, str) and name.endswith("escape") else as_bytes(input)
    plain, mark = _find_mark(name, data)
    if not final:
        data = data[: len(data) - _unfinished(data, plain)]
    if errors is None or errors in BUILT_IN:
        return data.decode(name, errors or "strict"), len(data)
    return "".join(convert_around_errors(lambda part: part.decode(plain), data[mark:], errors)), len(data)


def _text_codec(name: str) -> CodecInfo:
    class Encoding:
        """Writes the mark once."""

        encoding_now = name

        def encode_more(self, text: str, errors: str) -> tuple[bytes, int]:
            result = encode_text(self.encoding_now, text, errors)
            self.encoding_now = _MARKED.get(name, (name,))[0]
            return result

        def decode_more(self, data: bytes, errors: str = "strict", final: bool = False) -> tuple[str, int]:
            result = decode_text(self.encoding_now, data, errors, final)
            if result[1] and self.encoding_now in _MARKED:
                self.encoding_now, mark = _find_mark(name, data)
                if not mark and name != "utf-8-sig":
                    raise UnicodeDecodeError(name, data, 0, len("".encode(name)), "Stream does not start with BOM")
            return result

        def reset(self) -> None:
            self.encoding_now = name
            inherited: Any = super()
            inherited.reset()

    class Encoder(Encoding, IncrementalEncoder):
        def encode(self, input: Any, final: bool = False) -> bytes:
            return self.encode_more(input, self.errors)[0]

    class Decoder(Encoding, BufferedIncrementalDecoder):
        def _buffer_decode(self, input: Any, errors: str, final: bool) -> Any:
            return self.decode_more(input, errors, final)

    class Reader(Encoding, StreamReader):
        def decode(self, input: Any, errors: str = "strict") -> Any:
            return self.decode_more(input, errors)

    class Writer(Encoding, StreamWriter):
        def encode(self, input: Any, errors: str = "strict") -> Any:
            return self.encode_more(input, errors)

    def encode(input: str, errors: str | None = None) -> tuple[bytes, int]:
        return encode_text(name, input, errors)

    def decode(input: Any, errors: str | None = None) -> tuple[str, int]:
        return decode_text(name, input, errors)

    return CodecInfo(encode, decode, Reader, Writer, Encoder, Decoder, name)


def _transform_functions(name: str) -> tuple[Any, Any]:
    if name == "rot-13":
        letters = "abcdefghijklmnopqrstuvwxyz"
        turned = letters[13:] + letters[:13]
        table = str.maketrans(letters + letters.upper(), turned + turned.upper())
        return (lambda text: str.translate(text, table),) * 2
    if name == "zlib":
        import zlib

        return zlib.compress, zlib.decompress
    if name == "base64":
        import base64

        return base64.encodebytes, base64.decodebytes
    import binascii

    if name == "quopri":
        return lambda data: binascii.b2a_qp(data, quotetabs=True), binascii.a2b_qp
    return binascii.hexlify, binascii.unhexlify


def _transform(name: str) -> CodecInfo:
    forward, backward = _transform_functions(name)

    def in_pieces(*args: object) -> None:
        _capy.unsupported(f"the codec {name} on a stream or in pieces")

    def encode(input: Any, errors: str = "strict") -> tuple[Any, int]:
        return forward(input), len(input)

    def decode(input: Any, errors: str = "strict") -> tuple[Any, int]:
        return backward(input), len(input)

    return CodecInfo(encode, decode, in_pieces, in_pieces, in_pieces, in_pieces, name)


def find_standard(key: str) -> CodecInfo | None:
    if name := _capy.codec_name(key):
        return _text_codec(
            _SPELLINGS.get(name) or (name.replace("_", "-") if name.startswith(("iso8859", "koi8", "mac", "tis", "hp")) else name)
        )
    key = key.replace("-", "_").removesuffix("_codec")
    if key in ("bz2", "uu"):
        _capy.unsupported(f"the codec {key}")
    return _transform(_TRANSFORMS[key]) if key in _TRANSFORMS else None
