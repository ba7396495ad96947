# flags: --allow-import sys --allow-dunder-attr __context__
import io
import sys
from contextlib import *
from contextlib import AsyncContextDecorator


@contextmanager
def tag(name, swallow=(), fail=None):
    print("enter", name)
    try:
        yield name
    except swallow as e:
        print("swallowed", repr(e))
    finally:
        print("exit", name)
        if fail:
            raise fail


@contextmanager
def yields(n):
    yield from range(n)


for manager, error in (tag("a"), None), (tag("b", KeyError), KeyError()), (tag("c"), StopIteration()), (yields(0), None), (yields(2), None), \
        (suppress(KeyError), KeyError()), (suppress(KeyError), ExceptionGroup("g", [KeyError(), OSError()])), (nullcontext(1), OSError()):
    try:
        with manager as entered:
            print(entered)
            if error:
                raise error
    except Exception as e:
        print(repr(e), sys.exception() is e, sys.exc_info()[0])


@tag("decorated", ZeroDivisionError)
def divide(n): return 1 / n
print(divide(2), divide(n=0))

try:
    with ExitStack() as stack:
        stack.enter_context(tag("outer", fail=OSError()))
        stack.callback(print, "callback", end="!\n")
        stack.push(lambda *info: print("pushed", info[0]))
        stack.enter_context(tag("inner", fail=KeyError()))
        raise ValueError
except OSError as e:
    print(repr(e.__context__), repr(e.__context__.__context__))
with ExitStack() as stack:
    stack.callback(print, "later")
    kept = stack.pop_all()
print("sooner", isinstance(io.StringIO(), AbstractContextManager), isinstance(1, AbstractContextManager))
kept.close()

with closing(io.StringIO()) as out, redirect_stdout(out), redirect_stderr(out):
    print("out")
    print("err", file=sys.stderr)
    captured = out.getvalue()
print(repr(captured), out.closed, sys.stdout.write("é\n"), sys.stdout)
sys.stdin = io.StringIO("line\n")
print(input(), sys.version_info >= (3, 14), sys.float_info, sys.int_info, sys.maxsize, sys.intern("a" * 2) is sys.intern("".join("aa")))


@asynccontextmanager
async def async_tag(name):
    try:
        yield name
    except KeyError:
        print("swallowed in", name)


@async_tag("decorator")
async def fails(): raise KeyError


async def numbers():
    try:
        yield 1
    finally:
        print("closed")


async def main():
    async with AsyncExitStack() as stack, nullcontext():
        print(await stack.enter_async_context(async_tag("a")), stack.enter_context(tag("b")))
        stack.push_async_callback(fails)
        raise KeyError
    async with aclosing(numbers()) as source:
        print(await anext(source))


try:
    main().send(None)
except StopIteration:
    print("done")
