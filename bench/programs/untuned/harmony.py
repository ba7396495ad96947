"""Harmonise random chord progressions in four voices with the smoothest voice leading."""
import random
from collections import Counter
from functools import cache, partial, reduce
from itertools import accumulate, combinations, islice, pairwise, product

SCALE = 70

NAMES = "C C# D Eb E F F# G Ab A Bb B".split()
MAJOR = tuple(accumulate((2, 2, 1, 2, 2, 2), initial=0))
NUMERALS = ("I", "ii", "iii", "IV", "V", "vi")
FOLLOWS = {0: (1, 2, 3, 4, 5), 1: (4,), 2: (3, 5), 3: (0, 1, 4), 4: (0, 5), 5: (1, 3)}
RANGES = (range(43, 58), range(52, 65), range(57, 70), range(64, 77))


def wander(rng, degree=0):
    while True:
        yield degree
        degree = rng.choice(FOLLOWS[degree])


def triad(key, degree):
    return tuple((key + MAJOR[(degree + step) % 7]) % 12 for step in (0, 2, 4))


def well_spaced(voicing):
    return all(0 < upper - lower <= 12 for lower, upper in pairwise(voicing))


@cache
def voicings(chord):
    choices = ([note for note in compass if note % 12 in chord] for compass in RANGES)
    return tuple(
        voicing
        for voicing in filter(well_spaced, product(*choices))
        if {note % 12 for note in voicing} == set(chord) and voicing[0] % 12 != chord[2]
    )


def parallels(before, after):
    return sum(
        1
        for (a, b), (c, d) in combinations(zip(before, after), 2)
        if a != b and (c - a) % 12 == (d - b) % 12 and (c - a) % 12 in {0, 7}
    )


def motion(before, after):
    return sum(abs(a - b) for a, b in zip(before, after))


def extend(paths, voicing):
    return min(
        (cost + motion(path[-1], voicing) + 20 * parallels(path[-1], voicing), (*path, voicing))
        for cost, path in paths
    )


def advance(paths, chord):
    return list(map(partial(extend, paths), voicings(chord)))


def harmonise(key, degrees):
    first, *others = map(partial(triad, key), degrees)
    return min(reduce(advance, others, [(0, (v,)) for v in voicings(first)]))


def spell(note):
    octave, pitch = divmod(note, 12)
    return f"{NAMES[pitch]}{octave - 1}"


def main():
    rng = random.Random(1685)
    phrases = [(rng.randrange(12), tuple(islice(wander(rng), 12))) for _ in range(SCALE)]
    settings = [(*harmonise(*phrase), *phrase) for phrase in phrases]
    leaps = Counter(abs(a[-1] - b[-1]) for _, path, *_ in settings for a, b in pairwise(path))
    cost, path, key, degrees = min(settings)
    print(f"smoothest, in {NAMES[key]} at cost {cost}:", *(NUMERALS[d] for d in degrees))
    for voice in reversed(list(zip(*path))):
        print(" ".join(spell(note).ljust(3) for note in voice).rstrip())
    print("total cost", sum(cost for cost, *_ in settings), "soprano", sorted(leaps.items()))


if __name__ == "__main__":
    main()
