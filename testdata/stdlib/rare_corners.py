import asyncio
import contextlib
import math
import queue


class Named(contextlib.ExitStack):
    def __init__(self, name):
        super().__init__()


try:
    with Named("a") as stack:
        stack.callback(print, "still runs")
        stack.pop_all()
except TypeError as e:
    print(e)


class Sized(queue.SimpleQueue):
    def __init__(self, size):
        self.size = size


print(Sized(2).size)
for make in (lambda: queue.SimpleQueue(1), lambda: queue.SimpleQueue(maxsize=1)):
    try:
        make()
    except TypeError as e:
        print(e)

print([(math.acosh(x), math.asinh(-x)) for x in (3, 7.5, 1e5, 1e12, math.inf)])


async def slow():
    await asyncio.sleep(0)
    yield 1


async def main():
    g = slow()
    print(await asyncio.gather(anext(g), anext(g), g.asend(None), return_exceptions=True))


asyncio.run(main())
