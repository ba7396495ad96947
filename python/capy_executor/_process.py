"""One `capy serve` process, and requests to it."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import weakref
from collections.abc import Callable, Sequence
from importlib import metadata
from typing import IO, Any

from ._errors import describe_exception
from ._handles import answer
from ._values import Codec, Message

PROTOCOL = 1
UNDEFINED = -32001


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

    def __init__(self, command: Sequence[str]) -> None:
        child = start(command)
        assert child.stdin and child.stdout
        self._child, self._requests, self._replies = child, child.stdin, child.stdout
        self._last_id = 0
        self.codec = Codec()
        self.close = weakref.finalize(self, stop, child, os.getpid())

    @property
    def is_alive(self) -> bool:
        """Whether the process can take a request."""
        return self._child.poll() is None

    def request(self, method: str, params: Message, on_call: Callable[[Message], Message] | None = None) -> Any:
        """Return the result of a request. on_call gives the members of the reply to each tool call."""
        self._last_id += 1
        number = self._last_id
        self._send({"id": number, "method": method, "params": params})
        try:
            response = self._await(number, on_call)
        except BaseException:
            with contextlib.suppress(ProcessLost):
                self._send({"method": "cancel", "params": {"id": number}})
            raise
        if "error" in response:
            raise RequestError(response["error"]["code"], response["error"]["message"])
        return response["result"]

    def _await(self, number: int, on_call: Callable[[Message], Message] | None) -> Message:
        while True:  # whatever belongs to an interrupted request is skipped
            message = self._receive()
            if "method" not in message and message["id"] in (number, None):
                return message
            reply = {"call": on_call, "ask": self._answer}.get(message.get("method", ""))
            if reply and message["params"]["run"] == number:
                self._send({"id": message["id"], **reply(message["params"])})

    def _answer(self, ask: Message) -> Message:
        try:
            subject = self.codec.object_of(ask["handle"])
            return {"result": self.codec.encode(answer(subject, ask["handle"], ask["question"], ask["operand"]))}
        except Exception as error:  # noqa: BLE001 - the script is the one to catch it
            return {"error": describe_exception(error)}

    def _send(self, members: Message) -> None:
        line = json.dumps({"jsonrpc": "2.0", **members}, separators=(",", ":")).encode() + b"\n"
        try:
            self._requests.write(line)
            self._requests.flush()
        except (OSError, ValueError) as error:
            raise self._lose() from error
        except BaseException:
            self.close()  # half a message may have gone
            raise

    def _receive(self) -> Message:
        try:
            line = self._replies.readline()
        except (OSError, ValueError) as error:
            raise self._lose() from error
        try:
            message: Message = json.loads(line, object_hook=self.codec.decode_object)
        except json.JSONDecodeError:
            raise self._lose() from None
        except (TypeError, ValueError, RecursionError) as error:
            raise RequestError(0, f"a value cannot be passed from capy: {error}") from error
        return message

    def _lose(self) -> ProcessLost:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(0.1)  # for its own status, not that of being killed
        self.close()
        return ProcessLost(f"exit status {self._child.returncode}")
