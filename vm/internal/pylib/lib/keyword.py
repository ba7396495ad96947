"""The keywords of Python 3.14."""

__all__ = ["iskeyword", "issoftkeyword", "kwlist", "softkwlist"]

kwlist = [
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif", "else",
    "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise",
    "return", "try", "while", "with", "yield",
]  # fmt: skip
softkwlist = ["_", "case", "match", "type"]

_KEYWORDS = frozenset(kwlist)
_SOFT_KEYWORDS = frozenset(softkwlist)


def iskeyword(word: object, /) -> bool:
    return word in _KEYWORDS


def issoftkeyword(word: object, /) -> bool:
    return word in _SOFT_KEYWORDS
