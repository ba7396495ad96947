"""A long list of numbers behaves as any list does, however it was made and whatever is done to it first."""
import copy
import heapq
import json

N = 70000


def table(first):
    items = [first] * N
    items[1] = items[-1] = type(first)(7)
    return items


def appended(first):
    items = [first for _ in range(N)]
    items[1] = items[-1] = type(first)(7)
    return items


def attempt(action, items):
    try:
        result = action(items)
    except Exception as error:
        result = f"{type(error).__name__}: {error}"
    return str(result)[:60], len(items), items[:4], items[-2:]


def store(index, value):
    def action(items):
        items[index] = value
    return action


def remove(items):
    del items[0], items[2:9]


def unpack(items):
    first, second, *rest = items
    return first, second, len(rest)


def too_many(items):
    first, second = items


def pattern(items):
    match items:
        case [first, second, *_, last]:
            return first, second, last


def grow(items):
    items *= 2
    items += [1]


def while_looping(items):
    seen = []
    for i, item in enumerate(items):
        items[2] = "changed"
        seen.append(item)
        if i == 3:
            return seen


class Table(list):
    pass


ACTIONS = [
    len, bool, sum, max, sorted, set, repr, json.dumps, copy.copy, copy.deepcopy, tuple, Table, heapq.heapify,
    lambda a: (a[1], a[-1], a[-N], a[True]), lambda a: a[N], lambda a: a[-N - 1], lambda a: a["0"], lambda a: a[::-9999],
    lambda a: a.append(5), lambda a: a.pop(), lambda a: a.clear(), lambda a: a.sort(reverse=True), lambda a: a.count(7),
    lambda a: a.extend(a), lambda a: 7 in a, lambda a: a == list(a), lambda a: [0] + a, lambda a: [*a][1],
    lambda a: next(reversed(a)), lambda a: (lambda *b: len(b))(*a), lambda a: "yes" if a else "no", lambda a: {1: a}[1] is a,
    store(0, 2 ** 63 - 1), store(0, 2 ** 70), store(-2, 1.5), store(2, True), store(2, None), store(N, 1), store(-N - 1, 1),
    store(slice(0, 4, 2), [3, 4]), store(slice(0, 4, 2), [True, False]), store(slice(0, 4, 2), [3]), store(slice(3, None, -1), [1, 2, 3, 4]),
    store(slice(0, 2), (8, 9)), store(slice(0, 2), [8]), store(slice(0, 2, 0), []), store(slice(2, None), [5] * (N - 2)),
    store(slice(None), [False] * N), lambda a: store(slice(None, None, -1), a)(a),
    remove, unpack, too_many, pattern, grow, while_looping,
]
for first in (0, -3, False, 0.5):
    for action in ACTIONS:
        outcome = attempt(action, table(first))
        print(outcome, attempt(action, appended(first)) == outcome)

short = [1]
short *= N
print(len(short), short[-1], len(Table([2]) * N), ([None] * N)[5], type([0] * N))
