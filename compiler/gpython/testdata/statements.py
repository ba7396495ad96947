"""Control flow, classes and imports."""
import collections.abc as abc, math
from math import floor as down, ceil
from operator import *


class Meta(type):
    pass


class Base(metaclass=Meta):
    __hidden = 1

    def __init__(self, name):
        self.name = name

    def __enter__(self):
        return self.name, self.__hidden

    def __exit__(self, *error):
        return False


class Child(*[Base], **{}):
    def __init__(self):
        super().__init__("child")

    @property
    def size(self):
        return len(self.name)

    @size.setter
    def size(self, n):
        self.name = self.name[:n]


for n in range(6):
    if n == 0:
        continue
    elif n == 1: pass
    elif n > 4:
        break
    else:
        print(n); print(-n)
else:
    print("not reached")

while n:
    n -= 1
else:
    assert n == 0, "n"

with Base("base") as (name, hidden), Child():
    print(name, hidden, Child().size, down(math.pi), ceil(0.5), add(1, 2), abc.Sized)

try:
    try:
        raise ValueError("inner")
    except (TypeError, ValueError) as error:
        raise KeyError("outer") from error
    except:
        raise
    else:
        pass
    finally:
        print("finally")
except KeyError:
    print(type(n).__name__)
