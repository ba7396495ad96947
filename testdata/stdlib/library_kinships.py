# flags: --allow-import * --allow-dunder * --allow-dunder-attr * --allow-builtin *
import calendar
import collections.abc
import copy
import dataclasses
import enum
import functools
import gc
import inspect
import io
import re
import sys
import time
import typing
import unicodedata
import urllib.parse
import warnings
from fractions import Fraction

def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


for stream in (sys.stdin, sys.stdout,  sys.stdin.buffer):
    print([isinstance(stream, c) for c in (io.IOBase, io.TextIOBase, io.TextIOWrapper, io.BufferedIOBase, io.BufferedReader, io.Writer)])
print(isinstance(io.BytesIO(), io.Reader), isinstance("", io.Reader), io.Reader[bytes])
for member in (calendar.MONDAY, calendar.MAY, re.I, re.I | re.M):
    kind = type(member)
    print([isinstance(member, c) for c in (enum.Enum, enum.IntEnum, enum.Flag)], isinstance(kind, enum.EnumType), kind)
    print(member.name, member.value, repr(member), f"{member}", kind(member.value) is member, member in kind, copy.copy(member) is member)
print(list(calendar.Day.__members__), 9 in calendar.Day, calendar.Month["MAY"], hash(calendar.FRIDAY))


def warned(action):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        attempt(action)
    print([(w.category.__name__, str(w.message)[:70]) for w in caught])


for action in (
    lambda: calendar.January, lambda: complex(1j, 2), lambda: time.strptime("3 4", "%d %m")[:3], lambda: type("Odd", (), {1: 2}),
    lambda: isinstance(b"", collections.abc.ByteString), lambda: urllib.parse.splitport("host:80"),
):
    warned(action)
with warnings.catch_warnings(action="ignore"):
    for name in sorted(name for name in dir(urllib.parse) if name.startswith("split")):
        print(name, [getattr(urllib.parse, name)(text) for text in ("", "A:b@c:1", "//h?q=1;r#f", "h:")])

old = unicodedata.ucd_3_2_0
for char in "a+\u00b2\u0221\u09f6\u0f3a\u0350\u03f9\U0002f868":
    print(old.category(char), old.bidirectional(char), old.mirrored(char), old.combining(char), old.decimal(char, None))
    print(old.numeric(char, None), old.name(char, None), old.east_asian_width(char), ascii(old.normalize("NFKD", char + "\u00e9")))
attempt(old.lookup, "LATIN CAPITAL LETTER GHA")

Ts = typing.TypeVarTuple("Ts")
UserId = typing.NewType("UserId", int)
for source in (
    "class C(collections.abc.Mapping, typing.Protocol): pass", "class C(typing.ContextManager, typing.Protocol): pass",
    "class C(typing.Generic[*Ts, *Ts]): pass", "class Admin(UserId): pass", 
    "typing.Tuple[int, *Ts][typing.Unpack[list[int]]]", "typing.ForwardRef('UserId').evaluate()",
):
    attempt(exec, source, dict(globals()))


@dataclasses.dataclass(slots=True, weakref_slot=True)
class Row:
    shared: "typing .ClassVar[int]" = 1
    size: "dataclasses.InitVar[int]" = 2
    other: "elsewhere.ClassVar[int]" = 3


print(Row.__slots__, inspect.signature(Row.__init__), inspect.signature(functools.cache(len).cache_info))
print(gc.is_tracked([]), gc.is_tracked(1), sys.getsizeof(collections.OrderedDict(a=1)) > sys.getsizeof({"a": 1}), Fraction("-1.25e1"))
try:
    dict([(len(1) for _ in "a")])
except TypeError as error:
    print(error.__notes__)
