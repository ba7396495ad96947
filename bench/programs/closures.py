"""Closures, nonlocal state, decorators that forward their arguments, and functions as values."""
import functools

SCALE = 6000

def counted(counts):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            counts[0] += 1
            return function(*args, **kwargs)
        return wrapper
    return decorate

def memoized(function):
    known = {}
    def wrapper(*args):
        if args not in known:
            known[args] = function(*args)
        return known[args]
    return wrapper

CALLS = [0]

@counted(CALLS)
def clamp(value, low=0, high=255):
    return low if value < low else high if value > high else value

@memoized
def choose(n, k):
    return 1 if k in (0, n) else choose(n - 1, k - 1) + choose(n - 1, k)

@functools.lru_cache(maxsize=64)
def digit_sum(n):
    return n if n < 10 else n % 10 + digit_sum(n // 10)

def running_mean():
    total = count = 0
    def add(value):
        nonlocal total, count
        total += value
        count += 1
        return total // count
    return add

def compose(*functions):
    return functools.reduce(lambda f, g: lambda x: g(f(x)), functions)

def main():
    seed = 34
    check = 0
    for i in range(SCALE):
        offset = i % 100
        adjust = compose(lambda x: x - offset, lambda x: x * 3, functools.partial(clamp, high=999), running_mean())
        for _ in range(40):
            seed = seed * 48271 % 2147483647
            check += adjust(seed % 500) + clamp(seed % 300) + choose(20, seed % 21) + digit_sum(seed % 200)
        check += sum(map(lambda x: x + offset, filter(lambda x: x % 3, range(30))))
    print(check, CALLS[0])

main()
