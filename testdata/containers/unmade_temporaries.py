"""Short lists and tuples that die at once, beside those that only seem to."""

kept = []


class Keeper:
    def __add__(self, other):
        kept.append(other)
        return self

    __radd__ = __rmul__ = __add__

    def __eq__(self, other):
        kept.append(other)
        return True

    def __setitem__(self, key, value):
        kept.extend([key, value])

    def __repr__(self):
        return "Keeper"


def attempt(work, *args):
    try:
        return work(*args)
    except (TypeError, ValueError, IndexError) as e:
        return f"{type(e).__name__}: {e}"


def operate(p, x, n):
    q = p[:] if isinstance(p, list) else p
    q += [x, n]
    return [p + [x], [x] + p, p + [], p + [1, 2, 3], p + [[4]], [x] * n, [x, 1] * 2, 2 * [x], [0] * n, [x] * 1, p == [x], [x] == p, q]


for arguments in [([7], 7, 3), ([], [], 0), (Keeper(), 1, Keeper()), ([1], 2, True), ([1], 2, 1.5), ([Keeper()], 5, -1)]:
    print(attempt(operate, *arguments))


def slices(p, i, j):
    seen = [sum(p[i:j]), max(p[i:j], default=None), list(p[i:j]), sorted(p[i:j]), tuple(p[i:j]), len(set(p[i:j])), any(p[i:j])]
    seen += [p[i:j] + p, p + p[i:j], p[i:j] * 2, p[i:j] == p, p == p[i:j], attempt(lambda: min(p[i:j])), sum(x for x in p[i:j])]
    for x in p[i:j]:
        p[-1] += 1
        seen.append([y for y in p[i:j]][-1] + x)
    p += p[i:j]
    p[i:j] = p[1:3]
    p[:1] = [i, j]
    return seen, p


for bounds in [(1, 3), (None, None), (-2, None), (3, 1), (-99, 99), (0, 2**70), (True, 2)]:
    print(slices([3, 1, 4, 1, 5], *bounds))
for size in (8, 9, 32, 33):
    print(slices(list(range(40)), 1, size + 1)[0])


def store(target, p, step):
    target[0:4:step] = p[1:3]
    return target


for target, step in [([0] * 5, 2), ([0] * 5, 0), ([0] * 5, 3), (Keeper(), 1), (Keeper(), None), ((0,), 1), (bytearray(5), 1)]:
    print(attempt(store, target, [6, 7, 8, 9], step))


def nested(target):
    def items():
        other = [1, 2, 3]
        other[2:] = "ab"
        yield from other

    target[:1] = items()
    return target


def keeping(sum, p, x):
    return sum(p[1:]), sum([x, x]), sum([1, 2, 3]), "-".join([x, x]), "-".join(p[1:])


print(nested([0, 0]), keeping(lambda each: each, ["a", "b"], "c"), kept)


def pair(a, b):
    return b, a


def triple(a):
    try:
        return a, 1 // a, "c"
    except ZeroDivisionError:
        return a, None


class Halves:
    @property
    def both(self):
        return self, 2

    def __getitem__(self, key):
        return key, [key]


def unpacking():
    a, b = 1, 2
    a, b = pair(a, b)
    c, c = pair(a, b)
    d, (e, f) = pair(pair(3, 4), 5)
    whole = g, h = pair(6, 7)
    table = {}
    table["x"], i, table["y"] = triple(1)
    _, j = Halves().both
    k, m = Halves()[8]
    first, *rest = pair(9, 10)
    print(a, b, c, d, e, f, whole, g, h, table, i, j, k, m, first, rest)
    a, b, c = triple(0)


print(attempt(unpacking))

for rows in [[(2, "b"), [1, "a"]], ["yb", "xa"], [{1: 2, -1: 0}, {1: 1, -1: 3}], [(1,), ()], [1]]:
    print(attempt(lambda: sorted(rows, key=lambda row: row[1])), attempt(lambda: list(map(lambda row: row[-1], rows))))


def searches(items):
    return ["yes" if item in container else "no" for item, container in items]


print(searches([(item, container) for item in (1, 5, 1.0) for container in ([], [1], (0, 1), [True], [0, 5.0], (2, "a", 1), [5] * 17)]))
print(searches([(item, text) for item in ("a", "", "é", "ab", "C") for text in ("", "ab", "é", "b" * 16 + "a")]))
print([attempt(lambda: x / y) for x in (0, 7, -(2**53), 2**53 + 1, 1.5, True) for y in (3, -2.0, 2**53 + 1)])
print([x**2 for x in (True, -3, 2**31 - 1, -(2**31), 2**31, 2**32)], max("a", "b"), min(3, 2.5, 4), "{}{}".format(1, 2), {1}.union([2], [3]))
print([[i for i in range(a, b)][:3] for a, b in [(0, 2), (2, 0), (-1, 1), (True, 3), (2**63 - 3, 2**63 - 1), (2**63 - 1, -(2**63))]])
for zero in (0, 0.0, -0.0):
    try:
        1 / zero
    except ZeroDivisionError as e:
        print(e)
