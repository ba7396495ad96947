"""Time capy grade against one CPython process a sample, on problems like LeetCode's.

usage: grade.py CAPY PYTHON [PROBLEMS SAMPLES]

Each side grades one sample at a time, and their verdicts must agree. The files, if they are
given, have LeetCodeDataset's layout. Without them, the problems below are used.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

SAMPLE_COUNT = 400
ASSERTIONS = 20
PROMPT = "".join(f"from {module} import *\n" for module in ("typing", "collections", "functools", "itertools", "heapq", "bisect"))

# Each is the body of solve(self, nums, k), with the edit that makes it wrong.
SOLUTIONS = [
    (
        """seen, total, count = Counter([0]), 0, 0
        for n in nums:
            total += n
            count += seen[total - k]
            seen[total] += 1
        return count""",
        ("total - k", "total + k"),
    ),
    (
        """tails = []
        for n in nums:
            at = bisect_left(tails, n)
            tails[at : at + 1] = [n]
        return len(tails)""",
        ("bisect_left", "bisect_right"),
    ),
    (
        """window, best = deque(), []
        for i, n in enumerate(nums):
            while window and nums[window[-1]] <= n:
                window.pop()
            window.append(i)
            if window[0] <= i - k:
                window.popleft()
            best.append(nums[window[0]])
        return best[k - 1 :]""",
        ("<= i - k", "< i - k"),
    ),
    (
        """@cache
        def best(i, left):
            if i >= len(nums) or not left:
                return 0
            return max(best(i + 1, left), nums[i] + best(i + 2, left - 1))
        return best(0, k)""",
        ("i + 2", "i + 1"),
    ),
    (
        """heap = [(-count, n) for n, count in Counter(nums).items()]
        heapify(heap)
        return [heappop(heap)[1] for _ in range(min(k, len(heap)))]""",
        ("-count", "count"),
    ),
]


def write_files(folder: Path) -> tuple[Path, Path]:
    """Write the problems, and samples of which one in four is wrong."""
    generator = random.Random(1)
    problems, programs = [], []
    for task, (body, edit) in enumerate(SOLUTIONS):
        code = f"class Solution:\n    def solve(self, nums: List[int], k: int):\n        {body}\n"
        names: dict[str, Any] = {}
        exec(PROMPT + code, names)  # noqa: S102 - the code is this file's own
        test = "def check(candidate):\n"
        for _ in range(ASSERTIONS):
            nums, k = generator.choices(range(-9, 20), k=generator.randint(5, 30)), generator.randint(1, 5)
            test += f"    assert candidate(nums={nums}, k={k}) == {names['Solution']().solve(nums, k)}\n"
        problems.append({"task_id": task, "prompt": PROMPT, "entry_point": "Solution().solve", "test": test})
        programs += [{"task_id": task, "completion": text} for text in (code, code, code, code.replace(*edit))]
    samples = programs * (SAMPLE_COUNT // len(programs))
    paths = folder / "problems.jsonl", folder / "samples.jsonl"
    for path, records in zip(paths, (problems, samples), strict=True):
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return paths


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def grade_in_cpython(python: str, problems: Path, samples: Path) -> tuple[float, list[bool]]:
    """-I and -S leave out site-packages, so that CPython starts as fast as it can."""
    by_id = {problem["task_id"]: problem for problem in read(problems)}
    programs = []
    for sample in read(samples):
        problem = by_id[sample["task_id"]]
        programs.append(f"{problem['prompt']}\n{sample['completion']}\n{problem['test']}\ncheck({problem['entry_point']})".encode())
    began = time.perf_counter()
    runs = [subprocess.run([python, "-I", "-S", "-"], input=program, capture_output=True, check=False) for program in programs]
    return time.perf_counter() - began, [run.returncode == 0 for run in runs]


def grade_in_capy(capy: str, problems: Path, samples: Path) -> tuple[float, list[bool]]:
    began = time.perf_counter()
    run = subprocess.run([capy, "grade", "-q", "--workers=1", problems, samples], stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - began, [json.loads(line)["passed"] for line in run.stdout.splitlines()]


def main(capy: str, python: str, *given: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        problems, samples = map(Path, given) if given else write_files(Path(folder))
        ours, verdicts = grade_in_capy(capy, problems, samples)
        theirs, wanted = grade_in_cpython(python, problems, samples)
    if verdicts != wanted:
        sys.exit(f"the verdicts differ on the samples {[n for n, verdict in enumerate(verdicts) if verdict != wanted[n]]}")
    print(f"{len(wanted)} samples, of which {sum(wanted)} pass")
    print(f"capy grade  {ours / len(wanted) * 1000:6.2f} ms a sample")
    print(f"CPython     {theirs / len(wanted) * 1000:6.2f} ms a sample")
    print(f"capy is {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
