# flags: --allow-import sys
import sys
from functools import cache, lru_cache, wraps

DEEP = 60_000


def plain(n):
    return n and plain(n - 1) + 1


def outcome(function, n):
    try:
        return function(n)
    except RecursionError:
        return "too deep"


print(sys.getrecursionlimit(), outcome(plain, 900), outcome(plain, 1100))
sys.setrecursionlimit(10**9)
print(sys.getrecursionlimit())


def traced(function):
    @wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


@traced
def decorated(n):
    return n and decorated(n=n - 1) + 1


def comprehension(n):
    return n and [comprehension(n - 1) for _ in "a"][0] + 1


def searching(n):
    return n == 0 or any(searching(n - 1) for _ in "a")


def delegating(n):
    try:
        yield from delegating(n - 1) if n else "ab"
    finally:
        closed.append(n)


def looping(n):
    for item in looping(n - 1) if n else [0]:
        yield item + 1


class Node:
    def __init__(self, n):
        self.next = Node(n - 1) if n else None

    @property
    def height(self):
        return self.next.height + 1 if self.next else 0


def catching(n):
    try:
        int("x")
    except ValueError:
        pass
    return n and catching(n - 1) + 1


closed = []
print(plain(DEEP), decorated(DEEP), comprehension(DEEP), searching(DEEP), catching(DEEP))
print(list(delegating(DEEP)), len(closed), list(looping(DEEP)), Node(DEEP).height)


@cache
def ways(n, step=1):
    if n < 0:
        raise KeyError(n)
    return n and [lambda: ways(n - 1), lambda: ways(n=n - 1), lambda: ways(*[n - 1], **{"step": 2})][n % 3]() + 1


class Solver:
    @lru_cache(maxsize=2)
    def bounded(self, n):
        return n and self.bounded(n - 1) + 1

    @classmethod
    @lru_cache(maxsize=0)
    def uncached(cls, n):
        return n and cls.uncached(*[n - 1]) + 1


print(ways(100), ways(100), Solver().bounded(100), Solver.uncached(100))
for arguments in (-1,), (), ([],):
    try:
        ways(*arguments)
    except (KeyError, TypeError) as error:
        print(repr(error))
print(ways.cache_info(), Solver.bounded.cache_info(), Solver.uncached.cache_info())


def pausing():
    try:
        raise KeyError("paused")
    except KeyError:
        yield sys.exception()
        yield handled(3)
    yield sys.exception()


def handled(n):
    if n % 2:
        try:
            raise ValueError(n)
        except ValueError:
            pass
    return handled(n - 1) if n else sys.exception()


paused = pausing()
print(repr(next(paused)), handled(5))
try:
    raise OSError("outer")
except OSError:
    print(repr(handled(5)), [(repr(item), repr(handled(2))) for item in paused])
print(handled(5))

sys.setrecursionlimit(5000)
print(outcome(plain, 4900), outcome(plain, 5100), outcome(lambda n: list(looping(n)), 5100))
