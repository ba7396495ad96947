"""Loops over displays, loops that end early, and containers that are sized ahead."""
import itertools


def walk(depth, a, b):
    for x in (a, b, a + b):
        a = b = None
        if depth:
            yield from walk(depth - 1, x, 1)
        yield x


def first_even(rows):
    for row in rows:
        for x in row:
            for y in (x, x + 1, x + 2):
                if y % 7 == 0:
                    break
            else:
                continue
            return x


def overridden(a, b):
    seen = []
    for x in [a, b]:
        try:
            return x
        finally:
            for y in (x, -x):
                seen.append(y)
                break
            continue
    return seen


def resumed():
    shared = iter([1, 2, 3, 4])
    numbers = iter(range(4))
    for source in (shared, numbers):
        for x in source:
            break
        for y in [9, x]:
            for z in range(5):
                break
    return list(shared), list(numbers)


left, right = walk(2, 1, 2), walk(1, 5, 6)
print(list(zip(left, right)), list(left))
print([first_even([[1, 2], range(n, 9)]) for n in range(9)], overridden(1, 2), resumed())
n = 3
print([x for x in (n, n, n, n, n, n, n, -n)], [x for x in (n, n, n, n, n, n, n, n, -n)])

for size in (0, 4, 5, 9, 1023, 1024, 1025, 3000):
    items = list(range(size))
    made = [
        [x + 1 for x in items],
        [y for x in (items, items) for y in x],
        [x for x, _ in zip(items, "abcdefg")],
        list(reversed(items)),
        list(map(abs, items)),
        [len(pair) for pair in list(enumerate(items))],
        sorted(set(items)),
        [k + v for k, v in list(dict(zip(items, items)).items())],
        list(map(ord, list(("aé東" * size)[:size]))),
        items[1:-1] + items[:2] * 2,
    ]
    print(size, [(len(x), sum(x)) for x in made])

shrinking = list(range(20))
print([shrinking.pop() for _ in shrinking])
growing = [1]
print([growing.append(x + 1) or x if x < 12 else x for x in growing])
for source in ("aé東b", {1, 9, 17, 25}, {1: 2, 3: 4}.items(), reversed([1, 2, 3])):
    it = iter(source)
    print(next(it), list(it), list(it))
holes = set(range(0, 80, 8))
holes -= {8, 16}
holes.update([16, 88, 0, 0.0, "x" * 0 == ""])
print(holes, set([1, 1.0, True, (1, 2), (1.0, 2), -1, -2]))
table = dict.fromkeys(range(12))
del table[3], table[0]
print(list(table.items()), table.copy(), table | {0: 1})
print((1, "a") < (1, "b"), (1, 2.0) == (1.0, 2), (float("nan"),) == (float("nan"),), (1,) + (2,), [1] * -1, [1] * True)
print(list(itertools.product("ab", [1]))[:2], next(itertools.product("a", repeat=9)), list(itertools.permutations([], 0)))
