"""patch and its kin: replace something for a while, and then put it back."""

from collections.abc import Callable
from types import ModuleType
from typing import Any
from unittest.mock._autospec import create_autospec, has_callable_instances, refuse_typos
from unittest.mock._awaitable import AsyncMock
from unittest.mock._calls import DEFAULT
from unittest.mock._core import InvalidSpecError, NonCallableMock, is_mock
from unittest.mock._magic import MagicMock, NonCallableMagicMock
from unittest.mock._state import is_async

import _capy
import _modules

_ABSENT = object()
_RESET_BY_DELETION = ("__doc__", "__module__", "__defaults__", "__kwdefaults__", "__annotations__")
_started: list[Patcher] = []


def _located(target: Any) -> Any:
    return _modules.resolve(target) if type(target) is str else target


class Patcher:
    """What all patches share: they are context managers, decorators, and have start and stop."""

    def __enter__(self) -> Any:
        raise NotImplementedError

    def __exit__(self, *exception: object) -> None:
        raise NotImplementedError

    def copy(self) -> Patcher:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), undo=None)
        return twin

    def hand_over(self, made: Any, args: list[Any], kwargs: dict[str, Any]) -> None:
        """Adds to the arguments of a decorated function."""

    def start(self) -> Any:
        made = self.__enter__()
        _started.append(self)
        return made

    def stop(self) -> None:
        if self in _started:
            _started.remove(self)
            self.__exit__(None, None, None)

    def __call__(self, decorated: Any) -> Any:
        if isinstance(decorated, type):
            for name in dir(decorated):
                if name.startswith(patch.TEST_PREFIX) and callable(method := getattr(decorated, name)):
                    setattr(decorated, name, self(method))
            return decorated
        # Stacked patches share one wrapper, so that the lowest gives the first argument.
        if not hasattr(decorated, "patchings"):
            decorated = _wrap(decorated)
        decorated.patchings.append(self)
        return decorated


def _wrap(function: Any) -> Any:
    from contextlib import ExitStack
    from functools import wraps

    def apply(stack: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
        extended = list(args)
        for patcher in wrapper.patchings:
            patcher.hand_over(stack.enter_context(patcher.copy()), extended, kwargs)
        return extended

    def patched(*args: Any, **kwargs: Any) -> Any:
        with ExitStack() as stack:
            return function(*apply(stack, args, kwargs), **kwargs)

    async def patched_coroutine(*args: Any, **kwargs: Any) -> Any:
        with ExitStack() as stack:
            return await function(*apply(stack, args, kwargs), **kwargs)

    wrapper: Any = wraps(function)(patched_coroutine if is_async(function) else patched)
    wrapper.patchings = []
    return wrapper


class AttributePatch(Patcher):
    undo: Callable[[], None] | None = None

    def __init__(
        self, target: Any, attribute: str, new: Any = DEFAULT, spec: Any = None, create: bool = False, spec_set: Any = None,
        autospec: Any = None, new_callable: Any = None, *, unsafe: bool = False, **kwargs: Any,
    ) -> None:  # fmt: skip
        if new_callable is not None and (new is not DEFAULT or autospec is not None):
            raise ValueError(f"Cannot use '{'autospec' if new is DEFAULT else 'new'}' and 'new_callable' together")
        if not unsafe:
            refuse_typos(kwargs)
        for label, value in ("spec", spec), ("spec_set", spec_set):
            if is_mock(value):
                reason = f"the {label} has already been mocked out. [{label}={value!r}]"
                raise InvalidSpecError(f"Cannot spec attr {attribute!r} as {reason}")
        self.target, self.attribute, self.new, self.create = target, attribute, new, create
        self.spec, self.spec_set, self.autospec = (None if value is False else value for value in (spec, spec_set, autospec))
        self.new_callable, self.kwargs = new_callable, kwargs

    def hand_over(self, made: Any, args: list[Any], kwargs: dict[str, Any]) -> None:
        if self.new is DEFAULT:
            args.append(made)

    def __enter__(self) -> Any:
        if self.undo is not None:
            raise RuntimeError("Patch is already started")
        target, name = _located(self.target), self.attribute
        own = _capy.own_attribute(target, name, _ABSENT)
        original = getattr(target, name, _ABSENT) if own is _ABSENT else own
        if original is _ABSENT and not self.create and not (isinstance(target, ModuleType) and _is_builtin(name)):
            raise AttributeError(f"{target} does not have the attribute {name!r}")
        replacement = self.replacement(original)

        def undo() -> None:
            if own is _ABSENT and name in _RESET_BY_DELETION and original is not _ABSENT:
                setattr(target, name, original)
            elif own is _ABSENT:
                delattr(target, name)
            # Deleting uncovers an inherited value, but a slot or a proxy's attribute is simply gone.
            if own is not _ABSENT or original is not _ABSENT and not hasattr(target, name):
                setattr(target, name, original)

        setattr(target, name, replacement)
        self.undo = undo
        return replacement

    def __exit__(self, *exception: object) -> None:
        undo, self.undo = self.undo, None
        if undo is not None:
            undo()

    def replacement(self, original: Any) -> Any:
        spec, spec_set, autospec = self.spec, self.spec_set, self.autospec
        if spec is not None and autospec is not None:
            raise TypeError("Can't specify spec and autospec")
        if spec_set is not None and spec_set is not True and (spec is not None or autospec is not None):
            raise TypeError("Can't provide explicit spec_set *and* spec or autospec")
        if self.new is not DEFAULT:
            if autospec is not None:
                raise TypeError("autospec creates the mock for you. Can't specify autospec and new.")
            if self.kwargs:
                raise TypeError("Can't pass kwargs to a mock we aren't creating")
            return self.new
        model = next((given for given in (autospec, spec, spec_set) if given is not None), None)
        if model is True:
            if original is _ABSENT:
                raise TypeError(f"Can't use '{'spec' if autospec is None else 'autospec'}' with create=True")
            model = original
        if autospec is not None:
            options: dict[str, Any] = {"name": self.attribute} | self.kwargs
            return create_autospec(model, spec_set is not None, **options)
        return self.new_mock(model, original)

    def new_mock(self, model: Any, original: Any) -> Any:
        kind = self.new_callable
        if kind is None:
            is_callable = model is None or ("__call__" in model if type(model) in (list, tuple) else callable(model))
            kind = AsyncMock if is_async(original if model is None else model) else MagicMock
            kind = kind if is_callable else NonCallableMagicMock
        spec = {} if model is None else {"spec" if self.spec_set is None else "spec_set": model}
        name = {"name": self.attribute} if isinstance(kind, type) and issubclass(kind, NonCallableMock) else {}
        made = kind(**spec | name | self.kwargs)
        if spec and isinstance(original, type) and is_mock(made) and "return_value" not in self.kwargs:
            is_callable = not isinstance(model, type) or has_callable_instances(model)
            made.return_value = (kind if is_callable else NonCallableMagicMock)(**spec | self.kwargs)
        return made


def _is_builtin(name: str) -> bool:
    import builtins

    return not name.startswith("_") and name in dir(builtins)


class MultiplePatch(Patcher):
    def __init__(
        self, target: Any, spec: Any = None, create: bool = False, spec_set: Any = None, autospec: Any = None,
        new_callable: Any = None, **kwargs: Any,
    ) -> None:  # fmt: skip
        if not kwargs:
            raise ValueError("Must supply at least one keyword argument with patch.multiple")
        self.parts = [AttributePatch(target, *item, spec, create, spec_set, autospec, new_callable) for item in kwargs.items()]

    def hand_over(self, made: Any, args: list[Any], kwargs: dict[str, Any]) -> None:
        kwargs.update(made)

    def __enter__(self) -> dict[str, Any]:
        from contextlib import ExitStack

        with ExitStack() as stack:
            made = [(part, stack.enter_context(part.copy())) for part in self.parts]
            self.undo = stack.pop_all()
        return {part.attribute: value for part, value in made if part.new is DEFAULT}

    def __exit__(self, *exception: object) -> None:
        self.undo.close()


class DictPatch(Patcher):
    def __init__(self, in_dict: Any, values: Any = (), clear: bool = False, **kwargs: Any) -> None:
        self.in_dict, self.values, self.clear = in_dict, dict(values, **kwargs), clear

    def fill(self, values: dict[Any, Any], clear: bool) -> None:
        for key in list(self.in_dict) if clear else ():
            del self.in_dict[key]
        for key, value in values.items():
            self.in_dict[key] = value

    def __enter__(self) -> Any:
        self.in_dict = _located(self.in_dict)
        self.original = {key: self.in_dict[key] for key in self.in_dict}
        self.fill(self.values, self.clear)
        return self.in_dict

    def __exit__(self, *exception: object) -> None:
        self.fill(self.original, clear=True)


def _patch(target: Any, *args: Any, **kwargs: Any) -> AttributePatch:
    if not isinstance(target, str) or "." not in target:
        raise TypeError(f"Need a valid target to patch. You supplied: {target!r}")
    owner, _, attribute = target.rpartition(".")
    return AttributePatch(owner, attribute, *args, **kwargs)


def _patch_object(target: Any, attribute: str, *args: Any, **kwargs: Any) -> AttributePatch:
    if type(target) is str:
        raise TypeError(f"{target!r} must be the actual object to be patched, not a str")
    return AttributePatch(target, attribute, *args, **kwargs)


def _stop_all() -> None:
    while _started:
        _started[-1].stop()


patch: Any = _patch
patch.object, patch.dict, patch.multiple, patch.stopall = _patch_object, DictPatch, MultiplePatch, _stop_all
patch.TEST_PREFIX = "test"
