"""Predicates that tell what kind of thing an object is."""

import types
from collections.abc import Awaitable
from functools import partial
from typing import Any

import _capy

_MAX_WRAPPERS = 100  # partials can be made to form a cycle

# These are written in Go, so no flag of theirs says that they are coroutine functions.
_OF_ASYNCIO = (
    "sleep", "to_thread", "wait", "wait_for", "create_subprocess_exec", "create_subprocess_shell", "open_connection",
    "open_unix_connection", "start_server", "start_unix_server", "Barrier.abort", "Barrier.reset", "Barrier.wait",
    "Condition.wait", "Condition.wait_for", "Event.wait", "Lock.acquire", "Queue.get", "Queue.join", "Queue.put",
    "Semaphore.acquire",
)  # fmt: skip


def ismodule(object: Any) -> bool:
    return isinstance(object, types.ModuleType)


def isclass(object: Any) -> bool:
    return isinstance(object, type)


def isfunction(object: Any) -> bool:
    return isinstance(object, types.FunctionType) or _capy.class_in_cpython(object) is types.FunctionType


def ismethod(object: Any) -> bool:
    return isinstance(object, types.MethodType)


def isbuiltin(object: Any) -> bool:
    return isinstance(object, types.BuiltinFunctionType) and not isfunction(object)


def ismethodwrapper(object: Any) -> bool:
    return isinstance(object, types.MethodWrapperType)


def isgenerator(object: Any) -> bool:
    return isinstance(object, types.GeneratorType)


def iscoroutine(object: Any) -> bool:
    return isinstance(object, types.CoroutineType)


def isasyncgen(object: Any) -> bool:
    return isinstance(object, types.AsyncGeneratorType)


def isawaitable(object: Any) -> bool:
    return isinstance(object, Awaitable)


def istraceback(object: Any) -> bool:
    return isinstance(object, types.TracebackType)


def iscode(object: Any) -> bool:
    return isinstance(object, types.CodeType)


def isframe(object: Any) -> bool:
    return isinstance(object, types.FrameType)


def ismemberdescriptor(object: Any) -> bool:
    return isinstance(object, types.MemberDescriptorType)


def isgetsetdescriptor(object: Any) -> bool:
    return isinstance(object, types.GetSetDescriptorType)


def isdatadescriptor(object: Any) -> bool:
    return not isclass(object) and (hasattr(type(object), "__set__") or hasattr(type(object), "__delete__"))


def ismethoddescriptor(object: Any) -> bool:
    if isinstance(object, (type, types.FunctionType, types.MethodType, partial)):
        return False
    return hasattr(type(object), "__get__") and not isdatadescriptor(object)


def isroutine(object: Any) -> bool:
    return isfunction(object) or ismethod(object) or isbuiltin(object) or ismethoddescriptor(object) or ismethodwrapper(object)


def isabstract(object: Any) -> bool:
    return isclass(object) and hasattr(object, "__abstractmethods__") and bool(object.__abstractmethods__)


def _underlying(function: Any) -> Any:
    for _ in range(_MAX_WRAPPERS):
        if type(function) is types.MethodType:
            function = function.__func__
        elif issubclass(type(function), partial):
            function = function.func
        else:
            break
    return function


def isgeneratorfunction(obj: Any) -> bool:
    return _capy.result_class(_underlying(obj)) is types.GeneratorType


def isasyncgenfunction(obj: Any) -> bool:
    return _capy.result_class(_underlying(obj)) is types.AsyncGeneratorType


def iscoroutinefunction(obj: Any) -> bool:
    function = _underlying(obj)
    if _capy.result_class(function) is types.CoroutineType:
        return True
    if type(function) in (types.BuiltinFunctionType, types.MethodDescriptorType) and function.__qualname__ in _OF_ASYNCIO:
        import asyncio
        from functools import reduce

        return function is reduce(getattr, function.__qualname__.split("."), asyncio)
    return not isclass(function) and _capy.static_attribute(function, "_is_coroutine_function", None) is True


def markcoroutinefunction(func: Any) -> Any:
    (func.__func__ if ismethod(func) else func)._is_coroutine_function = True
    return func
