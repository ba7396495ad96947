# flags: --allow-builtin exec
import array
import datetime
import typing
import warnings


class Count(int):
    pass


class Position:
    def __index__(self):
        return Count(1)

    __int__ = __index__


def idle():
    yield


warnings.simplefilter("error")
truth = True
for action in (
    datetime.datetime.utcnow,
    lambda: datetime.datetime.utcfromtimestamp(0),
    lambda: ~truth,
    lambda: array.array("u"),
    lambda: "ab"[Position()],
    lambda: int(Position()),
    lambda: idle().throw(KeyError, KeyError()),
    lambda: typing.NamedTuple("A", x=int),
    lambda: typing.NamedTuple("A"),
    lambda: typing.TypedDict("A", None),
    lambda: typing.no_type_check_decorator(idle),
):
    try:
        print("quiet", action())
    except DeprecationWarning as warning:
        print(warning)

for space in {}, {"__name__": 1}:
    try:
        exec("~truth", space | {"truth": True})
    except DeprecationWarning:
        print("warned in globals with no name")
