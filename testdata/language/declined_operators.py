# An overload that returns NotImplemented hands over to the other operand, wherever the result goes.
class Shy:
    def decline(self, other):
        print("declined", type(other).__name__)
        return NotImplemented

    __add__ = __sub__ = __mul__ = __lt__ = __gt__ = __ge__ = __eq__ = decline


class Keen:
    def __radd__(self, other):
        return "radd"

    def __gt__(self, other):
        return []

    def __le__(self, other):
        return "le"


class Truthy:
    def __bool__(self):
        print("bool")
        return False


class Odd:
    def __lt__(self, other):
        return Truthy()

    __gt__ = __ne__ = __lt__

    def __getitem__(self, key):
        return NotImplemented


def attempts(a, b):
    yield lambda: a + b
    yield lambda: a - 1
    yield lambda: a * [1]
    yield lambda: a < b
    yield lambda: a >= b
    yield lambda: a == a
    yield lambda: "yes" if a < b else "no"
    yield lambda: "yes" if a >= b else "no"
    yield lambda: "yes" if a > 5 else "no"
    yield lambda: "yes" if not a == 5 else "no"
    yield lambda: "yes" if a != b else "no"
    yield lambda: a[0]

    def in_place(x=a):
        x += b
        return x

    yield in_place


for pair in ((Shy(), Keen()), (Shy(), Shy()), (Odd(), 1)):
    for attempt in attempts(*pair):
        try:
            result = attempt()
            print(type(result).__name__ if isinstance(result, Truthy) else result)
        except TypeError as e:
            print(e)

text = "aé世😀" * 50 + "z" * 70 + "😀" * 40
print(all(text[i] == c for i, c in enumerate(text)), all(text[i:][:1] == text[i] for i in range(len(text))))
