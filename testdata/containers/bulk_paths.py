"""Collecting, comparing and calling back, at the sizes and states where the method changes."""
import functools
import itertools
import operator
from collections import OrderedDict, defaultdict


def attempt(f, *args):
    try:
        return f(*args)
    except Exception as e:
        return f"{type(e).__name__}: {e}"


for n in (0, 1, 8, 9, 1023, 1024, 1025, 2048, 3000):
    table = {i * 3: -i for i in range(n)}
    for make in (lambda: range(5, 5 - 2 * n, -2), table.keys, table.values, table.items, lambda: list(table),
                 lambda: tuple(table), lambda: reversed(table), lambda: reversed(list(table)), lambda: reversed("é" * n)):
        stepped = [item for item in make()]
        started = iter(make())
        first = list(itertools.islice(started, 2))
        grown = [None]
        grown.extend(make())
        assert list(make()) == stepped == first + list(started) == grown[1:] and list(started) == []
    for key in list(table)[1::7]:
        del table[key]
    print(n, sum(list(table)), sum(list(table.values())), len(tuple(table)))
print(list(range(2**63 - 3, 2**63 - 1)), list(range(-(2**63) + 2, -(2**63), -1)), list(range(0, 2**63 - 1, 2**62)))

table = dict.fromkeys(range(12))
keys = iter(table)
next(keys)
table[20] = None
print(attempt(list, keys))
keys = iter(table)
next(keys)
del table[0]
table[21] = None
print(attempt(list, keys))
items = list(range(20))
rest = iter(items)
for _ in range(10):
    next(rest)
del items[5:]
print(list(rest), list(reversed((1, 2, 3))))

nan = float("nan")
for n in (1, 2, 1024, 1025, 2050):
    same = [nan] * n
    print(same == same[:], same + [1] < same + [2], same + [1] == same + [1.0], same < same + [0], tuple(same) >= (*same[1:], 0))
print({1: nan, 2: 2} == {1: nan, 2: 2.0}, {1: 1, 2: 2} == {2: 2, 1: 1}, {1: 1, 2: 2} == {1: 1, 3: 2}, {1: nan} == {1: float("nan")})

for width in (0, 1, 3, 8, 9):
    print([list(itertools.islice(chooser, 1, 3)) for chooser in (
        itertools.product((1, "a"), repeat=width), itertools.combinations(range(10), width),
        itertools.permutations([0.5, None, *range(8)], width))])
print(list(zip([1, 2, 3], "ab", (4, 5, 6))), attempt(list, zip([1, 2], (3, 4), [5], strict=True)))

scores = {"a": 2, "b": 5, "c": 1}
print(max(scores, key=scores.get), list(map(scores.get, "abz", (7, 8, 9))), attempt(list, map(scores.get, [[]])))
print(list(map(scores.setdefault, "az")), list(map("a-b".split, "-b")), list(map(max, [1, 5.0], [2, 5])))
print(list(map(str, [0, -7, 2**63, True])), functools.reduce(operator.mul, range(1, 25)), list(map(divmod, [7], [2])))
second, name = operator.itemgetter(1), operator.itemgetter("a")
print([attempt(lambda: list(map(second, [row]))) for row in ([1, 2], (1,), "xy", {1: 0}, {True: 3}, {}, defaultdict(int), None)])
print(list(map(name, [scores, OrderedDict(a=4)])), attempt(list, map(name, [scores], [scores])))
print(list(map(operator.itemgetter(-1), [[1, 2]])), list(map(operator.itemgetter(1, 0), [[1, 2]])))
print(attempt(list, map(operator.attrgetter("a"), [scores])), attempt(list, map(operator.methodcaller("a"), [scores])))


class Stack(list):
    pass


for stack in ([], Stack()):
    push, pop = stack.append, stack.pop
    push(1), push(2), push(3)
    print(pop(), pop(0), stack, pop(), attempt(pop))
push = [].append
print(attempt(push), attempt(push, 1, 2))
