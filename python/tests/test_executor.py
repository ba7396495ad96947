"""CapyExecutor against the capy command that $CAPY_BINARY names."""

import gc
import json
import math
import subprocess
import sys
import unittest
from collections import UserList, UserString
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from ipaddress import ip_address
from time import sleep
from typing import Any

from capy_executor import CapyExecutor, ExecutionTimeoutError, InterpreterError, ScriptObject


def child_of(executor: CapyExecutor) -> "subprocess.Popen[bytes]":
    assert executor._process
    return executor._process._child


def fail_with(error: BaseException) -> Any:
    def tool() -> None:
        raise error

    return tool


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.executor = self.make()

    def make(self, *args: Any, **kwargs: Any) -> CapyExecutor:
        executor = CapyExecutor(*args, **kwargs)
        self.addCleanup(executor.cleanup)
        return executor

    def failure(self, code: str) -> str:
        with self.assertRaises(InterpreterError) as caught:
            self.executor(code)
        return str(caught.exception)


class Steps(Case):
    def test_state_logs_and_final_answer(self) -> None:
        self.executor.send_variables({"n": 20})
        step = self.executor("print('a')\nm = n + 1")
        self.assertEqual((step.output, step.logs, step.is_final_answer), (21, "a\n", False))
        step = self.executor("final_answer(m * 2)\nprint('unreached')")
        self.assertEqual((step.output, step.logs, step.is_final_answer), (42, "", True))
        self.assertEqual(self.executor.state["m"], 21)
        self.assertNotIn("absent", self.executor.state)
        self.assertIsNone(self.executor.state.get("absent"))

    def test_failure_names_the_top_level_statement(self) -> None:
        self.executor("def f():\n    return 1 / 0")
        text = self.failure("print('before')\nfor i in [1]:\n    f()\nx = 1")
        self.assertTrue(
            text.startswith("Code execution failed at line 'for i in [1]:\n    f()' due to: ZeroDivisionError: "), text
        )
        self.assertIn('File "<step 1>", line 2, in f', text)
        self.assertEqual(self.executor.state["_print_outputs"], "before\n")
        self.assertIn("at line 'b = c' due to: NameError", self.failure("a = 'é'; b = c; d = 1"))

    def test_syntax_error(self) -> None:
        self.assertEqual(
            self.failure("a = 1\nb = ;"),
            "Code parsing failed on line 2 due to: SyntaxError: invalid syntax (<unknown>, line 2)\nb = ;\n     ^",
        )

    def test_denials_and_their_cures(self) -> None:
        self.executor.send_variables({"item": 1.5, "seq": [7]})
        for code, message in {
            "final_answer(item.__class__.__name__)": "Forbidden access to dunder attribute: __name__",
            "seq.__getitem__(0)": "Forbidden call to dunder function: __getitem__",
            "import os": "Import of os is not allowed.",
        }.items():
            text = self.failure(code)
            self.assertIn(f"Code execution failed at line '{code}' due to: InterpreterError: {message}", text)
            self.assertIn("\nHint: ", text)
        self.assertEqual(self.executor("final_answer(type(item).__name__)").output, "float")
        self.assertEqual(self.executor("seq[0]").output, 7)

    def test_timeout_keeps_the_state(self) -> None:
        executor = self.make(timeout_seconds=0.3)
        with self.assertRaisesRegex(ExecutionTimeoutError, "^Code execution exceeded the maximum execution time of 0.3 seconds"):
            executor("x = 1\nwhile True: pass")
        self.assertEqual(executor.state["x"], 1)

    def test_limits_can_be_set_later(self) -> None:
        self.executor("import time")
        self.executor.timeout_seconds = 0.05
        with self.assertRaisesRegex(ExecutionTimeoutError, "of 0.05 seconds"):
            self.executor("time.sleep(5)")
        self.executor.timeout_seconds = None
        self.executor.max_print_outputs_length = 10
        self.assertNotIn("a" * 6, self.executor("time.sleep(0.1)\nprint('a' * 99)").logs)

    def test_answers_print_as_in_python(self) -> None:
        self.executor("class A:\n    def __str__(self): return 'an A'\nclass B:\n    def __str__(self): return ''")
        executor = self.make(["fractions"])
        answer = executor("from fractions import Fraction\nfinal_answer(Fraction(1, 3))").output
        self.assertEqual((f"{answer}", repr(answer)), ("1/3", "Fraction(1, 3)"))
        self.assertEqual([str(self.executor(code).output) for code in ("final_answer(A())", "B()")], ["an A", ""])

    def test_sending_a_variable_again(self) -> None:
        variables = {"items": [1], "n": 1}
        self.executor.send_variables(variables)
        self.executor("items.append(2)\nn = 2")
        self.executor.send_variables(variables)
        self.assertEqual(self.executor("items, n").output, ([1, 2], 1))  # as with LocalPythonExecutor
        self.executor.state["items"] = variables["items"]
        self.assertEqual(self.executor("items").output, [1])
        variables["items"].append(3)
        for code in ("items = []", "del items", "pass"):
            self.executor.send_variables(variables)
            self.assertEqual(self.executor("items").output, [1, 3])
            self.executor(code)

    def test_variable_past_the_limit_is_refused(self) -> None:
        executor = self.make(flags=["--max-memory", "1MiB"])
        with self.assertRaisesRegex(InterpreterError, "memory exceeded"):
            executor.send_variables({"text": "x" * 2**21})
        self.assertNotIn("text", executor.state)

    def test_imports(self) -> None:
        self.assertEqual(self.make(["json"])("import json\njson.dumps([1])").output, "[1]")
        with self.assertRaisesRegex(InterpreterError, "Non-installed authorized modules: pandas. capy has only.*host_modules"):
            CapyExecutor(["json", "pandas"])

    def test_what_capy_lacks_is_an_ordinary_error(self) -> None:
        self.executor = self.make(["*"])
        text = self.failure("x = 1\nimport numpy")
        self.assertRegex(text, "^Code execution failed at line 'import numpy' due to: ModuleNotFoundError: .*\nHint: ")
        self.assertEqual(self.executor("try: import numpy\nexcept ImportError: x += 1\nx").output, 2)

    def test_long_output_is_cut(self) -> None:
        logs = self.make(max_print_outputs_length=10)("print('a' * 99 + 'z')").logs
        self.assertTrue(logs.startswith("aaaaa\n") and logs.endswith("aaaz\n"), logs)

    def test_cyclic_value_does_not_fail_the_step(self) -> None:
        self.assertIsInstance(self.executor("a = []\na.append(a)\nb = a").output, ScriptObject)


class Tools(Case):
    def test_values_cross_intact(self) -> None:
        zone = timezone(-timedelta(hours=3, minutes=30))
        values = [
            *(None, True, 1, 1.0, -0.0, 1e100, 2**53, -(2**63), 7**99, math.nan, -math.inf, 1 + 2j, "é\ud800\0", b"\0\xff"),
            *((1, (2,)), {3}, frozenset({4}), {"$": 1}, {1: 2, (3, 4): [5]}, {"b": 1, "a": {}}, Decimal("1.10")),
            *(datetime.fromisoformat("2024-02-29T01:02:03.000004"), datetime(1, 1, 2, tzinfo=zone)),
            *(date(9999, 12, 31), time(1, 2, tzinfo=zone)),
            *(time(23, 59, 59, 999), timedelta(days=-3, microseconds=1), timedelta(days=105_000, microseconds=1)),
        ]
        self.executor.send_tools({"echo": lambda value: value})
        for value in values:
            with self.subTest(value=ascii(value)):
                self.executor.send_variables({"v": value})
                seen, returned = self.executor("repr(v), echo(value=v)").output
                self.assertEqual((seen, repr(returned)), (repr(value), repr(value)))
        self.assertEqual(self.executor("echo(10 ** 9000)").output, 10**9000)

    def test_other_objects_are_handles(self) -> None:
        class Image:
            secret = 1

            def __repr__(self) -> str:
                return "<an image>"

        image = Image()
        self.executor.send_tools({"load": lambda: image, "is_it": lambda x: x["k"] is image})
        step = self.executor("i = load()\nprint(i, type(i).__name__, i == load(), is_it({'k': i}))\n[i]")
        self.assertEqual(step.logs, "<an image> Image True True\n")
        self.assertIs(step.output[0], image)
        self.assertRegex(self.failure("i.secret"), "TypeError: .*\nHint: .* opaque handle")

    def test_exceptions_are_caught_by_builtin_type(self) -> None:
        undecodable = UnicodeDecodeError("ascii", b"\xff", 0, 1, "no")
        for error, catch in [
            (KeyError("k"), "KeyError"),
            (json.JSONDecodeError("m", "", 0), "ValueError"),
            (undecodable, "ValueError"),
        ]:
            self.executor.send_tools({"tool": fail_with(error)})
            self.assertEqual(self.executor(f"try: tool()\nexcept {catch} as e: m = str(e)\nm").output, str(error))
            self.assertIn(f"due to: {type(error).__name__}: {error}", self.failure("tool()"))

    def test_late_answer_is_delivered(self) -> None:
        executor = self.make(timeout_seconds=0.2)
        executor.send_tools({"slow": lambda: sleep(0.25) or Fraction(1, 2), "other": self.fail})
        step = executor("print('before')\nr = slow()\nprint(r)\nfinal_answer(r)")
        self.assertEqual((step.output, step.logs, step.is_final_answer), (Fraction(1, 2), "before\n1/2\n", True))
        with self.assertRaisesRegex(ExecutionTimeoutError, "other was not called"):
            executor("kept = slow()\nprint(kept)\nother()")
        self.assertEqual((executor.state["_print_outputs"], executor.state["kept"]), ("1/2\n", Fraction(1, 2)))

    def test_custom_final_answer(self) -> None:
        self.executor.send_tools({"final_answer": lambda answer, unit: (answer, unit)})
        step = self.executor("try: final_answer(len, unit='m')\nexcept BaseException: pass")
        self.assertEqual((repr(step.output), step.is_final_answer), ("(<built-in function len>, 'm')", True))

    def test_tools_are_static_and_replaced(self) -> None:
        self.executor.send_tools({"old": lambda: 1})
        self.assertIn("Cannot assign to name 'old'", self.failure("old = 2"))
        self.executor.send_tools({})
        self.assertIn("NameError", self.failure("old()"))

    def test_function_as_a_variable(self) -> None:
        self.executor.send_variables({"double": lambda n: 2 * n})
        self.assertEqual(self.executor("double = double(4)").output, 8)

    def test_reentry_is_refused(self) -> None:
        self.executor.send_tools({"inner": lambda: self.executor("1")})
        self.assertIn("an executor of its own", self.failure("inner()"))

    def test_interrupt_keeps_the_state(self) -> None:
        self.executor.send_tools({"interrupt": fail_with(KeyboardInterrupt())})
        with self.assertRaises(KeyboardInterrupt):
            self.executor("x = 5\ninterrupt()")
        self.assertEqual(self.executor("x").output, 5)


class Elementwise:
    """Compares as an array does."""

    def __eq__(self, other: object) -> Any:
        return Elementwise()

    def __bool__(self) -> bool:
        raise ValueError("ambiguous")


class Handles(Case):
    PRELUDE = "import collections.abc, copy"

    def setUp(self) -> None:
        self.executor = self.make(["*"])
        self.executor(self.PRELUDE)
        plain = object()
        self.variables: dict[str, Any] = {
            "empty": UserList(),
            "queue": UserList([1]),
            "word": UserString("a"),
            "u": ip_address(5),
            "v": ip_address(5),
            "plain": plain,
            "same": plain,
            "array": Elementwise(),
            "kind": Elementwise,
            "keyed": {ip_address(5): 1},
        }
        self.executor.send_variables(self.variables)

    def test_answers_are_pythons(self) -> None:
        namespace = dict(self.variables)
        exec(self.PRELUDE, namespace)  # noqa: S102
        for code in [
            "bool(empty), bool(queue), bool(plain), len(queue)",
            "u == v, u != v, u is v, plain is same, u == None, u == str(u), plain == [], [] != plain, u in [1, v]",
            "len({u, v, plain, same}), keyed[v], {'a': 2}[word]",
            "queue == [1], [2] > queue, word < 'b', sorted([queue, empty]), max(u, v)",
            "str(u), repr(u), f'{u} {u!r}', '%s' % u, str([u])",
            "isinstance(queue, collections.UserList), isinstance(u, (str, int)), isinstance(word, collections.abc.Sequence | None)",
            "isinstance(u, collections.abc.Sized), isinstance(u, type(v)), isinstance(u, object)",
            "callable(kind), callable(u), hasattr(u, 'absent'), getattr(u, 'absent', 1)",
        ]:
            with self.subTest(code):
                self.assertEqual(self.executor(code).output, eval(code, namespace))
        self.assertIn("ValueError: ambiguous", self.failure("if array == 3: pass"))

    def test_changes_show(self) -> None:
        self.executor.send_tools({"push": lambda queue: queue.append(7) or queue})
        self.assertEqual(self.executor("push(empty) is empty, bool(empty), str(empty)").output, (True, True, "[7]"))

    def test_the_rest_is_refused_with_a_hint(self) -> None:
        for code in [
            *("1 in queue", "list(queue)", "queue[0]", "u + 1", "-u", "float(u)", "int(u)", "f'{u:b}'", "hasattr(u, 'packed')"),
            *(
                "u.packed",
                "u.x = 1",
                "dir(u)",
                "kind()",
                "len(u)",
                "hash(queue)",
                "u < 1",
                "copy.copy(u)",
                "copy.deepcopy(queue)",
            ),
            "match queue:\n    case [x]: pass",
        ]:
            with self.subTest(code):
                self.assertRegex(self.failure(code), "due to: TypeError: .*\nHint: .* opaque handle")


class Lifetime(Case):
    def test_death_between_and_during_steps(self) -> None:
        def kill() -> None:
            child_of(self.executor).kill()
            child_of(self.executor).wait()

        self.executor.send_tools({"kill": kill})
        self.executor.send_variables({"given": 1})
        self.executor("x = 1")
        kill()
        self.assertIn("state was lost", self.failure("x"))
        self.assertIn("NameError", self.failure("x"))
        self.assertIn("state was lost", self.failure("kill()"))
        self.assertEqual(self.executor("given").output, 1)

    def test_no_process_is_left(self) -> None:
        child = child_of(self.executor)
        self.executor.cleanup()
        self.assertIsNotNone(child.returncode)
        self.assertEqual(self.executor("1").output, 1)
        child = child_of(CapyExecutor())
        gc.collect()
        self.assertIsNotNone(child.returncode)

    def test_process_ends_when_its_host_dies(self) -> None:
        host = (
            "import os, threading, capy_executor\n"
            "e = capy_executor.CapyExecutor(timeout_seconds=None, flags=['--max-ops=0'])\n"
            "e.send_tools({'die_soon': lambda: threading.Timer(0.05, os._exit, [7]).start()})\n"
            "e('die_soon()\\nwhile True: pass')"
        )
        # capy inherits the pipe of stderr, so this returns only once both have ended.
        self.assertEqual(subprocess.run([sys.executable, "-c", host], stderr=subprocess.PIPE, check=False).returncode, 7)
