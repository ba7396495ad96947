"""Mocks that take part in Python's protocols."""

from collections.abc import AsyncIterator, Iterable
from typing import Any, NoReturn
from unittest.mock._calls import DEFAULT
from unittest.mock._core import Mock, NonCallableMock
from unittest.mock._protocols import AWAITED, PRESET
from unittest.mock._state import DELETED

import _capy

_ANSWERS: dict[str, object] = {
    "__lt__": NotImplemented, "__gt__": NotImplemented, "__le__": NotImplemented, "__ge__": NotImplemented,
    "__int__": 1, "__index__": 1, "__float__": 1.0, "__complex__": 1j, "__bool__": True,
    "__len__": 0, "__contains__": False, "__exit__": False, "__aexit__": False,
}  # fmt: skip


async def _one_by_one(items: Iterable[Any]) -> AsyncIterator[Any]:
    for item in items:
        yield item


def _give_default(owner: Any, name: str, method: Any) -> None:
    state = method._mock

    def compare(other: object) -> Any:
        if state.return_value is not DEFAULT:
            return state.return_value
        return name == "__eq__" if other is owner else NotImplemented

    def iterate() -> Any:
        items = () if state.return_value is DEFAULT else state.return_value
        return iter(items) if name == "__iter__" else _one_by_one(items)

    match name:
        case "__eq__" | "__ne__":
            state.side_effect = compare
        case "__iter__" | "__aiter__":
            state.side_effect = iterate
        case "__hash__":
            state.return_value = object.__hash__(owner)
        case "__str__":
            state.return_value = repr(owner)
        case "__sizeof__":
            state.return_value = object.__sizeof__(owner)
        case "__fspath__":
            state.return_value = f"{type(owner).__name__}/{owner._mock.path}/{id(owner)}"
        case _:
            state.return_value = _ANSWERS.get(name, DEFAULT)


class _Special:
    """Makes the mock of a special method when it is first used."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, owner: Any, cls: object = None) -> Any:
        if owner is None:
            return self
        name, children = self.name, owner._mock.children
        if children.get(name, DELETED) is DELETED:
            children[name] = owner._mock_child(name, name in AWAITED)
            _give_default(owner, name, children[name])
        return children[name]

    def __call__(self, owner: Any, /, *args: Any) -> Any:
        return self.__get__(owner)(*args)


_SPECIALS = {name: _Special(name) for name in PRESET}


class Magic(NonCallableMock):
    @classmethod
    def _mock_specials(cls, spec: Any) -> dict[str, Any]:
        if spec is None:
            return _SPECIALS
        return {name: _SPECIALS[name] for name in (spec if type(spec) in (list, tuple) else dir(spec)) if name in _SPECIALS}

    def mock_add_spec(self, spec: Any, spec_set: bool = False) -> None:
        super().mock_add_spec(spec, spec_set)
        wanted = self._mock_specials(spec)
        for name in sorted(PRESET):
            is_present = _capy.own_attribute(type(self), name, None) is not None
            if is_present and name not in wanted:
                delattr(type(self), name)
            elif name in wanted and not is_present:
                setattr(type(self), name, wanted[name])

    def _get_child_mock(self, /, **kwargs: Any) -> Any:
        kind = self._mock_kind
        return (kind if issubclass(kind, Mock) else MagicMock)(**kwargs)


class NonCallableMagicMock(Magic):
    __module__ = "unittest.mock"


class MagicMock(Magic, Mock):
    __module__ = "unittest.mock"


class PropertyMock(Mock):
    __module__ = "unittest.mock"

    def _get_child_mock(self, /, **kwargs: Any) -> Any:
        return MagicMock(**kwargs)

    def __get__(self, obj: object, obj_type: object = None) -> Any:
        return self()

    def __set__(self, obj: object, value: object) -> None:
        self(value)


def ThreadingMock(*args: Any, **kwargs: Any) -> NoReturn:
    _capy.unsupported("unittest.mock.ThreadingMock")
