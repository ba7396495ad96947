# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


class Manager:
    def __init__(self, name, suppress=False, fail=""):
        self.name, self.suppress, self.fail = name, suppress, fail
    def __enter__(self):
        print("enter", self.name)
        if self.fail == "enter":
            raise OSError("enter")
        return self.name
    def __exit__(self, kind, error, traceback):
        print("exit", self.name, kind, repr(error), traceback is None)
        if self.fail == "exit":
            raise OSError("exit")
        return self.suppress
with Manager("a") as a, Manager("bc") as (b, c), Manager("d"):
    print(a, b, c)
with (Manager("x") as x, Manager("y") as y,):
    print(x, y)
def run(outer, inner, error):
    with outer, inner:
        if error:
            raise error
        return "returned"
    return "suppressed"
for error in None, KeyError(1):
    attempt(run, Manager(1), Manager(2), error)
    attempt(run, Manager(1), Manager(2, suppress=[0]), error)
    attempt(run, Manager(1, suppress=True), Manager(2, fail="exit"), error)
    attempt(run, Manager(1), Manager(2, fail="enter"), error)
for i in range(3):
    with Manager(i):
        if i == 0:
            continue
        break
with Manager("too long", suppress=True) as (p, q):
    print("never")
try:
    with Manager("context", fail="exit"):
        raise KeyError(1)
except OSError as e:
    print(repr(e.__context__))
def reraise(): raise
attempt(reraise)
class Peeks:
    def __enter__(self): pass
    def __exit__(self, *args):
        attempt(reraise)
        return True
with Peeks():
    raise KeyError("seen")
class OnlyEnter:
    def __enter__(self): pass
class OnlyExit:
    def __exit__(self, *args): pass
class Asynchronous:
    async def __aenter__(self): pass
    async def __aexit__(self, *args): pass
for manager in 1, OnlyEnter(), OnlyExit(), Asynchronous():
    attempt(run, manager, None, None)
class BadResult:
    def __bool__(self): raise ValueError("truth")
attempt(run, Manager(1), Manager(2, suppress=BadResult()), KeyError())
attempt(run, Manager(1), Manager(2, suppress=BadResult()), None)
def generator():
    with Manager("generator"):
        yield 1
g = generator()
next(g)
g.close()
