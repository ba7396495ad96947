"""Grades samples for a training loop, through one `capy grade` process."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from typing import IO, Any

from ._process import find_binary, start, stop

Record = Mapping[str, Any]
Result = dict[str, Any]


class GraderError(RuntimeError):
    """capy refused the problems or the flags, or its process ended."""


class Grader:
    """Grades a model's samples by a benchmark's problems. Any number of threads may use one grader at once.

    Args:
        problems: the path of a file that `capy grade` reads, or the problems themselves.
        timeout_seconds: the time that each test may take, or None for no limit.
        binary: the path of the capy command; by default what find_binary returns.
        flags: more flags for `capy grade`, such as ["--tolerance", "1e-6"].
    """

    def __init__(
        self,
        problems: str | os.PathLike[str] | Iterable[Record],
        timeout_seconds: float | None = 30,
        *,
        binary: str | os.PathLike[str] | None = None,
        flags: Sequence[str] = (),
    ) -> None:
        if isinstance(flags, str):
            raise TypeError("flags is a list of strings")
        if any(re.match(r"--output(=|$)|-q*o", flag) for flag in map(str, flags)):
            raise GraderError("a grader reads the results from capy, so its flags cannot have -o or --output")
        path = os.path.abspath(problems) if isinstance(problems, (str, os.PathLike)) else self._save(problems)
        self._command = [
            os.fspath(binary or find_binary()),
            "grade",
            "--quiet",
            "--unordered",  # so that one thread's slow sample does not hold back another's results
            f"--timeout={timeout_seconds or 0:f}s",
            *flags,
            path,
            "-",
        ]
        self._lock = threading.Lock()
        self._pipeline: _Pipeline | None = None
        self._owner = os.getpid()
        # capy answers even an empty sample, but only once it has accepted the problems and the flags.
        self.grade([{}])

    def _save(self, problems: Iterable[Record]) -> str:
        folder = tempfile.mkdtemp(prefix="capy-")
        weakref.finalize(self, _remove, folder, os.getpid())
        path = os.path.join(folder, "problems.jsonl")
        with open(path, "wb") as file:
            file.writelines(_line_of(problem) for problem in problems)
        return path

    def grade(self, samples: Iterable[Record]) -> list[Result]:
        """Return a result for each sample, in order. Its "passed" is True, False, or None if capy cannot say.

        A sample has a "task_id", and a "completion" or a "solution". If the process ends meanwhile,
        this raises GraderError, and the next call starts another.
        """
        lines = []
        for sample in samples:
            if "code_list" in sample:
                raise ValueError('give each program of a "code_list" as a sample of its own')
            lines.append(_line_of(sample))
        if self._owner != os.getpid():  # a fork has its parent's pipes and locks, but not its threads
            self._lock, self._pipeline, self._owner = threading.Lock(), None, os.getpid()
        with self._lock:
            if not self._pipeline or not self._pipeline.is_alive:
                self._pipeline = _Pipeline(self._command)
            pipeline = self._pipeline
        futures = [pipeline.submit(line) for line in lines]
        return [future.result() | {"id": position} for position, future in enumerate(futures)]

    def close(self) -> None:
        """End the process. A later use starts another."""
        pipeline, self._pipeline = self._pipeline, None
        if pipeline:
            pipeline.close()

    def __enter__(self) -> "Grader":  # noqa: PYI034 - typing.Self needs Python 3.11
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _line_of(record: Record) -> bytes:
    if not isinstance(record, Mapping):
        raise TypeError(f"a problem or a sample must be a dict, not {type(record).__name__}")
    return json.dumps(dict(record), default=str).encode() + b"\n"


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


class _Awaited:
    """The results that are yet to come, by the index of their sample."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.futures: dict[int, Future[Result]] = {}
        self.failure = ""

    def add(self, index: int) -> "Future[Result]":
        with self.lock:
            if self.failure:
                raise GraderError(self.failure)
            future = self.futures[index] = Future()
            return future

    def collect(self, child: "subprocess.Popen[bytes]", results: IO[bytes], messages: IO[bytes]) -> None:
        """Hand out results until the process ends, and then fail those that are left."""
        try:
            for line in results:
                result = json.loads(line)
                with self.lock:
                    self.futures.pop(result.pop("index")).set_result(result)
        except (OSError, ValueError, KeyError):
            child.kill()
        status = child.wait()
        with results, messages, self.lock:
            messages.seek(0)
            self.failure = messages.read().decode(errors="replace").strip() or f"capy ended with exit status {status}"
            for future in self.futures.values():
                future.set_exception(GraderError(self.failure))


class _Pipeline:
    """A running `capy grade`. A thread reads its results, so that writing many samples cannot deadlock."""

    def __init__(self, command: Sequence[str]) -> None:
        messages = tempfile.TemporaryFile()  # noqa: SIM115 - the thread closes it
        self._child = child = start(command, stderr=messages)
        assert child.stdin and child.stdout
        # The thread owns the results' pipe: closing it from elsewhere would wait for the thread, which a fork lacks.
        self._samples, results, child.stdout = child.stdin, child.stdout, None
        self._awaited = _Awaited()
        self._writing = threading.Lock()
        self._sent = 0
        self.close = weakref.finalize(self, stop, child, os.getpid())
        threading.Thread(target=self._awaited.collect, args=(child, results, messages), daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return not self._awaited.failure and self._child.poll() is None

    def submit(self, line: bytes) -> "Future[Result]":
        with self._writing:
            future = self._awaited.add(self._sent)
            try:
                self._sent += 1
                self._samples.write(line)
                self._samples.flush()
            except (OSError, ValueError):
                pass  # the process has ended, and the future will say why
            except BaseException:
                self.close()  # half a sample may have gone
                raise
            return future
