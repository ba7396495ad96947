import functools


def mixed(a, b=2, *rest, c, d=4, e, f=(6,
                                       7), **named):
    "Keyword-only defaults with gaps between them."
    return a, b, rest, c, d, e, f, named


def annotated(a: int, *rest: str, key: float = 1.0, **named: bytes) -> list:
    return [a, key]


def counter():
    count = 0

    def step(by=1):
        nonlocal count
        global total
        count += by
        total = count
        return count

    return step


def twice(fn):
    @functools.wraps(fn)
    def wrapper(*args, **kwargs):
        return fn(fn(*args, **kwargs))

    return wrapper


@twice
@functools.lru_cache(maxsize=None)
def double(n):
    return n * 2


def numbers(limit):
    received = yield
    yield received
    yield from range(limit)
    return


pick = lambda x, *, low="a", mid, high=len("abc") + 1: (x, low, mid, high)
print(mixed(1, c=3, e=5), mixed(1, 2, *[3], c=0, **{"e": 1, "g": 2}), annotated(1))
print(counter()(5), total, double(3), list(numbers(2)), pick(0, mid=1), (lambda: 0)())
