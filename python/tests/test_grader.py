"""Grader against the capy command that $CAPY_BINARY names."""

import json
import os
import tempfile
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Timer
from typing import Any

from capy_executor import Grader, GraderError

PROBLEMS = [{"task_id": n, "test_list": [f"assert f() == {n}"]} for n in range(8)]


def sample(task: int, answer: object) -> dict[str, Any]:
    return {"task_id": task, "solution": f"def f(): return {answer}"}


class GraderTest(unittest.TestCase):
    def setUp(self) -> None:
        self.grader = Grader(PROBLEMS, flags=["--workers=2"])
        self.addCleanup(self.grader.close)

    def verdicts(self, *samples: dict[str, Any]) -> list[bool | None]:
        return [result["passed"] for result in self.grader.grade(samples)]

    def test_a_file_of_problems(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "problems.json")
            path.write_text(json.dumps(PROBLEMS))
            with Grader(path) as grader:
                results = grader.grade([sample(3, 3), sample(4, 3)])
        self.assertEqual([(r["id"], r["task"], r["passed"]) for r in results], [(0, 3, True), (1, 4, False)])

    def test_each_kind_of_verdict(self) -> None:
        self.assertEqual(self.verdicts(sample(1, 1), sample(1, 2), sample(9, 9), {"task_id": 1}), [True, False, None, None])
        self.assertEqual(self.verdicts(), [])

    def test_threads_get_their_own_results(self) -> None:
        def grade(task: int) -> list[tuple[int, bool]]:
            # The padding is handed back, and so fills the pipes in both directions.
            results = self.grader.grade([sample(task, n % 8) | {"padding": "x" * 2000} for n in range(200)])
            return [(result["task"], result["passed"]) for result in results]

        with ThreadPoolExecutor(8) as pool:
            for task, got in enumerate(pool.map(grade, range(8))):
                self.assertEqual(got, [(task, n % 8 == task) for n in range(200)])

    def test_refusals_come_at_once(self) -> None:
        with self.assertRaisesRegex(GraderError, "the layout is unknown"):
            Grader([{"task_id": 1}])
        with self.assertRaisesRegex(GraderError, "unknown flag"):
            Grader(PROBLEMS, flags=["--nonsense"])
        for flags in ["-o", "x.jsonl"], ["-qox.jsonl"], ["--output", "x.jsonl"], ["--output=x.jsonl"]:
            with self.assertRaisesRegex(GraderError, "--output"):
                Grader(PROBLEMS, flags=flags)
        with self.assertRaisesRegex(ValueError, "code_list"):
            self.verdicts({"task_id": 1, "code_list": ["", ""]})

    def test_a_lost_process_is_replaced(self) -> None:
        assert self.grader._pipeline
        Timer(0.5, self.grader._pipeline._child.kill).start()
        with self.assertRaisesRegex(GraderError, "exit status"):
            self.verdicts(sample(1, "__import__('time').sleep(25)"))
        self.assertEqual(self.verdicts(sample(1, 1)), [True])

    @unittest.skipUnless(hasattr(os, "fork"), "needs fork")
    def test_a_fork_starts_its_own_process(self) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if (child := os.fork()) == 0:
                try:
                    os._exit(self.verdicts(sample(2, 2)) != [True])
                finally:
                    os._exit(1)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        self.assertEqual(self.verdicts(sample(1, 2)), [False])
