"""The copies that an operation is given of the script's containers and buffers, and what it does to them."""

import io
import operator
import sys
from collections import deque
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ._encode import MUTABLE, SCALARS
from ._lent import Borrowed, Lent

Path = tuple[object, ...]

# Arguments of other classes have nothing to note.
NOTED = (tuple, bytearray, *MUTABLE)


def _contents(container: Any) -> list[object]:
    return [*container, *container.values()] if isinstance(container, dict) else list(container)


class Arguments:
    """Notes what each container in a call's arguments holds. kept has the ids of the host's own, which are no copies."""

    def __init__(self, args: list[Any], kept: Container[int]) -> None:
        self._kept = kept
        self.paths: dict[int, Path] = {}
        self._copies: list[Any] = []
        self._before: list[list[object]] = []
        self._visit(args, ())
        self._indexes = {id(each): index for index, each in enumerate(self._copies)}
        self._references = list(map(sys.getrefcount, self._copies))

    def _visit(self, container: Any, path: Path) -> None:
        is_dict = isinstance(container, dict)
        if SCALARS.issuperset(map(type, container.values() if is_dict else container)):
            return
        for key, item in container.items() if is_dict else enumerate(container):
            if isinstance(item, NOTED) and id(item) not in self._kept:
                if not isinstance(item, tuple):
                    self.paths[id(item)] = (*path, key)
                    self._copies.append(item)
                    self._before.append(_contents(item))
                self._visit(item, (*path, key))

    def forget_kept(self, uses: Mapping[int, int]) -> bool:
        """Forget the copies in an outcome that the host has also kept, as setdefault does, and report whether there were any.

        uses says how often the outcome refers to each. The script's changes to such a one must reach the host.
        """
        counts = zip(map(id, self._copies), list(map(sys.getrefcount, self._copies)), self._references)
        kept = [key for key, now, before in counts if key in uses and now > before + uses[key]]
        for key in kept:
            del self.paths[key]
        return bool(kept)

    def has_changed(self, key: int) -> bool:
        """Report whether the copy with this id holds other items now."""
        now, before = _contents(self._copies[self._indexes[key]]), self._before[self._indexes[key]]
        return len(now) != len(before) or not all(map(operator.is_, now, before))

    def changes(self) -> Iterator[list[object]]:
        """Yield the path and a plain copy of each container that holds other items now."""
        for container in self._copies:
            if self.has_changed(id(container)):
                yield [list(self.paths[id(container)]), dict(container) if isinstance(container, dict) else list(container)]


@dataclass(slots=True)
class _Mirror:
    buffer: Any
    original: Any
    content: str | bytes = ""
    position: int = 0


class Buffers:
    """Gives a library a real StringIO or BytesIO for the script's, and after each operation copies back what has changed.

    A library may keep the buffer, as PIL does, and read it after the step has ended.
    """

    def __init__(self) -> None:
        self._mirrors: dict[int, _Mirror] = {}

    def originals(self) -> Iterator[tuple[int, Lent]]:
        """Yield the id of each buffer, and the script's that it stands for."""
        return ((id(mirror.buffer), mirror.original) for mirror in self._mirrors.values())

    def replace(self, argument: Any) -> Any:
        """Return a real buffer if an argument is one of the script's, and otherwise the argument."""
        cls = type(argument)
        if not isinstance(argument, Lent) or cls.__module__ != "_io" or cls.__name__ not in ("StringIO", "BytesIO"):
            return argument
        content, position = argument.getvalue(), argument.tell()
        mirror = self._mirrors.get(argument._lent_id)
        if mirror is None or mirror.buffer.closed:
            mirror = self._mirrors[argument._lent_id] = _Mirror(
                (io.StringIO if isinstance(content, str) else io.BytesIO)(), argument
            )
        if content != mirror.content:
            _fill(mirror.buffer, content)
        mirror.buffer.seek(position)
        mirror.content, mirror.position = content, position
        return mirror.buffer

    def copy_back(self) -> None:
        """Bring the script's buffers up to date, and forget those that no library has any more."""
        for number, mirror in list(self._mirrors.items()):
            is_dropped = sys.getrefcount(mirror.buffer) <= _UNUSED
            if is_dropped or mirror.buffer.closed:
                self._mirrors.pop(number, None)
            if mirror.buffer.closed:
                mirror.original.close()
                continue
            content, position = mirror.buffer.getvalue(), mirror.buffer.tell()
            is_written, is_moved = content != mirror.content, position != mirror.position
            mirror.content, mirror.position = content, position
            if (is_written or is_moved) and not mirror.original.closed:
                if is_written:
                    _fill(mirror.original, content)
                mirror.original.seek(position)

    def keep_only(self, borrowed: Borrowed) -> None:
        """Forget the buffers that the script no longer has, after a restore."""
        self._mirrors = {number: mirror for number, mirror in self._mirrors.items() if borrowed.has(mirror.original)}

    def __bool__(self) -> bool:
        return bool(self._mirrors)


def _count_unused() -> int:
    mirror = _Mirror(deque(), None)
    return sys.getrefcount(mirror.buffer)


_UNUSED = _count_unused()


def _fill(buffer: Any, content: str | bytes) -> None:
    buffer.seek(0)
    buffer.truncate()
    buffer.write(content)
