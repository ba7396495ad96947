"""Prints every name of the given modules and of their classes, as package cpython reads them."""

import collections
import csv
import hashlib
import importlib
import io
import pkgutil
import re
import sys
import types

OWNERS: dict[str, set[str]] = collections.defaultdict(set)
IMMUTABLE = 1 << 8
# Every class has these, and whether an instance shows them is not a gap of any one class.
COMMON = {*dir(object), "__dict__", "__module__", "__slots__", "__weakref__", "__firstlineno__", "__static_attributes__"}


def add_class(cls: type) -> None:
    common = COMMON | set(dir(BaseException)) if issubclass(cls, BaseException) and cls is not BaseException else COMMON
    if not cls.__flags__ & IMMUTABLE:
        OWNERS["(mutable)"].add(cls.__name__)
    assigned = (name for base in cls.__mro__ for name in getattr(base, "__static_attributes__", ()))
    OWNERS["." + cls.__name__] |= {*dir(cls), *assigned} - common


def add_module(name: str) -> None:
    module = importlib.import_module(name)
    OWNERS[name] |= {*dir(module), *getattr(module, "__all__", ())}
    OWNERS[name + "*"] |= {*getattr(module, "__all__", ())}
    OWNERS[name + "."] |= {found.name for found in pkgutil.iter_modules(getattr(module, "__path__", []))}
    for member in sorted(OWNERS[name]):
        if isinstance(value := getattr(module, member, None), type):
            add_class(value)
        elif isinstance(value, types.ModuleType) and member.startswith("_"):
            OWNERS["(modules)"].add(member)


def main() -> None:
    for name in ["builtins", "urllib", *sys.argv[1:]]:
        add_module(name)
    empty: dict[int, int] = {}
    for example in (empty.keys(), empty.items(), empty.values(), hashlib.sha1(), csv.reader([]), csv.writer(io.StringIO()),
                    re.compile("").scanner(""), sys.version_info, sys.float_info, sys.hash_info, sys.flags):  # type: ignore[attr-defined]
        add_class(type(example))
    OWNERS[".type"] |= {"__firstlineno__", "__static_attributes__"}
    OWNERS["__main__"] |= {*vars(types.ModuleType("")), "__builtins__", "__cached__", "__file__"}
    for owner, names in sorted(OWNERS.items()):
        if names:
            print(owner, *sorted(names))


if __name__ == "__main__":
    main()
