"""Sort a graph topologically."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any

__all__ = ["CycleError", "TopologicalSorter"]


class CycleError(ValueError):
    """The graph has a cycle. args[1] lists one, and starts and ends with the same node."""


class TopologicalSorter:
    """Hand out each node of a graph once its predecessors are done."""

    def __init__(self, graph: Mapping[Any, Iterable[Any]] | None = None) -> None:
        self._followers: dict[Any, list[Any]] = {}
        self._waits_for: dict[Any, int] = {}
        self._ready: list[Any] | None = None
        self._handed_out: set[Any] = set()
        self._finished: set[Any] = set()
        if graph is not None:
            for node, before in graph.items():
                self.add(node, *before)

    def __class_getitem__(cls, node_type: Any) -> object:
        from types import GenericAlias

        return GenericAlias(cls, node_type)

    def add(self, node: Any, *predecessors: Any) -> None:
        """Add a node, and nodes that must come before it."""
        if self._ready is not None:
            raise ValueError("Nodes cannot be added after a call to prepare()")
        self._followers.setdefault(node, [])
        self._waits_for[node] = self._waits_for.get(node, 0) + len(predecessors)
        for earlier in predecessors:
            self._followers.setdefault(earlier, []).append(node)

    def prepare(self) -> None:
        """Finish the graph. After a CycleError, the nodes that no cycle blocks can still be had."""
        if self._handed_out:
            raise ValueError("cannot prepare() after starting sort")
        self._ready = [node for node in self._followers if not self._waits_for.get(node)]
        if cycle := self._some_cycle():
            raise CycleError("nodes are in a cycle", cycle)

    def _some_cycle(self) -> list[Any]:
        cleared: set[Any] = set()
        path: dict[Any, None] = {}
        choices = [iter(self._followers)]
        while choices:
            for node in choices[-1]:
                if node in path:
                    walked = list(path)
                    return [*walked[walked.index(node) :], node]
                if node not in cleared:
                    path[node] = None
                    choices.append(iter(self._followers[node]))
                    break
            else:
                choices.pop()
                if path:
                    cleared.add(path.popitem()[0])
        return []

    def _prepared(self) -> list[Any]:
        if self._ready is None:
            raise ValueError("prepare() must be called first")
        return self._ready

    def get_ready(self) -> tuple[Any, ...]:
        """Return the nodes that have become ready since the last call."""
        batch, self._ready = tuple(self._prepared()), []
        self._handed_out.update(batch)
        return batch

    def is_active(self) -> bool:
        """Report whether a node is ready, or has been handed out and is not done."""
        return bool(self._prepared()) or len(self._finished) < len(self._handed_out)

    def __bool__(self) -> bool:
        return self.is_active()

    def done(self, *nodes: Any) -> None:
        """Mark nodes from get_ready as done, which may make others ready."""
        ready = self._prepared()
        for node in nodes:
            if node in self._finished:
                raise ValueError(f"node {node!r} was already marked done")
            if node not in self._handed_out:
                reason = "passed out (still not ready)" if node in self._followers else "added using add()"
                raise ValueError(f"node {node!r} was not {reason}")
            self._finished.add(node)
            for later in self._followers[node]:
                self._waits_for[later] -= 1
                if not self._waits_for[later]:
                    ready.append(later)

    def static_order(self) -> Iterator[Any]:
        """Yield every node after its predecessors."""
        self.prepare()
        while batch := self.get_ready():
            yield from batch
            self.done(*batch)
