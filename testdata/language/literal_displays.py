"""Displays of constants: each is a new object, and one that is only compared gives the same answer unmade."""


def fresh():
    return [[1, 2, 3], [], {"a": [4], "b": {}}, ([5], 6), {1: [], 2: (3, 4)}, [7]]


first, second = fresh(), fresh()
first[0].append(0)
first[1].append(0)
first[2]["a"].append(0)
first[2]["b"][0] = 0
first[3][0].append(0)
first[4][1].append(0)
print(first, second, fresh(), sep="\n")
print([[[[[[[[[[[[1]]]]]]]]]]]], {1: "a", 1: "b"}, {1: [], 1.0: [2], True: [3]}, {"1": [], 1: [1]})
print([[1], [2] if first else [3], [4]], [[1], *first[5], [2]], [[1], [n for n in (2, 3)], []], {"a": [1], **{"b": [2]}})


class Spy:
    def __init__(self, answer):
        self.answer = answer

    def __eq__(self, other):
        print("  asked about", other)
        if isinstance(other, list):
            other.append("changed")
        return self.answer

    def __repr__(self):
        return "Spy"


class Items(list):
    def __eq__(self, other):
        return "own"


def compare(x):
    return [
        x == [], x != [], x == [1], x == [1, 2, 3], x != [1, 2, 3], x == [[1, 2], [3]], x == [(1, 2), (3, "a")],
        x == ["a", "bc", None], x == ([1], 2), x == {}, x == {"a": [1], "b": 2}, x == {1: 2}, x == [0.0, 10**20, b"a"],
        "yes" if x == [1, 2, 3] else "no", "yes" if x != [[1, 2], [3]] else "no",
    ]


for x in [
    [], [1], [True], [1.0, 2, 3], [1, 2, 4], [1, 2], (1, 2, 3), None, 1, "a", {1}, [[1, 2], [3]], [[1, 2], (3,)],
    [(1, 2), (3, "a")], [(1, 2), (3, "b")], [(1, 2), (3,)], ["a", "b" + "c"[: len(first)], None], ([1], 2), ([1], 2, 3), ([2], 2),
    {}, {"b": 2, "a": [1]}, {"a": [1], "c": 2}, {"a": [2], "b": 2}, {1.0: 2}, {True: 2.0}, [-0.0, 1e20, bytearray(b"a")],
    [float("nan")], Items(), [Items(), [3]], Spy(True), [Spy(True), 2, 4], [0, Spy(True), 3], [Spy(True), [3]],
    (Spy(True), 2, 3), {"b": Spy(False), "a": Spy(True)}, [(Spy(True), 2, 5), (3, "a")],
]:
    print(x, compare(x))

packed = [0] * 70_000
print(packed == [], packed != [0, 0, 0], [packed] == [[]], [1, 2, 3] == [1, 2, 3] == [1, 2, 3], [] is [], [1] < [1, 0])
