# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


class All: pass
for name in "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor divmod".split():
    for prefix in "", "r", "i":
        setattr(All, f"__{prefix}{name}__", lambda self, *other, label=prefix + name: label)
for name in "neg pos invert abs lt le gt ge eq ne round".split():
    setattr(All, f"__{name}__", lambda self, *other, label=name: label)
a = All()
print(a + 1, a - 1, a * 1, a @ 1, a / 1, a // 1, a % 1, a ** 1, a << 1, a >> 1, a & 1, a | 1, a ^ 1, divmod(a, 1), pow(a, 1, 2))
print(1 + a, 1 - a, 1 * a, 1 @ a, 1 / a, 1 // a, 1 % a, 1 ** a, 1 << a, 1 >> a, 1 & a, 1 | a, 1 ^ a, divmod(1, a))
print("s" + a, [1] * a, 1.5 - a, -a, +a, ~a, abs(a), round(a), round(a, 1))
print(a < 1, a <= 1, a > 1, a >= 1, a == 1, a != 1, 1 < a, 1 <= a, 1 > a, 1 >= a, 1 == a, 1 != a, a < 1 < a)
r = [a] * 13
r[0] += 1; r[1] -= 1; r[2] *= 1; r[3] @= 1; r[4] /= 1; r[5] //= 1; r[6] %= 1
r[7] **= 1; r[8] <<= 1; r[9] >>= 1; r[10] &= 1; r[11] |= 1; r[12] ^= 1
print(r)

class Declines:
    def __add__(self, other):
        print("add", type(self).__name__)
        return NotImplemented
    def __radd__(self, other):
        print("radd", type(self).__name__)
        return NotImplemented
    def __iadd__(self, other):
        print("iadd")
        return NotImplemented
    def __lt__(self, other):
        print("lt", type(self).__name__)
        return NotImplemented
    def __gt__(self, other):
        print("gt", type(self).__name__)
        return NotImplemented
class Inherits(Declines): pass
class Overrides(Declines):
    def __radd__(self, other): return "subclass first"
def in_place(x, y):
    x += y
    return x
for other in Declines(), Inherits(), Overrides(), 1:
    attempt(lambda: Declines() + other)
    attempt(in_place, Declines(), other)
    attempt(lambda: Declines() < other)
class Plain: pass
p = Plain()
p.__len__ = lambda: 1
for f in (lambda: -p, lambda: p ** 2, lambda: p[0], lambda: p(), lambda: len(p), lambda: iter(p), lambda: 1 in p,
          lambda: p <= p, lambda: int(p), lambda: float(p), lambda: [0][p], lambda: abs(p), lambda: next(p),
          lambda: reversed(p), lambda: [] + p, lambda: "a" * p, lambda: bool(NotImplemented)):
    attempt(f)
print(p == p, p != p, p == Plain(), bool(p))

class Equal:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return self.n == other.n if isinstance(other, Equal) else NotImplemented
class Hashed(Equal):
    def __hash__(self): return self.n
print(Equal(1) != Equal(1), Equal(1) == 1, Equal(1) in [Equal(1)], Equal.__hash__, len({Hashed(1), Hashed(1), Hashed(2)}), hash(Hashed(-1)))
attempt(hash, Equal(1))
class Converts:
    def __index__(self): return 2
    def __float__(self): return 2.5
    def __complex__(self): return 1j
    def __bytes__(self): return b"bytes"
    def __call__(self, *args, **kwargs): return args, kwargs
    def __contains__(self, item): return item
    def __reversed__(self): return iter("cba")
    def __len__(self): return 0
c = Converts()
print(int(c), float(c), complex(c), bytes(c), "abcd"[c], "abcd"[:c], hex(c), list(range(c)), "a" * c)
print(c(1, k=2), callable(c), 5 in c, 0 not in c, list(reversed(c)), bool(c))
def returning(name, value):
    return type("Bad", (), {name: lambda self: value})()
for f, name, value in ((bool, "__bool__", 1), (len, "__len__", -1), (len, "__len__", "a"), (hash, "__hash__", "a"),
                       (str, "__str__", 1), (repr, "__repr__", None), (int, "__int__", "1"), (float, "__float__", 1),
                       (hex, "__index__", 1.0), (bytes, "__bytes__", "a")):
    attempt(f, returning(name, value))
class Blocked:
    __iter__ = __contains__ = None
    def __getitem__(self, i): return i
attempt(iter, Blocked())
attempt(lambda: 1 in Blocked())
