"""Finds modules, and what is in them, by names that a script gives. The script's policy applies throughout."""

from typing import Any

import _capy


def load(name: str) -> Any:
    return __import__(name, fromlist=["*"])


def loaded(name: str) -> Any:
    """The module if it has been imported and the script may reach it, and otherwise None."""
    try:
        return load(name) if _capy.is_imported(name) else None
    except ImportError:
        return None


def load_start(name: str) -> tuple[Any, list[str]]:
    """Imports as much of a dotted name as is needed, and returns that module with the rest of the name."""
    path, *rest = name.split(".")
    module = load(path)
    while rest and not hasattr(module, rest[0]):
        try:
            module = load(path := f"{path}.{rest[0]}")
        except ImportError:
            break
        del rest[0]
    return module, rest


def resolve(name: str) -> Any:
    found, rest = load_start(name.replace(":", "."))
    for part in rest:
        found = getattr(found, part)
    return found


def globals_of(module: Any) -> dict[str, Any]:
    """A copy of the members, without the dunders."""
    return {name: getattr(module, name) for name in dir(module) if not (name.startswith("__") and name.endswith("__"))}
