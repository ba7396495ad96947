"""Lists and dicts at the sizes where their items move out of the header's allocation."""
from collections import Counter, OrderedDict, defaultdict, namedtuple

for size in range(11):
    items = list(range(size))
    display = [*items]
    items += items
    display.extend(display)
    display[1:1] = display
    doubled = list(range(size))
    doubled *= 2
    seen = []
    for item in (growing := [str(i) for i in range(size)]):
        seen.append(item)
        if len(growing) < 2 * size:
            growing.append(item + "'")
    print(items == doubled, len(display), display[:5], seen[size - 1:size + 2])

    record = {str(i): i for i in range(size)}
    merged = {**record, "0": -1, "new": 0}
    copied = dict(record)
    copied.update(merged)
    record.pop("1", None)
    sparse = {**record}
    sparse["last"] = record.setdefault("default", size)
    cleared = record.copy()
    cleared.clear()
    cleared[size] = 1
    print(list(merged.values()), copied == merged, list(sparse), cleared, dict(zip(range(size), "abcdefghijk")))

items = [3, 1, 2]
try:
    items.sort(key=lambda item: items.extend(range(9)) or item)
except ValueError as error:
    print(error, items)


def field(record):
    try:
        return record["id"]
    except (KeyError, TypeError) as error:
        return type(error).__name__


record = {"id": 1, "name": 2}
shapes = [record, {"name": 3, "id": 4}, {"".join("id"): 5}, {}, {"other": 6}, defaultdict(int), [1], record]
print([field(shape) for shape in shapes])
del record["id"]
print(field(record), record.update(id=9), field(record), record.clear(), field(record))


class Doubling(defaultdict):
    def __getitem__(self, key):
        return 2 * dict.get(self, key, 1)


for table in (defaultdict(int, a=1), Counter(a=1), OrderedDict(a=1, b=0), Doubling(int, a=1)):
    for key in "aab":
        table[key] += 1
    print(list(table.items()))

Pair = namedtuple("Pair", "left right")


class Backwards(Pair):
    def __iter__(self):
        yield self.right
        yield self.left


for pair in (Pair(1, 2), Backwards(1, 2)):
    left, right = pair
    print(left, right)

for start in (0, -2, 2 ** 63 - 2, 2 ** 70):
    print([(i, c) for i, c in enumerate(["a", "b", "c"], start)])
counted = enumerate((5, 6, 7, 8))
for i, item in counted:
    print(i, item, next(counted))
print([x in (1, "a", 2.0, None) for x in (1, 1.0, 2, "a", "b", None, True, 3)], "a" in ["b", 1, "a"], 3 in [])

class Growing:
    def __repr__(self):
        if len(shown) < 3:
            shown.append(1)
        return "Growing"


shown = [Growing(), Growing()]
print(list[shown])


def doubling(item):
    global items
    items *= 2
    return item


items = [2, 1]
items.sort(key=doubling)
print(items)


class Clearing(str):
    def __hash__(self):
        return hash("a")

    def __eq__(self, other):
        second.clear()
        return False


second = {Clearing("b"): 2, "c": 3}
try:
    (lambda **keywords: print(len(keywords)))(**{"a": 1}, **second)
except RuntimeError as error:
    print(error)
