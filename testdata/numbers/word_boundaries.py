"""Arithmetic and conversions on ints round each multiple of 64 bits."""
import math
import operator

EDGES = [0, 1, 2, 10, 63, 64, 65, 127, 128, 129]
for size in (32, 63, 64, 65, 89, 127, 128, 129, 192, 320, 640, 704, 768, 832, 1536, 1600):
    EDGES += [2**size - 1, 2**size, 2**size + 1, 3**size % 2**size]
EDGES += [-n for n in EDGES[1::3]]


def digest(results):
    total = 0
    for result in results:
        for byte in repr(result).encode()[-40:]:
            total = (total * 31 + byte) % 1000003
        total += hash(result) % 1000003
    return total


for name in "add sub mul and_ or_ xor lt le eq ne".split():
    print(name, digest(getattr(operator, name)(x, y) for x in EDGES for y in EDGES))
print("inline", digest((x + y, x - y, x * y, x & y, x | y, x ^ y, x < y, x == y) for x in EDGES for y in EDGES))
print("divide", digest((x // y, x % y, divmod(x, y)) for x in EDGES for y in EDGES if y))
print("shift", digest((x << y, x >> y) for x in EDGES for y in EDGES[:10]))
print("far shift", digest(x >> y for x in EDGES for y in EDGES if y >= 0))
print("small again", all(range(3)[x - x] == 0 and (x + 5) - x in {5} for x in EDGES))
print("isqrt", all(math.isqrt(x * x + d) == x - (d < 0) for x in EDGES if x > 1 for d in (-1, 0, 1, 2 * x)))

for count in range(1, 330, 3):
    for digits in ("9" * count, "1" + "0" * count, "1" + "0" * count + "1", ("1234567" * 50)[:count]):
        number = 0
        for digit in digits:
            number = number * 10 + int(digit)
        assert int(digits) == int("0" * 25 + digits) == -int("-" + digits) == number, digits
        assert str(number) == digits and str(-number) == "-" + digits, digits
print(int("0" * 40), int("-" + "0" * 38 + "7"))

for action in (lambda: 2**70 % 0, lambda: 2**70 << -1, lambda: 2**70 >> -1, lambda: 1 << 2**70):
    try:
        action()
    except (ArithmeticError, ValueError) as error:
        print(type(error).__name__, error)
