"""Suggests spellings by edits, and ranks them by edit distance."""
from functools import lru_cache
from string import ascii_lowercase

SCALE = 2200
WORDS = [a + b + c for a in ("re", "un", "pre", "") for b in ("load", "cord", "view", "form", "tend") for c in ("", "ed", "ing", "er")]
KNOWN = set(WORDS)


def edits(word):
    splits = [(word[:i], word[i:]) for i in range(len(word) + 1)]
    deletes = [left + right[1:] for left, right in splits if right]
    swaps = [left + right[1] + right[0] + right[2:] for left, right in splits if len(right) > 1]
    changes = [left + c + right[1:] for left, right in splits if right for c in ascii_lowercase]
    inserts = [left + c + right for left, right in splits for c in ascii_lowercase]
    return set(deletes + swaps + changes + inserts)


def distance(a, b):
    @lru_cache(maxsize=None)
    def rest(i, j):
        if i == len(a) or j == len(b):
            return len(a) - i + len(b) - j
        return min(rest(i + 1, j) + 1, rest(i, j + 1) + 1, rest(i + 1, j + 1) + (a[i] != b[j]))

    return rest(0, 0)


right = 0
for n in range(SCALE):
    word = WORDS[n % len(WORDS)]
    at = n % len(word)
    typed = word[:at] + ascii_lowercase[n % 26] + word[at + 1:]
    right += min(edits(typed) & KNOWN, key=lambda known: (distance(typed, known), known)) == word
print(right)
