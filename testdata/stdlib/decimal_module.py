import decimal
import math
from decimal import Context, Decimal as D, getcontext, localcontext
from fractions import Fraction


def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()))
        except Exception as e:
            print(type(e).__name__, e)


print(D("0.1") + D("0.20"), D(1) / 3, D(1) / 4, D("2.50") * 4, D(-7) // 2, D(-7) % 2, divmod(D("7.5"), 2), D(0.1))
print(D(2).sqrt(), D("1.00").sqrt(), D(1).exp(), D(10).ln(), D(2).log10(), D(1000).log10(), D("1.05") ** 30, D(4) ** D("0.5"))
print(D("1e7"), D("1e-7"), D("123e7").to_eng_string(), D("1.2300").normalize(), D("-1.50").as_tuple(), D((1, (4, 2), -3)))
print(round(D("2.5")), round(D("2.675"), 2), math.floor(D("-0.1")), int(D("9.9")), float(D("1.1")), D("0.75").as_integer_ratio())
print(len({D("0.5"), 0.5, Fraction(1, 2)}), hash(D("1e30")) == hash(10**30), D("0.1") < 0.1, D(1) < Fraction(4, 3), pow(D(7), 99, 13))
for mode in "UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN 05UP".split():
    print(mode, *(D(x).quantize(D("0.1"), rounding="ROUND_" + mode) for x in ("0.25", "-0.25", "0.35", "0.51")))
for spec in ("", ",.2f", "012,.1f", "*^14.2e", ".3", ".1%", "+_f", "#.0f"):
    print(*(format(D(x), spec) for x in ("1234.565", "-0.00", "1e5", "inf")))
print(getcontext())
with localcontext(prec=50) as inner:
    print(D(1) / 7, inner.flags[decimal.Inexact])
with localcontext(decimal.ExtendedContext):
    print(D(1) / 0, D(0) / 0, D("nan") < 1, getcontext())
with localcontext(prec=decimal.MAX_PREC):
    print(D(2) ** 200, D(1) / 1024)
print(getcontext().prec)

for name, *operands in [
    ("multiply", "9e9", "10"), ("divide", "1e-9", "300"), ("power", "1e-83", "4"), ("power", "2", "1e30"), ("exp", "-100"),
    ("add", "1e9", "1e-90"), ("divmod", "0.12345", "inf"), ("fma", "1.11", "1.11", "-1.23"), ("next_plus", "0"),
    ("remainder_near", "10", "6"), ("max", "nan", "1"), ("compare_total", "1.0", "1"), ("rotate", "123", "1"),
    ("logical_xor", "110", "11"), ("scaleb", "1.5", "3"), ("plus", "snan7"), ("to_integral_exact", "2.5"),
]:
    small = Context(prec=3, rounding=decimal.ROUND_UP, Emin=-9, Emax=9, traps=[])
    print(name, getattr(small, name)(*map(D, operands)), *(type(signal()).__name__ for signal, on in small.flags.items() if on))
show(
    lambda: D("1,0"), lambda: D(1) / 0, lambda: D(0) / 0, lambda: divmod(D(1), 0), lambda: D(1) + 1.0, lambda: D(None),
    lambda: D("1e30").quantize(D("0.01")), lambda: int(D("nan")), lambda: hash(D("snan")), lambda: format(D(1), "d"),
    lambda: Context(prec=0), lambda: Context(traps=[decimal.Inexact]).divide(1, 3), lambda: D("1e999999") * 10,
)
