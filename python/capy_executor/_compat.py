"""smolagents' own classes where it is installed, and stand-ins where it is not."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any


class InterpreterError(ValueError):
    """A step failed: a syntax error, an exception, a denial or a limit other than time."""


class ExecutionTimeoutError(Exception):
    """A step ran out of time."""


@dataclass
class CodeOutput:
    """The value of a step, what it printed, and whether it called final_answer."""

    output: Any
    logs: str
    is_final_answer: bool


class PythonExecutor:
    """The base class of executors."""


if not TYPE_CHECKING and find_spec("smolagents"):
    from smolagents import local_python_executor as _theirs

    # Older releases lack some of these.
    InterpreterError = _theirs.InterpreterError
    ExecutionTimeoutError = getattr(_theirs, "ExecutionTimeoutError", ExecutionTimeoutError)
    CodeOutput = getattr(_theirs, "CodeOutput", CodeOutput)
    PythonExecutor = getattr(_theirs, "PythonExecutor", PythonExecutor)
