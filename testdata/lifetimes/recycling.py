"""Objects that are still in use keep their content while the memory of dead ones is used again."""
import collections
import dataclasses
import functools
import itertools
import operator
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


def churn_more(rounds=6000):
    """Makes garbage of tuples, sets, functions, iterators and the arrays of containers."""
    for i in range(rounds):
        size = i % 70
        grown, members, table = [], set(), {}
        for j in range(size):
            grown.append((j, i))
            members.add(j)
            table[j] = (i, j, [j])
        assert len(grown) == len(members) == len(table) == size and [None] * size == list(map(lambda _: None, grown))
        assert sum(a for a, _, _ in zip(members, table.values(), reversed(grown))) == size * (size - 1) // 2


def held_by_newer_pools():
    def takes(a=([1], (2, [3])), b=tuple([4])):
        return a, b

    long = [[5]] * 20
    long *= 2
    outgrown = list(range(40))
    walking = iter(outgrown)
    outgrown.extend(range(100))
    common = set(range(40))
    common &= set(range(30, 50))
    wide = zip([[6]], ((7,),), "a", {8: 9}.items(), {10})
    ordered = sorted([[i % 7, (i,)] for i in range(40)], key=lambda row: row[0])
    views = {i: (i, [i]) for i in range(20)}.items()
    made = (item for item in [([11],)])
    churn_more()
    print(takes(), len(long), long[-1], sum(walking), sorted(common), list(wide), ordered[-1], list(views)[-1], list(made))


held_by_newer_pools()


@dataclasses.dataclass(order=True)
class Record:
    name: tuple = ((12,),)
    rows: list = dataclasses.field(default_factory=lambda: [[13]])


Pair = collections.namedtuple("Pair", "left right", defaults=[[14]])
first_of, choices = operator.itemgetter(tuple([15])), itertools.product([[16]], [(17,)])
churn_more()
print(Record(), Record() < Record(((13,),)), Pair((18,)), first_of({(15,): 19}), list(choices))


# The whole of each loop runs inside a builtin that a generator expression feeds.
import datetime
import random

chance = random.Random(3)
remembered = []


def churn(i):
    when = datetime.datetime(2020, 1, 1) + datetime.timedelta(hours=i)
    row = [i, (i, str(i)), {i: [when]}, {i, -i}]
    if chance.random() < 0.0005:
        remembered.append(row)
    return row


print(sum(len(churn(i)[3]) + max(x[0] for x in [churn(i), churn(-i)]) for i in range(8000)))
print(min(churn(i)[0] / 3 for i in range(5, 8000)), all(churn(i)[1] for i in range(8000)))
print(sorted(churn(i)[1] for i in range(8000) if churn(i)[0] % 2500 == 0))
print(sorted(set(churn(i)[1] if i % 3000 == 0 else i % 2 * 0.5 for i in range(8000)), key=str))
print(tuple(list(churn(j)[2] for j in range(i, i + 2000) if churn(j)[0] == i) for i in range(3)))
print([row[:3] for row in remembered])
