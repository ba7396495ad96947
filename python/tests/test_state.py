"""Saving, forking, pausing and recovering."""

import copy
import pickle
import threading
import unittest
from importlib.util import find_spec
from typing import Any
from unittest import mock

from capy_executor import CapyExecutor, CodeOutput, InterpreterError, Pause, Paused, UsageError, call_id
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

    def test_tools_that_are_sent_again_stay_savable(self) -> None:
        executor = self.make(["functools"], ask=["order_of"])
        executor.send_tools({"order_of": order_of})
        executor("import functools\nheld = {'f': order_of}, functools.partial(order_of, 3)\ndef g(f=order_of): return f\n0")
        executor.send_tools({"order_of": order_of})
        executor.restore(executor.save())
        executor.send_tools({"order_of": lambda number: -number})
        self.assertRaises(Paused, executor, "held[1](), g() is held[0]['f'] is order_of")
        self.assertEqual(executor.resume(approve=executor.pending[0].id).output, (-3, True))

    def test_a_lost_state_is_not_saved_as_an_empty_one(self) -> None:
        for use in (CapyExecutor.save, CapyExecutor.fork, pickle.dumps, lambda each: each.pending, CapyExecutor.resume):
            executor = self.make()
            executor("x = 1")
            good = executor.save()
            kill(executor)
            for again in (use, use, lambda each: each("1"), CapyExecutor.save):
                self.assertRaisesRegex(InterpreterError, "state was lost", again, executor)
            executor.restore(good)
            self.assertEqual(executor.fork()("x").output, 1)
        executor.cleanup()
        self.assertRaisesRegex(InterpreterError, "cleanup", executor.save)
        executor("y = 2")
        self.assertEqual(executor.fork()("y").output, 2)

    def restored(self, executor: CapyExecutor) -> list[CapyExecutor]:
        """Return a copy made in each way."""
        snapshot = executor.save()
        stored: list[Any] = [snapshot, pickle.loads(pickle.dumps(snapshot))]
        stored += [] if snapshot._referents else [bytes(snapshot)]
        copies = [self.make() for _ in stored]
        for other, each in zip(copies, stored):
            other.restore(each)
        return [*copies, executor.fork(), copy.deepcopy(executor), pickle.loads(pickle.dumps(executor))]

    def test_arguments_keep_their_changes(self) -> None:
        for cart in ([{"a", "b"}], [order_of(1)]):
            executor = self.make()
            executor.send_variables({"cart": cart, "changed": [1]})
            executor("cart.append(2)\nchanged.append(2)")
            for other in self.restored(executor):
                other.send_variables({"cart": cart, "changed": [3]})
                self.assertEqual(other("len(cart), changed").output, (2, [3]))
                other.send_variables({"cart": list(cart)})
                self.assertEqual(other("len(cart)").output, 1)

    def test_another_handle_is_another_argument(self) -> None:
        self.executor.send_variables({"tickets": [Ticket()]})
        for other in self.restored(self.executor):
            other.send_variables({"tickets": [ticket := Ticket()]})
            self.assertIs(other("tickets[0]").output, ticket)

    def test_steps_go_on_counting(self) -> None:
        self.executor("def f(): 1 / 0")
        for other in self.restored(self.executor):
            self.assertRaisesRegex(
                InterpreterError, r'(?s)"<step 2>", line 1, in <module>.*"<step 1>", line 1, in f', other, "f()"
            )

    @unittest.skipUnless(find_spec("numpy"), "needs numpy")
    def test_classes_that_no_module_shows_pickle(self) -> None:
        executor = self.make(host_modules=["numpy"])
        executor("import numpy as np\nrng = np.random.default_rng(1)\nitems = iter(np.arange(3))\nnp.sum([1, 2])")
        executor.restore(pickle.loads(pickle.dumps(executor.save())))
        self.assertEqual(
            executor("int(np.sum(list(items))), rng.random() == np.random.default_rng(1).random()").output, (3, True)
        )

    def test_what_does_not_pickle_is_named(self) -> None:
        self.executor.send_tools({"lock": threading.Lock, "local": lambda: 1})
        self.assertRaisesRegex(pickle.PicklingError, "tool local", pickle.dumps, self.executor)
        self.executor("held = lock()")
        self.assertRaisesRegex(pickle.PicklingError, "the lock <unlocked .*still has", pickle.dumps, self.executor.save())
        self.executor("del held")
        self.make().restore(pickle.loads(pickle.dumps(self.executor.save())))

    def test_host_modules_need_the_grant(self) -> None:
        executor = self.make(host_modules=["ipaddress"])
        executor("import ipaddress\nnet = ipaddress.ip_network('10.0.0.0/30')")
        snapshot = pickle.loads(pickle.dumps(executor.save()))
        with self.assertRaisesRegex(InterpreterError, "module ipaddress, which is not granted"):
            self.executor.restore(snapshot)
        executor.restore(snapshot)
        self.assertIs(executor("ipaddress.ip_address('10.0.0.1') in net").output, True)


class Lending(Case):
    """An object of the host's that holds a function of the script's."""

    def setUp(self) -> None:
        self.executor = self.make(host_modules=["types", "functools"], recovers=True)
        self.executor("import functools, types\nk = 2\ndef times(x): return k * x")

    def test_each_copy_calls_its_own_function(self) -> None:
        executor = self.executor
        executor("box = types.SimpleNamespace(f=times, keyed={times: 1})\nrun = functools.partial(times, 3)\n0")
        stored = pickle.dumps(executor.save())
        (restored := self.make(host_modules=["types", "functools"])).restore(pickle.loads(stored))
        copies = [restored, executor.fork(), copy.deepcopy(executor), pickle.loads(pickle.dumps(executor))]
        kill(executor)
        for k, each in enumerate([*copies, executor]):
            each(f"k = {k}\nfunctools.reduce(lambda a, b: a, [1, 2])")
        for k, each in enumerate([*copies, executor]):
            self.assertEqual(each("run(), box.f is times, box.keyed[times]").output, (3 * k, True, 1))
        executor.cleanup()
        self.assertEqual(copies[1]("run()").output, 3)

    def test_a_function_of_other_code_is_not_mistaken(self) -> None:
        executor = self.executor
        executor("box = types.SimpleNamespace()")
        fork, before = executor.fork(), executor.save()
        executor("box.f = f = lambda: 'first'\nbox.run = functools.partial(f)")
        executor.restore(before)
        for each in (fork, executor):
            each("mine = functools.partial(lambda: 'second')")
            for code in ("box.run()", "box.f()"):
                self.assertRaisesRegex(InterpreterError, "another executor, such as a fork, or .* replaced", each, code)

    @unittest.skipUnless(find_spec("pandas"), "needs pandas")
    def test_a_restore_drops_a_setting_that_it_has_no_function_for(self) -> None:
        executor = self.make(host_modules=["pandas"])
        executor("import pandas as pd\ns = pd.Series([1.5])")
        before = executor.save()
        executor("pd.set_option('display.float_format', lambda x: 'hidden')")
        for snapshot, shown in ((executor.save(), "hidden"), (before, "1.5")):
            executor.restore(snapshot)
            self.assertIn(shown, executor("str(s)").output)

    def test_a_copy_gets_back_what_the_host_has_dropped(self) -> None:
        self.executor("class A:\n    def __del__(self): print('freed')\nbox = types.SimpleNamespace(a=A())")
        fork = self.executor.fork()
        self.assertEqual(fork("del box.a\ntypes.SimpleNamespace()\n0").logs, "freed\n")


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
        self.assertRaisesRegex(UsageError, "paused", first, "1")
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
        self.assertRaisesRegex(UsageError, r"ask raised Pause.*CapyExecutor\(pauses=True\)", self.executor, "ask()")
        self.assertEqual(self.make(ask=None, flags=None, mounts=None, host_modules=None, refuse=None)("1").output, 1)
        self.assertRaisesRegex(UsageError, "not been sent: refnud", self.make(ask=["refnud"]), "1")
        executor = self.make(pauses=True, additional_functions={"ask": fail_with(Pause())})
        (call,) = self.paused_at(executor, "a = ask()\ntry: ask()\nexcept KeyError: final_answer(a)").calls
        (call,) = self.paused_at(executor.resume, results={call.id: {1}}).calls
        self.assertEqual(executor.resume(errors={call.id: KeyError("k")}).output, {1})
        self.paused_at(executor, "a = 0\nask()")
        executor.abandon()
        self.assertEqual(executor("a").output, {1})

    def test_a_final_answer_outlasts_a_pause(self) -> None:
        options: dict[str, Any] = {"ask": ["order_of"], "additional_functions": {"order_of": order_of}, "recovers": True}
        executor, other = self.make(**options), self.make(**options)
        code = "try: final_answer(answer)\nfinally: order_of(1), order_of(2)"
        for answer in ("done", {1: (2.5, b"x")}, order_of(3), None):
            executor.send_variables({"answer": answer})
            self.paused_at(executor, code)
            self.paused_at(executor.resume, approve=executor.pending)
            snapshot = executor.save()
            for store in (copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each)), *[bytes] * (not snapshot._referents)):
                other.restore(store(snapshot))
                self.assertEqual(other.resume(approve=other.pending).output, answer)
            fork = executor.fork()
            kill(executor)
            for each in (fork, executor):
                self.assertEqual(each.resume(approve=each.pending), CodeOutput(answer, "", True))
            executor.cleanup()

    def test_a_final_answer_that_needs_pickle(self) -> None:
        answers = [[Ticket()], threading.Lock()]
        executor = self.make(ask=["order_of"], additional_functions={"order_of": order_of, "final_answer": answers.pop})
        code = "try: final_answer()\nfinally: order_of(1)"
        self.paused_at(executor, code)
        self.assertRaisesRegex(pickle.PicklingError, "the final answer", pickle.dumps, executor.save())
        executor.abandon()
        bytes(executor.save())
        answer = answers[0]
        self.paused_at(executor, code)
        self.assertRaisesRegex(ValueError, "final answer.*pickle it", bytes, executor.save())
        self.assertIs(executor.resume(approve=executor.pending).output, answer)
        bytes(executor.save())

    def test_no_argument_avoids_approval(self) -> None:
        executor = self.make(ask=["echo"], additional_functions={"echo": dict, "ticket": Ticket})
        for value in ("{1}", "b'x'", "float('nan')", "{1: 2}", "ticket()", "len"):
            self.paused_at(executor, f"echo(to={value})")
            executor.abandon()

    def test_each_read_shows_what_the_tool_gets(self) -> None:
        executor = self.make(ask=["echo"], additional_functions={"echo": lambda *a, **k: repr((a, k)), "order_of": order_of})
        executor.send_variables({"ticket": (ticket := Ticket())})
        paused = self.paused_at(executor, "o = order_of(1)\no.number = 2\necho([1], o, ticket, to={'a': {1}})")
        for each in (executor, executor.fork()):
            for call in (*paused.calls, *each.pending):
                call.args[0].append(2)
                call.args[1].number = 3
                call.kwargs["to"]["a"].clear()
                call.kwargs["more"] = 1
            (call,) = each.pending
            self.assertIs(call.args[2], ticket)
            self.assertEqual(each.resume(approve=call).output, repr((tuple(call.args), call.kwargs)))

    def test_the_hint_of_a_step_that_cannot_pause_works(self) -> None:
        self.executor = self.make(["asyncio"], ask=["order_of"], host_modules=["heapq"])
        self.executor.send_tools({"order_of": order_of})
        message = self.failure("import heapq\nn, = heapq.nlargest(1, [1, 2], key=lambda x: x)\norder_of(n)")
        self.assertRegex(message, "(?s)^Code execution failed due to: PauseError.*Hint: .*in a new step")
        self.paused_at(self.executor, "print(heapq)\norder_of(n)")
        self.executor.abandon()
        self.executor("import asyncio\nl = asyncio.new_event_loop().call_later(1, print)\n0")
        self.assertRegex(self.failure("order_of(n)"), "(?s)from before this step, cannot save l.*Hint: .*Delete")
        self.executor("del l")
        self.paused_at(self.executor, "order_of(n)")

    def test_a_paused_step_that_does_not_pickle(self) -> None:
        executor = self.make(ask=["order_of"], additional_functions={"order_of": order_of, "lock": threading.Lock})
        self.paused_at(executor, "held = lock()\norder_of(1)")
        self.assertRaisesRegex(pickle.PicklingError, r"the lock .*is paused.*abandon\(\)", pickle.dumps, executor.save())
        executor.abandon()
        pickle.dumps(executor.save())

    def test_forms_of_answers(self) -> None:
        executor = self.make(ask=["*"], additional_functions={"order_of": order_of})
        code = "try: r = order_of(1).number\nexcept Exception as e: r = repr(e)\nfinal_answer(r)"
        (call,) = self.paused_at(executor, code).calls
        for wrong in (
            {"approve": True},
            {"approve": {call.id: False}},
            {"refuse": {call: 1}},
            {"results": [call]},
            {"errors": {call: 1}},
            {"errors": {call: KeyboardInterrupt()}},
        ):
            self.assertRaisesRegex(TypeError, next(iter(wrong)), executor.resume, **wrong)
        paused = executor.save()
        for answers, output in (
            ({"approve": executor.pending}, 1),
            ({"approve": call}, 1),
            ({"results": {call: order_of(2)}}, 2),
            ({"errors": {call.id: "down"}}, "RuntimeError('down')"),
            ({"errors": {call.id: KeyError}}, "KeyError()"),
        ):
            self.assertEqual(executor.resume(**answers).output, output)
            executor.restore(paused)
        self.assertRaisesRegex(InterpreterError, "no reason was given", executor.resume, refuse=[call.id])

    def test_a_pause_inside_a_tool(self) -> None:
        inner = self.make(ask=["order_of"], additional_functions={"order_of": order_of})
        outer = self.make(pauses=True, additional_functions={"helper": lambda: inner("order_of(4).number")})
        paused = self.paused_at(outer, "print('asking')\nhelper() + 1")
        (caller,) = paused.callers
        self.assertEqual((paused.executor, caller.executor, caller.logs), (inner, outer, "asking\n"))
        self.assertEqual(str(paused), "the step has paused at order_of, inside helper")
        self.assertEqual(outer.resume(results={caller.calls[0]: inner.resume(approve=paused.calls).output}).output, 5)
        unable = self.make(additional_functions=outer.additional_functions)
        paused = self.paused_at(unable, "x = 1\nhelper()\nx = 2")
        self.assertEqual((paused.executor, paused.callers, unable("x").output), (inner, [], 1))

    def test_an_interrupted_replay_leaves_the_step_paused(self) -> None:
        executor = self.make(ask=["order_of"], additional_functions={"order_of": order_of})
        executor.send_variables({"ticket": Ticket()})
        calls = self.paused_at(executor, "order_of(1).number").calls
        assert executor._process
        with mock.patch.object(executor._process.keeper, "reply", side_effect=KeyboardInterrupt):
            self.assertRaises(KeyboardInterrupt, executor.resume, approve=calls[0].id)
        self.assertEqual(executor.pending, calls)
        self.assertEqual(executor.resume(approve=calls[0].id).output, 1)


class Recovering(Case):
    def test_a_call_that_has_run_is_not_offered_again(self) -> None:
        executor = self.executor = self.make(recovers=True, ask=["order_of"])
        executor.send_tools({"die": lambda: kill(executor), "stop": fail_with(KeyboardInterrupt()), "order_of": order_of})
        executor("x = 1")
        self.assertRaises(Paused, executor, "x = 2\norder_of(1)\ndie()")
        self.assertRaisesRegex(InterpreterError, "from before that step", executor.resume, approve=executor.pending[0].id)
        self.assertEqual((executor.pending, executor.fork().pending, executor("x").output), ([], [], 1))
        self.assertRaises(Paused, executor, "order_of(1)\nstop()")
        self.assertRaises(KeyboardInterrupt, executor.resume, approve=executor.pending[0].id)
        kill(executor)
        self.assertIn("from before that step", self.failure("x"))
        self.assertEqual(executor.pending, [])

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
