"""What a mock knows of itself, kept apart from the attributes that it makes up."""

from collections.abc import Iterator
from types import FunctionType, MethodType
from typing import Any
from unittest.mock._calls import DEFAULT, join

RETURNED = "()"
DELETED = object()


def is_async(value: object) -> bool:
    if isinstance(value, (staticmethod, classmethod)):
        value = value.__func__
    if not callable(value) or isinstance(value, type):
        return False
    from inspect import iscoroutinefunction

    return iscoroutinefunction(value)


def field_types(spec: Any) -> dict[str, Any]:
    """The fields of a dataclass, which need not be attributes of the class."""
    if not hasattr(spec if issubclass(type(spec), type) else type(spec), "__dataclass_fields__"):
        return {}
    from dataclasses import fields

    return {field.name: field.type for field in fields(spec)}


class State:
    name: Any = None
    # The mock that this one belongs to, and how it is reached from there: by a name, or RETURNED.
    parent: Any = None
    step = ""
    wraps: Any = None
    return_value: Any = DEFAULT
    side_effect: Any = None
    is_sealed = is_unsafe = False
    spec: Any = None
    spec_class: Any = None
    spec_names: list[str] | None = None
    limits_setting = False
    # An autospecced mock has a function that makes each attribute, and refuses wrong arguments.
    make_attribute: Any = None
    checks_arguments = skips_self = is_instance = False
    known_signature: Any = DEFAULT

    def __init__(self) -> None:
        self.children: dict[str, Any] = {}

    @property
    def label(self) -> Any:
        return self.name or "mock"

    @property
    def path(self) -> str:
        return str(self.label) if self.parent is None else join(self.parent._mock.path, self.step)

    def ancestors(self) -> Iterator[tuple[Any, str]]:
        """Each mock above this one, with the path from it to here."""
        state, path = self, ""
        while state.parent is not None:
            path = join(state.step, path)
            yield state.parent, path
            state = state.parent._mock

    def set_spec(self, spec: Any, limits_setting: bool) -> None:
        self.limits_setting, self.known_signature = limits_setting, DEFAULT
        if spec is None or type(spec) in (list, tuple):
            self.spec, self.spec_class, self.spec_names = None, None, spec if spec is None else list(spec)
            return
        self.spec, self.spec_class = spec, spec if isinstance(spec, type) else type(spec)
        self.spec_names = dir(spec)
        self.spec_names += field_types(spec)

    def signature(self) -> Any:
        if self.known_signature is DEFAULT:
            self.known_signature = self.find_signature() if callable(self.spec) else None
        return self.known_signature

    def find_signature(self) -> Any:
        from inspect._callables import Reader, without_first

        spec, skips = self.spec, self.skips_self and not isinstance(self.spec, MethodType)
        if isinstance(spec, type) and self.is_instance:
            spec, skips = spec.__call__, True
        elif isinstance(spec, type) and not isinstance(spec.__init__, FunctionType) and not hasattr(spec, "__match_args__"):  # type: ignore[misc]
            return None  # a builtin __init__ is described as taking anything
        try:
            signature = Reader(annotated=False).read(spec)
            return without_first(signature) if skips else signature
        except (ValueError, NotImplementedError):
            return None
