"""Index a collection of recipes and answer ranked, phrase and prefix queries on it."""
import bisect
import heapq
import math
import random
import string
from collections import Counter, defaultdict

SCALE = 50

FOODS = """onions garlic carrots lentils tomatoes potatoes peppers parsley parsnips peas rice
    butter lemons leeks chickpeas chicken chillies mushrooms mustard almonds apples""".split()
VERBS = "chop roast boil grill season toast mash simmer".split()
SENTENCES = [
    "{verb} the {a} with the {b}.",
    "Add {a}, {verb}ing for {n} minutes, then fold in the {b}!",
    "Serve with {verb}ed {a} (or {b}, if preferred).",
]
STOP_WORDS = frozenset("the with for then in or if".split())
NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def stem(word):
    for suffix in ("ing", "ed", "es", "s"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            return word.removesuffix(suffix)
    return word


def analyze(text):
    words = text.lower().translate(NO_PUNCTUATION).split()
    return [stem(word) for word in words if word not in STOP_WORDS and not word.isdigit()]


class SearchIndex:
    """A positional inverted index with BM25 ranking."""

    def __init__(self, documents, k1=1.2, b=0.75):
        self.k1, self.b = k1, b
        self.postings = defaultdict(dict)
        self.lengths = []
        for doc, text in enumerate(documents):
            terms = analyze(text)
            self.lengths.append(len(terms))
            for position, term in enumerate(terms):
                self.postings[term].setdefault(doc, []).append(position)
        self.vocabulary = sorted(self.postings)
        self.average_length = sum(self.lengths) / len(self)

    def __len__(self):
        return len(self.lengths)

    def rank(self, query, limit=5):
        """Return the best (document, score) pairs for a free-text query."""
        scores = defaultdict(float)
        for term in analyze(query):
            matches = self.postings.get(term, {})
            idf = math.log(1 + (len(self) - len(matches) + 0.5) / (len(matches) + 0.5))
            for doc, positions in matches.items():
                norm = 1 - self.b + self.b * self.lengths[doc] / self.average_length
                scores[doc] += idf * len(positions) * (self.k1 + 1) / (len(positions) + self.k1 * norm)
        return heapq.nlargest(limit, scores.items(), key=lambda item: item[1])

    def phrase(self, query):
        """Return the documents in which the query's terms are adjacent."""
        first, *others = (self.postings.get(term, {}) for term in analyze(query))
        return [
            doc for doc, starts in first.items()
            if any(all(start + i in later.get(doc, ()) for i, later in enumerate(others, 1))
                   for start in starts)
        ]

    def complete(self, prefix):
        """Return the indexed terms that begin with the prefix."""
        low = bisect.bisect_left(self.vocabulary, prefix)
        return self.vocabulary[low:bisect.bisect_left(self.vocabulary, prefix + "~")]


def write_recipe(rng):
    return " ".join(
        rng.choice(SENTENCES).format(
            verb=rng.choice(VERBS), a=rng.choice(FOODS), b=rng.choice(FOODS), n=rng.randint(2, 45)
        ).capitalize()
        for _ in range(rng.randint(3, 9))
    )


def main():
    rng = random.Random(25)
    totals, suggested = Counter(), Counter()
    for _ in range(SCALE):
        index = SearchIndex(write_recipe(rng) for _ in range(120))
        totals["terms"] += sum(index.lengths)
        for _ in range(30):
            query = f"{rng.choice(VERBS)}ed {rng.choice(FOODS)}"
            totals["score"] += sum(score for _, score in index.rank(query))
            totals["phrases"] += len(index.phrase(query))
            suggested.update(index.complete(rng.choice(FOODS)[:2]))
    for name, value in totals.items():
        print(f"{name}: {round(value, 3)}")
    print("most suggested:", suggested.most_common(4))


if __name__ == "__main__":
    main()
