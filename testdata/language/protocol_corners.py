def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


class Real:
    pass


class Proxy:
    def __getattribute__(self, name):
        return getattr(Real(), name)


print(isinstance(Proxy(), Real), isinstance(Proxy(), int), isinstance(Proxy(), Proxy))


class Closed:
    def __iter__(self):
        return iter([1])

    def __len__(self):
        raise OSError("closed")


for use in list, sorted, tuple, [].extend, lambda v: [*v]:
    attempt(lambda: use(Closed()))

hashed = []


class Key:
    def __hash__(self):
        hashed.append(1)
        return 3


table = {Key(): 0}
keys = set(table)
print(len(frozenset(table)), len(keys.symmetric_difference(table)), len(keys.difference(table)), len(hashed))


class Modular(int):
    def __rpow__(self, base, modulus=None):
        return "reflected", base, modulus


print(pow(2, Modular(3), 5), pow(Modular(2), Modular(3), 5))

for base in tuple, frozenset:

    class Tagged(base):
        def __init__(self, items, tag=None):
            self.tag = tag

    class Plain(base):
        pass

    print(Tagged("a", tag=1).tag)
    attempt(lambda: Plain("a", tag=1))


class Packet:
    def __buffer__(self, flags):
        return memoryview(b"\x01\x00\x02\x00")


class Broken:
    def __buffer__(self, flags):
        return b"no view"


import struct

print(memoryview(Packet()).tolist(), list(struct.iter_unpack("<h", Packet())))
attempt(lambda: memoryview(Broken()))

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence

members = deque([KeyError(1)])
group = ExceptionGroup("g", members)
members.clear()
print(repr(group), repr(ExceptionGroup("g", (KeyError(2),))))


class Both(list, Mapping):
    pass


class Other(Mapping, Sequence):
    __getitem__ = __iter__ = None

    def __len__(self):
        return 0


for subject in Both(), Other():
    match subject:
        case {}:
            print("mapping")
        case []:
            print("sequence")

filled = defaultdict(lambda: filled.setdefault("k", "inner") and "outer")
print(filled["k"])

letters = dict.fromkeys("abc")
print({"a"}.isdisjoint(letters), {"a", "z"}.intersection(letters), {"a"}.issuperset(letters), {"a"}.issubset(letters))
print(len(dict.fromkeys(table)), len(dict.fromkeys(keys)), len(hashed))
