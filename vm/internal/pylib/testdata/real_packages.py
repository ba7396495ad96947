import copy
import dataclasses

import more_itertools as mi
from sortedcontainers import SortedDict, SortedKeyList, SortedList, SortedSet
from tabulate import SEPARATING_LINE, tabulate, tabulate_formats

numbers = SortedList(n * 7919 % 5003 for n in range(5000))
numbers.add(-1)
numbers.remove(0)
del numbers[10:4000]
print(numbers[:3], numbers[-1], numbers.bisect_left(4500), numbers.index(4500), list(numbers.irange(4990, 4994)), numbers.pop())
print(list(numbers.islice(5, 12, reverse=True)), 5 in numbers, len(numbers), SortedList("cab") + ["a"], SortedList([1]) < [2])
print(SortedKeyList(["ccc", "a", "bb"], key=len), SortedList([1, 2], key=abs), copy.copy(SortedList([2, 1])))
prices = SortedDict(pear=3, apple=1)
prices["fig"] = 2
prices.update(kiwi=0)
del prices["pear"]
print(prices, prices.peekitem(0), prices.keys()[1], list(prices.values()), prices.popitem(), prices.setdefault("a", 9), prices | {"z": 1})
letters = SortedSet("mississippi")
print(letters, letters & {"s"}, letters - {"s"}, letters[0], letters <= set("mispx"), list(reversed(letters)), letters.isdisjoint("a"))
try:
    numbers.append(1)
except NotImplementedError as e:
    print(e)

print(list(mi.chunked(range(7), 3)), list(mi.windowed("abcd", 3)), list(mi.unique_everseen("abAca", str.lower)), mi.first([], 0))
print(list(mi.distinct_permutations([1, 1, 2])), list(mi.collapse([1, [2, [3, "ab"]]])), list(mi.powerset([1, 2])), list(mi.sieve(30)))
ahead = mi.peekable("abc")
print(ahead.peek(), ahead[1], list(ahead), list(mi.roundrobin("ab", "c")), list(mi.set_partitions("abc", 2)), list(mi.factor(360)))
print(list(mi.numeric_range(0, 1, 0.25)), mi.nth_permutation("abcd", 2, 5), [list(g) for g in mi.consecutive_groups([1, 2, 4])])
print(mi.sort_together([[2, 1], "ab"]), list(mi.run_length.encode("aab")), mi.minmax([3, 1, 2]), list(mi.bucket("ab", str.upper)["A"]))


@dataclasses.dataclass
class Row:
    name: str
    mass: float


rows = [["Sun", 696000, 1.9891e9], ["Earth", 6371, 5973.6], ["Moon\nLuna", None, 73.5]]
for style in "simple", "grid", "pipe", "html", "latex", "rst", "fancy_grid":
    print(tabulate(rows, ["body", "km", "mass"], style, missingval="?"))
print(tabulate([Row("a", 1.5), Row("b", 10.25)], "keys", floatfmt=".1f", showindex=True))
print(tabulate({"x": [1, 2], "text": ["one two three four", "five"]}, "keys", maxcolwidths=[None, 8]))
print(tabulate([[1], SEPARATING_LINE, [2]]), "github" in tabulate_formats)
