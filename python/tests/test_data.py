"""Data that crosses as data, with no module granted."""

import builtins
import dataclasses
import enum
import functools
import itertools
import json
import sys
import unittest
from collections import Counter, OrderedDict, defaultdict, deque
from fractions import Fraction
from importlib.util import find_spec
from typing import Any, NamedTuple
from uuid import UUID

from test_executor import Case, fail_with


@dataclasses.dataclass
class Order:
    number: int
    items: list[Any] = dataclasses.field(default_factory=list)
    parent: Any = dataclasses.field(default=None, repr=False, compare=False)

    def total(self) -> int:
        return len(self.items)


@dataclasses.dataclass(frozen=True, order=True, slots=True)
class Point:
    x: int
    y: int


class Pair(NamedTuple):
    left: int
    right: list[int]


class Colour(enum.Enum):
    RED = "r"


class Level(enum.IntEnum):
    LOW = 1


class Mode(str, enum.Enum):
    FAST = "fast"


class Declined(ValueError):
    def __init__(self, code: int) -> None:
        self.code, self.session, self._token = code, object(), "secret"

    def __str__(self) -> str:
        return f"declined with {self.code}"


class Data(Case):
    def setUp(self) -> None:
        self.executor = self.make(["*"])
        self.received: list[Any] = []
        self.executor.send_tools({"keep": self.received.append, "echo": lambda value: value})

    def check_as_python(self, variables: dict[str, Any], *expressions: str) -> None:
        prelude = "import copy, dataclasses, enum, json"
        self.executor.send_variables(variables)
        self.executor(prelude)
        exec(prelude, variables)  # noqa: S102
        for code in expressions:
            with self.subTest(code):
                self.assertEqual(self.executor(f"repr(({code}))").output, repr(eval(code, variables)))

    def test_records(self) -> None:
        self.check_as_python(
            {"o": Order(1, [Point(1, 2)]), "p": Point(1, 2), "q": Point(0, 5), "t": Pair(1, [2])},
            "o, o.number, o.items[0].y, type(o).__name__, str(p), f'{p}', hasattr(o, 'absent')",
            "p == o.items[0], p != q, sorted([p, q]), {p: 1}[o.items[0]], isinstance(p, type(q)), isinstance(p, type(o))",
            "dataclasses.asdict(o), dataclasses.astuple(p), dict(vars(o)), copy.deepcopy(o), copy.copy(p) == p",
            "t, t.left, t[1], t._asdict(), t._replace(left=5), t == (1, [2]), [*t], json.dumps(t), isinstance(t, tuple)",
        )
        self.assertEqual(self.executor("match p:\n    case object(x=1, y=y): r = y\nr").output, 2)
        self.assertIn("only a tool can use its total", self.failure("o.total()"))
        self.assertIn("cannot assign to field 'x'", self.failure("p.x = 1"))
        self.assertIs(type(self.executor("t._replace(left=5)").output), Pair)

    def test_enums(self) -> None:
        self.check_as_python(
            {"c": Colour.RED, "d": Colour.RED, "n": Level.LOW, "m": Mode.FAST, "Colour": Colour},
            "c, str(c), c.name, c.value, c is d, c == 'r', {c: 1}[d], isinstance(c, enum.Enum), Colour.RED is c, list(Colour), Colour('r')",
            "n, n + 1, n == 1, [5, 6][n], f'{n}', m, m == 'fast', m.upper(), {'fast': 1}[m], json.dumps([n, m])",
        )
        self.assertIs(self.executor("m").output, Mode.FAST)

    @unittest.skipUnless(find_spec("pydantic"), "needs pydantic")
    def test_pydantic(self) -> None:
        import pydantic

        class User(pydantic.BaseModel):
            name: str
            tags: list[str] = []

        user = User(name="a")
        self.check_as_python({"u": user}, "u, str(u), u.name, u.tags, u == copy.copy(u), hasattr(u, 'absent')")
        self.assertEqual((self.executor("u.tags.append('x')\nu").output, user.tags), (User(name="a", tags=["x"]), []))

    def test_a_record_goes_back_as_itself_unless_it_was_changed(self) -> None:
        order = Order(1, [Order(2)])
        order.items[0].parent = order
        self.executor.send_variables({"o": order})
        self.executor("assert o.items[0].parent is o\nkeep(o)\no.items[0].items.append('x')\nkeep(o)\no.number = 7\nkeep(o)")
        self.assertIs(self.received[0], order)
        self.assertEqual(self.received[1:], [Order(1, [Order(2, ["x"])]), Order(7, [Order(2, ["x"])])])
        self.assertEqual(order, Order(1, [Order(2)]))

    def test_what_a_tool_does_to_a_record_shows(self) -> None:
        self.executor.send_tools({"new": lambda: Order(1), "add": lambda order: order.items.append(0)})
        self.assertEqual(self.executor("o = new()\nadd(o)\nadd(o)\no.items").output, [0, 0])

    def test_a_changed_record_keeps_up_with_the_host(self) -> None:
        order = Order(1)
        self.executor.send_tools(
            {
                "get": lambda: order,
                "add": lambda o: o.items.append(0),
                "number": lambda n, o=order: setattr(o, "number", n),
            }
        )
        self.assertEqual(self.executor("o = get()\no.parent = 'mine'\nnumber(2, o)\no.number, o.parent").output, (2, "mine"))
        self.assertEqual((order.number, order.parent), (2, None))
        self.assertEqual(self.executor("number(3)\nget().number, o.parent").output, (3, "mine"))
        self.assertEqual(self.executor("o.number = 9\nnumber(3, o)\no.number").output, 3)
        self.assertEqual(self.executor("number(4)\no.number = 5\nget().number").output, 5)
        self.assertEqual((self.executor("o.items.append(1)\nadd(o)\nadd(o)\no.items").output, order.items), ([1, 0, 0],) * 2)
        order.parent = "the host's"
        self.assertEqual(self.executor("get().parent, o.number").output, ("the host's", 5))

    def test_replacing_and_frozen_fields(self) -> None:
        @dataclasses.dataclass
        class Hooked:
            x: int

            def __post_init__(self) -> None:
                self.x += 1

        self.check_as_python(
            {"p": Point(1, 2), "o": Order(1), "h": Hooked(1)}, "dataclasses.replace(p, x=3), dataclasses.replace(o, items=[2]), p"
        )
        self.assertRegex(self.failure("dataclasses.replace(h, x=3)"), "only a tool can make a new 'Hooked'.*\nHint: .* a record")
        self.assertEqual(self.executor("try: p.x = 0\nexcept dataclasses.FrozenInstanceError: r = p.x\nr").output, 1)

    @unittest.skipUnless(find_spec("pydantic"), "needs pydantic")
    def test_extra_fields(self) -> None:
        import pydantic

        class Loose(pydantic.BaseModel, extra="allow"):
            name: str

        self.check_as_python({"m": Loose(name="a", size=3)}, "m.size, hasattr(m, 'absent')")

    @unittest.skipIf(sys.version_info < (3, 11), "needs exception groups")
    def test_exception_groups(self) -> None:
        group = builtins.ExceptionGroup
        for cls in (group, type("Several", (group,), {})):
            self.executor.send_tools({"tool": fail_with(cls("g", [Declined(402), group("inner", [KeyError("k")])]))})
            code = "try: tool()\nexcept* ValueError as e: a = e.exceptions[0].code\nexcept* KeyError as e: b = repr(e.exceptions)\na, b"
            self.assertEqual(self.executor(code).output, (402, "(ExceptionGroup('inner', [KeyError('k')]),)"))
            self.assertIn(f"{cls.__name__}: g (2 sub-exceptions)", self.failure("tool()"))

    def test_help_shows_a_tool(self) -> None:
        def plain(query: str, limit: int = 3) -> list:
            """Finds."""

        class Look:
            description, output_type = "Looks.", "string"
            inputs = {"item": {"type": "string", "description": "the name"}, "n": {"type": "integer", "nullable": True}}  # noqa: RUF012

            def forward(self, item: str, n: int = 2) -> str:
                return item * n

            __call__ = forward

        self.executor.send_tools({"plain": plain, "look": Look()})
        step = self.executor("help(plain)\nhelp(look)\nlook('a', 3)")
        for part in (
            "def plain(query: str, limit: int = 3) -> list",
            "Finds.",
            "def look(item: str, n: int | None = 2) -> str",
            "item: the name",
        ):
            self.assertIn(part, step.logs)
        self.assertEqual(step.output, "aaa")

    def test_a_long_chain_of_records(self) -> None:
        self.executor.send_tools({"chain": lambda: functools.reduce(lambda parent, n: Order(n, parent=parent), range(999), None)})
        self.assertEqual(self.executor("o, n = chain(), 0\nwhile o: o, n = o.parent, n + 1\nn").output, 999)

    def test_standard_classes_keep_their_type(self) -> None:
        for value in (
            *(Counter("aab"), OrderedDict(b=1, a=2), defaultdict(list, a=[1]), deque([1, 2], 3), deque()),
            *(Fraction(-1, 10**30), UUID(int=5), range(1, 9, 2), {"k": [Counter({(1, 2): 1})]}),
        ):
            with self.subTest(value=value):
                self.executor.send_variables({"v": value})
                seen, returned = self.executor("type(v).__name__, echo(v)").output
                self.assertEqual((seen, repr(returned)), (type(value).__name__, repr(value)))

    def test_views_and_generators_arrive_as_their_items(self) -> None:
        self.executor.send_tools(
            {"some": lambda: ({1: 2}.items(), (n for n in "ab"), map(abs, [-1])), "endless": itertools.count}
        )
        self.assertEqual(self.executor("some()").output, ([(1, 2)], ["a", "b"], [1]))
        self.assertIn("an iterator must end within", self.failure("endless()"))

    def test_instances_have_their_fields(self) -> None:
        self.executor("import collections, dataclasses, enum\nclass Doc:\n    def __str__(self): return 'a doc'")
        doc = self.executor("d = Doc()\nd.text, d._hidden, d.parts, d.me = 'hi', 1, [Doc()], d\nfinal_answer(d)").output
        self.assertEqual(
            (str(doc), doc.type_name, doc.text, list(vars(doc)), vars(doc.me)),
            ("a doc", "Doc", "hi", ["text", "parts", "me"], {}),
        )
        self.executor("keep(dataclasses.make_dataclass('P', ['x'], slots=True)(1))\nkeep(enum.Enum('E', 'A').A)")
        self.executor("keep(collections.namedtuple('T', 'a')(2))")
        self.assertEqual((self.received[0].x, self.received[1].name, self.received[2].a), (1, "A", 2))

    def test_builtin_classes_and_the_source_of_functions(self) -> None:
        self.assertEqual(repr(self.executor("int, zip").output), "(<class 'int'>, <class 'zip'>)")
        self.assertIs(self.executor("int").output, int)
        function = self.executor("if True:\n    def f(n):\n        return n+1\nfinal_answer(f)").output
        self.assertEqual((function.__name__, function.__source__), ("f", "def f(n):\n    return n + 1"))

    def test_exceptions_keep_their_class_and_attributes(self) -> None:
        self.executor("import json")
        for error, catch, read, want in [
            (json.JSONDecodeError("bad", "ab", 1), "json.JSONDecodeError", "e.msg, e.pos, e.colno", ("bad", 1, 2)),
            (Declined(402), "ValueError", "e.code, hasattr(e, 'session'), hasattr(e, '_token')", (402, False, False)),
            (FileNotFoundError(2, "gone", "f"), "OSError", "e.errno, e.filename, e.args", (2, "f", (2, "gone"))),
            (KeyError((1, 2)), "KeyError", "e.args", ((1, 2),)),
            (UnicodeDecodeError("ascii", b"\xff", 0, 1, "no"), "UnicodeDecodeError", "e.start", 0),
        ]:
            with self.subTest(catch):
                self.executor.send_tools({"tool": fail_with(error)})
                got = self.executor(f"try: tool()\nexcept {catch} as e: r = type(e).__name__, str(e), ({read})\nr").output
                self.assertEqual(got, (type(error).__name__, str(error), want))
