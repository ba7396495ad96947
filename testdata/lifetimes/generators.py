# flags: --allow-dunder-attr __name__
import asyncio
import contextlib
import decimal
import io
import itertools


def guarded(name, count=3):
    try:
        yield from range(count)
    finally:
        print("closed", name)


def case(function):
    print("--", function.__name__)
    function()
    print("end")


@case
def abandoned():
    print(next(guarded("next")))
    print(any(guarded("any")), 1 in guarded("in"))
    print(list(itertools.islice(guarded("islice"), 2)), list(zip("a", guarded("zip"))))
    for _ in enumerate(guarded("enumerate")):
        break
    print("left")
    guarded("never started")
    kept = guarded("kept")
    next(kept)
    print(next(kept))
    kept = None
    print("rebound")
    print(next(x for x in guarded("in an expression")))


@case
def contexts():
    def digits():
        with decimal.localcontext(prec=3), contextlib.redirect_stdout(io.StringIO()):
            yield decimal.Decimal(1) / 3

    first = next(digits())
    print(first, decimal.Decimal(1000) / 7)

    @contextlib.contextmanager
    def managed():
        try:
            yield
        finally:
            print("left")

    with contextlib.ExitStack() as stack:
        stack.enter_context(managed())
        moved = stack.pop_all()
    print("moved")
    del moved
    with managed():
        next(guarded("inside"))
        print("body")


@case
def delegation():
    def plain():
        yield from guarded("inner")

    def outer():
        try:
            yield from plain()
        except GeneratorExit:
            print("outer saw the exit")
            raise

    def looping():
        for x in guarded("looped"):
            yield x

    def relay(source):
        yield from source

    next(plain())
    next(outer())
    next(looping())
    shared = (x for x in range(5))
    next(relay(shared))
    print(list(shared))


@case
def locals_of_a_generator():
    class A:
        def __del__(self):
            print("del")

    def steps():
        a = A()
        yield 1
        del a
        print("after del")
        b = A()
        try:
            yield b is None
        finally:
            print("finally")

    g = steps()
    next(g)
    next(g)
    del g
    print("dropped")


@case
def coroutines():
    class Pause:
        def __await__(self):
            yield

    async def work():
        try:
            await Pause()
        finally:
            print("coroutine closed")

    async def items():
        try:
            yield 1
        finally:
            print("async generator closed")

    async def first():
        async for item in items():
            return item

    work().send(None)
    print("sent")
    try:
        first().send(None)
    except StopIteration as stop:
        print(stop.value)


@case
def in_an_event_loop():
    class A:
        def __del__(self):
            print("del")

    async def worker():
        a = A()
        await asyncio.sleep(0)
        del a
        print("worked")
        return A()

    async def main():
        async with asyncio.timeout(5):
            result = await worker()
        await asyncio.sleep(0)
        print("kept")
        del result
        print("done")
        async for _ in items("left"):
            break
        print("broke")
        await asyncio.sleep(0.01)
        print("slept")
        async for _ in items("at shutdown"):
            break

    async def items(name):
        a = A()
        try:
            yield a is None
        finally:
            print("closing", name)
            await asyncio.sleep(0)
            print("closed", name)

    asyncio.run(main())


waiting = guarded("at the end")
next(waiting)
print("the end")
