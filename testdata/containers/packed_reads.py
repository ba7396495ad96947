# flags: --allow-import array,bisect,copy,heapq,json,operator
import array
import bisect
import copy
import heapq
import json
import operator

N = 70_001


def digest(value):
    text = repr(value)
    return text if len(text) < 70 else (len(text), text[:24], text[-24:], text[::997].count("1"))


class Clearing:
    def __init__(self, items):
        self.items = items

    def __eq__(self, other):
        del self.items[5:]
        return False

    def __index__(self):
        del self.items[5:]
        return 3


def starred(a):
    first, second, *middle, last = a
    return first, second, last, middle


def pair(a):
    x, y = a


def matched(a):
    match a:
        case [x, y]:
            return None
        case [x, *_, y]:
            return x, y


def assigned(a):
    b, c = [0, 1, 2], a[:]
    b[1:2] = a
    c[::-1] = a
    c.append(a[7])
    return digest(b), digest(c)


READS = [
    lambda a: (a[:5], a[-3:], a[9:2], a[N - 2 :: -30_000], a[True], operator.itemgetter(3, -1)(a)),
    lambda a: a[N],
    lambda a: [digest(b) for b in (a[:], a[1:], a[:-1], a[::-1], a[::2], a.copy(), list(a), tuple(a), [*a])][1:5],
    lambda a: a.copy() == list(a) == copy.copy(a) == copy.deepcopy(a) == [*a] == list(tuple(a)) == a,
    lambda a: (sum(a), max(a), min(a), any(a), all(a), sum(a, 2**63 - 9), max(a, key=lambda x: -x)),
    lambda a: [a.count(x) for x in (0, 1, True, 1.0, 2**40, "a")],
    lambda a: [x in a for x in (1, -0.0, 999, 2**70, None)],
    lambda a: (a.index(a[5]), a.index(a[-1], -200), a.index(a[5], 6, 5000)),
    lambda a: a.index(a[5], 5, 5),
    lambda a: (a < a + [0], a > a[:-1], a == a[:-1] + [7], a <= [1], [9.5] > a, a != a[:], a == 3),
    lambda a: (a < a[:40_000] + [a[1]] * 40_000, a > a[:40_000] + [a[0]] * 40_000),
    lambda a: a + a,
    lambda a: [2**40] + a,
    lambda a: a + ["x"],
    lambda a: (digest(a * 2), a * 0, a * -1),
    lambda a: list(reversed(a)),
    lambda a: (bisect.bisect(a, 1), heapq.nlargest(2, a), sorted(a)[N // 2], sorted([a, a[:3], a[1:]] * 99)[0][:3]),
    lambda a: json.dumps(a),
    lambda a: sum(array.array("d", a)),
    lambda a: "".join(a),
    lambda a: a.count(Clearing(a)),
    lambda a: (a[Clearing(a)], len(a)),
    lambda a: a[Clearing(a) :],
    starred,
    pair,
    matched,
    assigned,
]

for item in lambda i: i % 3 == 1, lambda i: i % 101 - 50, lambda i: i**3, lambda i: i % 7 / 2:
    items = [item(i) for i in range(N)]
    for read in READS:
        if len(items) < N:
            items = [item(i) for i in range(N)]
        try:
            print(digest(read(items)))
        except (IndexError, TypeError, ValueError) as error:
            print(repr(error))
