"""Paths as text, as bytes and as objects."""

import abc
import types
from typing import Any

import _files


class PathLike(abc.ABC):
    __module__ = "os"
    __slots__ = ()

    @abc.abstractmethod
    def __fspath__(self) -> Any:
        raise NotImplementedError

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        is_path = cls is PathLike and getattr(other, "__fspath__", None) is not None
        return is_path or NotImplemented

    def __class_getitem__(cls, item: Any) -> Any:
        return types.GenericAlias(cls, item)


def fsdecode(filename: Any) -> str:
    given: str | bytes = _files.fspath(filename)
    return given if isinstance(given, str) else given.decode("utf-8", "surrogateescape")


def fsencode(filename: Any) -> bytes:
    given: str | bytes = _files.fspath(filename)
    return given if isinstance(given, bytes) else given.encode("utf-8", "surrogateescape")


def spelt_like(model: Any, text: str) -> Any:
    """Return text as bytes if the path model is bytes."""
    return text if isinstance(_files.fspath(model), str) else fsencode(text)
