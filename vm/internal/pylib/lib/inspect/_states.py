"""Where a generator or a coroutine stands, and the flags of a function's code."""

from typing import Any

import _capy

CO_OPTIMIZED, CO_NEWLOCALS, CO_VARARGS, CO_VARKEYWORDS, CO_NESTED, CO_GENERATOR = 0x1, 0x2, 0x4, 0x8, 0x10, 0x20
CO_COROUTINE, CO_ITERABLE_COROUTINE, CO_ASYNC_GENERATOR, CO_HAS_DOCSTRING, CO_METHOD = 0x80, 0x100, 0x200, 0x4000000, 0x8000000

GEN_CREATED, GEN_RUNNING, GEN_SUSPENDED, GEN_CLOSED = "GEN_CREATED", "GEN_RUNNING", "GEN_SUSPENDED", "GEN_CLOSED"
CORO_CREATED, CORO_RUNNING, CORO_SUSPENDED, CORO_CLOSED = "CORO_CREATED", "CORO_RUNNING", "CORO_SUSPENDED", "CORO_CLOSED"
AGEN_CREATED, AGEN_RUNNING, AGEN_SUSPENDED, AGEN_CLOSED = "AGEN_CREATED", "AGEN_RUNNING", "AGEN_SUSPENDED", "AGEN_CLOSED"


def _state(subject: object, running: bool, suspended: bool) -> str:
    if running:
        return "RUNNING"
    if suspended:
        return "SUSPENDED"
    return "CLOSED" if _capy.is_finished(subject) else "CREATED"


def getgeneratorstate(generator: Any) -> str:
    return "GEN_" + _state(generator, generator.gi_running, generator.gi_suspended)


def getcoroutinestate(coroutine: Any) -> str:
    return "CORO_" + _state(coroutine, coroutine.cr_running, coroutine.cr_suspended)


def getasyncgenstate(agen: Any) -> str:
    return "AGEN_" + _state(agen, agen.ag_running, agen.ag_suspended)
