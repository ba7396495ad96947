"""Time operations on live objects against a bare tool call, and larger jobs against plain CPython.

usage: PYTHONPATH=python python bench/live.py

It needs pandas and numpy. Each time is the least of several rounds, which take turns.
"""

import dataclasses
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

from capy_executor import CapyExecutor

ROUNDS = 5
OPERATIONS = 2000
PRELUDE = """
import numpy as np, pandas as pd
small, large = np.arange(4.0), np.arange(100_000.0)
frame = pd.DataFrame({"a": range(10_000), "b": 1.5})
"""
# The first is the measure of the others.
SMALL = ("nothing()", "small.ndim", "len(small)", "small[1]", "small.item(1)", "np.ndim(small)", "small + small", "small[1:]")
LARGE = (
    "for x in large: pass",
    "sum(x * x for x in large if x > 5)",
    "large.tolist()",
    "np.array(list(range(100_000)))",
    "frame.a.apply(lambda n: n + 1)",
    "frame.apply(lambda row: row['a'] * row['b'], axis=1)",
    "sum(row.a for row in frame.itertuples())",
    "sum(row.price for row in rows())",
)


@dataclasses.dataclass
class Row:
    """What a tool returns many of."""

    name: str
    price: float


def seconds(run: Callable[[str], object], code: str) -> float:
    """Return the time that one run of some code takes."""
    began = time.perf_counter()
    run(f"{code}\nNone")
    return time.perf_counter() - began


def main() -> None:
    """Print the three tables."""
    tools: dict[str, Any] = {"nothing": lambda: None, "rows": lambda: [Row(str(n), n / 2) for n in range(100_000)]}
    executor = CapyExecutor(host_modules=["numpy", "pandas"], additional_functions=tools, timeout_seconds=None)
    executor(PRELUDE)
    exec(PRELUDE, tools)  # noqa: S102

    rounds = [[seconds(executor, f"for _ in range({OPERATIONS}): {code}") for code in SMALL] for _ in range(ROUNDS)]
    times = [min(column) for column in zip(*rounds)]
    for code, each in zip(SMALL, times):
        print(f"{code:56} {each / OPERATIONS * 1e6:7.1f} us  {each / times[0]:5.2f} tool calls")

    for code in LARGE:
        ours = min(seconds(executor, code) for _ in range(2))
        theirs = min(seconds(lambda source: exec(source, tools), code) for _ in range(2))  # noqa: S102
        print(f"{code:56} {ours * 1e3:7.0f} ms  {ours / theirs:5.1f} times CPython")

    tracemalloc.start()
    for count in (1000, 100_000):
        tracemalloc.reset_peak()
        executor(f"for _ in range({count}): kept = small + small")
        print(f"peak of the host's heap over {count} new arrays: {tracemalloc.get_traced_memory()[1] // 1024} KiB")


if __name__ == "__main__":
    main()
