"""Objects that are still in use keep their content while the memory of dead ones is used again."""
import collections
import functools
import itertools
import re


class Box:
    shared = [["class"]]

    def __init__(self, item):
        self.item = item

    def get(self):
        return self.item


class Row(list):
    pass


def churn(rounds=12000):
    """Makes garbage of each size, and checks that each new object starts empty."""
    for i in range(rounds):
        items, table, box = [i] * (i % 32), {}, Box([i])
        assert len(items) == i % 32 and not table and box.get() == [i] and not hasattr(box, "more")
        table[i], box.more = items, {"a": i, "b": [i], "c": 1}


def closure():
    kept = [[1], {"a": [2]}]
    return lambda: kept


def suspended():
    local = [[3], Box([4])]
    for item in [[5], [6]]:
        yield item
    yield local[0], local[1].item


def defaults(a=[[7]], *, b={"k": [8]}):
    return a, b


def caught():
    try:
        raise KeyError([9], {"k": [10]})
    except KeyError as error:
        error.extra = [11]
        return error


def repeated():
    items = [[12], 13]
    items *= 2
    return items


def held_by_core_objects():
    churn()
    cell, generator, error, method, twice = closure(), suspended(), caught(), Box([14]).get, repeated()
    first, iterators = next(generator), [iter([[15]]), reversed([[16]]), enumerate([[17]]), zip([[18]], [[19]]), map(list, [[[20]]])]
    view, queue, row, grouped = {"k": [21]}.items(), collections.deque([[22]]), Row([[23]]), collections.defaultdict(list, k=[24])
    keyed, pair, match = {Box([25])}, ([26], {27: [28]}), re.match("(a)", "ab")
    defaults.note, Box.later, identity = [29], [30], id(twice)
    churn()
    print(cell(), first, list(generator), error.args, error.extra, method(), twice, [list(it) for it in iterators])
    print(view, queue, row, dict(grouped), keyed.pop().item, pair, match.groups(), defaults(), defaults.note, Box.shared, Box.later)
    print(identity == id(twice), [[31], churn(), {"k": [32]}], defaults([33], b=[churn(), [34]]))


def held_by_builtins():
    print(sorted([[2], [1]], key=lambda item: [churn(), item][1]), max(([i] for i in range(3) if not churn()), key=list))
    print(functools.reduce(lambda total, item: [churn(), total + item][1], [[1], [2], [3]]))


def held_by_modules():
    cycle, product, partial = itertools.cycle([[1], [2]]), itertools.product([[3]], [[4]]), functools.partial(defaults, [5], b=[6])
    remembered = functools.cache(lambda n: [n])
    remembered(7)
    churn()
    print(list(itertools.islice(cycle, 3)), list(product), partial(), remembered(7))


def survivors():
    kept = []
    for i in range(300):
        kept.append(Box({i: [i] * (i % 9)}))
        churn(100)
    print(all(box.item == {i: [i] * (i % 9)} for i, box in enumerate(kept)))


held_by_core_objects()
survivors()
held_by_builtins()
held_by_modules()
