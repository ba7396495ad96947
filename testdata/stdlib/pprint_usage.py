import io
from collections import ChainMap, Counter, OrderedDict, UserDict, UserList, UserString, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from pprint import PrettyPrinter, isreadable, isrecursive, pformat, pp, pprint, saferepr
from types import MappingProxyType, SimpleNamespace


def attempt(f, *args, **kwargs):
    try:
        print(ascii(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


@dataclass
class Order:
    items: list
    note: str = "deliver after six\nring twice, and wait"
    secret: int = field(default=0, repr=False)


class Hex(PrettyPrinter):
    def format(self, object, context, maxlevels, level):
        if type(object) is int:
            return hex(object), True, False
        return super().format(object, context, maxlevels, level)


table = {"b": list(range(990, 1002)), "a": (1,), 3: None, None: {3, 1, 2}}
values = [table, OrderedDict(b=1, a=[2]), Counter("abbccc"), defaultdict(list, b=[1], a=[]), deque("abcdef", 5)]
values += [ChainMap({1: 2, 3: 4}, {}), UserDict(b=1, a=2), UserList("abcdef"), UserString("some few words " * 2)]
values += [MappingProxyType({2: 1, 1: 2}), SimpleNamespace(b=1, a="x y"), Order([1, 2]), frozenset(range(9))]
values += [bytes(range(20)), bytearray(b"abcdefghij" * 2), namedtuple("P", "x y")(1, 2), set(), "", "long text " * 5]
for options in [{}, {"width": 24, "indent": 3}, {"width": 30, "compact": True, "underscore_numbers": True}, {"depth": 2}]:
    pprint(values, **options)
pp(table, width=50)
pprint("long text " * 5, width=20)
pprint(bytes(9), width=20)
stream = io.StringIO()
Hex(width=50, stream=stream).pprint(table)
print(stream.getvalue())
loop = [1]
loop.append(loop)
print(isrecursive(loop), isreadable(loop), isreadable(table), isreadable([len]), saferepr(loop)[:26], saferepr(table))
for options in [{"indent": -1}, {"depth": 0}, {"width": 0}]:
    attempt(pformat, 1, **options)
