import builtins
import gc
import keyword

print(builtins.len is len, builtins.ValueError, "sorted" in dir(builtins), hasattr(builtins, "nothing"))


def ask():
    return input("name? ")


real_input, real_print, shown = builtins.input, builtins.print, []
for answer in "ab":
    builtins.input = lambda prompt: prompt + answer
    print(ask())
builtins.print = shown.append
print("hidden")
builtins.input, builtins.print = real_input, real_print
print(shown)

builtins.shared = 5
print(shared)
del builtins.shared
try:
    shared
except NameError as e:
    print(e)

from math import *

print(pow(2, 3))
from builtins import *

print(pow(2, 3, 5))

print(keyword.kwlist, keyword.softkwlist, keyword.iskeyword("def"), keyword.issoftkeyword("def"))
keyword.iskeyword = len
print(keyword.iskeyword("def"))


class Cycle:
    def __del__(self):
        print("finalised")


gc.disable()
gc.set_threshold(700, 5)
print(gc.isenabled(), gc.get_threshold()[:2])
cycle = Cycle()
cycle.me = cycle
del cycle
gc.collect()
print("after")
