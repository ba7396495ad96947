"""Keeps a script's functions out of pandas' options, which the whole of the host shares."""

from typing import Any

from ._expressions import RUNNING
from ._names import loaded
from ._objects import Lent


def _holds_lent(value: object) -> bool:
    return isinstance(value, Lent) or isinstance(value, dict) and any(isinstance(each, Lent) for each in value.values())


class _Section(dict[str, Any]):
    """Shows an option that needs the script, such as its float_format, only to that script's operations."""

    def __getitem__(self, name: str) -> Any:
        gate = RUNNING.get()
        return gate.options[id(self), name] if gate and (id(self), name) in gate.options else super().__getitem__(name)

    def __setitem__(self, name: str, value: Any) -> None:
        gate = RUNNING.get()
        if gate and _holds_lent(value):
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
