import asyncio
import dataclasses
import inspect
import io
import math
import random
import re
from unittest import mock
from unittest.mock import ANY, DEFAULT, AsyncMock, MagicMock, Mock, NonCallableMock, PropertyMock, call, patch, sentinel


def show(*values):
    print(re.sub(r" id='\d+'| at 0x\w+", "", " ".join(map(str, values))))


def attempt(action, *args, **kwargs):
    try:
        show(action(*args, **kwargs))
    except Exception as e:
        show(type(e).__name__, e)


class Store:
    size = 3

    def __init__(self, path, mode="r"):
        self.path = path

    def get(self, key, default=None):
        return "real"

    @staticmethod
    def fixed(a):
        return "fixed"

    @classmethod
    def build(cls, a):
        return "built"

    @property
    def full(self):
        return False

    async def fetch(self, url):
        return url

    def __len__(self):
        return 9


def helper(a, b=2):
    return a + b


m = Mock()
m(1, k=2)
m.a.b(3).c(4)
show(m, m.a.b(), m.call_args, m.call_args.args, m.call_args.kwargs, m.mock_calls, m.method_calls, m.called, m.call_count)
show(m.call_args == call(1, k=ANY), m.call_args == ((1,), {"k": 2}), m.mock_calls[1:3] == call.a.b(3).c(4).call_list())
show([call.a.b(3)] in m.mock_calls, call.x, call.count(1), call(1) != call(2), sentinel.x, sentinel.x is sentinel.x, ANY)
for target in m, m.never:
    for name in "called", "called_once", "not_called":
        attempt(getattr(target, "assert_" + name))
    for name in "called_with", "called_once_with", "any_call":
        attempt(getattr(target, "assert_" + name), 1, k=2)
        attempt(getattr(target, "assert_" + name), 5)
    attempt(target.assert_has_calls, [call.a.b(3), call(1, k=2)])
    attempt(target.assert_has_calls, [call.a.b(3), call(7)], any_order=True)
for name in "assert_foo", "called_once", "_private":
    attempt(getattr, m, name)
m.reset_mock()
del m.gone
show(m.mock_calls, m.a.b.called, hasattr(m, "gone"), [n for n in dir(m) if not n.startswith("assert")])

for effect in [1, KeyError("k"), DEFAULT], ValueError, lambda: DEFAULT, lambda: 4:
    m = Mock(side_effect=effect, return_value="usual")
    for _ in range(4):
        attempt(m)
m = Mock(name="top", **{"a.b.return_value": 1, "c": 2})
m.child, m.named = Mock(), Mock(name="own")
m.attach_mock(Mock(name="other"), "attached")
show(m.a.b(), m.c, m.child(), m.named(), m.attached(), m.mock_calls)
mock.seal(m)
attempt(getattr, m.a, "new")
attempt(setattr, m, "new", 1)
attempt(NonCallableMock())
m = Mock(wraps=Store("p"))
show(m.get(1), m.get.call_args)
m = Mock(spec=Store)
show(m, isinstance(m, Store), m.get, m.fetch)
attempt(getattr, m, "other")
attempt(setattr, Mock(spec_set=["a"]), "b", 1)
attempt(Mock, spec=m)
m = Mock(spec=helper)
m(1, b=3)
attempt(m.assert_called_with, a=1, b=3)

m = MagicMock()
m[1] = 2
with m as entered:
    show(entered, len(m), [x for x in m], int(m), float(m), bool(m), 1 in m, m[0], m + 1, 1 + m, -m, m == m, m != m, m == 1, m in {m})
show([c for c in m.mock_calls if "hash" not in c[0]][:6], m.method_calls)
attempt(lambda: m < 1)
attempt(len, Mock())
attempt(len, MagicMock(spec=Store))
attempt(iter, MagicMock(spec=Store))
type(m).size = size = PropertyMock(return_value=8)
m.size = 1
show(m.size, size.mock_calls, MagicMock().size)

auto = mock.create_autospec(Store)
attempt(auto)
store = auto("p")
show(auto, store, store.get(1), store.size, store.fixed(1), store.build(1), auto.mock_calls)
for action in store, store.get, store.fixed, store.build, lambda: store.nothing, lambda: store.get.assert_called_with(key=1):
    attempt(action)
auto = mock.create_autospec(helper, return_value=5)
show(auto, auto(1), auto.call_args)
attempt(auto, 1, 2, 3)
Point = dataclasses.make_dataclass("Point", ["x"])
attempt(getattr, mock.create_autospec(Point, instance=True), "y")

with patch("random.randint", return_value=4) as fake, patch.object(math, "pi", 3), patch("__main__.helper") as fake_helper:
    show(random.randint(1, 2), fake, math.pi, helper(1))
show(math.pi, helper(1))
with patch("builtins.input", side_effect=["a"]), patch("sys.stdout", new_callable=io.StringIO) as out:
    print(input())
with patch("builtins.print") as fake:
    print("hidden")
show(repr(out.getvalue()), fake.mock_calls)
store = Store("p")
with patch.object(Store, "get", autospec=True) as get, patch.object(Store, "fixed"), patch.object(store, "size", 0):
    store.get(1)
    show(get.call_args, Store.fixed, store.size)
with patch.object(Store, "full", new_callable=PropertyMock, return_value=True), patch.object(Store, "fetch") as fetch:
    show(store.full, fetch)
with patch("__main__.Store", spec=True) as cls:
    show(cls, cls("p"))
show(store.get(1), store.fixed(1), store.size, store.full, vars(store))
for patcher in patch("math.nothing"), patch.object(store, "nothing", 1, create=True), patch("math.pi", 1, autospec=True):
    attempt(lambda: patcher.start() and None if patcher.attribute != "nothing" or patcher.create else hasattr(math, "nothing"))
patch.stopall()
attempt(patch, "nodots")
settings = {"a": 1}
with patch.dict(settings, {"b": 2}, clear=True, c=3):
    show(settings)
show(settings, vars(store))


@patch("math.sin")
@patch("math.tau", 6)
@patch.multiple("math", tan=DEFAULT, e=2)
@patch("math.cos")
def decorated(first, *mocks, tan):
    show(first, mocks, tan, math.tau, math.e)


@patch("math.pi", 3)
class Decorated:
    def test_it(self):
        return math.pi

    def other(self):
        return math.pi


decorated(0)
show(Decorated().test_it(), Decorated().other())
opener = mock.mock_open(read_data="a\nb\nc\n")
with opener("f") as f:
    show(repr(f.readline()), next(f).strip(), list(f), f.write("x"))
show(opener().readlines(), opener.mock_calls)


@patch("math.pi", 3)
async def waits():
    m = AsyncMock(side_effect=[1, 2])
    pending = m(1)
    attempt(m.assert_awaited)
    show(await pending, await m(2), m.await_args_list, m.child, math.pi, inspect.iscoroutinefunction(m))
    for name, args in ("awaited_once", ()), ("awaited_with", (3,)), ("any_await", (3,)), ("has_awaits", ([call(3)],)), ("not_awaited", ()):
        attempt(getattr(m, "assert_" + name), *args)
    try:
        await m()
    except StopAsyncIteration:
        print("exhausted")
    async with MagicMock() as entered:
        show(entered, [x async for x in MagicMock()], await mock.create_autospec(Store)("p").fetch("u"))
    with patch("asyncio.sleep") as sleep, patch.object(asyncio, "gather") as gather:
        show(await asyncio.sleep(9), sleep, gather, Mock(spec=asyncio.Queue).get)
    show(inspect.signature(mock.create_autospec(helper)), asyncio.iscoroutinefunction(m))


asyncio.run(waits())
