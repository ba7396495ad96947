# What only a running builtin refers to is not finalised under it.
import asyncio
import collections
import functools
import heapq
import itertools
import json
import re


class A:
    def __init__(self, n):
        self.n, self.dead = n, False

    def __del__(self):
        self.dead = True

    def use(self):
        assert not self.dead
        return self.n

    def __lt__(self, other):
        return self.use() < other.use()

    def __add__(self, other):
        return A(self.use() + other.use())

    def __hash__(self):
        return self.use()


def source():
    for n in (3, 1, 4, 1, 5):
        yield A(n)


def boxed():
    for n in (3, 1, 4):
        box = [A(n)]
        for _ in range(300):
            A(0)
        yield box
        del box


def drain(items):
    while items:
        yield items.pop()


def show(items):
    print([item.use() for item in items])


show([max(source()), min(source(), key=lambda a: A(-a.n)), sum(source(), A(0))])
show([functools.reduce(lambda a, b: a + b, source())])
for consume in (list, tuple, sorted, collections.deque, itertools.accumulate, dict.fromkeys, collections.Counter):
    show(consume(source()))
    show(consume(drain(list(source()))))
show(a + b for a, b in zip(source(), source()))
show(a[0] + b[0] for a, b in zip(boxed(), boxed()))
show(map(lambda a, b: a + b, source(), source()))
show(filter(lambda a: A(a.n).n > 1, source()))
show(heapq.merge(source(), source()))
show(heapq.nlargest(2, source()))
show(a + b for a, b in itertools.pairwise(source()))
show(a + b for a, b in itertools.product(source(), source()))
show(a + b for a, b in itertools.zip_longest(source(), source()))
show(key for key, _ in itertools.groupby(range(3), A))
show(a for batch in itertools.batched(source(), 2) for a in batch)
show(json.loads("[1, 2, 3]", parse_int=A))
show(map(functools.cache(A), (1, 2, 1)))
print(re.sub("a", lambda m: str(A(1).use()), "aaa"))
first, *rest, last = source()
show([first, *rest, last, *source()])
items = list(source())
items.sort(key=lambda a: A(-a.use()))
show(items)


async def make(n):
    await asyncio.sleep(0)
    return A(n)


async def main():
    show(await asyncio.gather(make(1), make(2), asyncio.wait_for(make(3), 5), asyncio.shield(make(4))))
    show([await asyncio.sleep(0, A(5))] + [await done for done in asyncio.as_completed([make(6)])])
    queue = asyncio.Queue(1)
    async with asyncio.TaskGroup() as group:
        for n in range(3):
            group.create_task(queue.put(A(n)))
        show([await queue.get() for _ in range(3)])
    return A(7)


show([asyncio.run(main())])
