"""The edges of the paths for short collections: repr, collecting, growing, sorting, comparing and sets."""
import abc
import collections


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


# Each odd character, at each place in and after a word of eight bytes.
for odd in "\x00\x1f ~\x7f\x80'\"\\&([]é":
    print([repr("a" * at + odd + "b" * (10 - at)) for at in (0, 3, 7, 8, 10)], repr(["a" * 7 + odd]))
print(repr(""), repr(True), repr(-7), [0, 9, 10, -1, None, False, 1.5, "", (), (1,), {}, [[]], {1: {"a": (2, [3])}}])
print(len(repr([["x" * 60] * 30] * 30)), len(repr({i: [str(i)] * i for i in range(90)})))
loop, table = [1], {}
loop.append((loop, table))
table["self"], table["loop"] = table, loop
print(loop, table)


class Clears:
    def __init__(self, target):
        self.target = target

    def __repr__(self):
        self.target.clear()
        return "cleared"


class Refuses:
    def __repr__(self):
        raise ValueError("no repr")


inner = [1]
inner += [Clears(inner), 3]
print([inner, inner])
inner = [[Refuses()], {1: Refuses()}]
attempt(lambda: repr(inner))
inner[0].clear()
attempt(lambda: repr(inner))
inner[1].clear()
print(inner)

# Lists of each size that shares an allocation with its header, extended by themselves.
for n in (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 16, 17, 22, 23, 30, 31, 33):
    items = list(range(n))
    items += items
    items.extend(items)
    twice = list(range(n))
    twice *= 2
    twice.append(n)
    print(n, items == list(range(n)) * 4, twice == [*range(n), *range(n), n], tuple(items[:n]) == tuple(range(n)))

gaps = dict.fromkeys("abcdefghijk", 1)
del gaps["a"], gaps["e"], gaps["k"]
thinned = set(range(40))
thinned -= set(range(3, 38))
ordered = collections.OrderedDict(a=1, b=2)
ordered.move_to_end("a")
for source in ("", "añb", "abc", range(0), range(5, -5, -3), range(2**63 - 2, 2**63 + 1), range(2**63 - 3, 2**63 - 1), gaps,
               gaps.values(), gaps.items(), {}, set(), frozenset([2]), ordered, ordered.items()):
    print(list(source), tuple(source))
print(sorted(thinned))
print([(len(list(range(n))), len(list("a" * n)), len(list(set(range(n)))), len(tuple([0] * n))) for n in (1024, 1025)])

same, longer = iter([1, 2, 3, 4, 5]), iter([1, 2, 3, 4])
print(list(zip(same, same)), list(zip(longer, (7, 8))), list(longer), list(zip([1, 2], "ab")))
attempt(lambda: list(zip([1, 2], (1, 2, 3), strict=True)))
attempt(lambda: list(zip([1, 2, 3], (1, 2), strict=True)))
print(list(enumerate([5, 6, 7], 2**63 - 2)), list(enumerate((5, 6), -1)), list(enumerate("ab")))
backward = reversed("añbc")
print(next(backward), list(backward), list(backward), list(reversed((1, 2, 3))), list(reversed("")))

nan = float("nan")
for items in ([3, 1, 2], ["b", "", "ab", "a", "é"], [0.0, -0.0, -1.5], [2.0, nan, 1.0], [1, True, 0.5], [(2, "a"), (1, "b"), (2,), (1, "a")],
              [(1, "a"), (1, 2)], [1, "a"], [None], [None, None], ["a" * 300 + "b", "a" * 300]):
    attempt(lambda: [str(x)[-9:] for x in sorted(items) + sorted(items, reverse=True)])
for n in (19, 20, 21):
    items = [i * 7 % n for i in range(n)]
    print(sorted(items, key=lambda x: x % 3), sorted(items, key=lambda x: str(x % 4), reverse=True))

word = "".join(["a", "b"])
print([word, 1] == ["ab", 1], [word, 1] < ["ab", 2], [word] < ["ac"], [word * 200] == ["ab" * 200], [word] == [b"ab"], [nan] == [nan])


class Shrinks:
    def __hash__(self):
        del source[2:]
        return 7

    def __repr__(self):
        return "shrinks"


source = [1, Shrinks(), 2, 3]
print(set(source), sorted(set("mississippi?\x7f\x00@")), sorted(set("añña")), set([8, 0, 16, 8, 1.0, 1, (1, 2), 24, 32]))
attempt(lambda: set([1, [2]]))


class Bare:
    pass


class Abstract(abc.ABC):
    @abc.abstractmethod
    def f(self): ...


class Sub(Bare, list):
    pass


print(type(Bare()).__name__, Sub())
attempt(lambda: Bare(1))
attempt(Abstract)
