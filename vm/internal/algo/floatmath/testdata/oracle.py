"""Print seeded calls of the math module as: function, range, x, y, result."""

import math
import random
import sys

random.seed(1)
U = random.uniform
RANGES = {
    "unit": lambda: U(-1, 1),
    "ten": lambda: U(-10, 10),
    "thousand": lambda: U(-1000, 1000),
    "scaled": lambda: U(-1, 1) * 2.0 ** random.randint(-40, 40),
    "any": lambda: U(-1, 1) * 2.0 ** random.randint(-1074, 1023),
}
for name in sys.argv[2:]:
    for label, draw in RANGES.items():
        for _ in range(int(sys.argv[1])):
            x, y = draw(), draw()
            try:
                result = getattr(math, name)(*((x, y) if name in ("pow", "atan2") else (x,)))
            except (ValueError, OverflowError):
                continue
            print(name, label, x, y, result)
