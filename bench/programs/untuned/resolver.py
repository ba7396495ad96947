"""Resolve versioned package requirements by backtracking and plan the install order."""
import operator
import random
from typing import Iterator, NamedTuple, Optional

SCALE = 1000

COMPARISONS = {">=": operator.ge, "<=": operator.le, "!=": operator.ne, "<": operator.lt}


class Version(NamedTuple):
    major: int
    minor: int

    @classmethod
    def parse(cls, text: str) -> "Version":
        return cls(*map(int, text.split(".")))

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"


class Requirement:
    def __init__(self, line: str) -> None:
        self.name, _, spec = line.partition(" ")
        self._clauses = []
        for clause in filter(None, spec.split(",")):
            symbol, version = clause.strip().split()
            self._clauses.append((COMPARISONS[symbol], Version.parse(version)))

    def __contains__(self, version: Version) -> bool:
        return all(compare(version, bound) for compare, bound in self._clauses)


class TooComplex(Exception):
    """The search was abandoned."""


class Resolver:
    def __init__(self, index: dict, *, budget: int = 400) -> None:
        self.index = index
        self.budget = budget
        self.steps = 0

    def solve(self, pending: list[Requirement], pinned: dict) -> Optional[dict]:
        if not pending:
            return pinned
        self.steps += 1
        if self.steps > self.budget:
            raise TooComplex(pending[0].name)
        wanted, *rest = pending
        if wanted.name in pinned:
            return self.solve(rest, pinned) if pinned[wanted.name] in wanted else None
        releases = self.index[wanted.name]
        for version in sorted(releases, reverse=True):
            if version in wanted:
                needs = [Requirement(line) for line in releases[version]]
                solution = self.solve(needs + rest, {**pinned, wanted.name: version})
                if solution is not None:
                    return solution
        return None

    def install_order(self, name: str, pinned: dict, seen: set) -> Iterator[str]:
        if name not in seen:
            seen.add(name)
            for line in self.index[name][pinned[name]]:
                yield from self.install_order(line.split()[0], pinned, seen)
            yield f"{name}=={pinned[name]}"


def make_index(rng: random.Random) -> dict:
    specs = ["", " >= 1.1", " >= 2.0", " >= 1.0, < 3.0", " != 3.1", " <= 2.1", " >= 2.1, != 3.0"]
    index: dict = {}
    for stem in ("io", "net", "text", "math", "gui", "web"):
        for suffix in ("core", "kit", "lib", "tools", "x"):
            older = list(index)
            index[stem + suffix] = {
                Version(major, minor): [
                    name + rng.choice(specs) for name in rng.sample(older, min(len(older), 2))
                ]
                for major in range(1, 4)
                for minor in range(rng.randint(1, 3))
            }
    return index


def main() -> None:
    rng = random.Random(440)
    index = make_index(rng)
    outcomes = dict.fromkeys(("solved", "impossible", "abandoned"), 0)
    steps, installed, plan = 0, 0, []
    for _ in range(SCALE):
        roots = rng.sample(list(index), 3)
        resolver = Resolver(index)
        try:
            pinned = resolver.solve([Requirement(name) for name in roots], {})
        except TooComplex:
            outcomes["abandoned"] += 1
        else:
            outcomes["solved" if pinned else "impossible"] += 1
            if pinned:
                seen: set = set()
                plan = [p for root in roots for p in resolver.install_order(root, pinned, seen)]
                installed += len(plan)
        steps += resolver.steps
    print(outcomes, f"steps={steps} installed={installed}", " ".join(plan[:8]), sep="\n")


if __name__ == "__main__":
    main()
