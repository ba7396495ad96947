"""Mock and NonCallableMock."""

from types import MethodType
from typing import Any, Self
from unittest.mock._calls import DEFAULT, CallList, _Call, is_dunder
from unittest.mock._checks import Checks
from unittest.mock._protocols import FORBIDDEN, SETTABLE
from unittest.mock._state import DELETED, RETURNED, State, is_async

import _capy

_OWN = frozenset(
    ["return_value", "side_effect", "called", "call_count", "call_args", "call_args_list", "mock_calls", "method_calls", "await_count", "await_args", "await_args_list"]
)
_ASSERTION_TYPOS = ("assert", "assret", "asert", "aseert", "assrt")


class InvalidSpecError(Exception):
    """A mock was given as a spec."""

    __module__ = "unittest.mock"


def is_mock(value: object) -> bool:
    return issubclass(type(value), NonCallableMock)  # isinstance would believe a spec


def is_exception(value: object) -> bool:
    return isinstance(value, BaseException) or isinstance(value, type) and issubclass(value, BaseException)


class NonCallableMock(Checks):
    __module__ = "unittest.mock"
    _mock: State

    def __new__(
        cls, /, spec: Any = None, wraps: Any = None, name: Any = None, spec_set: Any = None, *args: Any, **kwargs: Any
    ) -> Self:
        spec = spec if spec_set is None else spec_set
        bases: tuple[type, ...] = (cls,)
        if spec is not None and not hasattr(cls, "_mock_await") and not is_mock(spec) and is_async(spec):
            from unittest.mock._awaitable import Awaits

            bases = (Awaits, cls)
        # Special methods are looked up on the class, so each mock has a class to itself.
        members = {"__doc__": cls.__doc__, "__module__": "unittest.mock", "_mock_kind": cls} | cls._mock_specials(spec)
        self: Self = object.__new__(type(cls.__name__, bases, members))
        vars(self)["_mock"] = State()
        self._mock_forget()
        return self

    def __init__(
        self, /, spec: Any = None, wraps: Any = None, name: Any = None, spec_set: Any = None, *, unsafe: bool = False,
        **kwargs: Any,
    ) -> None:  # fmt: skip
        state = self._mock
        state.name, state.wraps, state.is_unsafe = name, wraps, unsafe
        if spec is not None or spec_set is not None:
            self._mock_set_spec(spec if spec_set is None else spec_set, spec_set is not None)
        if kwargs:
            self.configure_mock(**kwargs)

    @classmethod
    def _mock_specials(cls, spec: Any) -> dict[str, Any]:
        return {}

    def _mock_forget(self) -> None:
        vars(self).update(
            called=False, call_count=0, call_args=None, call_args_list=CallList(), mock_calls=CallList(), method_calls=CallList()
        )

    def _mock_set_spec(self, spec: Any, limits_setting: bool) -> None:
        if is_mock(spec):
            raise InvalidSpecError(f"Cannot spec a Mock object. [object={spec!r}]")
        self._mock.set_spec(spec, limits_setting)

    def mock_add_spec(self, spec: Any, spec_set: bool = False) -> None:
        self._mock_set_spec(spec, spec_set)

    def configure_mock(self, /, **kwargs: Any) -> None:
        for path in sorted(kwargs, key=lambda path: path.count(".")):
            *route, name = path.split(".")
            target = self
            for step in route:
                target = getattr(target, step)
            setattr(target, name, kwargs[path])

    def attach_mock(self, mock: Any, attribute: str) -> None:
        mock._mock.parent = mock._mock.name = None
        setattr(self, attribute, mock)

    def reset_mock(self, visited: Any = None, *, return_value: bool = False, side_effect: bool = False) -> None:
        visited = [] if visited is None else visited
        if id(self) in visited:
            return
        visited.append(id(self))
        self._mock_forget()
        state = self._mock
        if return_value and not is_dunder(state.step):
            state.return_value = DEFAULT
        if side_effect:
            state.side_effect = None
        for child in filter(is_mock, state.children.values()):
            child.reset_mock(visited, return_value=return_value, side_effect=side_effect)
        if is_mock(state.return_value):
            state.return_value.reset_mock(visited)

    def _get_child_mock(self, /, **kwargs: Any) -> Any:
        kind = self._mock_kind
        return (kind if issubclass(kind, Mock) else Mock)(**kwargs)

    def _mock_child(self, step: str, is_awaited: bool = False, **kwargs: Any) -> Any:
        if self._mock.is_sealed:
            raise AttributeError(self._mock.path + (step if step == RETURNED else "." + step))
        if is_awaited:
            from unittest.mock._awaitable import AsyncMock

            return self._mock_adopt(AsyncMock(**kwargs), step)
        return self._mock_adopt(self._mock_plain_child(step, kwargs), step)

    def _mock_plain_child(self, step: str, kwargs: dict[str, Any]) -> Any:
        return self._get_child_mock(**kwargs)

    def _mock_adopt(self, value: Any, step: str) -> Any:
        """Makes value a child, if it is a mock without a name or a parent."""
        if not is_mock(value) or (state := value._mock).name or state.parent is not None:
            return value
        if value is not self and all(value is not above for above, _ in self._mock.ancestors()):
            state.parent, state.step, state.name = self, step, None if step == RETURNED else step
        return value

    @property
    def return_value(self) -> Any:
        state = self._mock
        if state.return_value is DEFAULT and state.wraps is None:
            state.return_value = self._mock_child(RETURNED)
        return state.return_value

    @return_value.setter
    def return_value(self, value: Any) -> None:
        self._mock.return_value = self._mock_adopt(value, RETURNED)

    @property
    def side_effect(self) -> Any:
        return self._mock.side_effect

    @side_effect.setter
    def side_effect(self, effect: Any) -> None:
        if not (effect is None or callable(effect) or is_exception(effect)):
            try:
                effect = iter(effect)
            except TypeError:
                pass  # the call reports it
        self._mock.side_effect = effect

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return self._mock.spec_class or type(self)

    def __getattr__(self, name: str) -> Any:
        state = self._mock
        names = state.spec_names
        if names is not None and (name not in names or name in SETTABLE):
            raise AttributeError(f"Mock object has no attribute {name!r}")
        if name in state.children:
            if state.children[name] is DELETED:
                raise AttributeError(name)
            return state.children[name]
        if is_dunder(name):
            raise AttributeError(name)
        if names is None and not state.is_unsafe and (name.startswith(_ASSERTION_TYPOS) or hasattr(Checks, "assert_" + name)):
            raise AttributeError(
                f"{name!r} is not a valid assertion. Use a spec for the mock if {name!r} is meant to be an attribute."
            )
        if state.make_attribute is not None:
            child = self._mock_adopt(state.make_attribute(name), name)
            if state.is_sealed:
                seal(child)
        else:
            is_awaited = state.spec is not None and is_async(_capy.static_attribute(state.spec, name, None))
            child = self._mock_child(name, is_awaited, wraps=None if state.wraps is None else getattr(state.wraps, name))
        state.children[name] = child
        return child

    def __setattr__(self, name: str, value: Any) -> None:
        state = self._mock
        if name in _OWN or name.startswith("_mock"):
            object.__setattr__(self, name, value)
            return
        is_outside_spec = state.spec_names is not None and name not in state.spec_names
        if is_outside_spec and (name in SETTABLE or state.limits_setting and name not in vars(self)):
            raise AttributeError(f"Mock object has no attribute '{name}'")
        if name in FORBIDDEN:
            raise AttributeError(f"Attempting to set unsupported magic method {name!r}.")
        if name == "__class__":
            state.spec_class = value
            return
        if is_mock(value) and self._mock_adopt(value, name)._mock.parent is self:
            state.children[name] = value
        if name in SETTABLE and is_mock(value):
            setattr(type(self), name, value)
        elif name in SETTABLE:
            bound = value = MethodType(value, self)
            setattr(type(self), name, lambda _, /, *args, **kwargs: bound(*args, **kwargs))
        elif state.is_sealed and not hasattr(self, name):
            raise AttributeError(f"Cannot set {state.path}.{name}")
        if not (is_mock(value) and _capy.own_attribute(type(self), name, None) is value and name not in SETTABLE):
            object.__setattr__(self, name, value)  # which would call a PropertyMock that is being attached

    def __delattr__(self, name: str) -> None:
        children = self._mock.children
        if name in SETTABLE and _capy.own_attribute(type(self), name, DELETED) is not DELETED:
            delattr(type(self), name)
        if name in vars(self):
            del vars(self)[name]
        elif children.get(name) is DELETED:
            raise AttributeError(name)
        children[name] = DELETED

    def __dir__(self) -> list[str]:
        from unittest.mock import FILTER_DIR

        state = self._mock
        names = [name for name in (*dir(type(self)), *vars(self)) if not (FILTER_DIR and name.startswith("_"))]
        names += SETTABLE & vars(self).keys()
        return sorted({*names, *(state.spec_names or ()), *(n for n, child in state.children.items() if child is not DELETED)})

    def __repr__(self) -> str:
        state, words = self._mock, [type(self).__name__]
        if state.path != "mock":
            words.append(f"name={state.path!r}")
        if state.spec_class is not None:
            words.append(f"{'spec_set' if state.limits_setting else 'spec'}={state.spec_class.__name__!r}")
        return f"<{' '.join(words)} id='{id(self)}'>"


class Mock(NonCallableMock):
    __module__ = "unittest.mock"

    def __new__(cls, /, spec: Any = None, *args: Any, spec_set: Any = None, **kwargs: Any) -> Self:
        return super().__new__(cls, spec, spec_set=spec_set)

    def __init__(
        self, /, spec: Any = None, side_effect: Any = None, return_value: Any = DEFAULT, wraps: Any = None, name: Any = None,
        spec_set: Any = None, **kwargs: Any,
    ) -> None:  # fmt: skip
        self._mock.return_value = return_value
        super().__init__(spec, wraps, name, spec_set, **kwargs)
        if side_effect is not None:
            self.side_effect = side_effect

    def __call__(self, /, *args, **kwargs):  # type: ignore[no-untyped-def]  # inspect.signature shows these
        state = self._mock
        if state.checks_arguments and (signature := state.signature()):
            signature.bind(*args, **kwargs)
        latest = _Call((args, kwargs))
        vars(self).update(called=True, call_count=self.call_count + 1, call_args=latest)
        self.call_args_list.append(latest)
        self.mock_calls.append(_Call(("", args, kwargs)))
        for above, path in state.ancestors():
            above.mock_calls.append(record := _Call((path, args, kwargs)))
            if RETURNED not in path and not any(map(is_dunder, path.split("."))):
                above.method_calls.append(record)
        return self._mock_answer(args, kwargs)

    def _mock_effect(self, args: Any, kwargs: Any) -> Any:
        effect = self.side_effect
        if effect is None:
            return DEFAULT
        if callable(effect) and not is_exception(effect):
            return effect(*args, **kwargs)
        outcome = effect if is_exception(effect) else next(effect)
        if is_exception(outcome):
            raise outcome
        return outcome

    def _mock_passes_through(self) -> bool:
        return self._mock.wraps is not None and self._mock.return_value is DEFAULT

    def _mock_answer(self, args: Any, kwargs: Any) -> Any:
        if (outcome := self._mock_effect(args, kwargs)) is not DEFAULT:
            return outcome
        return self._mock.wraps(*args, **kwargs) if self._mock_passes_through() else self.return_value


def seal(mock: Any) -> None:
    state = mock._mock
    if state.make_attribute is not None and state.parent is not None and callable(mock) and not state.is_sealed:
        mock.return_value  # noqa: B018  # a method of the spec can still be called
    state.is_sealed = True
    for child in filter(is_mock, (*state.children.values(), state.return_value)):
        if child._mock.parent is mock:
            seal(child)
