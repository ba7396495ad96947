def show(case):
    try:
        print(repr(case()))
    except Exception as e:
        print(type(e).__name__, e)


seed = 11


def pick(n):
    global seed
    seed = seed * 48271 % 2147483647
    return seed % n


class Boxed:
    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        return self.value < other.value


makers = [
    lambda: pick(50) - 25,
    lambda: (pick(2**31) - 2**30) << pick(33),
    lambda: (pick(9) - 4) / 2 if pick(2) else (0, -0.0, True, float("inf"))[pick(4)],
    lambda: 2**53 + pick(4) if pick(2) else float(2**53),
    lambda: "prefix-é"[: pick(9)] + "ab\0"[pick(3)] * pick(12),
    lambda: (pick(3), str(pick(5)), pick(4) / 3),
    lambda: [pick(2) for _ in range(pick(5))],
    lambda: (pick(4), (pick(3), pick(3))),
]
for make in makers:
    for size in (0, 1, 2, 15, 40, 300, 3000):
        keys = [make() for _ in range(size)]
        for reverse in (False, True):
            order = sorted(range(size), key=lambda i: keys[i], reverse=reverse)
            assert order == sorted(range(size), key=lambda i: Boxed(keys[i]), reverse=reverse)
            assert repr(sorted(keys, reverse=reverse)) == repr([keys[i] for i in order])
    print(sum(i * at for i, at in enumerate(order)))

nan = float("nan")
show(lambda: sorted([3, nan, 1, 2, nan, 0]))
show(lambda: sorted([{1, 2}, {3}, {1}, set(), {2}]))
show(lambda: sorted([5, 5.0, 4, 4.0, 3, 3.0, 6]))
show(lambda: sorted([1, "a"]))
show(lambda: sorted([2, 1, None]))
show(lambda: sorted([(1, {}), (1, {1: 2})]))
show(lambda: sorted([pick(9) for _ in range(40)] + ["a"]))
show(lambda: sorted(1))
show(lambda: sorted())
show(lambda: sorted([], None))
show(lambda: sorted([], cmp=1))
show(lambda: sorted([1], key=1))
show(lambda: sorted("bAc", key=str.lower, reverse=1))
show(lambda: sorted([1, 0], key=lambda x: 1 / x))

items = [3, 1, 2]
show(lambda: items.sort(key=lambda x: (items.append(0), x)[1]))
show(lambda: items)
show(lambda: items.sort(key=lambda x: print(items) or -x))
show(lambda: items)

# A comparison that fails loses no item.
items = [Boxed(pick(1000)) for _ in range(200)] + [Boxed(str(pick(9))) for _ in range(200)]
before = set(map(id, items))
show(lambda: items.sort())
show(lambda: set(map(id, items)) == before)
