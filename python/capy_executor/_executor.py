"""The executor that a CodeAgent drives."""

import contextlib
import copy
import inspect
import os
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, SupportsIndex

from ._classes import Message
from ._compat import CodeOutput, InterpreterError, PythonExecutor
from ._errors import UsageError, explain_handle, step_error
from ._files import FILE_MODULES, FilePath, Files, write_file
from ._gate import Gate
from ._host import FAILED
from ._objects import ScriptObject
from ._output import routed
from ._pause import CALL_ID, ByCall, Calls, Pause, Paused, PendingCall, answers_of
from ._pickling import check_pickles, portable_tool
from ._process import PROTOCOL, UNDEFINED, Process, ProcessLost, RequestError, find_binary, why_refused
from ._snapshot import Snapshot, read_snapshot
from ._variables import Variables, describe_tool

Function = Callable[..., Any]

FINAL_ANSWER = "final_answer"
PRINT_OUTPUTS = "_print_outputs"
STATE_LOST = (
    "The interpreter process ended unexpectedly and its state was lost: the variables, functions and imports "
    "of earlier steps are gone. A new one takes its place, with the same tools. Define what you need and run this step again."
)
STEP_LOST = (
    "The interpreter process ended unexpectedly during a step. A new one has the variables, functions and imports from before "
    "that step, but whatever its tools did is still done."
)
CLEANED_UP = "cleanup() has ended the interpreter process, and its state is gone."
ALL = "*"


def final_answer(answer: Any) -> Any:
    """Serve as the final_answer tool of an agent that sends none."""
    return answer


class CapyExecutor(PythonExecutor):
    """Runs an agent's code in a capy process, in place of smolagents' LocalPythonExecutor.

    Args:
        additional_authorized_imports: modules to authorise beyond smolagents' own list.
        max_print_outputs_length: the characters of printed output to keep; 50,000 by default.
        additional_functions: more functions for the code to call. They run in this Python.
        timeout_seconds: the time that a step may take, or None for no limit.
        binary: the path of the capy command; by default what find_binary returns.
        flags: more flags for `capy serve`, such as ["--max-memory", "1GiB"].
        files: the paths and contents of files that the code starts with. Even an empty mapping grants files.
        mounts: directories to show to the code, as for --mount: "DIR:/PATH", with ":overlay" or ":rw" to allow writing.
        host_modules: modules of this Python that the code may import and use. Each is trusted as a tool is.
        refuse: the dotted names of more functions, classes and modules that the code may not reach in those.
        ask: the names of the tools at which a step pauses, until resume approves the call. "*" is all but final_answer.
        pauses: whether a tool may pause the step, by raising Pause. It is implied by ask.
        recovers: whether to save the state after each change, so that it survives the death of the capy process.
    """

    def __init__(
        self,
        additional_authorized_imports: Sequence[str] | None = None,
        max_print_outputs_length: int | None = None,
        additional_functions: Mapping[str, Function] | None = None,
        timeout_seconds: float | None = 30,
        *,
        binary: str | os.PathLike[str] | None = None,
        flags: Sequence[str] | None = None,
        files: Mapping[str, str | bytes] | Mapping[FilePath, str | bytes] | None = None,
        mounts: Sequence[str] | None = None,
        host_modules: Sequence[str] | None = None,
        refuse: Sequence[str] | None = None,
        ask: Sequence[str] | None = None,
        pauses: bool = False,
        recovers: bool = False,
    ) -> None:
        if any(isinstance(names, str) for names in (additional_authorized_imports, flags, mounts, host_modules, refuse, ask)):
            raise TypeError("additional_authorized_imports, flags, mounts, host_modules, refuse and ask are lists of strings")
        self._grants = (list(host_modules or ()), list(refuse or ()))
        self._asked, self._pauses, self._recovers = frozenset(ask or ()), pauses or bool(ask), recovers
        self.additional_authorized_imports = list(additional_authorized_imports or ())
        self.authorized_imports: list[str] = []
        self.max_print_outputs_length = 50_000 if max_print_outputs_length is None else max_print_outputs_length
        self.additional_functions = dict(additional_functions or {})
        self.timeout_seconds = timeout_seconds
        self.static_tools: dict[str, Function] = {FINAL_ANSWER: final_answer, **self.additional_functions}
        self._first_limits = self._wanted_limits()
        self._command = [
            os.fspath(binary or find_binary()),
            "serve",
            "--policy=smolagents",
            f"--timeout={self._first_limits['timeout']:f}s",
            f"--max-output={self._first_limits['max_output']}",
            *(f"--allow-import={name}" for name in self.additional_authorized_imports),
            *(f"--mount={mount}" for mount in mounts or ()),
            *([] if files is None else ["--scratch-files"]),
            *(flags or ()),
        ]
        self._first_files = list(files.items()) if files else []
        self._variables: dict[str, Any] = {}
        self._logs = ""
        self._start(None)

    def _start(self, snapshot: Snapshot | None) -> None:
        self._gate = Gate(*self._grants)
        self._lock = threading.RLock()
        self._is_running = False
        # What the next step must tell the model instead of running, or "".
        self._loss = ""
        # Why there is no state to save, or "". It lasts until a step or a restore makes one.
        self._lack = ""
        # What a new process starts from, and whether the step that is paused in it has since gone on or been dropped.
        self._checkpoint, self._is_pause_spent = snapshot, False
        self._steps = 0
        self._sent = Variables()
        self._step = ("", "")
        # What final_answer has returned in the step that is running or paused. A `finally` may pause after it.
        self._answer: Any = None
        self._process: Process | None = None
        self._connect()

    @property
    def state(self) -> "State":
        """The script's global variables, and under "_print_outputs" what the last step printed."""
        return State(self)

    @property
    def files(self) -> Files:
        """The code's files. A relative key starts from /work. Iterating gives the absolute paths of those in memory."""
        return Files(self._session)

    def send_tools(self, tools: Mapping[str, Function]) -> None:
        """Offer tools and managed agents to the code, in place of those sent before."""
        offered = {FINAL_ANSWER: final_answer, **tools, **self.additional_functions}
        with self._session() as process:
            self._add_tools(process, offered)
            self.static_tools = offered

    def send_variables(self, variables: Mapping[str, Any]) -> None:
        """Make copies of values global variables of the code. Sending an object again keeps the code's changes to its copy."""
        with self._session() as process:
            for name, value in variables.items():
                self._sent.send(process, name, value, self._asks(name))
                self._variables[name] = value

    def __call__(self, code_action: str) -> CodeOutput:
        """Run one step. Raises InterpreterError or ExecutionTimeoutError, after which the executor is still usable.

        Paused and UsageError are for the host, and so are not Exceptions.
        """
        with self._session(tells_model=True) as process:
            self._logs = ""
            if self._loss:
                loss, self._loss = self._loss, ""
                raise InterpreterError(loss)
            if process.pending:
                raise UsageError("A step is paused. Call resume or abandon first.")
            self._steps += 1
            self._step, self._answer = (code_action, f"<step {self._steps}>"), None
            process.keeper.start_from()
            return self._take_step(process, "run", {"code": code_action, "filename": self._step[1]})

    @property
    def pending(self) -> list[PendingCall]:
        """The calls at which a step is paused. Each read gives new copies of their arguments."""
        with self._session() as process:
            self._check_loss()
            return process.pending

    def resume(
        self,
        *,
        approve: Calls = (),
        refuse: Calls | ByCall[str] | None = None,
        results: ByCall[Any] | None = None,
        errors: ByCall[Exception | type[Exception] | str] | None = None,
    ) -> CodeOutput:
        """Go on with the paused step, and end as a call of the executor does. Each argument has pending calls or their ids.

        approve has the tools run. refuse ends the step, and may give reasons. results and errors stand for the tools' own.
        """
        answers = answers_of(approve, refuse, results, errors)
        with self._session(tells_model=True) as process:
            self._check_loss()
            encoders: dict[str, Function] = {"result": process.host.encode, "error": process.host.describe}
            encoded = {call: {kind: encoders[kind](what) if kind in encoders else what} for call, (kind, what) in answers.items()}
            return self._take_step(process, "resume", {"answers": encoded})

    def abandon(self) -> None:
        """Drop the paused step, and go back to the variables from before it."""
        with self._session() as process:
            self._check_loss()
            self._is_pause_spent = True
            process.request("abandon", {})

    def save(self) -> Snapshot:
        """Return all that the steps have left, and the step that is paused. Raises InterpreterError for what cannot be saved."""
        with self._session() as process:
            if self._lack:
                raise InterpreterError(self._lack)
            return self._checkpoint if self._checkpoint and not process.has_changed else self._save(process)

    def restore(self, snapshot: Snapshot | bytes) -> None:
        """Replace the state with a saved one. Send the tools first. After an InterpreterError the executor is as it was."""
        with self._session() as process:
            self._restore(process, snapshot if isinstance(snapshot, Snapshot) else read_snapshot(snapshot))
            self._loss = self._lack = ""

    def fork(self) -> "CapyExecutor":
        """Return an executor with a process of its own and a copy of the state. The two share the objects of this Python."""
        other = object.__new__(type(self))
        other.__setstate__(self._parts())
        return other

    def __copy__(self) -> "CapyExecutor":
        return self.fork()

    def __deepcopy__(self, memo: dict[int, Any]) -> "CapyExecutor":
        other = memo[id(self)] = object.__new__(type(self))
        other.__setstate__(copy.deepcopy(self._parts(), memo))
        return other

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        parts = self._parts()
        for attribute, what in (("static_tools", "tool"), ("additional_functions", "tool"), ("_variables", "variable")):
            values = parts[attribute] = {name: portable_tool(value) for name, value in parts[attribute].items()}
            blamed = ((partial("the executor's {} {}".format, what, name), value) for name, value in values.items())
            check_pickles(blamed, int(protocol), "Pickle what save() returns instead.")
        return object.__new__, (type(self),), parts

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start(state["_checkpoint"])

    def _parts(self) -> dict[str, Any]:
        with self._lock:
            own = ("_gate", "_lock", "_process", "_checkpoint", "_sent", "_answer")
            parts = {name: copy.copy(value) for name, value in vars(self).items() if name not in own}
            return parts | {"_checkpoint": self.save()}

    def _restore_run(self, snapshot: Snapshot, variables: Mapping[str, Any], logs: str) -> None:
        """Restore the middle of an agent's run. Its variables count as sent, and stay as the code has left them."""
        self.send_variables({name: value for name, value in variables.items() if inspect.isroutine(value)})
        self.restore(snapshot)
        self._variables.update(variables)
        self._logs = logs

    def _asks(self, name: str) -> bool:
        return name in self._asked or ALL in self._asked and name != FINAL_ANSWER

    def _check_loss(self) -> None:
        if self._loss:
            raise InterpreterError(self._loss)

    def _save(self, process: Process) -> Snapshot:
        keeper, kept = process.keeper, process.keeper.referents()
        if not process.pending:
            keeper.start_from({})
        try:
            state = process.request("save", {})["state"]
        except BaseException:
            keeper.start_from(kept)
            raise
        keeper.note_latest()
        step, answer = (self._step, self._answer) if process.pending else (("", ""), None)
        loans = process.host.borrowed.loans()
        return Snapshot(state, keeper.referents(), step, self._steps, dict(self._sent.sent), loans, answer)

    def _restore(self, process: Process, snapshot: Snapshot) -> None:
        keeper, kept = process.keeper, process.keeper.referents()
        keeper.start_from(snapshot._referents)
        self._gate.offer(self.static_tools.values())
        process.host.keep_up()
        try:
            process.request("restore", {"state": snapshot._state})
        except BaseException:
            keeper.start_from(kept)
            raise
        keeper.note_latest()
        process.host.take_over(snapshot._loans)
        self._step, self._answer = snapshot._step, snapshot._answer
        self._steps, self._sent = max(self._steps, snapshot._steps), Variables(snapshot._sent)

    def _take_step(self, process: Process, method: str, params: Message) -> CodeOutput:
        self._update_limits(process)
        functions = {name: value for name, value in self._variables.items() if inspect.isroutine(value)}
        if unknown := self._asked.difference(functions, self.static_tools, [ALL]):  # a mistyped name would guard nothing
            raise UsageError(f"ask names tools that have not been sent: {', '.join(sorted(unknown))}")
        calls = _Calls(process, functions | self.static_tools, self._answer)
        self._gate.offer(self.static_tools.values())
        process.host.timeout = self.timeout_seconds
        if method == "resume":
            self._is_pause_spent = True
        else:
            self._lack = ""
        try:
            with routed() if self._gate.grants else contextlib.nullcontext():
                result = process.request(method, params, calls.reply)
        finally:
            self._answer = calls.answer
        failure, process.host.failure = process.host.failure, None
        logs = self._logs = result["stdout"]
        paused = Paused(process.pending, logs, self) if result["status"] == "paused" else None
        if paused and calls.inner_pause:
            calls.inner_pause.callers.append(paused)
        if stop := calls.inner_pause or paused:
            raise stop
        if calls.paused_by and not self._pauses and result["status"] == "denied":
            raise UsageError(f"The tool {calls.paused_by} raised Pause, which needs CapyExecutor(pauses=True).")
        if result["status"] == "ok" and not result.get("value_omitted"):
            is_final, self._answer = result.get("final", False), None
            return CodeOutput(
                output=calls.answer if is_final and result["value"] is None else result["value"],
                logs=logs,
                is_final_answer=is_final,
            )
        if result["status"] == "ok" or result["error"]["type"] == "ResultSize" and result["status"] == "limit":
            # The step itself succeeded, and only its value cannot cross.
            unseen = ScriptObject("object", "<a value too large, too deep or too cyclic to show>")
            return CodeOutput(output=unseen, logs=logs, is_final_answer=False)
        if result["status"] == "internal":
            raise InterpreterError(f"{self._lose(process, True)}\nThis is a bug in capy: {result['error']['message']}")
        explain_handle(result["error"], process.host.classes.handle_names())
        raise step_error(*self._step, result, self.timeout_seconds, failure)

    def cleanup(self) -> None:
        """End the process and forget its state. A later use starts another, with the same tools."""
        process, self._process = self._process, None
        if process:
            process.close()
        self._variables, self._sent = {}, Variables()
        self._loss, self._checkpoint = "", None
        self._lack = CLEANED_UP if self._steps else ""

    def __enter__(self) -> "CapyExecutor":  # noqa: PYI034 - Python 3.10 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        self.cleanup()

    @contextlib.contextmanager
    def _session(self, tells_model: bool = False) -> Iterator[Process]:
        """Give one thread the use of a live process."""
        with self._lock:
            if self._is_running:
                raise RuntimeError("A tool cannot use the CapyExecutor that called it. Give each agent an executor of its own.")
            self._is_running = True
            try:
                process = self._connect()
                try:
                    yield process
                except ProcessLost:
                    raise InterpreterError(
                        self._lose(process, tells_model) or "The interpreter process ended unexpectedly. Try again."
                    ) from None
                except (Exception, Paused, UsageError):
                    self._take_checkpoint(process)
                    raise
                self._take_checkpoint(process)
            except RequestError as error:
                raise InterpreterError(str(error)) from error
            finally:
                self._is_running = False

    def _take_checkpoint(self, process: Process) -> None:
        if not (self._recovers and process.has_changed and process is self._process) or self._lack:
            return
        try:
            self._checkpoint = self._save(process)
        except ProcessLost:  # the next use finds that out, and says that a step was lost
            return
        except RequestError as error:
            self._checkpoint = None
            warnings.warn(f"The state will not survive the death of the capy process: {error}", RuntimeWarning, stacklevel=1)
        process.has_changed = self._is_pause_spent = False

    def _lose(self, process: Process, tells_model: bool) -> str:
        """Give a process up, and return what the model must be told of that. Unless it is told now, the next step does so."""
        process.close()
        self._process = None
        if not self._checkpoint:
            loss = self._lack = STATE_LOST
        else:
            loss = STEP_LOST if process.has_changed else self._loss
        self._loss = "" if tells_model else loss
        return loss

    def _connect(self) -> Process:
        if self._process and self._process.is_alive:
            return self._process
        if self._process:
            self._lose(self._process, False)
        process = Process(self._command, self._gate)
        try:
            self._prepare(process)
        except ProcessLost as lost:
            raise RuntimeError(f"{' '.join(self._command)} did not start ({lost}). {why_refused(self._command)}") from None
        except BaseException:
            process.close()
            raise
        self._process, process.has_changed = process, False
        if not self._recovers:
            self._checkpoint = None
        return process

    def _prepare(self, process: Process) -> None:
        terms = {"protocol": PROTOCOL, "host_modules": self._gate.grants, "keep_types": True, "pauses": self._pauses}
        facts = process.request("initialize", terms)
        self.authorized_imports = facts["imports"]
        if missing := [name for name in self.additional_authorized_imports if name in facts["missing_imports"]]:
            if with_files := [name for name in missing if name.partition(".")[0] in FILE_MODULES]:
                raise InterpreterError(
                    f"These authorized modules come with files: {', '.join(with_files)}. "
                    'Pass files={} for an empty file system, or mounts=["DIR:/PATH"] to show a directory.'
                )
            raise InterpreterError(
                f"Non-installed authorized modules: {', '.join(missing)}. capy has only its built-in modules. To let the code "
                f"use those of this Python, which are then trusted as tools are, pass host_modules={missing}. "
                'A pure-Python package can instead run inside capy, with flags=["--python-path", DIR].'
            )
        self._limits = self._first_limits
        # The limit that holds, which may be a flag's.
        self._max_output: int = facts.get("max_output", self._limits["max_output"])
        if not self._checkpoint:
            self._sent = Variables()
            for path, content in self._first_files:
                write_file(process, path, content)
        for name, value in self._variables.items():
            if not self._checkpoint or inspect.isroutine(value):
                self._sent.send(process, name, value, self._asks(name))
        self._add_tools(process, self.static_tools)
        if self._checkpoint:
            self._recover(process, self._checkpoint)

    def _recover(self, process: Process, checkpoint: Snapshot) -> None:
        # One that does not restore is not tried for ever.
        loss, self._checkpoint = self._loss, None
        self._loss = self._lack = STATE_LOST
        self._restore(process, checkpoint)
        if self._is_pause_spent and process.pending:  # its calls may have been made, so they must not be offered again
            process.request("abandon", {})
            checkpoint = self._save(process)
        self._checkpoint, self._is_pause_spent, self._loss, self._lack = checkpoint, False, loss, ""

    def _add_tools(self, process: Process, tools: Mapping[str, Function]) -> None:
        process.request("add_tools", {"tools": [describe_tool(name, tool, self._asks(name)) for name, tool in tools.items()]})

    def _wanted_limits(self) -> dict[str, float]:
        timeout, length = self.timeout_seconds, self.max_print_outputs_length
        return {"timeout": 0 if timeout is None else max(timeout, 1e-6), "max_output": max(length, 1)}

    def _update_limits(self, process: Process) -> None:
        """Pass on the attributes that have changed. Until one does, a flag may overrule it."""
        wanted = self._wanted_limits()
        if changed := {name: value for name, value in wanted.items() if value != self._limits[name]}:
            process.request("set_limits", changed)
            self._limits, self._max_output = wanted, int(changed.get("max_output", self._max_output))


class _Calls:
    """The tool calls of one step."""

    def __init__(self, process: Process, tools: Mapping[str, Function], answer: Any) -> None:
        self._host, self._tools, self.answer = process.host, tools, answer
        # The pause of another executor, such as a managed agent's, that has come out of a tool.
        self.inner_pause: Paused | None = None
        # The last tool that has raised Pause, or "".
        self.paused_by = ""

    def reply(self, call: Message) -> Message:
        name, outer = call["name"], CALL_ID.set(call.get("call_id", ""))
        try:
            if name not in self._tools:
                raise NameError(f"name '{name}' is not defined")
            value = self._tools[name](*call["args"], **call["kwargs"])
            if name == FINAL_ANSWER:  # the script never sees it, so it stays here as it is
                self.answer, value = value, None
            return {"result": self._host.encode(value)}
        except (Pause, Paused) as pause:
            if isinstance(pause, Paused):
                pause._within.append(name)
                self.inner_pause = pause
            else:
                self.paused_by = name
            return {"error": {"code": FAILED, "message": "paused", "data": {"pause": True}}}
        except Exception as error:  # noqa: BLE001 - the script is the one to catch it
            return {"error": self._host.describe(error)}
        finally:
            CALL_ID.reset(outer)


class State(Mapping[str, Any]):
    """A view of an executor's global variables. Reading gives a copy, and writing sends one."""

    def __init__(self, executor: CapyExecutor) -> None:
        self._executor = executor

    def __getitem__(self, name: str) -> Any:
        if name == PRINT_OUTPUTS:
            return self._executor._logs
        if name == "__name__":
            return "__main__"
        with self._executor._session() as process:
            try:
                return process.request("get", {"name": name})
            except RequestError as error:
                if error.code == UNDEFINED:
                    raise KeyError(name) from None
                raise

    def __setitem__(self, name: str, value: Any) -> None:
        self.update({name: value})

    def update(self, variables: Mapping[str, Any]) -> None:
        """Set several variables to new copies."""
        for name in variables:
            self._executor._sent.forget(name)
        self._executor.send_variables(variables)

    def __contains__(self, name: object) -> bool:
        return name == PRINT_OUTPUTS or name in self._names()

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def _names(self) -> list[str]:
        with self._executor._session() as process:
            return [*process.request("names", {}), PRINT_OUTPUTS]
