# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def echo():
    print("started")
    received = yield 1
    while received != "stop":
        try:
            received = yield ("got", received)
        except KeyError as e:
            received = repr(e)
    return "done"
g = echo()
attempt(g.send, 1)
print(iter(g) is g, next(g), g.send("a"), next(g), g.throw(KeyError("k")), g.throw(KeyError))
try:
    g.send("stop")
except StopIteration as e:
    print(e.value, e.args)
attempt(next, g)
attempt(g.throw, ValueError("finished"))
attempt(echo().throw, ValueError("unstarted"))
attempt(echo().throw, 1)
print(next(g, "default"), g.close(), echo().close())

def cleanup(action):
    try:
        yield 1
    except GeneratorExit:
        if action == "yield":
            yield 2
        if action == "raise":
            raise KeyError("closing")
        if action == "return":
            return "result"
        raise
    finally:
        print("finally", action)
for action in "pass", "return", "raise", "yield":
    g = cleanup(action)
    next(g)
    attempt(g.close)
    attempt(g.close)
def leaks():
    yield next(iter([]))
try:
    list(leaks())
except RuntimeError as e:
    print(e, repr(e.__cause__))
def reenters():
    print(running.gi_running)
    yield next(running)
running = reenters()
attempt(next, running)
def tuple_result():
    return 1, 2
    yield
def operands():
    print([(yield 1), (yield 2)], (yield 3) + (yield 4), f"{yield 5}", [x for x in (yield 6)])
g = operands()
print(next(g), g.send("a"), g.send("b"), g.send(1), g.send(2), g.send("f"))
attempt(g.send, "xy")

def delegate(inner):
    try:
        result = yield from inner
        print("result", result)
    finally:
        print("delegate ends")
print(list(delegate([1, 2])), list(delegate(tuple_result())), list(delegate(delegate("a"))))
g = delegate(echo())
print(next(g), g.send(2), g.throw(KeyError(3)), g.gi_yieldfrom.__name__, g.gi_suspended)
attempt(g.throw, ValueError("through"))
g = delegate(cleanup("pass"))
next(g)
g.close()
g = delegate([1, 2])
next(g)
attempt(g.send, "value")
attempt(list, delegate(1))
class Protocol:
    def __iter__(self): return self
    def __next__(self): return "next"
    def send(self, value): return "sent", value
    def throw(self, *args): raise StopIteration("thrown")
    def close(self): print("closed")
g = delegate(Protocol())
print(next(g), g.send(1))
attempt(g.throw, KeyError())
g = delegate(Protocol())
next(g)
g.close()
def walk(n):
    if n:
        yield from walk(n - 1)
        yield n
print(sum(walk(200)))

def reraise(): raise
def handling():
    try:
        raise KeyError("inside")
    except KeyError:
        yield
        attempt(reraise)
    yield
    attempt(reraise)
g = handling()
next(g)
attempt(reraise)
try:
    raise ValueError("outside")
except ValueError:
    next(g)
    attempt(reraise)
    next(g, None)

for v in cleanup("by break"):
    break
def leave():
    for v in cleanup("by return"):
        return v
print(leave())
kept = walk(3)
for v in kept:
    break
print(list(kept))
class Sequence:
    def __getitem__(self, i):
        return "abc"[i]
print(list(Sequence()), "b" in Sequence(), list(iter([1, 2, 0, 3].copy().pop, 2)))
class BadIter:
    def __iter__(self): return 1
attempt(list, BadIter())
