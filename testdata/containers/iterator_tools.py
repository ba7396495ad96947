from itertools import *


def show(case):
    try:
        print(repr(case()))
    except Exception as e:
        print(type(e).__name__, e)


def after(value, change):
    change(value)
    return value


def take(iterable, n=5):
    return list(islice(iterable, n))


show(lambda: (take(count()), take(count(0.5, 0.25)), take(count(2**63 - 2), 3), count(3), count(1, 2), count(1, 1.0)))
show(lambda: count("a"))
show(lambda: (take(cycle("ab")), take(cycle("")), take(repeat(1)), list(repeat(1, 2)), list(repeat(1, -1)), repeat("a"), repeat("a", times=2)))
show(lambda: repeat(1, None))
show(lambda: (list(accumulate([1, 2, 3])), list(accumulate([1, 3, 2], max, initial=2)), list(accumulate([], initial=0)), list(accumulate("ab", None))))
show(lambda: list(accumulate([1, "a"])))
show(lambda: list(batched("abcde", 2)))
show(lambda: list(batched("abc", 2, strict=True)))
show(lambda: batched("a", 0))
show(lambda: list(batched("", 1)))
show(lambda: list(chain("ab", [], [1])))
show(lambda: list(chain.from_iterable(["ab", "c"])))
show(lambda: list(chain([1], 2)))
show(lambda: chain(a=1))
show(lambda: chain.from_iterable(1))
show(lambda: (list(compress("abc", [1, 0])), list(dropwhile(bool, [1, 0, 1])), list(takewhile(bool, [1, 0, 1])), list(filterfalse(None, [1, 0])), list(starmap(pow, [(2, 3), [3, 2]]))))
show(lambda: list(starmap(pow, [1])))
show(lambda: [(k, list(g)) for k, g in groupby("aabcca")])
show(lambda: [(k, list(g)) for k, g in list(groupby("aab"))])
show(lambda: [(k, next(g)) for k, g in groupby(range(9), key=lambda n: n // 4)])
show(lambda: [list(islice(range(9), *args)) for args in [(3,), (None,), (2, 5), (2, None, 3), (None, 5, 2), (5, 2), (20, None)]])
show(lambda: islice([], -1))
show(lambda: islice([], -2))
show(lambda: islice([], -1, 1))
show(lambda: islice([], 0, 1, 0))
show(lambda: islice([], "a"))
show(lambda: islice([], 1.5, 2))
show(lambda: islice([]))
show(lambda: islice([], stop=1))
show(lambda: list(after(iter(range(9)), lambda it: list(islice(it, 1, 6, 3)))))
show(lambda: list(after(iter(range(9)), lambda it: list(islice(it, 4, 2)))))
show(lambda: (list(pairwise("abc")), list(pairwise("a")), [a + b for a, b in pairwise("abc")]))
show(lambda: list(zip_longest("ab", "x", "", fillvalue=0)))
show(lambda: list(zip_longest()))
show(lambda: zip_longest(1))
show(lambda: [sum(branch) for branch in tee(range(100), 3)])
show(lambda: tee([], 0))
show(lambda: tee([], -1))
show(lambda: [list(b) for b in tee(after(tee("abc")[0], next))])
show(lambda: list(product("ab", [1, 2])))
show(lambda: list(product([0, 1], repeat=2)))
show(lambda: (list(product()), list(product("a", "")), list(product("a", repeat=0))))
show(lambda: product("a", repeat=-1))
show(lambda: product(1))
for tool in (permutations, combinations, combinations_with_replacement):
    for letters in ("", "a", "abcd"):
        for r in range(6):
            print(tool, letters, r, *map("".join, tool(letters, r)))
    show(lambda: tool("a", -1))
    show(lambda: tool("a", "b"))
show(lambda: len(list(permutations(range(6)))))
show(lambda: combinations("a"))
show(lambda: len(chain()))
