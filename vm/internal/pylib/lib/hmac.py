"""Keyed hashes for authenticating messages, as RFC 2104 defines them."""

import hashlib

import _capy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["HMAC", "compare_digest", "digest", "digest_size", "new"]

digest_size = None
_INNER_PAD, _OUTER_PAD = 0x36, 0x5C


def _start_hash(digestmod: Any) -> Any:
    if isinstance(digestmod, str):
        return hashlib.new(digestmod)
    return digestmod() if callable(digestmod) else digestmod.new()


class HMAC:
    """A keyed hash in progress. digestmod is a name that hashlib knows, a constructor, or a module with new."""

    blocksize = block_size = 64
    digest_size = 0

    def __init__(self, key: bytes | bytearray, msg: Any = None, digestmod: Any = "") -> None:
        if not isinstance(key, (bytes, bytearray)):
            raise TypeError(f"key: expected bytes or bytearray, but got {type(key).__name__!r}")
        if not digestmod:
            raise TypeError("Missing required argument 'digestmod'.")
        self._inner, self._outer = _start_hash(digestmod), _start_hash(digestmod)
        self.digest_size = self._inner.digest_size
        self.block_size = getattr(self._inner, "block_size", self.blocksize)
        if len(key) > self.block_size:
            shortener = _start_hash(digestmod)
            shortener.update(key)
            key = shortener.digest()
        block = key.ljust(self.block_size, b"\0")
        self._inner.update(bytes([byte ^ _INNER_PAD for byte in block]))
        self._outer.update(bytes([byte ^ _OUTER_PAD for byte in block]))
        if msg is not None:
            self.update(msg)

    @property
    def name(self) -> str:
        return f"hmac-{self._inner.name}"

    def update(self, msg: Any) -> None:
        self._inner.update(msg)

    def copy(self) -> HMAC:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _inner=self._inner.copy())
        return twin

    def digest(self) -> bytes:
        outer = self._outer.copy()
        outer.update(self._inner.digest())
        return bytes(outer.digest())

    def hexdigest(self) -> str:
        return self.digest().hex()


def new(key: bytes | bytearray, msg: Any = None, digestmod: Any = "") -> HMAC:
    """Start a keyed hash."""
    return HMAC(key, msg, digestmod)


def digest(key: bytes | bytearray, msg: Any, digest: Any) -> bytes:
    """Return the keyed hash of a whole message."""
    return HMAC(key, msg, digest).digest()


def compare_digest(a: Any, b: Any, /) -> bool:
    """Return a == b, in a time that does not depend on where they differ."""
    if isinstance(a, str) and isinstance(b, str):
        if not (a.isascii() and b.isascii()):
            raise TypeError("comparing strings with non-ASCII characters is not supported")
        a, b = a.encode(), b.encode()
    elif not (hasattr(type(a), "__buffer__") or hasattr(type(b), "__buffer__")):
        kinds = f"'{type(a).__name__}' and '{type(b).__name__}'"
        raise TypeError(f"unsupported operand types(s) or combination of types: {kinds}")
    return _capy.equal_in_constant_time(a, b)
