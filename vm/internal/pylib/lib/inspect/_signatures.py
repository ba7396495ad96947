"""Parameters, signatures and the binding of arguments to them."""

from collections.abc import Iterable
from enum import IntEnum
from types import GenericAlias, MappingProxyType
from typing import Any, Self

_KEEP: Any = object()


class _empty:
    """Marks a missing default or annotation."""

    __module__ = "inspect"


class _ParameterKind(IntEnum):
    POSITIONAL_ONLY = 0
    POSITIONAL_OR_KEYWORD = 1
    VAR_POSITIONAL = 2
    KEYWORD_ONLY = 3
    VAR_KEYWORD = 4

    @property
    def description(self) -> str:
        return ("positional-only", "positional or keyword", "variadic positional", "keyword-only", "variadic keyword")[self]

    def __str__(self) -> str:
        return self.name


BY_PLACE, EITHER, REST, BY_NAME, OPTIONS = _ParameterKind


def _changed(**changes: Any) -> dict[str, Any]:
    return {name: value for name, value in changes.items() if value is not _KEEP}


def formatannotation(annotation: Any, base_module: str | None = None, *, quote_annotation_strings: bool = True) -> str:
    if isinstance(annotation, str) and not quote_annotation_strings:
        return annotation
    if isinstance(annotation, type) and not isinstance(annotation, GenericAlias):
        is_bare = annotation.__module__ in ("builtins", "typing", base_module)
        return annotation.__qualname__ if is_bare else f"{annotation.__module__}.{annotation.__qualname__}"
    return repr(annotation).replace("typing.", "") if type(annotation).__module__ == "typing" else repr(annotation)


class Parameter:
    __module__ = "inspect"
    __slots__ = ("_facts",)
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = _ParameterKind
    empty = _empty

    def __init__(self, name: str, kind: Any, *, default: Any = _empty, annotation: Any = _empty) -> None:
        if kind not in range(len(_ParameterKind)):
            raise ValueError(f"value {kind!r} is not a valid Parameter.kind")
        kind = _ParameterKind(kind)
        if default is not _empty and kind in (REST, OPTIONS):
            raise ValueError(f"{kind.description} parameters cannot have default values")
        if name is _empty:  # type: ignore[comparison-overlap]
            raise ValueError("name is a required attribute for Parameter")
        if not isinstance(name, str):
            raise TypeError(f"name must be a str, not a {type(name).__name__}")
        from keyword import iskeyword

        if not name.isidentifier() or kind != BY_PLACE and iskeyword(name):
            raise ValueError(f"{name!r} is not a valid parameter name")
        self._facts = {"name": name, "kind": kind, "default": default, "annotation": annotation}

    name: Any = property(lambda self: self._facts["name"])
    kind: Any = property(lambda self: self._facts["kind"])
    default: Any = property(lambda self: self._facts["default"])
    annotation: Any = property(lambda self: self._facts["annotation"])

    def replace(self, *, name: Any = _KEEP, kind: Any = _KEEP, annotation: Any = _KEEP, default: Any = _KEEP) -> Self:
        return type(self)(**self._facts | _changed(name=name, kind=kind, annotation=annotation, default=default))

    __replace__ = replace

    def _format(self, quotes: bool) -> str:
        text = {REST: "*", OPTIONS: "**"}.get(self.kind, "") + self.name
        if self.annotation is not _empty:
            text += ": " + formatannotation(self.annotation, quote_annotation_strings=quotes)
        if self.default is not _empty:
            text += ("=" if self.annotation is _empty else " = ") + repr(self.default)
        return str(text)

    def __str__(self) -> str:
        return self._format(True)

    def __repr__(self) -> str:
        return f'<{type(self).__name__} "{self}">'

    def __eq__(self, other: object) -> Any:
        return self._facts == other._facts if isinstance(other, Parameter) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._facts.values()))


class BoundArguments:
    __module__ = "inspect"
    __slots__ = ("arguments", "signature")

    def __init__(self, signature: Signature, arguments: dict[str, Any]) -> None:
        self.signature, self.arguments = signature, arguments

    def _split(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        args: list[Any] = []
        kwargs: dict[str, Any] = {}
        by_place = True
        for name, parameter in self.signature.parameters.items():
            by_place = by_place and name in self.arguments and parameter.kind < BY_NAME
            if name not in self.arguments:
                continue
            value = self.arguments[name]
            if by_place:
                args += value if parameter.kind == REST else [value]
            else:
                kwargs |= value if parameter.kind == OPTIONS else {name: value}
        return tuple(args), kwargs

    args: Any = property(lambda self: self._split()[0])
    kwargs: Any = property(lambda self: self._split()[1])

    def apply_defaults(self) -> None:
        unfilled: dict[object, object] = {REST: (), OPTIONS: {}}
        filled = {name: self.arguments.get(name, unfilled.get(p.kind, p.default)) for name, p in self.signature.parameters.items()}
        self.arguments = {name: value for name, value in filled.items() if value is not _empty}

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, BoundArguments):
            return NotImplemented
        return (self.signature, self.arguments) == (other.signature, other.arguments)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} ({', '.join(f'{name}={value!r}' for name, value in self.arguments.items())})>"


class Signature:
    __module__ = "inspect"
    __slots__ = ("_parameters", "_returns")
    empty = _empty

    def __init__(self, parameters: Iterable[Parameter] | None = None, *, return_annotation: Any = _empty) -> None:
        from collections import OrderedDict

        named: dict[str, Parameter] = OrderedDict()
        latest, has_default = BY_PLACE, False
        for parameter in parameters or ():
            kind = parameter.kind
            if kind < latest:
                raise ValueError(f"wrong parameter order: {latest.description} parameter before {kind.description} parameter")
            if kind <= EITHER and has_default and parameter.default is _empty:
                raise ValueError("non-default argument follows default argument")
            if kind == latest and kind in (REST, OPTIONS):
                raise ValueError(f"more than one {kind.description} parameter")
            if parameter.name in named:
                raise ValueError(f"duplicate parameter name: {parameter.name!r}")
            named[parameter.name], latest, has_default = parameter, kind, parameter.default is not _empty
        self._parameters, self._returns = MappingProxyType(named), return_annotation

    parameters: Any = property(lambda self: self._parameters)
    return_annotation: Any = property(lambda self: self._returns)

    @classmethod
    def from_callable(cls, obj: Any, **options: Any) -> Self:
        from inspect._callables import signature

        found = signature(obj, **options)
        return cls(found.parameters.values(), return_annotation=found.return_annotation)

    def replace(self, *, parameters: Any = _KEEP, return_annotation: Any = _KEEP) -> Self:
        current = {"parameters": self.parameters.values(), "return_annotation": self._returns}
        return type(self)(**current | _changed(parameters=parameters, return_annotation=return_annotation))

    __replace__ = replace

    def bind(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(args, kwargs, True)

    def bind_partial(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(args, kwargs, False)

    def _bind(self, args: tuple[Any, ...], kwargs: dict[str, Any], needs_all: bool) -> BoundArguments:
        parameters = list(self.parameters.values())
        bound = {p.name: value for p, value in zip(parameters, args) if p.kind <= EITHER}
        for name in bound:
            if name in kwargs and self.parameters[name].kind == EITHER:
                raise TypeError(f"multiple values for argument {name!r}")
        left = parameters[len(bound) :]
        if surplus := args[len(bound) :]:
            if not left or left[0].kind != REST:
                raise TypeError("too many positional arguments")
            bound[left[0].name] = surplus
        for p in left:
            if p.kind in (EITHER, BY_NAME) and p.name in kwargs:
                bound[p.name] = kwargs.pop(p.name)
            elif p.kind == OPTIONS and kwargs:
                bound[p.name], kwargs = kwargs, {}
            elif p.default is _empty and p.kind not in (REST, OPTIONS):
                is_misplaced = p.kind == BY_PLACE and p.name in kwargs
                if needs_all or is_misplaced:
                    kind = p.kind.description + " " if is_misplaced or p.kind == BY_NAME and p is left[0] else ""
                    raise TypeError(f"missing a required {kind}argument: {p.name!r}")
        if misplaced := [p.name for p in left if p.kind == BY_PLACE and p.name in kwargs]:
            raise TypeError(f"got some positional-only arguments passed as keyword arguments: {', '.join(misplaced)!r}")
        for name in kwargs:
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        return BoundArguments(self, bound)

    def format(self, *, max_width: int | None = None, quote_annotation_strings: bool = True) -> str:
        groups: list[list[str]] = [[] for _ in _ParameterKind]
        for parameter in self.parameters.values():
            groups[parameter.kind].append(parameter._format(quote_annotation_strings))
        if groups[BY_PLACE]:
            groups[BY_PLACE].append("/")
        if groups[BY_NAME] and not groups[REST]:
            groups[REST].append("*")
        words = [word for group in groups for word in group]
        text = f"({', '.join(words)})"
        if max_width is not None and len(text) > max_width:
            text = "(\n    " + ",\n    ".join(words) + "\n)"
        if self._returns is not _empty:
            text += " -> " + formatannotation(self._returns, quote_annotation_strings=quote_annotation_strings)
        return text

    def _essence(self) -> tuple[Any, ...]:
        # The order of keyword-only parameters means nothing.
        return *sorted(self.parameters.values(), key=lambda p: (p.kind, p.name if p.kind == BY_NAME else "")), self._returns

    def __eq__(self, other: object) -> Any:
        return self._essence() == other._essence() if isinstance(other, Signature) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._essence())

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"
