"""A namespace that is large enough for an index, and importing * into it."""

e = "mine"
from math import *
from operator import *
import string

print(e, pow(2, 3), floor(2.5), add(1, 2))
del e, floor
try:
    floor
except NameError as error:
    print(error.name)
garbage = [len([0] * 60_000) for _ in range(600)]
print(ceil(2.5), sub(1, 2), "floor" in dir())
floor = "again"
string.digits = "changed"
from string import *
from math import *

print(digits, hexdigits, floor(1.5), e)
