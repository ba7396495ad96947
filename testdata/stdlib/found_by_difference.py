import collections, heapq, struct
from decimal import Decimal
from fractions import Fraction


def show(call):
    try:
        print(ascii(call()))
    except Exception as e:
        print(type(e).__name__, ascii(str(e)))


def drop(x, key):
    del x[key]


show(lambda: collections.namedtuple("P", "_b 42"))
show(lambda: format(Fraction(-2, 7), "*>-0,.17G"))
show(lambda: format(Fraction(1, 3), ">05f"))
show(lambda: format(Fraction(1, 3), "^#0"))
for number in 1234.5, Decimal("1234.5"), Fraction(2469, 2):
    show(lambda: (format(number, "0=14,.1f"), format(number, "014,.1f")))
show(lambda: format(Fraction(12345, 2), "0=14,"))
show(lambda: drop({1}, -1))
show(lambda: struct.pack("<f", 10**60))
show(lambda: struct.pack("<e", 1e10))
show(lambda: heapq.nlargest(-3, 1))
