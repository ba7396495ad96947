"""Works out the signature of each kind of callable."""

import sys
from functools import Placeholder, partial
from inspect._signatures import BY_NAME, BY_PLACE, EITHER, OPTIONS, REST, Parameter, Signature, _empty
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import _capy
import _modules


def without_first(signature: Signature) -> Signature:
    parameters = list(signature.parameters.values())
    if not parameters or parameters[0].kind > REST:
        raise ValueError("invalid method signature")
    return signature if parameters[0].kind == REST else signature.replace(parameters=parameters[1:])


def _evaluated(annotations: dict[str, Any], globals: Any, locals: Any) -> dict[str, Any]:
    scope = _modules.globals_of(_modules.load("__main__")) if globals is None else globals
    return {name: eval(value, scope, locals) if isinstance(value, str) else value for name, value in annotations.items()}


def get_annotations(obj: Any, *, globals: Any = None, locals: Any = None, eval_str: bool = False, format: int = 1) -> Any:
    if format != 1:
        _capy.unsupported("a format of annotations other than VALUE")
    if not (callable(obj) or isinstance(obj, ModuleType)):
        raise TypeError(f"{obj!r} does not have annotations")
    annotations = dict(obj.__annotations__) if hasattr(obj, "__annotations__") else {}
    return _evaluated(annotations, globals, locals) if eval_str else annotations


class Reader:
    def __init__(self, annotated: bool = True, follows: bool = True, keeps_self: bool = False, **options: Any) -> None:
        self.annotated, self.follows, self.keeps_self, self.options = annotated, follows, keeps_self, options
        self.wrappers: list[Any] = []

    def read(self, target: Any) -> Signature:
        if not callable(target):
            raise TypeError(f"{target!r} is not a callable object")
        if type(target) is MethodType:
            return self.bound(target.__func__)
        if hasattr(target, "__signature__") and (declared := target.__signature__) is not None:
            if isinstance(declared, Signature):
                return declared
            if not isinstance(declared, property):
                raise TypeError(f"unexpected object {declared!r} in __signature__ attribute")
        if self.follows and not isinstance(target, type) and hasattr(target, "__wrapped__"):
            if any(target is seen for seen in self.wrappers):
                raise ValueError(f"wrapper loop when unwrapping {self.wrappers[0]!r}")
            self.wrappers.append(target)
            inner = target.__wrapped__
            return self.read(inner.__func__ if isinstance(inner, classmethod) else inner)
        if type(target) is FunctionType:
            return self.of_function(target)
        if isinstance(target, partial):
            return self.of_partial(target)
        call = type(target).__call__
        if isinstance(call, FunctionType):
            owner = next(base for base in type(target).__mro__ if "__call__" in set(base.__dict__))
            return self.read(call) if type(owner.__dict__["__call__"]) is staticmethod else self.bound(call)
        if isinstance(call, MethodType):
            return self.read(call)
        if isinstance(target, type):
            return self.of_class(target)
        return self.of_builtin(target)

    def of_builtin(self, target: Any) -> Signature:
        owner, rows = _capy.builtin_parameters(target)
        if owner is not None and target.__name__ == "__init__" and "__dataclass_fields__" in set(owner.__dict__):
            return Reader(keeps_self=True).of_dataclass(owner)
        if rows is None:
            _capy.unsupported("the signature of a builtin")
        return Signature(Parameter(name, kind) for name, kind in rows)

    def bound(self, function: Any) -> Signature:
        return self.read(function) if self.keeps_self else without_first(self.read(function))

    def of_function(self, function: Any) -> Signature:
        notes = get_annotations(function, **self.options) if self.annotated else {}
        parameters = [
            Parameter(name, kind, default=default, annotation=notes.get(name, _empty))
            for name, kind, default in _capy.parameters(function, _empty)
        ]
        return Signature(parameters, return_annotation=notes.get("return", _empty))

    def of_partial(self, target: partial[Any]) -> Signature:
        whole = self.read(target.func)
        try:
            given = whole.bind_partial(*target.args, **target.keywords).arguments
        except TypeError as error:
            raise ValueError(f"partial object {target!r} has incorrect arguments") from error
        parameters, only_by_name = [], False
        for name, parameter in whole.parameters.items():
            if parameter.kind in (EITHER, BY_NAME) and name in target.keywords:
                only_by_name = only_by_name or parameter.kind == EITHER
                parameter = parameter.replace(default=given[name])
            elif parameter.kind <= EITHER and given.get(name) is Placeholder:
                parameter = parameter.replace(kind=BY_PLACE, default=_empty)
            elif parameter.kind <= EITHER and name in given or parameter.kind == REST and only_by_name:
                continue
            parameters.append(parameter.replace(kind=BY_NAME) if only_by_name and parameter.kind == EITHER else parameter)
        return whole.replace(parameters=parameters)

    def of_class(self, cls: Any) -> Signature:
        for base in cls.__mro__[:-1]:
            own = set(base.__dict__)
            if "__new__" in own and isinstance(base.__new__, FunctionType):
                return self.bound(base.__new__)
            if "__init__" in own and isinstance(base.__init__, FunctionType):
                return self.bound(base.__init__)
            if "__init__" in own and "__dataclass_fields__" in own:
                return self.of_dataclass(base)
            if "_fields" in own and issubclass(base, tuple):
                notes, defaults = get_annotations(base), base._field_defaults
                return Signature(
                    Parameter(n, EITHER, default=defaults.get(n, _empty), annotation=notes.get(n, _empty)) for n in base._fields
                )
            if own & {"__new__", "__init__"}:
                _capy.unsupported("the signature of a builtin")
        return Signature()

    def of_dataclass(self, cls: Any) -> Signature:
        from dataclasses import MISSING, fields

        stored = [field.name for field in fields(cls)]
        parameters = [Parameter("__dataclass_self__" if "self" in stored else "self", EITHER)] if self.keeps_self else []
        for field in cls.__dataclass_fields__.values():
            if field.init and not repr(field).endswith("CLASSVAR)"):  # only its repr tells a ClassVar from an InitVar
                default = _Factory() if field.default_factory is not MISSING else field.default
                kind = BY_NAME if field.kw_only is True else EITHER
                parameters.append(Parameter(field.name, kind, default=_empty if default is MISSING else default, annotation=field.type))
        return Signature(sorted(parameters, key=lambda parameter: parameter.kind), return_annotation=None)


class _Factory:
    def __repr__(self) -> str:
        return "<factory>"


def signature(
    obj: Any, *, follow_wrapped: bool = True, globals: Any = None, locals: Any = None, eval_str: bool = False,
    annotation_format: int = 1,
) -> Signature:  # fmt: skip
    return Reader(follows=follow_wrapped, globals=globals, locals=locals, eval_str=eval_str, format=annotation_format).read(obj)


def unwrap(func: Any, *, stop: Any = None) -> Any:
    # The caller receives the attribute, so it is read by a computed name, which the policy judges.
    link, found = "__wrapped__", func
    for _ in range(sys.getrecursionlimit()):
        if isinstance(found, type) or not hasattr(found, link) or stop is not None and stop(found):
            return found
        found = getattr(found, link)
    raise ValueError(f"wrapper loop when unwrapping {func!r}")


class FullArgSpec(NamedTuple):
    args: list[str]
    varargs: str | None
    varkw: str | None
    defaults: tuple[Any, ...] | None
    kwonlyargs: list[str]
    kwonlydefaults: dict[str, Any] | None
    annotations: dict[str, Any]


def getfullargspec(func: Any) -> FullArgSpec:
    try:
        found = Reader(follows=False, keeps_self=True).read(func)
    except (TypeError, ValueError) as error:
        raise TypeError("unsupported callable") from error

    def of(*kinds: int) -> dict[str, Any]:
        return {name: p.default for name, p in found.parameters.items() if p.kind in kinds}

    def given(values: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if value is not _empty}

    positional, by_name = of(BY_PLACE, EITHER), of(BY_NAME)
    notes = given({"return": found.return_annotation} | {name: p.annotation for name, p in found.parameters.items()})
    rest, options, defaults = next(iter(of(REST)), None), next(iter(of(OPTIONS)), None), tuple(given(positional).values())
    return FullArgSpec(list(positional), rest, options, defaults or None, list(by_name), given(by_name) or None, notes)


def getcallargs(func: Any, /, *positional: Any, **named: Any) -> dict[str, Any]:
    if isinstance(func, MethodType):
        positional = (func.__self__, *positional)
    bound = Reader(follows=False, keeps_self=True).read(func).bind(*positional, **named)
    bound.apply_defaults()
    return bound.arguments
