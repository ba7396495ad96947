"""Run a smolagents CodeAgent's code in capy: ``CodeAgent(..., executor=CapyExecutor())``."""

from ._compat import CodeOutput, ExecutionTimeoutError, InterpreterError
from ._executor import CapyExecutor
from ._process import find_binary
from ._values import ScriptObject

__all__ = ["CapyExecutor", "CodeOutput", "ExecutionTimeoutError", "InterpreterError", "ScriptObject", "find_binary"]
