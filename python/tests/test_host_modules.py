"""Live objects, with a small library of our own as the granted module."""

import decimal
import gc
import sys
import tracemalloc
import weakref
from pathlib import Path
from unittest import mock

from capy_executor import CapyExecutor, ExecutionTimeoutError, InterpreterError
from test_executor import Case

with mock.patch.object(sys, "path", [str(Path(__file__).parent / "testdata"), *sys.path]):
    import depot


class DepotCase(Case):
    def setUp(self) -> None:
        self.executor = self.make(host_modules=["depot"])
        self.executor("import depot")
        depot.log.clear()

    def value(self, code: str) -> object:
        return self.executor(code).output

    def count_operations(self, code: str) -> int:
        assert self.executor._process
        host = self.executor._process.host
        with mock.patch.object(host, "operate", wraps=host.operate) as operate:
            self.executor(code)
        return operate.call_count


class Use(DepotCase):
    def test_the_grant_is_needed(self) -> None:
        with self.assertRaisesRegex(InterpreterError, r"Non-installed authorized modules: depot.*host_modules=\['depot'\]"):
            CapyExecutor(["depot"])
        with self.assertRaisesRegex(InterpreterError, "Non-installed authorized modules: nowhere"):
            CapyExecutor(host_modules=["nowhere"])
        with self.assertRaisesRegex(InterpreterError, "There is no depot.misspelt to refuse"):
            CapyExecutor(host_modules=["depot"], refuse=["depot.misspelt"])
        self.assertIn("depot.*", self.make(["depot"], host_modules=["depot"]).authorized_imports)

    def test_the_decimal_context_reaches_the_host(self) -> None:
        self.executor = self.make(["decimal"], host_modules=["statistics"])
        self.executor("import decimal, statistics\nthirds = [decimal.Decimal(n) for n in (0, 0, 2)]")
        mean = "str(statistics.mean(thirds))"
        self.assertEqual(self.value(f"with decimal.localcontext(prec=3, rounding='ROUND_DOWN'): r = {mean}\nr"), "0.666")
        self.assertEqual(self.value(mean), "0." + "6" * 27 + "7")
        trapped = f"decimal.getcontext().traps[decimal.Inexact] = True\ntry: {mean}\nexcept decimal.Inexact: 'trapped'"
        self.assertEqual(self.value(trapped), "trapped")
        self.assertFalse(decimal.getcontext().traps[decimal.Inexact])

    def test_objects_from_tools_and_back(self) -> None:
        item = depot.Item()
        self.executor.send_tools({"find": lambda: {"found": item}, "other": lambda: Path("x"), "module": lambda: sys})
        self.assertIs(self.value("i = find()['found']\ni.rename('pen')\ni.size = 2\nfinal_answer([i])")[0], item)
        self.assertEqual((item.name, item.size), ("pen", 2))
        self.assertIn("opaque handle", self.failure("other().name"))
        self.assertIn("opaque handle", self.failure("module().path"))

    def test_exceptions_and_enums(self) -> None:
        code = (
            "try: depot.Item('pen').sell()\nexcept depot.OutOfStock as e: r = str(e), e.item.name, isinstance(e, LookupError)\nr"
        )
        self.assertEqual(self.value(code), ("no pen", "pen", True))
        self.assertEqual(
            self.value("g = depot.Grade(1)\ng is depot.Grade.GOOD, g + 1, g.name, list(depot.Grade)"), (True, 2, "GOOD", [1])
        )
        with self.assertRaises(InterpreterError) as caught:
            self.executor("depot.Item().sell()")
        self.assertIsInstance(caught.exception.__cause__, depot.OutOfStock)

    def test_changes_are_never_lost(self) -> None:
        self.addCleanup(depot.settings["tags"].clear)
        self.executor("depot.settings['tags'].append('a')")
        self.assertEqual(depot.settings, {"tags": ["a"]})
        self.assertEqual(self.value("mine = [[1]]\ndepot.first(mine) is mine[0]"), True)
        self.assertEqual(self.value("depot.settings.setdefault('new', []).append(1)\ndepot.settings.pop('new')"), [1])
        code = "row, items = [], {1}\nm = {'rows': [row]}\ntry: depot.fill(m, items)\nexcept KeyError: pass\nrow, items, m['new'] is items"
        self.assertEqual(self.value(code), ([1], {1, 2}, True))

    def test_what_cannot_work_says_so(self) -> None:
        for code in ("class Mine(depot.Item): pass", "depot.count = len", "depot.Item.sell = None", "vars(depot.Item())"):
            with self.subTest(code):
                self.assertIn("is not supported by capy", self.failure(code))
        self.assertIn("on that thread", self.value("depot.on_a_thread(lambda: 1)")[0])
        with mock.patch.object(depot, "LIMIT"):
            depot.LIMIT = 3
            self.assertEqual((self.value("depot.LIMIT += 1\ndepot.LIMIT"), depot.LIMIT), (4, 4))

    def test_callbacks_nest_and_call_tools(self) -> None:
        self.executor.send_tools({"double": lambda n: 2 * n})
        self.assertEqual(self.value("def f(n): return double(depot.call(f, n=n - 1)) if n else 1\nf(5)"), 32)
        step = self.executor("depot.call(lambda: final_answer(7))\nprint('unreached')")
        self.assertEqual((step.output, step.logs, step.is_final_answer), (7, "", True))
        for padding in range(12):  # wherever the stack runs out
            self.assertIn("RecursionError", self.failure(f"def g(): depot.call(g)\ndepot.deep({padding}, g)"))
        self.assertEqual(self.value("depot.call(len, 'ab')"), 2)

    def test_operations_follow_the_hosts_context_and_keep_their_own(self) -> None:
        self.executor("depot.choose('mine')")
        for tenant in ("a", "b", None):
            token = depot.tenant.set(tenant) if tenant else None
            self.assertEqual(self.value("depot.chosen()"), (tenant, "mine"))
            if token:
                depot.tenant.reset(token)
        self.assertEqual(depot.chosen(), (None, None))

    def test_a_library_can_read_a_signature(self) -> None:
        self.assertEqual(self.value("depot.signature(lambda x, /, a, *rest, b=2: 0)"), "(x, /, a, *rest, b=2)")

    def test_a_limit_in_a_callback_leaves_the_library(self) -> None:
        self.executor.timeout_seconds = 0.2
        with self.assertRaises(ExecutionTimeoutError):
            self.executor("kept = depot.Item()\ndepot.swallow(lambda: 1 / 0)")
        self.executor.timeout_seconds = 30
        self.assertEqual(self.value("kept.name"), "item")

    def test_iteration_reads_ahead_only_while_nothing_else_is_asked(self) -> None:
        self.assertLess(self.count_operations("assert sum(depot.count(10000)) == 49995000"), 100)
        depot.log.clear()
        self.assertEqual(self.value("[len(depot.log) for _ in depot.count(5)]"), [1, 2, 3, 4, 5])
        self.assertEqual(
            self.value("got = []\ntry:\n    for i in depot.count(3, True): got.append(i)\nexcept ValueError: pass\ngot"),
            [0, 1, 2],
        )

    def test_a_call_is_one_trip(self) -> None:
        self.executor("item = depot.Item()\nitem.rename('a')\ndepot.Item")
        self.assertEqual(self.count_operations("for _ in range(10): item.rename('b'), depot.Item()"), 20)


class Gate(DepotCase):
    def test_each_route_is_refused(self) -> None:
        routes = ("depot.leak({!r})", "depot.leaks({!r})", "list(depot.call(map, depot.leak, [{!r}]))", "depot.give(print, {!r})")
        refused = {"module": "module: os", "frame": "a frame", "code": "a code", "eval": "function: eval"}
        refused |= {"globals": "module: depot", "environ": "module: os"}
        cases = {route.format(what): message for route in routes for what, message in refused.items()}
        cases |= {
            "depot.os": "module: os",
            "from depot import subprocess": "module: subprocess",
            "depot.Popen": "module: subprocess",
        }
        cases |= {
            "depot._secret": "attribute: _secret",
            "depot.Item()._cost = 0": "attribute: _cost",
            "depot.count(1).gi_code": "a code",
        }
        cases |= {
            "getattr(depot.Item(), '__cl' + 'ass__')": "dunder",
            "depot.call(getattr, depot.Item(), '_cost')": "attribute: _cost",
        }
        cases |= {"'{0._cost}'.format(depot.Item())": "attribute: _cost", "type(depot.count)()": "module: builtins"}
        for code, message in cases.items():
            with self.subTest(code):
                self.assertRegex(
                    self.failure(f"try: {code}\nexcept BaseException: pass"), f"InterpreterError: Forbidden access to .*{message}"
                )

    def test_star_leaves_out_what_is_refused(self) -> None:
        self.executor("from depot import *")
        self.assertEqual(
            [name in self.executor.state for name in ("Item", "os", "Popen", "_secret")], [True, False, False, False]
        )

    def test_the_host_can_refuse_more(self) -> None:
        self.executor = self.make(host_modules=["depot"], refuse=["depot.Item.sell", "depot.count"])
        for code in ("depot.Item().sell()", "depot.Item.sell", "from depot import count"):
            self.assertIn("Forbidden access to function", self.failure(f"import depot\n{code}"))

    def test_a_standard_module_is_granted_without_those_below(self) -> None:
        self.executor = self.make(host_modules=["os", "json"])
        self.assertEqual(self.value("import json, os\nos.path.basename(json.loads('\"a/b\"'))"), "b")
        self.assertIn("Forbidden access to module: json.decoder", self.failure("json.decoder"))
        self.assertIn("Forbidden access to function: system", self.failure("os.system"))


class Release(DepotCase):
    def test_dropped_objects_die(self) -> None:
        alive = weakref.WeakSet()
        self.executor.send_tools({"make": lambda: alive.add(item := depot.Item()) or item, "alive": lambda: len(alive)})
        self.executor("a, b = make(), [make()]\ndepot.call(lambda x: x, a)\nNone")
        self.assertEqual(len(alive), 2)
        self.executor("del a\nb.clear()")
        self.assertEqual(len(alive), 0)
        self.assertLess(self.value("most = 0\nfor _ in range(300):\n    a = make()\n    most = max(most, alive())\nmost"), 20)

    def test_dropped_objects_die_after_a_limit(self) -> None:
        item = depot.Item()
        watched = weakref.ref(item)
        self.executor.send_tools({"take": [item].pop})
        del item
        self.failure("def f():\n    local = take()\n    depot.os\nf()")
        self.executor("pass")
        self.assertIsNone(watched())

    def test_memory_stays_flat(self) -> None:
        code = "for i in range({}): depot.call(lambda item: item.name, depot.Item())"
        self.executor(code.format(200))
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        self.executor(code.format(2000))
        gc.collect()
        self.assertLess(tracemalloc.get_traced_memory()[1], 200_000)
