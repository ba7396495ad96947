"""Keeps a script's functions out of the settings of libraries, which the whole of the host shares."""

from collections.abc import Callable
from contextvars import Context, ContextVar, copy_context
from typing import Any

from ._classes import Message
from ._expressions import RUNNING
from ._lent import Lent
from ._names import loaded


def _differences(context: Context, base: Context) -> dict[ContextVar[Any], Any]:
    return {variable: value for variable, value in context.items() if variable not in base or base[variable] is not value}


class OwnContext:
    """Gives operations the host's context variables, and keeps what they set, as numpy's print options, from the host."""

    def __init__(self) -> None:
        self._hosts, self._own, self._is_entered = Context(), Context(), False

    def run(self, operate: Callable[[Message], Message], params: Message) -> Message:
        """Do an operation, which may be inside another."""
        if self._is_entered:
            return operate(params)
        hosts = copy_context()
        if len(hosts) != len(self._hosts) or _differences(hosts, self._hosts):
            settings = _differences(self._own, self._hosts)
            self._hosts, self._own = hosts, hosts.copy()
            for variable, value in settings.items():
                self._own.run(variable.set, value)
        self._is_entered = True
        try:
            return self._own.run(operate, params)
        finally:
            self._is_entered = False


def lent_in(value: object) -> list[Lent]:
    """Return the script's objects in the value of an option."""
    return [each for each in (value.values() if isinstance(value, dict) else [value]) if isinstance(each, Lent)]


class _Section(dict[str, Any]):
    """Shows an option that needs the script, such as its float_format, only to that script's operations."""

    def __getitem__(self, name: str) -> Any:
        gate = RUNNING.get()
        return gate.options[id(self), name] if gate and (id(self), name) in gate.options else super().__getitem__(name)

    def __setitem__(self, name: str, value: Any) -> None:
        gate = RUNNING.get()
        if gate and lent_in(value):
            gate.options[id(self), name] = value
            return
        if gate:
            gate.options.pop((id(self), name), None)
        super().__setitem__(name, value)


def scope_options() -> None:
    """Replace the sections whose options can be functions, once pandas is loaded."""
    options = loaded("pandas._config.config._global_config") or {}
    for parent, name in ((options, "display"), (options.get("styler", {}), "format")):
        if type(parent.get(name)) is dict:
            parent[name] = _Section(parent[name])
