"""Estimate the showdown equity of Texas hold'em starting hands by dealing boards."""
from collections import Counter
from itertools import combinations, product
from random import Random

SCALE = 1150

RANKS = '23456789TJQKA'
DECK = list(product(range(2, 15), 'cdhs'))
NAMES = ('high', 'pair', 'twopair', 'trips', 'straight', 'flush', 'boat', 'quads', 'royalty')
SHAPES = {(4, 1): 7, (3, 2): 6, (3, 1, 1): 3, (2, 2, 1): 2, (2, 1, 1, 1): 1}


def cards(text):
    return [(RANKS.index(r) + 2, s) for r, s in text.split()]


def value(hand):
    "A (category, ranks) pair; better hands compare greater."
    groups = sorted(((n, r) for r, n in Counter(r for r, _ in hand).items()), reverse=True)
    shape, ranks = zip(*groups)
    if ranks == (14, 5, 4, 3, 2):
        ranks = (5, 4, 3, 2, 1)
    straight = len(ranks) == 5 and ranks[0] - ranks[-1] == 4
    flush = len({s for _, s in hand}) == 1
    return (8 if straight and flush else
            5 if flush else
            4 if straight else
            SHAPES.get(shape, 0)), ranks


def best(seven):
    return max(map(value, combinations(seven, 5)))


def showdowns(holes, n, rng):
    "Yield (winning category, winning seats) for n random boards."
    stub = [c for c in DECK if all(c not in h for h in holes)]
    for _ in range(n):
        board = rng.sample(stub, 5)
        values = [best(h + board) for h in holes]
        top = max(values)
        yield top[0], [i for i, v in enumerate(values) if v == top]


def report(*players):
    equity, seen = Counter(), Counter()
    for category, seats in showdowns([cards(p) for p in players], SCALE, Random(52)):
        seen[NAMES[category]] += 1
        equity.update({i: 1 / len(seats) for i in seats})
    print(' | '.join(f'{p} {equity[i] / SCALE:.2%}' for i, p in enumerate(players)))
    print(*(f'{name}={n}' for name, n in seen.most_common()))


report('As Ks', 'Qh Qd')
report('7c 8c', 'Ad Jh', '4s 4h')
