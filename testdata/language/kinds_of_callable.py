# flags: --allow-import * --allow-dunder * --allow-dunder-attr * --allow-builtin *
import contextlib
import inspect
import io
import sys
import types

def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def same(f):
    return f


@same
@same
def decorated():
    yield 1


class Holder:
    def method(self):
        return sorted([], key=(
            lambda item: 0))

    callback = same(
        lambda: 0)


print([f.__code__.co_firstlineno for f in (same, decorated, Holder.method, Holder.callback)], compile("1", "name", "eval").co_filename)
print(decorated().gi_code == decorated.__code__, same.__code__ is same.__code__, isinstance(same.__code__, types.CodeType))
print(bool(types.coroutine(decorated).__code__.co_flags & inspect.CO_ITERABLE_COROUTINE), same.__qualname__ is same.__qualname__)
for thing in (int.__add__, (1).__add__, object.__init__, list.append, [].append, vars(dict)["fromkeys"]):
    print(type(thing).__name__, getattr(thing, "__objclass__", None), inspect.isbuiltin(thing), inspect.isroutine(thing))
cell = types.CellType
print(cell(1).cell_contents, cell(1) < cell(2), cell() < cell(0), cell() == cell(), isinstance((lambda x: lambda: x)(1).__closure__[0], cell))

try:
    raise KeyError("shown")
except KeyError as error:
    print(inspect.isframe(error.__traceback__.tb_frame))
    with contextlib.redirect_stderr(io.StringIO()) as report:
        sys.excepthook(*sys.exc_info())
lines = report.getvalue().splitlines()
print(lines[0], lines[-1], sys.excepthook is sys.__excepthook__)


class Text(str):
    pass


class Shown:
    def __repr__(self):
        return Text("shown")


print([type(convert(Shown())).__name__ for convert in (repr, str, ascii)])

counted = []
before = sys.getrefcount(counted)
holders = [counted, counted, {"key": counted}]
print(before, sys.getrefcount(counted) - before)
holders.clear()
print(sys.getrefcount(counted) - before, sys.getrefcount(None) > 1 << 30)
