"""The host's side of the objects that one process refers to."""

import decimal
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from . import _operations as operations
from ._arguments import NOTED, Arguments, Buffers
from ._classes import Classes, HostClass, Message, is_named_tuple
from ._decode import Decoder
from ._drafts import Drafts
from ._encode import AS_THEY_ARE, Encoder, tagged
from ._expressions import RUNNING, install_guards
from ._gate import Gate, Refusal, Unsupported
from ._lent import Borrowed, Lent, Loans
from ._objects import Shelf
from ._options import OwnContext, lent_in, scope_options
from ._output import PRINTED

FAILED = -32000
STACK_ROOM = 40


class Abandoned(BaseException):
    """The script has left the operation that is running, as when its time is up."""


def _check_stack(room: int = STACK_ROOM) -> None:
    """Raise RecursionError before a callback, and not in the middle of one of its messages, if Python's stack is nearly full."""
    if room:
        _check_stack(room - 1)


def _may_return(answered: Message | None) -> bool:
    """A step that gets lent objects back cannot pause. So they wait for a call, a callback or an operation that lends more."""
    return answered is None or answered["op"] == "__call__" or any(isinstance(each, Lent) for each in answered["args"])


class Host:
    """Converts values, keeps the objects that cross by reference, and answers `operate` requests."""

    def __init__(self, gate: Gate, define: Callable[[Message], None], request: Callable[[Message], Message]) -> None:
        self._gate, self._request = gate, request
        self.classes, self.shelf = Classes(define), Shelf()
        self.borrowed, self._buffers = Borrowed(self._ask), Buffers()
        self.drafts = Drafts()
        # The arguments of the call that is running.
        self._arguments: Arguments | None = None
        self._context = OwnContext()
        gate.options.clear()
        self.decode_object = Decoder(self.classes, self.shelf, self.borrowed, self.drafts).decode_object
        self.timeout: float | None = None
        self.failure: BaseException | None = None
        self._printed: list[str] = []
        self._modules_seen = 0

    def encoder(self, is_live: bool = False) -> Encoder:
        """Return what encodes one message."""
        self.keep_up()
        if self.drafts.open:
            self.drafts.carry_back()
        return Encoder(self._gate, self.classes, self.shelf, self.borrowed, is_live, self.timeout)

    def encode(self, value: object) -> object:
        """Return the wire form of what a tool or the host gives the script."""
        return self.encoder().encode([value])[0]

    def rereader(self, line: str) -> Callable[[], Any]:
        """Return what decodes a message anew each time, also after its objects have been released."""
        shelf = self.shelf.copy()
        return lambda: json.loads(line, object_hook=Decoder(self.classes, shelf, self.borrowed, Drafts()).decode_object)

    def take_over(self, loans: Loans) -> None:
        """Note that the script is now that of a restored state."""
        self.borrowed.take_over(loans)
        self._buffers.keep_only(self.borrowed)
        options = self._gate.options
        self._gate.options = {key: value for key, value in options.items() if all(map(self.borrowed.has, lent_in(value)))}

    def keep_up(self) -> None:
        """Have the gate look at the modules that have been imported since it last did."""
        if self._modules_seen != len(sys.modules) and self._gate.grants:
            self._modules_seen = len(sys.modules)
            self._gate.find_refused()
            self.classes.cleared.clear()
            install_guards()
            scope_options()

    def describe(self, error: BaseException, is_live: bool = False) -> Message:
        """Return the JSON-RPC error that makes the script raise an exception."""
        self.failure = error
        data: Message
        try:
            data = {"exception": self.encoder(is_live).exception(error)}
        except (Refusal, ValueError):
            data = {"type": type(error).__name__}
        return {"code": FAILED, "message": data["exception"]["v"][1] if "exception" in data else str(error), "data": data}

    def operate(self, params: Message) -> Message:
        """Return the members of the reply to an `operate` request."""
        outer, self._arguments = self._arguments, None
        try:
            return self._context.run(self._operate_in_decimal if "decimal" in params else self._operate, params)
        finally:
            self._arguments = outer

    def _operate_in_decimal(self, params: Message) -> Message:
        traps = [getattr(decimal, name) for name in params["decimal"]["traps"]]
        with decimal.localcontext(decimal.Context(**params["decimal"] | {"traps": traps, "flags": []})):
            return self._operate(params)

    def _operate(self, params: Message) -> Message:
        self.keep_up()
        extra: Message = {}
        printed, running = PRINTED.set(self._printed), RUNNING.set(self._gate)
        try:
            extra["value"] = self._outcome(params["op"], params["name"], params["args"], params.get("keywords", ()), extra)
            return {"result": self._with_news(extra, params)}
        except Refusal as refusal:
            error: Message = {"code": FAILED, "message": "refused", "data": {"refused": [refusal.what, refusal.name]}}
        except Unsupported as lack:
            error = {"code": FAILED, "message": "unsupported", "data": {"unsupported": str(lack)}}
        except Abandoned:
            return {"error": {"code": FAILED, "message": "abandoned"}}
        except (Exception, SystemExit) as failure:  # noqa: BLE001 - the script is the one to catch it
            error = self.describe(failure, is_live=True)
        finally:
            PRINTED.reset(printed)
            RUNNING.reset(running)
        error["data"] |= self._with_news(extra, params)
        return {"error": error}

    def call_tool(self, call: Callable[[Message], Message], params: Message) -> Message:
        """Call a tool as the host's own code, also if a callback has called it in the middle of an operation."""
        self.borrowed.during = None
        printed, running = PRINTED.set(None), RUNNING.set(None)
        try:
            return call(params)
        finally:
            PRINTED.reset(printed)
            RUNNING.reset(running)

    def _with_news(self, members: Message, answered: Message | None = None) -> Message:
        """Add what goes with a callback, or with the answer to an operation."""
        if self._printed:
            members["printed"] = "".join(self._printed)
            self._printed.clear()
        if self.borrowed.dropped and _may_return(answered) and (returned := self.borrowed.take_returned()):
            members["returned"] = returned
        return members

    def _outcome(self, kind: str, name: str, args: list[Any], keywords: Sequence[str], extra: Message) -> object:
        """Return the wire form of an operation's value, and put what it has changed in extra."""
        if kind == "issubclass":
            return operations.is_subclass(*args)
        if kind in ("__repr__", "__str__") and isinstance(args[0], type):  # even one that is refused can be shown
            return operations.SIMPLE[kind](*args)
        if kind != "import" and not (host := self._class_of(args[0])).is_live:
            return self.encode(operations.on_handle(host, kind, name, args, keywords))
        is_noted = kind == "__call__" and any(isinstance(each, NOTED) for each in args[1:])
        arguments = self._arguments = Arguments(args, self.shelf.by_id) if is_noted else None
        try:
            outcome = [self._call(name, args, keywords) if kind == "__call__" else self._do(kind, name, args)]
        finally:
            if arguments and (changes := list(arguments.changes())):
                extra["changed"] = self._live_encoder(arguments).encode(changes)
                del changes
            if self._buffers:
                self._buffers.copy_back()
        if type(outcome[0]) in AS_THEY_ARE:
            return outcome[0]
        if outcome[0] is operations.METHOD:
            return tagged("method", None)
        encoder = self._live_encoder(arguments)
        value = encoder.encode(outcome)[0]
        if arguments and encoder.path_uses and arguments.forget_kept(encoder.path_uses):
            encoder.take_back()
            return self._live_encoder(arguments).encode(outcome)[0]
        return value

    def _class_of(self, subject: object) -> HostClass:
        if kept := self.shelf.by_id.get(id(subject)):
            return kept.host
        cls = subject if isinstance(subject, type) else type(subject)
        host = self.classes.described(cls)
        if host.is_live and subject is cls and not is_named_tuple(cls):  # type() gives a script any class
            self._gate.check(cls)
        return host

    def _live_encoder(self, arguments: Arguments | None = None) -> Encoder:
        encoder = self.encoder(is_live=True)
        if self._buffers:
            encoder.lent = dict(self._buffers.originals())
        if arguments:
            encoder.paths = arguments.paths
        return encoder

    def _do(self, kind: str, name: str, args: list[Any]) -> object:
        if kind in operations.SIMPLE:
            return operations.SIMPLE[kind](*args)
        if kind == "__getattr__":
            return operations.get_attribute(self._gate, args[0], name)
        if kind in ("__setattr__", "__delattr__"):
            operations.set_attribute(self._gate, args[0], name, *args[1:])
            return None
        if kind == "bind":
            self._gate.check_attribute(args[0], name)
            return getattr(args[0], name)
        if kind == "__next__":
            return operations.take(self.shelf.by_id[id(args[0])], args[1])
        return operations.import_(self._gate, name, *args)

    def _call(self, name: str, args: list[Any], keywords: Sequence[str]) -> object:
        function = args[0]
        if name:
            self._gate.check_attribute(function, name)
            function = getattr(function, name)
        values = [self._buffers.replace(each) if isinstance(each, Lent) else each for each in args[1:]]
        given = len(values) - len(keywords)
        return function(*values[:given], **dict(zip(keywords, values[given:])))

    def _ask(self, kind: str, name: str, args: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        """Have the script do an operation on an object that it has lent."""
        during = self.borrowed.during
        assert during
        _check_stack()
        # The callback gets the script's own containers, but for one that the library has changed.
        encoder = self._live_encoder(self._arguments)
        encoded = encoder.encode([*args, *keywords.values()])
        if self._arguments and any(map(self._arguments.has_changed, encoder.path_uses)):
            encoder.take_back()
            encoded = self._live_encoder().encode([*args, *keywords.values()])
        params = self._with_news({"during": during[0], "op": kind, "name": name, "args": encoded, "keywords": list(keywords)})
        response = self._request(params)
        if "error" in response:
            raise response["error"]["data"]["exception"] if "data" in response["error"] else Abandoned()
        return response["result"]
