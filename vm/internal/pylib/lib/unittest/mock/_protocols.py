"""The special methods that a mock can have."""


def _dunders(words: str) -> frozenset[str]:
    return frozenset(f"__{word}__" for word in words.split())


_BINARY = "add sub mul matmul truediv floordiv mod lshift rshift and xor or pow"

AWAITED = _dunders("aenter aexit anext")
# A MagicMock has these from the start.
PRESET = AWAITED.union(
    _dunders("lt gt le ge eq ne hash str sizeof fspath getitem setitem delitem len contains iter next aiter enter exit"),
    _dunders("bool int float complex index round trunc floor ceil neg pos abs invert divmod rdivmod"),
    (f"__{side}{word}__" for word in _BINARY.split() for side in ("", "r", "i")),
)
SETTABLE = PRESET.union(
    _dunders("repr dir format subclasses get set delete reversed missing getformat"),
    _dunders("reduce reduce_ex getinitargs getnewargs getnewargs_ex getstate setstate"),
)
FORBIDDEN = _dunders("getattr setattr init new prepare instancecheck subclasscheck del")
