"""Signatures, members and kinds of live objects."""

from inspect._callables import FullArgSpec, get_annotations, getcallargs, getfullargspec, signature, unwrap
from inspect._kinds import (
    isabstract,
    isasyncgen,
    isasyncgenfunction,
    isawaitable,
    isbuiltin,
    isclass,
    iscode,
    iscoroutine,
    iscoroutinefunction,
    isdatadescriptor,
    isframe,
    isfunction,
    isgenerator,
    isgeneratorfunction,
    isgetsetdescriptor,
    ismemberdescriptor,
    ismethod,
    ismethoddescriptor,
    ismodule,
    isroutine,
    istraceback,
    markcoroutinefunction,
)  # fmt: skip
from inspect._members import cleandoc, getattr_static, getdoc, getmembers, getmembers_static, getmodule, getmro
from inspect._signatures import BoundArguments, Parameter, Signature, formatannotation

__all__ = [
    "BoundArguments", "FullArgSpec", "Parameter", "Signature", "cleandoc", "formatannotation", "get_annotations",
    "getattr_static", "getcallargs", "getdoc", "getfullargspec", "getmembers", "getmembers_static", "getmodule", "getmro",
    "isabstract", "isasyncgen", "isasyncgenfunction", "isawaitable", "isbuiltin", "isclass", "iscode", "iscoroutine",
    "iscoroutinefunction", "isdatadescriptor", "isframe", "isfunction", "isgenerator", "isgeneratorfunction",
    "isgetsetdescriptor", "ismemberdescriptor", "ismethod", "ismethoddescriptor", "ismodule", "isroutine", "istraceback",
    "markcoroutinefunction", "signature", "unwrap",
]  # fmt: skip
