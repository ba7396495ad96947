"""Prints the public names of the given modules, and those that each of their classes adds to its bases'."""

import hashlib
import importlib
import sys
from collections.abc import Iterable
from types import ModuleType


def public(names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("_"))


def show_class(label: str, cls: type) -> None:
    if names := public(set(dir(cls)).difference(*map(dir, cls.__bases__))):
        print(label, *names)


def show_module(name: str) -> None:
    module = importlib.import_module(name)
    members = {member: getattr(module, member) for member in public(getattr(module, "__all__", dir(module)))}
    print(name, *(member for member, value in members.items() if not isinstance(value, ModuleType)))
    for member, value in members.items():
        if isinstance(value, type) and (value.__name__ == member or name == "types"):
            show_class(f"{name}.{member}", value)


def main() -> None:
    for name in ["builtins", *sys.argv[1:]]:
        show_module(name)
    empty: dict[int, int] = {}
    for example in empty.keys(), empty.items(), empty.values(), hashlib.sha1():
        show_class(type(example).__name__, type(example))


if __name__ == "__main__":
    main()
