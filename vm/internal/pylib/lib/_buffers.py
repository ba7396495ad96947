"""What the modules that take bytes-like objects share."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def as_bytes(data: Any) -> bytes:
    if type(data) is bytes:
        return data
    if not hasattr(type(data), "__buffer__"):
        raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'")
    return bytes(memoryview(data))
