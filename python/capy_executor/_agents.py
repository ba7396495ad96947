"""Takes a smolagents CodeAgent's run across a pause, and across a restart."""

import copy
import importlib
import pickle
from collections import deque
from collections.abc import Iterator
from typing import Any

from ._compat import CodeOutput, ExecutionTimeoutError, InterpreterError
from ._errors import UsageError
from ._executor import CapyExecutor
from ._logs import join_logs
from ._objects import ScriptObject
from ._pause import ByCall, Calls, answers_of
from ._pickling import Made, portable_tool

LOGS = "Execution logs:\n"
TOTALS = ("step_durations", "total_input_token_count", "total_output_token_count")


def save_agent(agent: Any) -> bytes:
    """Return a pickle of an agent's task, memory, arguments and totals, and of its executor's state. It changes none of them."""
    executor: CapyExecutor = agent.python_executor
    steps = [_portable_step(step) for step in agent.memory.steps]
    variables = {name: portable_tool(value) for name, value in agent.state.items()}
    totals = {name: getattr(agent.monitor, name) for name in TOTALS}
    return pickle.dumps((executor.save(), executor._logs, agent.task, steps, variables, totals))


def restore_agent(agent: Any, stored: bytes) -> None:
    """Give what save_agent returned to an agent that has the same tools. It is unpickled, so it must be trusted."""
    snapshot, logs, task, steps, variables, totals = pickle.loads(stored)
    executor: CapyExecutor = agent.python_executor
    executor.send_tools({**agent.tools, **agent.managed_agents})
    executor._restore_run(snapshot, variables, logs)
    agent.task, agent.memory.steps, agent.state = task, steps, variables
    vars(agent.monitor).update(totals)


def resume_agent(
    agent: Any,
    *,
    approve: Calls = (),
    refuse: Calls | ByCall[str] | None = None,
    results: ByCall[Any] | None = None,
    errors: ByCall[Exception | type[Exception] | str] | None = None,
    max_steps: int | None = None,
) -> Any:
    """Answer calls as CapyExecutor.resume does, go on with the run, and return its final answer. This may raise Paused again.

    max_steps is that of the whole run, and by default the agent's.
    """
    executor: CapyExecutor = agent.python_executor
    if not (executor.pending and agent.memory.steps):
        raise UsageError("The agent has no paused step. After a restart, call restore_agent first.")
    step = agent.memory.steps[-1]
    results = _with_reports(agent, results)
    _observe(step, executor)
    executor._logs = ""
    outcome: CodeOutput | Exception
    try:
        outcome = executor.resume(approve=approve, refuse=refuse, results=results, errors=errors)
    except (InterpreterError, ExecutionTimeoutError) as error:
        if executor.pending:  # the answers were wrong or the replay failed, which is for the host to mend
            raise
        outcome = error
    _observe(step, executor)
    return _go_on(agent, outcome, max(max_steps or agent.max_steps, step.step_number))


def _observe(step: Any, executor: CapyExecutor) -> None:
    earlier = (step.observations or "").removeprefix(LOGS)
    step.observations = LOGS + join_logs(earlier, executor._logs, executor._max_output)


def _with_reports(agent: Any, results: ByCall[Any] | None) -> dict[str, Any]:
    """Turn the final answer of each managed agent that had paused into what its call returns."""
    values = {call: value for call, (_, value) in answers_of((), None, results, None).items()}
    for call in agent.python_executor.pending:
        if call.id in values and call.name in agent.managed_agents and not call.needs_approval:
            finished = copy.copy(agent.managed_agents[call.name])
            finished.run = lambda *_, _answer=values[call.id], **__: _answer
            values[call.id] = finished(*call.args, **call.kwargs)
    return values


def _go_on(agent: Any, outcome: CodeOutput | Exception, max_steps: int) -> Any:
    """Enter the agent's own loop, with the end of the paused step in place of its first step.

    So the checks of a final answer, the callbacks and the count of steps are smolagents' own. agent.run would start a new task,
    and send the arguments again.
    """
    paused, interval = agent.memory.steps.pop(), agent.planning_interval
    _uncount(agent.monitor, paused)

    def first_step(step: Any) -> Iterator[object]:
        del agent._step_stream
        agent.planning_interval, agent.step_number = interval, paused.step_number
        vars(step).update(vars(paused))
        yield _conclude(agent, step, outcome)

    agent._step_stream, agent.planning_interval, agent.interrupt_switch = first_step, None, False
    images = next((step.task_images for step in reversed(agent.memory.steps) if hasattr(step, "task_images")), None)
    return deque(agent._run_stream(task=agent.task, max_steps=max_steps, images=images), maxlen=1)[0].output


def _uncount(monitor: Any, step: Any) -> None:
    """The monitor counted the step when it paused, and will again when it ends."""
    del monitor.step_durations[-1:]
    if step.token_usage:
        monitor.total_input_token_count -= step.token_usage.input_tokens
        monitor.total_output_token_count -= step.token_usage.output_tokens


def _conclude(agent: Any, step: Any, outcome: CodeOutput | Exception) -> object:
    """Tell the model how a step ended, in the words of CodeAgent."""
    agents = importlib.import_module("smolagents.agents")
    if isinstance(outcome, Exception):
        if step.observations == LOGS:
            step.observations = None
        raise agents.AgentExecutionError(str(outcome), agent.logger)
    step.observations += f"Last output from code snippet:\n{agents.truncate_content(str(outcome.output))}"
    step.action_output = outcome.output
    return agents.ActionOutput(output=outcome.output, is_final_answer=outcome.is_final_answer)


def _portable_step(step: Any) -> object:
    step = copy.copy(step)
    if error := getattr(step, "error", None):
        step.error = Made(_agent_error, type(error), error.message)
    if (output := getattr(step, "action_output", None)) is not None:
        try:
            pickle.dumps(output)
        except Exception:  # noqa: BLE001 - the model has seen only its text, and no code could take it out of the memory
            step.action_output = ScriptObject(type(output).__name__, repr(output))
    return step


def _agent_error(cls: type[Exception], message: str) -> Exception:
    """smolagents' errors cannot be unpickled, since their __init__ wants a logger."""
    error = cls.__new__(cls, message)
    vars(error)["message"] = message
    return error
