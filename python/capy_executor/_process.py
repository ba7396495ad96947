"""One `capy serve` process, and requests to it."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import threading
import weakref
from collections.abc import Callable, Sequence
from importlib import metadata
from typing import IO, Any

from ._classes import Message
from ._gate import Gate
from ._host import Abandoned, Host
from ._pause import PendingCall, pending_calls
from ._saved import Keeper

PROTOCOL = 1
UNDEFINED = -32001
# The requests that may release objects, and may pause a step or end a pause.
STEPS = ("run", "resume", "restore", "abandon")
CHANGES = (*STEPS, "set", "add_tools", "write_file")


class ProcessLost(Exception):
    """The process has ended, and its state with it."""


class RequestError(ValueError):
    """capy refused a request."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def find_binary() -> str:
    """Return the path of capy: $CAPY_BINARY, the one installed with this package, or the one on PATH."""
    if chosen := os.environ.get("CAPY_BINARY"):
        return chosen
    with contextlib.suppress(metadata.PackageNotFoundError):
        for file in metadata.files("capy-executor") or ():
            if file.name in ("capy", "capy.exe") and os.path.isfile(path := str(file.locate())):
                return os.path.normpath(path)
    # pip install --target records a path that it then moves.
    beside = os.path.join(os.path.dirname(os.path.dirname(__file__)), "bin")
    if found := shutil.which("capy", path=os.pathsep.join([beside, sysconfig.get_path("scripts"), *os.get_exec_path()])):
        return found
    raise FileNotFoundError("The capy command was not found. Install capy-executor's wheel, put capy on PATH or set CAPY_BINARY.")


def start(command: Sequence[str], stderr: IO[bytes] | None = None) -> "subprocess.Popen[bytes]":
    """Start capy in a process group of its own, so that Ctrl-C reaches only Python, which decides what to cancel."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr, start_new_session=True, creationflags=flags
    )


def why_refused(command: Sequence[str]) -> str:
    """Return what a command that would not start says. It is run again, since its stderr is normally the host's own."""
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        again = subprocess.run(command, input=b"", capture_output=True, timeout=10, check=False)
        if again.returncode and (reason := again.stderr.decode(errors="replace").strip()):
            return reason
    return "Its reason is on stderr."


def stop(child: "subprocess.Popen[bytes]", owner: int) -> None:
    """End a child that the process with the id owner started."""
    if os.getpid() != owner:  # a fork must not end its parent's process
        return
    child.kill()
    child.wait()
    for pipe in (child.stdin, child.stdout):
        if pipe:
            with contextlib.suppress(OSError):
                pipe.close()


class Process:
    """A running `capy serve`. It ends on close, when this object is collected, and when Python exits or dies."""

    def __init__(self, command: Sequence[str], gate: Gate) -> None:
        child = start(command)
        assert child.stdin and child.stdout
        self._child, self._requests, self._replies = child, child.stdin, child.stdout
        self._last_id = 0
        self._serving: tuple[int, Callable[[Message], Message] | None] = (0, None)
        # The responses that requests are waiting for. One may come while a later request is waiting too.
        self._responses: dict[int, Message | None] = {}
        # The steps whose results are yet to come. Even that of an interrupted one counts.
        self._runs: set[int] = set()
        # Gives the response that lists the pending calls, if there are any.
        self._read_pause: Callable[[], Message] | None = None
        this = weakref.proxy(self)  # a cycle would keep the process running until Python's collector came
        self.host = Host(
            gate,
            lambda params: this._send({"method": "define_class", "params": params}),
            lambda params: this._exchange("operate", params),
        )
        self.keeper = Keeper(gate, self.host.classes, self.host.shelf)
        # Whether the state may have changed since the owner last cleared this.
        self.has_changed = False
        self._parse = json.JSONDecoder(object_hook=self.host.decode_object).raw_decode
        self._write = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
        self.close = weakref.finalize(self, stop, child, os.getpid())

    @property
    def is_alive(self) -> bool:
        """Whether the process can take a request."""
        return self._child.poll() is None

    @property
    def pending(self) -> list[PendingCall]:
        """The calls at which a step is paused, with new copies of their arguments."""
        if self._runs:  # one was interrupted, and its result comes before any other
            self._exchange("names", {})
            self._runs.clear()
        return pending_calls(self._read_pause()["result"]["pending"]) if self._read_pause else []

    def request(self, method: str, params: Message, on_call: Callable[[Message], Message] | None = None) -> Any:
        """Return the result of a request. on_call gives the members of the reply to each tool call."""
        number = self._last_id + 1
        self._serving = (number, on_call)
        self.has_changed |= method in CHANGES
        if method in STEPS:
            self._runs.add(number)
        try:
            response = self._exchange(method, params)
        except BaseException:
            with contextlib.suppress(ProcessLost):
                self._send({"method": "cancel", "params": {"id": number}})
            raise
        finally:
            self._serving = (0, None)
        if "error" in response:
            raise RequestError(response["error"]["code"], response["error"]["message"])
        return response["result"]

    def _exchange(self, method: str, params: Message) -> Message:
        """Send a request, and serve capy's own until the response comes. Whatever belongs to an interrupted request is skipped."""
        self._last_id += 1
        number = self._last_id
        self._send({"id": number, "method": method, "params": params})
        self._responses[number] = None
        try:
            while (response := self._responses[number]) is None:
                self._receive(number)
            return response
        finally:
            del self._responses[number]

    def _receive(self, awaited: int) -> None:
        try:
            line = self._replies.readline().decode()
        except (OSError, ValueError) as error:
            raise self._lose() from error
        host, outer = self.host, self.host.borrowed.during
        try:
            message = self._read(line)
            if "method" not in message:
                if message["id"] in self._runs:
                    self._runs.remove(message["id"])
                    result = message.get("result") or {}
                    if "error" not in message and not result.get("still_paused"):
                        self._read_pause = host.rereader(line) if result.get("pending") else None
                    host.shelf.release(result.get("release", ()))
                if (number := message["id"] or awaited) in self._responses:
                    self._responses[number] = message
                return
            params, (serving, on_call) = message["params"], self._serving
            if "release" in params:
                host.shelf.release(params["release"])
            if params["run"] != serving:
                return
            if "undecodable" in params:
                reply = {"error": host.describe(params["undecodable"])}
            elif message["method"] == "operate":
                host.borrowed.during = (message["id"], threading.get_ident())
                reply = host.operate(params)
            elif message["method"] in ("encode", "decode"):
                reply = self.keeper.reply(message["method"], params)
            elif on_call:
                reply = host.call_tool(on_call, params)
            else:
                return
            self._send({"id": message["id"], **reply})
        finally:
            host.borrowed.during = outer
            if outer is None:
                host.drafts.open.clear()

    def _read(self, line: str) -> Message:
        try:
            # A lent object that is a key is asked for its hash while the line is being read.
            if '"lent"' in line and (plain := json.loads(line)).get("method") == "operate":
                self.host.borrowed.during = (plain["id"], threading.get_ident())
            message: Message = self._parse(line)[0]
        except json.JSONDecodeError:
            raise self._lose() from None
        except (Exception, Abandoned) as error:
            message = json.loads(line)
            if "method" not in message:
                if isinstance(error, RecursionError):  # the stack was full, whatever the value
                    raise
                raise RequestError(0, f"a value cannot be passed from capy: {error}") from error
            message["params"]["undecodable"] = error
        return message

    def _send(self, members: Message) -> None:
        line = self._write({"jsonrpc": "2.0", **members}).encode() + b"\n"
        try:
            self._requests.write(line)
            self._requests.flush()
        except (OSError, ValueError) as error:
            raise self._lose() from error
        except BaseException:
            self.close()  # half a message may have gone
            raise

    def _lose(self) -> ProcessLost:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(0.1)  # for its own status, not that of being killed
        self.close()
        return ProcessLost(f"exit status {self._child.returncode}")
