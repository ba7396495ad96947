"""A long list of numbers keeps every value as it grows, whoever is looking at it meanwhile."""
import bisect
import itertools
import operator
import random

N = 80000
EDGES = [sign * 2 ** bits + off for bits in (1, 7, 15, 31, 62, 63) for off in (-1, 0) for sign in (1, -1)]


def numbers(n=N):
    items = []
    for i in range(n):
        items.append(i % 100 - 50)
    return items


def digest(items):
    total = 0
    for i, item in enumerate(items):
        total = (total * 31 + hash(item) + i) % 1000003
    return len(items), total, items[0], items[-1]


for edge in EDGES + [True, -0.0, "", 2 ** 64]:
    pushed, stored, filled = numbers(), numbers(), [edge] * (N + 3)
    pushed.append(edge)
    stored[N // 2] = edge
    stored[5:7] = [edge, edge]
    print(digest(pushed), stored[N // 2 - 1], stored[N // 2], stored[N // 2 + 1], digest(stored), digest(filled))

print(digest([i % 3 == 0 for i in range(3 * N)]), digest([i / 7 - 99 for i in range(3 * N)]), digest([-i * i for i in range(3 * N)]))
print(digest([i if i != 5 else 0.5 for i in range(N)]), [None for _ in range(N)][-1], [str(i) for i in range(N)][-1])

# A dict is the model for random changes.
rng = random.Random(5)
items = numbers()
model = dict(enumerate(numbers()))
for step in range(40000):
    value = rng.randrange(-2 ** (step // 640), 2 ** (step // 640))
    at = rng.randrange(len(items))
    if step % 3:
        at = len(items)
        items.append(value)
    else:
        items[at - len(items) * (step % 2)] = value
    model[at] = value
print(all(items[at] == value for at, value in model.items()), digest(items))

# Iterators that were made while the list was short.
queue = []
queue.append(0)
for item in queue:
    if len(queue) < 2 * N:
        queue.append(item + 1)
print(item, digest(queue))

for wrap in (iter, enumerate, reversed, lambda a: zip(a, a), lambda a: map(abs, a), itertools.pairwise, lambda a: (x for x in a)):
    items = numbers(10)
    iterator = wrap(items)
    first = next(iterator)
    for i in range(N):
        items.append(i)
    rest = list(iterator)
    print(first, len(rest), rest[-1])

items = numbers()
iterator, spent = iter(items), iter(items)
print(next(iterator), operator.length_hint(iterator), sum(spent))
items.append(1)
print(next(spent, "still spent"), operator.length_hint(iterator))
items.append("other")
print(next(iterator), operator.length_hint(iterator), list(iterator)[-2:])

items = numbers()
for i, item in enumerate(items):
    if i == 5:
        items.clear()
        items.append(3)
print(i, items)


# Builtins whose callbacks lengthen the list that they are working on.
def lengthen(items):
    while len(items) < N:
        items.append(len(items))


class Lengthens:
    def __init__(self, items):
        self.items = items

    def __eq__(self, other):
        lengthen(self.items)
        return other == N - 1


for action in (
    lambda a: max(a, key=lambda x: lengthen(a) or x), lambda a: a.index(Lengthens(a)), lambda a: a.count(Lengthens(a)),
    lambda a: Lengthens(a) in a, lambda a: sum(lengthen(a) or x for x in a), lambda a: bisect.bisect(a, -45, key=lambda x: lengthen(a) or x),
    lambda a: a.extend(lengthen(a) or i for i in range(3)), lambda a: len(set(filter(lambda x: not lengthen(a), a))),
):
    items = numbers(10)
    print(action(items), digest(items))
