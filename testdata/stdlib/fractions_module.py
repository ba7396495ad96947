import math
from decimal import Decimal
from fractions import Fraction as F


def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()))
        except Exception as e:
            print(type(e).__name__, e)


print(F(6, -8), F(" 3 / 9 "), F("1_0.5e-2"), F(0.75), F(Decimal("1.10")), F(F(1, 2), 3), repr(F()), F.from_float(0.1))
x = F(-7, 3)
print(x + 1, 1 - x, x * x, x / F(7, 2), x // 2, x % 2, divmod(5, x), x**-2, 2 ** F(-2), 4 ** F(1, 2), x + 0.5, abs(x))
print(round(F(5, 2)), round(x, 2), round(F(1250), -2), math.floor(x), math.ceil(x), int(x), float(x), x.as_integer_ratio())
print(F(math.pi).limit_denominator(1000), F(0.1).limit_denominator(), sum(F(1, n) for n in range(1, 60)))
print(hash(F(1, 4)) == hash(0.25), hash(x), F(1, 10) < 0.1, x < math.inf, x == math.nan, F(2) == 2 + 0j, sorted([1, x, 0.5]))
for spec in ("", "#", ">12,", ".3f", "#.0e", ".4g", "015,.1%"):
    print(format(F(12345, 7), spec), format(F(0), spec))
show(
    lambda: F(1, 0), lambda: x / 0, lambda: x % 0, lambda: F("1/2.0"), lambda: F(1.5, 2), lambda: F(None), lambda: F(math.inf),
    lambda: x + Decimal(1), lambda: x.limit_denominator(0), lambda: format(x, "d"), lambda: setattr(x, "numerator", 1),
)
