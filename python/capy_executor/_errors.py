"""The exception for a failed step, in smolagents' wording."""

import ast
import re

from ._classes import Message
from ._compat import ExecutionTimeoutError, InterpreterError

# Larger source is not handed to the host's parser, which has no limits.
MAX_PARSED = 50_000
# The places where Python's messages name the class of a wrong operand.
NAMED_CLASS = r"(?:'|\b(?:not|type|got|from|to|iterable) )(?:\w+\.(?!__))*(\w+)"
UNSAVED = "cannot pause the step: in the state from before this step, cannot save "


class UsageError(BaseException):
    """The host has made a mistake that no other code from the model could mend.

    It is not an Exception, so that it ends an agent's run and is not shown to the model as a step that failed.
    """


def explain_handle(failure: Message, has_fields: dict[str, bool]) -> None:
    """Say why an object of the host lacks what a model knows its class to have."""
    named = sorted(has_fields.keys() & re.findall(NAMED_CLASS, failure["message"]))
    if named and failure["type"] in ("AttributeError", "TypeError"):
        what = (
            "a record here, without its methods. You can read its fields,"
            if has_fields[named[0]]
            else "an opaque handle here. You can"
        )
        failure["message"] += (
            f"\nHint: A {named[0]} that came from outside is {what} print it, compare it, pass it to tools and return it."
        )


def step_error(code: str, filename: str, result: Message, timeout: float | None, cause: BaseException | None) -> Exception:
    """Return the exception for a failed step. cause is what a tool or a live object last raised in it."""
    failure = result["error"]
    kind, message = failure["type"], failure["message"]
    lines = re.split(r"\r\n|\r|\n", code)
    if result["status"] == "error" and failure.get("stage") == "compile":
        number = failure.get("line", 1)
        return InterpreterError(
            f"Code parsing failed on line {number} due to: {kind}: {message} (<unknown>, line {number})\n"
            f"{''.join(lines[number - 1 : number])}\n{' ' * failure.get('column', 0)}^"
        )
    if result["status"] == "unsupported" and kind == "PauseError":
        return InterpreterError(f"Code execution failed due to: {kind}: {_explain_pause(message)}")
    # The code sees what capy lacks as an exception, and so does the agent.
    is_exception = result["status"] in ("error", "unsupported")
    details = _details(failure, has_hint=result["status"] != "error")
    if result["status"] == "limit" and kind == "Timeout":
        return ExecutionTimeoutError(f"Code execution exceeded the maximum execution time of {timeout} seconds{details}")
    is_from_tool = cause is not None and type(cause).__name__ == kind and str(cause) == message
    if not is_exception:
        kind = "InterpreterError"
    statement = _statement(code, lines, filename, failure)
    error = InterpreterError(f"Code execution failed at line '{statement}' due to: {kind}: {message}{details}")
    if is_from_tool:
        error.__cause__ = cause
    return error


def _explain_pause(message: str) -> str:
    if message.startswith(UNSAVED):
        remedy = "Delete that value or finish its work in one step, and make the call in the next."
    else:
        remedy = (
            "Make the call again in a new step that does nothing else before it. "
            "If its arguments need work with a library such as pandas, put them in variables in an earlier step."
        )
    return (
        f"{message}\nHint: The step ended at a tool call that has to wait for an answer, and that call was dropped. "
        f"What ran before it stays done, and the variables are kept. {remedy}"
    )


def _details(failure: Message, has_hint: bool) -> str:
    parts = [f"Hint: {failure['hint']}"] if has_hint and "hint" in failure else []
    parts += [
        f"Also at line {other['line']}: {other['message']}\nHint: {other.get('hint')}" for other in failure.get("others", ())
    ]
    if "traceback" in failure:
        parts.append(failure["traceback"].rstrip("\n"))
    return "".join("\n" + part for part in parts)


def _statement(code: str, lines: list[str], filename: str, failure: Message) -> str:
    """Return the top-level statement that failed, or its line if the host's Python cannot parse the code."""
    frames = re.findall(rf'File "{re.escape(filename)}", line (\d+), in <module>', failure.get("traceback", ""))
    number = int(frames[-1]) if frames else failure.get("line", 1)
    line = "".join(lines[number - 1 : number])
    try:
        body = ast.parse(code).body if len(code) <= MAX_PARSED else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        body = []
    column = failure.get("column", 1) - 1 if failure.get("line") == number else len(line.rstrip()) - 1
    position = (number, len(line[:column].encode(errors="replace")))
    reaching = [node for node in body if (node.end_lineno or 0) >= number]
    node = next(
        (node for node in reaching if (node.end_lineno, node.end_col_offset) > position), reaching[0] if reaching else None
    )
    return (node and ast.get_source_segment(code, node)) or line.strip()
