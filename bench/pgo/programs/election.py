"""Compare how often five voting rules agree on simulated ranked-ballot elections."""
import math
import random
from collections import Counter
from functools import partial, reduce
from itertools import combinations, permutations
from operator import add

SCALE = 320

CANDIDATES = ("Abara", "Berg", "Costa", "Dietz", "Endo", "Farid")


def electorate(rng, voters=160):
    def point():
        return rng.gauss(0, 1), rng.gauss(0, 0.7)

    platform = {name: point() for name in CANDIDATES}

    def ballot(voter):
        return tuple(sorted(CANDIDATES, key=lambda name: math.dist(voter, platform[name])))

    return Counter(ballot(point()) for _ in range(voters))


def positional(weights, ballots):
    scores = (Counter({name: n * w for name, w in zip(b, weights)}) for b, n in ballots.items())
    totals = reduce(add, scores)
    return max(CANDIDATES, key=lambda name: totals[name])


def instant_runoff(ballots, standing=CANDIDATES):
    if len(standing) == 1:
        return standing[0]
    tally = dict.fromkeys(standing, 0)
    for ballot, n in ballots.items():
        tally[next(filter(lambda name: name in tally, ballot))] += n
    loser = min(standing, key=tally.get)
    return instant_runoff(ballots, tuple(name for name in standing if name != loser))


def margins(ballots):
    return {
        (a, b): sum(n if ballot.index(a) < ballot.index(b) else -n for ballot, n in ballots.items())
        for a, b in permutations(CANDIDATES, 2)
    }


def minimax(ballots):
    margin = margins(ballots)
    return max(CANDIDATES, key=lambda a: min(margin[a, b] for b in CANDIDATES if b != a))


def schulze(ballots):
    path = margins(ballots)
    for via, a, b in permutations(CANDIDATES, 3):
        path[a, b] = max(path[a, b], min(path[a, via], path[via, b]))
    return next(a for a in CANDIDATES if all(path[a, b] >= path[b, a] for b in CANDIDATES if b != a))


RULES = {
    "plurality": partial(positional, (1,)),
    "borda": partial(positional, (5, 4, 3, 2, 1)),
    "runoff": instant_runoff,
    "minimax": minimax,
    "schulze": schulze,
}


def outcomes(rng):
    ballots = electorate(rng)
    return {name: choose(ballots) for name, choose in RULES.items()}


results = [outcomes(random.Random(seed)) for seed in range(SCALE)]
agreement = {pair: sum(r[pair[0]] == r[pair[1]] for r in results) for pair in combinations(RULES, 2)}
for first in list(RULES)[:-1]:
    print(first, "agrees with", {b: n for (a, b), n in agreement.items() if a == first})
print("wins", sorted(Counter(w for r in results for w in r.values()).items()))
