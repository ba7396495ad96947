# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


class A:
    count = 0
    def __init__(self, *args): print("A", args)
    def who(self): return ["A"]
    @classmethod
    def make(cls): return cls.__name__
    @staticmethod
    def static(x): return x
    @property
    def size(self): return 1
class B(A):
    def __init__(self, *args):
        print("B")
        super().__init__(*args, "b")
    def who(self): return ["B"] + super().who()
class C(A):
    def __init__(self, *args):
        print("C")
        super(C, self).__init__(*args, "c")
    def who(self): return ["C"] + [super().who() for _ in "a"][0]
class D(B, C):
    def who(self):
        keep = lambda: self
        return ["D", __class__.__name__] + super().who()
    @classmethod
    def make(cls): return "made " + super().make()
    @property
    def size(self): return super().size + 1
    def stored(self):
        parent = super()
        return parent.who(), super().static(3)
    def missing(self): return super().missing()
d = D()
print(d.who(), D.make(), d.make(), d.size, d.stored(), super(B, d).who(), super(D, D).make())
print([c.__name__ for c in D.__mro__], D.__bases__, D.__base__, D, isinstance(d, (int, A)), issubclass(B, C))
attempt(d.missing)
d.count += 1
A.count += 10
print(d.count, D.count, vars(d))
del d.count
print(d.count)
attempt(delattr, d, "count")
attempt(lambda: D.nothing)
A.who = lambda self: ["patched"]
print(d.who())
d.who = lambda: "instance"
print(d.who())
def define(*bases):
    class New(*bases): pass
    return New.__name__
for bases in (A, B), (A, A), (bool,), (int, str), ():
    attempt(define, *bases)
def outside(self): return super().who()
class Misuse:
    def no_arguments(): return super()
    def deleted(self):
        del self
        return super()
    def starred(*args): return super().who()
attempt(outside, d)
attempt(Misuse.no_arguments)
attempt(Misuse().deleted)
attempt(Misuse().starred)
attempt(super, B, 1)
attempt(B.who, 1)
def shadowed():
    super = lambda: d
    class Local:
        def m(self): return super().who()
    return Local().m()
print(shadowed())

class Secret:
    __hidden = 1
    __dunder__ = 2
    def __init__(self): self.__value = 3
    def __method(self): return self.__value + self.__hidden
    def public(self): return self.__method(), __outside
    class __Inner:
        __deep = 4
class ___:
    __plain = 5
_Secret__outside = 6
print(Secret().public(), vars(Secret()), Secret._Secret__Inner._Inner__deep, Secret._Secret__Inner.__name__, ___.__plain)

class Single:
    instance = None
    def __new__(cls, *args):
        cls.instance = cls.instance or super().__new__(cls)
        return cls.instance
    def __init__(self, n): self.n = n
class Other:
    def __new__(cls): return 42
    def __init__(self): print("never")
class BadInit:
    def __init__(self): return 1
print(Single(1) is Single(2), Single.instance.n, Other())
attempt(BadInit)
attempt(object, 1)
attempt(setattr, object(), "x", 1)
attempt(setattr, int, "x", 1)
d.__class__ = B
print(type(d).__name__, [c.__name__ for c in A.__subclasses__()][:2])
attempt(setattr, d, "__class__", int)
