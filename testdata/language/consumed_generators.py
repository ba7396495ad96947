"""Generator expressions that a builtin consumes at once, and loops whose iterators are used again."""

import enum
from fractions import Fraction


class Level(enum.IntEnum):
    LOW = 1


class Loud:
    def __init__(self, n):
        self.n = n

    def __bool__(self):
        print("  bool", self.n, any(n for n in (0, self.n)))
        return bool(self.n)

    def __radd__(self, other):
        print("  radd", other, sum(n for n in range(4)))
        return self.n

    def __repr__(self):
        return f"Loud({self.n!r})"


def attempt(work):
    try:
        return work()
    except (TypeError, ValueError, RuntimeError, StopIteration, ZeroDivisionError) as e:
        return f"{type(e).__name__}: {e}"


for items in [
    [], [3], [2, 7, -1, 7], [True, 1, False, 0], [1, True], [False, False], [True, True], [2**62, 2**62, 2**62, -(2**63), 0.1],
    [1, 0.1, 0.2, 0.3, 1e100, -1e100], [Level.LOW] + [0.1] * 10, [1, 2j, 0.1], [1, 1.0, 2, 2.0], [1, Fraction(1, 3), 2],
    [1, None], [1, "a"], "bca", ["ab", "c"], [(2, 1), (1, 2)], [1, Loud(0), Loud(2), 3], [Loud("a"), "b"], range(32), range(33, 0, -1),
    [float("nan"), 1], [1, float("nan"), 0],
]:
    print(items)
    for work in [
        lambda: sum(x for x in items), lambda: any(x for x in items), lambda: all(x for x in items),
        lambda: min(x for x in items), lambda: max(x for x in items), lambda: list(x for x in items),
        lambda: tuple(x for x in items), lambda: sorted(x for x in items), lambda: "-".join(x for x in items),
        lambda: len(set(x for x in items)), lambda: len(frozenset(x for x in items)), lambda: next(x for x in items),
        lambda: len(dict((x, i) for i, x in enumerate(items))),
    ]:
        print(" ", attempt(work))

grid = [[1, 2], [3, 4, 5], []]
print(sum(sum(x for x in row) for row in grid), max(min((x for x in row), default=0) + sum(x for x in row) for row in grid))
print(list(list(x for x in row) for row in grid), "|".join(",".join(str(x) for x in row) for row in grid))
print(sum(x for x in (y * 2 for y in range(5))), sum(x for row in grid for x in row if x != 3), sum(x for x in (grid[0] if grid else ())))
print(set(x * 37 % 101 for x in range(70)), set(x for x in [8, (1,), 16, 1.0, 1, 24, 0]), attempt(lambda: set(x for x in [1, []])))
print(b"".join(x for x in [b"a", b"b"]), attempt(lambda: str.join(x for x in "ab")), len("".join(str(n) for n in range(5000))))
print(attempt(lambda: sum(1 // x for x in (1, 0))), attempt(lambda: list(next(iter(row)) for row in grid)), sum(x for x in (1, 2)))

source = iter(range(10))
print(any(x > 2 for x in source), next(source), all(x < 6 for x in source), list(source))
print(any((last := x) > 2 for x in range(9)), last)

thunks = list((lambda: x) for x in range(3)) + list((lambda: x) for x in "ab")
print([thunk() for thunk in thunks])


def depth(n):
    return 1 + max(depth(n - 1) for _ in range(2)) if n else 0


print(depth(11))


def keeping(sum):
    kept = sum(x for x in "abc"), sum(x for x in range(3))
    max(x for x in (1, 2))
    return [list(each) for each in kept]


print(keeping(lambda each: each), keeping(iter), keeping(enumerate))


def loops(text, table):
    seen = []
    for i, c in enumerate(text, 5):
        for j, d in enumerate(text):
            if j > 1:
                break
            for e in c + d:
                seen.append(f"{i}{j}{e}")
    for pair in enumerate(list(text)):
        seen.append(pair)
    waiting = (pair for pair in enumerate(text))
    seen.append(next(waiting))
    for i, _ in enumerate((1, 2), 2**63 - 1):
        seen.append(i)
    seen += [*waiting, *(k for k in table.keys()), *(v for v in table.values()), *[item for item in table.items()]]
    return seen


print(loops("aé€", {1: 2, 3: 4}))
try:
    table = {1: 2}
    for key, _ in table.items():
        table[key + 1] = 0
except RuntimeError as e:
    print(e)
