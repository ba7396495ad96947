"""The registry of error handlers, and the loops that apply a script's own."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    type Handler = Callable[[Any], tuple[Any, int]]


def strict_errors(exc: BaseException, /) -> Any:
    """Raise the error."""
    raise exc


def _built_in(name: str) -> Handler:
    def handle(exc: Any, /) -> tuple[Any, int]:
        if isinstance(exc, UnicodeDecodeError):
            faulty = exc.object[exc.start : exc.end]
            if name == "backslashreplace":
                return "".join(f"\\x{byte:02x}" for byte in faulty), exc.end
            return "\ufffd" if name == "replace" else faulty.decode("ascii", name), exc.end
        if not isinstance(exc, UnicodeEncodeError):
            raise TypeError(f"don't know how to handle {type(exc).__name__} in error callback")
        text = exc.object[exc.start : exc.end]
        return text.encode(exc.encoding, name) if name.startswith("surrogate") else text.encode("ascii", name).decode(), exc.end

    return handle


BUILT_IN = (
    "strict",
    "ignore",
    "replace",
    "xmlcharrefreplace",
    "backslashreplace",
    "namereplace",
    "surrogateescape",
    "surrogatepass",
)
_handlers: dict[str, Handler] = {name: strict_errors if name == "strict" else _built_in(name) for name in BUILT_IN}
ignore_errors, replace_errors = _handlers["ignore"], _handlers["replace"]
xmlcharrefreplace_errors, backslashreplace_errors = _handlers["xmlcharrefreplace"], _handlers["backslashreplace"]
namereplace_errors = _handlers["namereplace"]


def register_error(errors: str, handler: Handler, /) -> None:
    """Name a function that turns a Unicode error into a replacement and the position to go on from."""
    if not callable(handler):
        raise TypeError("handler must be callable")
    if errors in BUILT_IN:
        import _capy

        _capy.unsupported("replacing a built-in error handler")
    _handlers[errors] = handler


def lookup_error(name: str, /) -> Handler:
    """Return the error handler of that name."""
    if name not in _handlers:
        raise LookupError(f"unknown error handler name '{name}'")
    return _handlers[name]


def convert_around_errors(convert: Callable[[Any], Any], subject: Any, errors: str) -> list[Any]:
    """Return the pieces that a strict conversion gives, with the handler's replacements between them."""
    pieces: list[Any] = []
    at, encoding = 0, isinstance(subject, str)
    while True:
        try:
            return [*pieces, convert(subject[at:])]
        except (UnicodeEncodeError, UnicodeDecodeError) as fault:
            pieces.append(convert(subject[at : at + fault.start]))
            answer: Any = lookup_error(errors)(
                type(fault)(fault.encoding, subject, at + fault.start, at + fault.end, fault.reason)
            )
        if not (isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[0], (str, bytes) if encoding else str)):
            kind, wanted = ("encoding", "str/bytes") if encoding else ("decoding", "str")
            raise TypeError(f"{kind} error handler must return ({wanted}, int) tuple")
        replacement, at = answer
        at += len(subject) if at < 0 else 0
        if not 0 <= at <= len(subject):
            raise IndexError(f"position {at} from error handler out of bounds")
        pieces.append(convert(replacement) if encoding and isinstance(replacement, str) else replacement)
