# flags: --allow-builtin globals
"""Names from import * are bound when the statement runs, however late they are used."""


def early():
    return pow(2, 3), gcd(4, 6)


print(pow(2, 3))
tau = "mine"
from math import *
from cmath import *

between = 1
from heapq import *

inf = "mine"
del e
print(early(), tau, inf, sqrt(4), heappop([1]))
try:
    e
except NameError as error:
    print(error.name)
del floor
print([name for name in globals() if name in ("tau", "ceil", "phase", "between", "heappop", "heapify", "e", "floor")][:4])
from math import *

print(e, inf, sqrt(4), floor(1.5))
