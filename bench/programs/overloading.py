"""Operator overloading: vectors, money and polynomials, with comparison, hashing and indexing."""
SCALE = 3000

class Vector:
    __slots__ = ("x", "y")

    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other):
        return Vector(self.x - other.x, self.y - other.y)

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor)

    __rmul__ = __mul__

    def __mod__(self, size):
        return Vector(self.x % size, self.y % size)

    def __neg__(self):
        return Vector(-self.x, -self.y)

    def __abs__(self):
        return abs(self.x) + abs(self.y)

    def __eq__(self, other):
        return self.x == other.x and self.y == other.y

    def __hash__(self):
        return hash((self.x, self.y))

class Money:
    def __init__(self, cents):
        self.cents = cents

    def __add__(self, other):
        return Money(self.cents + other.cents)

    def __radd__(self, other):
        return Money(self.cents + other)

    def __lt__(self, other):
        return self.cents < other.cents

    def __bool__(self):
        return self.cents != 0

    def __str__(self):
        return "$%d.%02d" % divmod(self.cents, 100)

class Polynomial:
    def __init__(self, terms):
        self.terms = terms

    def __len__(self):
        return len(self.terms)

    def __getitem__(self, power):
        return self.terms[power]

    def __call__(self, x):
        total = 0
        for power in range(len(self)):
            total = (total * x + self[power]) % 10007
        return total

def main():
    seed = 31
    visited = set()
    position = Vector(0, 0)
    distance = 0
    takings = Money(0)
    for _ in range(SCALE):
        prices = []
        curve = Polynomial([seed % 7, seed % 11, seed % 13, 5])
        for _ in range(50):
            seed = seed * 48271 % 2147483647
            step = Vector(seed % 5 - 2, seed % 7 - 3)
            position = (position + 3 * step - -step) % 64
            distance += abs(position - step * 2)
            visited.add(position)
            prices.append(Money(curve(seed % 100)))
        takings += sum(price for price in sorted(prices)[:25] if price) + max(prices)
    print(len(visited), distance, takings)

main()
