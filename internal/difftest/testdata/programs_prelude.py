GARBAGE = 0
inf, nan = float("inf"), float("nan")
fuel, kept = 400, []


class Oops(Exception):
    pass


def churn():
    return len(" " * GARBAGE)


def tick():
    global fuel
    fuel -= 1
    churn()
    if fuel < 0:
        raise Oops("out of fuel")


def see(x):
    churn()
    print("see", x)
    return x


def caught(e):
    churn()
    print("caught", repr(e), repr(e.__context__), repr(e.__cause__))


def clip(x):
    return x % 2**66 - 2**65 if type(x) is int and abs(x) > 2**66 else x


def one_two():
    yield 1
    yield 2


def keep(generator):
    """Stops CPython from closing a generator when its last reference goes."""
    kept.append(generator)
    return generator


def drive(generator, *actions):
    keep(generator)
    for action in actions:
        try:
            if action == "throw":
                print("thrown", generator.throw(Oops("thrown")))
            else:
                print("resumed", generator.close() if action == "close" else generator.send(action))
        except BaseException as e:
            caught(e)


class Guard:
    def __init__(self, value, swallow):
        self.value, self.swallow = value, swallow

    def __enter__(self):
        return see(self.value)

    def __exit__(self, kind, error, trace):
        print("exit", repr(error), churn() * 0)
        if self.swallow is None:
            raise Oops("exit")
        return self.swallow

    async def __aenter__(self):
        return await Pause(self.value)

    async def __aexit__(self, *details):
        await Pause(0)
        return self.__exit__(*details)


class Pause:
    def __init__(self, value):
        self.value = value

    def __await__(self):
        return keep(self.pause())

    def pause(self):
        yield self.value
        return self.value


class Stream:
    def __init__(self, items):
        self.items = list(items)

    def __aiter__(self):
        return self

    async def __anext__(self):
        if not self.items:
            raise StopAsyncIteration
        return await Pause(self.items.pop())


class Base:
    __match_args__ = ("p", "q")
    q = 7

    def __init__(self, p=0):
        self.p = p

    def __repr__(self):
        return f"{type(self).__name__}()"

    def method(self, a=1, *, b=2):
        return see(a) - b


class Slotted:
    __slots__ = __match_args__ = ("p", "q")
    __repr__, __init__, method = Base.__repr__, Base.__init__, Base.method


