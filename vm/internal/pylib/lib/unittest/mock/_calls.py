"""Records of calls, and the special values that tests compare them with."""

from typing import Any, Self


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__") and len(name) > 3


def spell(name: str, args: Any, kwargs: Any) -> str:
    return f"{name}({', '.join([*map(repr, args), *(f'{key}={value!r}' for key, value in kwargs.items())])})"


def join(head: str, tail: str) -> str:
    return f"{head}.{tail}" if head and tail and not tail.startswith("(") else head + tail


class _SentinelObject:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return "sentinel." + self.name

    def __reduce__(self) -> str:
        return repr(self)


class _Sentinel:
    def __getattr__(self, name: str) -> _SentinelObject:
        if is_dunder(name):
            raise AttributeError(name)
        setattr(self, name, made := _SentinelObject(name))
        return made


class _ANY:
    def __eq__(self, other: object) -> bool:
        return True

    def __repr__(self) -> str:
        return "<ANY>"


def parts(record: Any) -> tuple[str, Any, Any] | None:
    """The name, arguments and keywords of a call, or of a tuple that leaves out the empty ones."""
    if not isinstance(record, (tuple, list)):
        return None
    rest = list(record)
    name = rest.pop(0) if rest and isinstance(rest[0], str) else ""
    kwargs = rest.pop() if rest and not isinstance(rest[-1], tuple) else {}
    return None if len(rest) > 1 else (name, rest[0] if rest else (), kwargs)


class _Call(tuple[Any, ...]):
    """(args, kwargs) or (name, args, kwargs). Its attributes and calls describe a chain of further calls."""

    # The path that this stands for, and the latest call on the way to it.
    _mock_path = ""
    _mock_earlier: Any = None
    _mock_is_call = True

    def _mock_then(self, items: tuple[Any, ...], path: str, is_call: bool) -> Self:
        step = type(self)(items)
        step._mock_path, step._mock_is_call = path, is_call
        step._mock_earlier = self if self._mock_is_call else self._mock_earlier
        return step

    def __call__(self, /, *args: Any, **kwargs: Any) -> Self:
        return self._mock_then((self._mock_path, args, kwargs), self._mock_path + "()", True)

    def __getattr__(self, name: str) -> Self:
        if name == "_fields":  # or it would be taken for a named tuple
            raise AttributeError(name)
        path = join(self._mock_path, name)
        return self._mock_then((path, (), {}), path, False)

    def __getattribute__(self, name: str) -> Any:
        if name in ("count", "index", "__getitem__", "__iter__", "__len__", "__contains__", "__str__", "__add__", "__mul__"):
            raise AttributeError(name)  # these name the mock's methods, not the tuple's
        return tuple.__getattribute__(self, name)

    @property
    def args(self) -> Any:
        return self[-2]

    @property
    def kwargs(self) -> Any:
        return self[-1]

    def call_list(self) -> CallList:
        chain, step = CallList(), self if self._mock_is_call else self._mock_earlier
        while step is not None:
            chain.insert(0, step)
            step = step._mock_earlier
        return chain

    def __eq__(self, other: object) -> Any:
        theirs = parts(other)
        if theirs is None:
            return NotImplemented
        if isinstance(other, _Call) and self._mock_earlier and other._mock_earlier and self._mock_earlier != other._mock_earlier:
            return False
        if len(self) == 3 and self[0] and self[0] != theirs[0]:
            return False
        return theirs[1:] == self[-2:]  # the other's values go first, since they may be ANY

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        if not self._mock_is_call:
            return self._mock_path or "call"
        return spell(join("call", self[0] if len(self) == 3 else ""), self[-2], self[-1])


class CallList(list[Any]):
    def __contains__(self, wanted: object) -> bool:
        if isinstance(wanted, list):
            return any(self[start : start + len(wanted)] == wanted for start in range(len(self) - len(wanted) + 1))
        return super().__contains__(wanted)

    def __repr__(self) -> str:
        from pprint import pformat

        return pformat(list(self))


sentinel = _Sentinel()
DEFAULT: Any = sentinel.DEFAULT
ANY: Any = _ANY()
call = _Call(("", (), {}))
call._mock_is_call = False
