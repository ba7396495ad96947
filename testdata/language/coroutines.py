# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


class Pause:
    def __init__(self, value): self.value = value
    def __await__(self):
        return (yield self.value)
def drive(awaitable):
    paused = []
    try:
        while True:
            paused.append(awaitable.send(len(paused) or None))
    except StopIteration as e:
        return e.value, paused
def run(f, *args):
    attempt(drive, f(*args))
async def add(a, b):
    return await Pause(a) + await Pause(b)
async def outer():
    return [await add("a", "b"), await add("c", "d")]
run(outer)
c = add(1, 2)
print(type(c).__name__, c.__name__)
attempt(c.send, 1)
attempt(iter, c)
drive(c)
attempt(c.send, None)
async def wait(x): return await x
class BadAwait:
    def __await__(self): return 1
for value in 1, BadAwait(), (i for i in ()), c:
    run(wait, value)
async def guarded():
    try:
        await Pause(1)
    except KeyError:
        await Pause("recovered")
    finally:
        print("finally")
c = guarded()
print(c.send(None), c.throw(KeyError()))
run(wait, c)
c.close()
async def stops(): raise StopIteration
run(stops)

class Countdown:
    def __init__(self, n): self.n = n
    def __aiter__(self): return self
    async def __anext__(self):
        if not self.n:
            raise StopAsyncIteration
        self.n -= 1
        await Pause("tick")
        return self.n
async def loop(source, stop=None):
    seen = []
    async for n in source:
        if n == stop:
            break
        if n == 3:
            continue
        if n == 8:
            return "returned"
        seen.append(n)
    else:
        seen.append("else")
    return seen
run(loop, Countdown(4))
run(loop, Countdown(3), 1)
run(loop, Countdown(9))
class NoNext:
    def __aiter__(self): return self
class BadNext(NoNext):
    def __anext__(self): return 1
for source in [1], NoNext(), BadNext():
    run(loop, source)
async def body_stops():
    async for n in Countdown(1):
        raise StopAsyncIteration("body")
run(body_stops)

class Manager:
    def __init__(self, suppress): self.suppress = suppress
    async def __aenter__(self):
        return await Pause("enter")
    async def __aexit__(self, kind, error, traceback):
        await Pause(("exit", kind))
        return self.suppress
async def managed(manager, error=None):
    async with manager as value:
        if error:
            raise error
        return value
    return "suppressed"
run(managed, Manager(False))
run(managed, Manager(False), KeyError(1))
run(managed, Manager(True), KeyError(1))
class PlainEnter(Manager):
    def __aenter__(self): return 1
class PlainExit(Manager):
    def __aexit__(self, *args): return 1
for manager in 1, PlainEnter(0), PlainExit(0):
    run(managed, manager)

async def produce(n):
    try:
        for i in range(n):
            await Pause("work")
            received = yield i
            if received:
                print("received", received)
    except KeyError:
        yield "caught"
    finally:
        await Pause("cleanup")
run(loop, produce(3))
async def comprehensions():
    lazy = (n * 2 async for n in produce(2))
    awaiting = (await Pause(c) for c in "a")
    return (1, [n async for n in Countdown(2)], {n: await Pause(n) for n in "a"}, {n async for n in lazy if n},
            [[m async for m in Countdown(n)] for n in (1, 2)], [(a, b) for a in "x" async for b in awaiting])
run(comprehensions)
async def protocol():
    g = produce(5)
    print(type(g).__name__, aiter(g) is g, await anext(g), await g.asend("hello"), await g.athrow(KeyError()))
    await g.aclose()
    print(await anext(g, "default"))
    await anext(g)
run(protocol)
attempt(drive, produce(1).asend(1))
async def stubborn():
    try:
        yield 1
    except GeneratorExit:
        yield 2
g = stubborn()
drive(anext(g))
attempt(drive, g.aclose())
async def leaks():
    yield 1
    raise StopAsyncIteration
run(loop, leaks())
