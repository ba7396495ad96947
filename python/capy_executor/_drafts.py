"""The copies that the host is given of the records that a script has changed."""

import copy
import operator
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from ._objects import Kept


@dataclass(slots=True)
class _Draft:
    kept: Kept
    record: object
    # The fields that have the script's values. The others share the original's.
    changed: list[str]
    seen: dict[str, list[object]]

    def look(self) -> dict[str, list[object]]:
        """Return what each attribute holds."""
        names = {*self.kept.host.fields, *getattr(self.record, "__dict__", ())}
        values = {name: getattr(self.record, name) for name in names if _is_stored(self.record, name)}
        return {name: list(_flatten(value, set())) if name in self.changed else [value] for name, value in values.items()}


def _is_stored(record: object, name: str) -> bool:
    return not isinstance(getattr(type(record), name, None), property) and hasattr(record, name)


def _flatten(value: object, seen: set[int]) -> Iterator[object]:
    yield value
    if isinstance(value, (list, tuple, set, dict, deque)) and id(value) not in seen:
        seen.add(id(value))
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _flatten(item, seen)
        yield Ellipsis


class Drafts:
    """A script cannot change the host's record, but a tool can. So what a tool does to a copy is done to the original too."""

    def __init__(self) -> None:
        self.open: list[_Draft] = []

    def make(self, kept: Kept, fields: list[object], changed: list[str]) -> object:
        """Return the record as it is now, with the fields that the script has changed."""
        record = copy.copy(kept.value)
        if record is kept.value:
            raise TypeError(f"a {kept.host.cls.__name__} cannot be copied, and so cannot be changed")
        for name, field in zip(kept.host.fields, fields):
            if name in changed and not isinstance(getattr(kept.host.cls, name, None), property):
                object.__setattr__(record, name, field)
        draft = _Draft(kept, record, changed, {})
        draft.seen = draft.look()
        self.open.append(draft)
        return record

    def carry_back(self) -> None:
        """Give each original the attributes that have changed in its copy."""
        for draft in self.open:
            before, draft.seen = draft.seen, draft.look()
            for name, now in draft.seen.items():
                if len(now) != len(before.get(name, ())) or not all(map(operator.is_, now, before[name])):
                    object.__setattr__(draft.kept.value, name, now[0])
                    draft.kept.assigned += (name,)
