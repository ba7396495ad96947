# flags: --allow-import copy --allow-builtin eval
"""What a loop sees while it swaps keys depends on when CPython's table closes its gaps."""

import copy
from collections import Counter, defaultdict

state = serial = 1


def below(n):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % n


def new_key(kind):
    global serial
    serial += 1
    return f"k{serial}" if kind == "str" or kind == "mixed" and below(5) else serial


def new_keys(kind, most):
    return [new_key(kind) for _ in range(below(most))]


class Derived(dict):
    pass


def display(keys):
    return eval("{" + ",".join(f"{key!r}: 0" for key in keys) + "}")


MAKERS = [
    lambda keys: {key: 0 for key in keys},
    display,
    lambda keys: display(keys + keys[:3]),
    dict.fromkeys,
    lambda keys: dict.fromkeys(set(range(10**6, 10**6 + len(keys)))),
    lambda keys: Derived(zip(keys, keys)),
    lambda keys: defaultdict(int, zip(keys, keys)),
    lambda keys: dict(**{str(key): 0 for key in keys}),
    Counter,
]
COPIERS = [dict, dict.copy, dict.fromkeys, copy.copy, copy.deepcopy, lambda d: {**d}, lambda d: d.copy()]


def build(kind, most, may_merge=True):
    d = MAKERS[below(len(MAKERS))](new_keys(kind, most))
    for _ in range(below(4)):
        match below(11):
            case 0:
                for key in list(d):
                    if below(3) == 0:
                        del d[key]
            case 1:
                for _ in range(below(len(d) + 1)):
                    d.popitem()
            case 2:
                for key in new_keys(kind, most):
                    d.setdefault(key, 0)
            case 3:
                for key in new_keys(kind, most):
                    d[key] = 0
                    del d[key]
            case 4:
                for key in list(d):
                    del d[key]
            case 5 if may_merge:
                dict.update(d, build(kind, most, False))
            case 6 if may_merge:
                d = dict.copy(d) | dict.copy(build(kind, most, False))
            case 7:
                dict.update(d, dict.fromkeys([*d, *new_keys(kind, most)]))
            case _:
                d = COPIERS[below(len(COPIERS))](d)
    return d


VIEWS = [iter, dict.keys, lambda d: (key for key, _ in d.items()), lambda d: (next(iter(d)) for _ in d.values()), reversed]


def swap_keys(container, keys, replace):
    seen = []
    try:
        for key in keys:
            seen.append(key)
            replace(key)
            if len(seen) == 300:
                break
    except RuntimeError:
        seen.append("raised")
    return len(seen), sum(i * sum(str(key).encode()) for i, key in enumerate([*seen, *container], 1))


def dict_case():
    kind = ["str", "int", "mixed"][below(3)]
    d, every = build(kind, [6, 12, 25, 100][below(4)]), 1 + below(2)

    def replace(key):
        if below(every) == 0:
            del d[key]
            d[new_key(kind)] = 0

    return swap_keys(d, VIEWS[below(len(VIEWS))](d), replace)


def set_case():
    most = [6, 12, 25, 100][below(4)]
    s = {below(3 * most) for _ in range(below(most))}
    s -= {below(3 * most) for _ in range(below(most))}

    def replace(key):
        s.remove(key)
        s.add(key + 3 * most)

    return swap_keys(s, s, replace)


def run(case, seed):
    global state, serial
    state, serial = seed * 7919 + 1, 0
    below(2)
    return case()


for size in [*range(24), 42, 43, 85, 86, 170, 171, 5461, 5462]:
    d = {f"k{i}": i for i in range(size)}
    try:
        for key in d:
            d[key.upper()] = d.pop(key)
    except RuntimeError as error:
        print(error, end=": ")
    print(size, sum(key.isupper() for key in d), list(d)[:2])

for case, rounds in (dict_case, 60), (set_case, 10):
    for first in range(0, 50 * rounds, 50):
        print(first, *map(sum, zip(*(run(case, seed) for seed in range(first, first + 50)))))
