"""Mocks that copy the attributes and signatures of a real object."""

from types import FunctionType, GenericAlias, MethodType
from typing import Any
from unittest.mock._awaitable import AsyncMock
from unittest.mock._core import InvalidSpecError, is_mock
from unittest.mock._magic import MagicMock, NonCallableMagicMock
from unittest.mock._state import field_types, is_async

import _capy

_TYPOS = ("autospect", "auto_spec", "set_spec")


def refuse_typos(kwargs: dict[str, Any]) -> None:
    for typo in _TYPOS:
        if typo in kwargs:
            raise RuntimeError(f"{typo!r} might be a typo; use unsafe=True if this is intended")


def has_callable_instances(cls: type) -> bool:
    return "__call__" in dir(cls)


class _FunctionMock(MagicMock):
    """In a class, it is bound as the function that it replaces would be."""

    def __get__(self, instance: object, cls: object = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def _get_child_mock(self, /, **kwargs: Any) -> Any:
        return MagicMock(**kwargs)

    @property
    def __signature__(self) -> Any:
        from inspect import signature

        return signature(self._mock.spec)

    def __repr__(self) -> str:
        return f"<function {self.__name__} at {id(self):#x}>"


def _imitate(kind: Any, spec: Any, spec_set: bool, kwargs: dict[str, Any], instance: bool = False) -> Any:
    mock = kind(**{"spec_set" if spec_set else "spec": spec}, name=kwargs.pop("name", None), wraps=kwargs.pop("wraps", None))
    state = mock._mock
    state.checks_arguments, state.is_instance = True, instance
    if isinstance(spec, type) and not instance:
        state.spec_names = dir(spec)  # only instances have a dataclass's fields

    def make_attribute(name: str) -> Any:
        original = getattr(spec, name, None)
        if instance and isinstance(spec, type) and not hasattr(spec, name):
            declared = field_types(spec).get(name)
            if isinstance(declared, (type, GenericAlias)):
                return create_autospec(declared, spec_set, True)
        wraps = None if state.wraps is None else getattr(state.wraps, name, None)
        if not isinstance(original, (FunctionType, MethodType)):
            return create_autospec(original, spec_set, wraps=wraps)
        method = _imitate(AsyncMock if is_async(original) else MagicMock, original, spec_set, {"wraps": wraps})
        method._mock.skips_self = isinstance(spec, type) and isinstance(_capy.static_attribute(spec, name, None), FunctionType)
        return method

    state.make_attribute = make_attribute
    return mock


def create_autospec(spec: Any, spec_set: bool = False, instance: bool = False, *, unsafe: bool = False, **kwargs: Any) -> Any:
    if is_mock(spec):
        raise InvalidSpecError(f"Cannot autospec a Mock object. [object={spec!r}]")
    if not unsafe:
        refuse_typos(kwargs)
    if type(spec) in (list, tuple):  # which would be taken for a list of names
        spec, instance = type(spec), True
    if isinstance(spec, (staticmethod, classmethod)):
        mock = _imitate(MagicMock, spec.__func__, spec_set, kwargs)
        mock._mock.skips_self = isinstance(spec, classmethod)
    elif spec is None or hasattr(type(spec), "__set__") or hasattr(type(spec), "__delete__"):
        mock = NonCallableMagicMock() if spec is None else MagicMock()
        mock._mock.name = kwargs.pop("name", None)
    elif isinstance(spec, (FunctionType, MethodType)):
        if instance and is_async(spec):
            raise RuntimeError("Instance can not be True when create_autospec is mocking an async function")
        mock = _imitate(_FunctionMock, spec, spec_set, kwargs)
        vars(mock).update(__name__=spec.__name__, mock=mock)
    else:
        is_class = isinstance(spec, type)
        is_callable = has_callable_instances(spec) if is_class and instance else callable(spec)
        wraps = kwargs.get("wraps")
        mock = _imitate(MagicMock if is_callable else NonCallableMagicMock, spec, spec_set, kwargs, instance)
        if is_class and not instance and "return_value" not in kwargs:
            mock.return_value = create_autospec(spec, spec_set, instance=True, wraps=wraps)
    mock.configure_mock(**kwargs)
    return mock
