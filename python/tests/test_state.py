"""Saving, forking, pausing and recovering."""

import copy
import pickle
from typing import Any

from capy_executor import CapyExecutor, InterpreterError, Pause, Paused, call_id
from test_data import Order
from test_executor import Case, child_of, fail_with


class Ticket:
    def __repr__(self) -> str:
        return "<ticket>"


class SoldOut(Exception):
    pass


def order_of(number: int) -> Order:
    """Find an order."""
    return Order(number, ["tea"])


def kill(executor: CapyExecutor) -> None:
    child_of(executor).kill()
    child_of(executor).wait()


class Saving(Case):
    def test_bytes_restore_anywhere(self) -> None:
        self.executor("import math\ndef f(): return math.floor(x)\nx = 2.5")
        other = self.make()
        other.restore(bytes(self.executor.save()))
        with self.assertRaisesRegex(InterpreterError, "not a state"):
            other.restore(b"{}")
        self.assertEqual(other("f()").output, 2)

    def test_copies_are_independent(self) -> None:
        ticket = Ticket()
        self.executor.send_tools({"order_of": order_of})
        self.assertIn("Find an order.", self.executor("help(order_of)").logs)
        self.executor.send_variables({"ticket": ticket, "items": [1]})
        self.executor("order = order_of(7)\nitems.append(2)")
        with self.assertRaisesRegex(ValueError, "Order, Ticket"):
            bytes(self.executor.save())
        for index, make in enumerate((CapyExecutor.fork, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each)))):
            with make(self.executor) as other:
                self.assertEqual(
                    other("items.append(3)\nitems, order == order_of(7), str(ticket)").output, ([1, 2, 3], True, "<ticket>")
                )
                self.assertEqual(other("ticket").output is ticket, index == 0)
        self.assertEqual(self.executor.state["items"], [1, 2])

    def test_host_modules_need_the_grant(self) -> None:
        executor = self.make(host_modules=["ipaddress"])
        executor("import ipaddress\nnet = ipaddress.ip_network('10.0.0.0/30')")
        snapshot = pickle.loads(pickle.dumps(executor.save()))
        with self.assertRaisesRegex(InterpreterError, "not granted"):
            self.executor.restore(snapshot)
        executor.restore(snapshot)
        self.assertIs(executor("ipaddress.ip_address('10.0.0.1') in net").output, True)


class Pausing(Case):
    def paused_at(self, step: Any, *args: Any, **kwargs: Any) -> Paused:
        with self.assertRaises(Paused) as caught:
            step(*args, **kwargs)
        return caught.exception

    def test_approval_in_another_executor(self) -> None:
        ran: list[object] = []
        tools = {
            "refund": lambda order: ran.append((order, call_id())),
            "order_of": lambda number: ran.append(number) or order_of(number),
            "ticket": Ticket,
            "fail": fail_with(SoldOut("no tea")),
        }
        first, second = (self.make(ask=["refund"], additional_functions=tools) for _ in range(2))
        first("earlier = order_of(1)")
        code = (
            "print(ticket())\ntry: fail()\nexcept Exception as e: why = repr(e)\nrefund(order_of(2))\nprint(why, earlier.number)"
        )
        paused = self.paused_at(first, code)
        (call,) = paused.calls
        self.assertEqual((paused.logs, call.name, call.args, call.needs_approval), ("<ticket>\n", "refund", [order_of(2)], True))
        self.assertRaisesRegex(RuntimeError, "paused", first, "1")
        second.restore(pickle.loads(pickle.dumps(first.save())))
        self.assertEqual(second.pending, [call])
        self.assertRaisesRegex(InterpreterError, "no pending call", second.resume, approve=["other"])
        self.assertEqual(second.resume(approve=[call.id]).logs, "SoldOut('no tea') 1\n")
        self.assertEqual(ran, [1, 2, (order_of(2), call.id)])
        with self.assertRaisesRegex(InterpreterError, r"(?s)line 'refund\(order_of\(2\)\)'.*too late"):
            first.resume(refuse={call.id: "too late"})

    def test_a_live_object_may_be_read_but_not_called(self) -> None:
        executor = self.make(pauses=True, host_modules=["ipaddress"], additional_functions={"ask": fail_with(Pause())})
        executor("import ipaddress\nnet = ipaddress.ip_network('10.0.0.0/30')")
        (call,) = self.paused_at(executor, "seen = str(net), net.prefixlen\nask()\nseen, net.overlaps(net)").calls
        self.assertEqual(executor.resume(results={call.id: None}).output, (("10.0.0.0/30", 30), True))
        with self.assertRaisesRegex(InterpreterError, r"cannot pause the step: .*live object.*__call__ overlaps"):
            executor("net.overlaps(net)\nask()")

    def test_a_tool_pauses(self) -> None:
        self.executor.send_tools({"ask": fail_with(Pause())})
        self.assertIn("refused", self.failure("ask()"))
        self.assertRaisesRegex(ValueError, "not been sent: refnud", self.make(ask=["refnud"]), "1")
        executor = self.make(pauses=True, additional_functions={"ask": fail_with(Pause())})
        (call,) = self.paused_at(executor, "a = ask()\ntry: ask()\nexcept KeyError: final_answer(a)").calls
        (call,) = self.paused_at(executor.resume, results={call.id: {1}}).calls
        self.assertEqual(executor.resume(errors={call.id: KeyError("k")}).output, {1})
        self.paused_at(executor, "a = 0\nask()")
        executor.abandon()
        self.assertEqual(executor("a").output, {1})


class Recovering(Case):
    def test_state_survives_the_process(self) -> None:
        executor = self.executor = self.make(recovers=True, ask=["order_of"], files={})
        executor.send_tools({"die": lambda: kill(executor), "order_of": order_of})
        ticket, items = Ticket(), [1]
        executor.send_variables({"ticket": ticket, "items": items, "double": lambda x: 2 * x})
        executor.files["note"] = "kept"
        self.failure("import math\ndef f(): return double(math.floor(2.5))\nitems.append(2)\n1 / 0")
        kill(executor)
        executor.send_variables({"items": items})
        self.assertEqual(executor("f(), items, ticket, open('note').read()").output, (4, [1, 2], ticket, "kept"))
        self.assertIn("from before that step", self.failure("items.clear()\ndie()"))
        self.assertRaises(Paused, executor, "order_of(len(items)).number")
        kill(executor)
        self.assertEqual(executor.resume(approve=[executor.pending[0].id]).output, 2)

    def test_what_cannot_be_saved_is_not_rolled_back_quietly(self) -> None:
        self.executor = self.make(["asyncio"], recovers=True)
        self.executor("import asyncio")
        with self.assertWarnsRegex(RuntimeWarning, "cannot save timer"):
            self.executor("timer = asyncio.new_event_loop().call_later(1, print)\n0")
        kill(self.executor)
        self.assertIn("state was lost", self.failure("1"))
