"""Run a smolagents CodeAgent's code in capy: ``CodeAgent(..., executor=CapyExecutor())``. Grade samples with ``Grader``."""

from ._agents import restore_agent, resume_agent, save_agent
from ._compat import CodeOutput, ExecutionTimeoutError, InterpreterError
from ._errors import UsageError
from ._executor import CapyExecutor
from ._grader import Grader, GraderError
from ._objects import ScriptObject
from ._pause import Pause, Paused, PendingCall, call_id
from ._process import find_binary
from ._snapshot import Snapshot

__all__ = [
    "CapyExecutor",
    "CodeOutput",
    "ExecutionTimeoutError",
    "Grader",
    "GraderError",
    "InterpreterError",
    "Pause",
    "Paused",
    "PendingCall",
    "ScriptObject",
    "Snapshot",
    "UsageError",
    "call_id",
    "find_binary",
    "restore_agent",
    "resume_agent",
    "save_agent",
]
