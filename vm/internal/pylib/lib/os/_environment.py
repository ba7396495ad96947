"""The environment, which is made up and belongs to the run. It has what a program may count on under Linux."""

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"str expected, not {type(text).__name__}")
    return text


class _Environ(MutableMapping[str, str]):
    __module__ = "os"

    def __init__(self) -> None:
        self._variables: dict[str, str] = {
            "HOME": "/work", "HOSTNAME": "localhost", "LANG": "C.UTF-8", "LOGNAME": "user", "PATH": "/usr/local/bin:/usr/bin:/bin",
            "PWD": "/work", "SHELL": "/bin/sh", "TERM": "dumb", "USER": "user",
        }  # fmt: skip

    def __getitem__(self, key: str) -> str:
        return self._variables[_checked(key)]

    def __setitem__(self, key: str, value: str) -> None:
        if "\0" in _checked(key) + _checked(value):
            raise ValueError("embedded null byte")
        if "=" in key:
            raise ValueError("illegal environment variable name")
        self._variables[key] = value

    def __delitem__(self, key: str) -> None:
        del self._variables[_checked(key)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.copy())

    def __len__(self) -> int:
        return len(self._variables)

    def __repr__(self) -> str:
        return f"environ({self._variables})"

    def __or__(self, other: Mapping[str, str]) -> Any:
        return self._variables | dict(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Mapping[str, str]) -> Any:
        return dict(other) | self._variables if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Mapping[str, str]) -> Any:
        self.update(other)
        return self

    def copy(self) -> dict[str, str]:
        return self._variables.copy()


environ = _Environ()
