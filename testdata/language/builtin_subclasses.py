# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


class Int(int):
    def __new__(cls, value, unit=""):
        self = super().__new__(cls, value)
        self.unit = unit
        return self
    def __add__(self, other): return Int(int(self) + other, self.unit)
n = Int("5", "m")
print(n, (n + 1).unit, type(1 + n), type(-n), n * 2, n == 5, {5: "x"}[n], "abcdef"[n], f"{n:03}", n.bit_length(), Int(10 ** 30) + 1)
class Float(float):
    def __repr__(self): return f"Float({super().__repr__()})"
class Complex(complex): pass
print(Float(1.5), [Float("2")], Float(1.5) * 2, round(Float(2.5)), Float(2).is_integer(), Complex(1, 2).imag)
class Str(str):
    def shout(self): return self.upper() + "!"
    def __len__(self): return 99
s = Str("ab")
print(s.shout(), len(s), type(s + "c"), type(s[:]), type(str(s)), "-".join([s, s]), s in "cab", {"ab": 1}[s], repr(s))
class Bytes(bytes): pass
class Buffer(bytearray): pass
print(Bytes(b"ab").hex(), Bytes(2), Buffer(b"a"), type(Bytes.fromhex("00")))
class Stack(list):
    def __init__(self, *items):
        super().__init__(items)
        self.pushes = 0
    def append(self, item):
        self.pushes += 1
        super().append(item)
    def __getitem__(self, i): return "item", super().__getitem__(i)
stack = Stack(1, 2)
stack.append(3)
stack += [4]
print(stack, stack.pushes, stack[0], list(stack), type(stack), type(stack + []), stack == [1, 2, 3, 4], [*stack], sorted(stack))
class Backwards(list):
    def __iter__(self): return reversed(self)
a, b = Backwards([1, 2])
print(a, b, list(Backwards("ab")), [x for x in Backwards("ab")], (lambda *v: v)(*Backwards("ab")), "".join(Backwards("ab")))
class Point(tuple):
    __slots__ = ()
    def __new__(cls, x, y): return tuple.__new__(cls, (x, y))
    x = property(lambda self: self[0])
print(Point(1, 2), Point(1, 2).x, hash(Point(1, 2)) == hash((1, 2)), Point(1, 2) < (1, 3), "%d %d" % Point(1, 2))
class Counts(dict):
    def __missing__(self, key): return 0
    def __setitem__(self, key, value): super().__setitem__(key.lower(), value)
c = Counts(Z=1)
c["A"] += 1
c.update(B=2)
print(c, c["none"], c.get("none"), "none" in c, type(c.copy()), Counts.fromkeys("Q"), {**c}, "{x}".format_map(c))
class Set(set): pass
class Frozen(frozenset): pass
print(Set([1]), Set(), Frozen([1]), type(Set([1]) | {2}), {frozenset([1]): 1}[Frozen([1])])
class Property(property): pass
class Enumerate(enumerate): pass
class User:
    @Property
    def value(self): return 1
print(User().value, list(Enumerate("a")))
class Mixin:
    def describe(self): return type(self).__name__, len(self)
class Mixed(Mixin, dict): pass
print(Mixed(a=1).describe(), isinstance(Mixed(), dict))
for base in bool, range, slice, type(None), type(attempt):
    attempt(type, "Sub", (base,), {})
attempt(int.__new__, str)
attempt(object.__new__, Int)
attempt(list.append, (), 1)
