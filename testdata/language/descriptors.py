# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


class NonData:
    def __set_name__(self, owner, name):
        print("named", owner.__name__, name)
        self.name = name
    def __get__(self, instance, owner=None): return "get", self.name, instance is None, owner.__name__
class Data(NonData):
    def __set__(self, instance, value): print("set", self.name, value)
    def __delete__(self, instance): print("delete", self.name)
class SetOnly:
    def __set__(self, instance, value): instance.__dict__["only"] = value * 2
class Host:
    weak, strong, only = NonData(), Data(), SetOnly()
h = Host()
print(h.weak, h.strong, Host.weak, type(h.only).__name__)
h.weak = h.strong = h.only = 1
h.__dict__["strong"] = "ignored"
print(h.weak, h.strong, h.only)
del h.weak, h.strong
attempt(delattr, h, "only")

class Temperature:
    def __init__(self): self._c = 0
    @property
    def c(self):
        "Degrees."
        return self._c
    @c.setter
    def c(self, value):
        if value < -273:
            raise ValueError("too cold")
        self._c = value
    @c.deleter
    def c(self): del self._c
    f = property(lambda self: self._c * 9 / 5 + 32)
    blind = property()
t = Temperature()
t.c += 100
print(t.c, t.f, Temperature.c.__doc__, Temperature.c.fget(t), Temperature.f.fset)
attempt(setattr, t, "c", -300)
attempt(setattr, t, "f", 1)
attempt(delattr, t, "f")
attempt(getattr, t, "blind")
del t.c
attempt(getattr, t, "c")

class Slotted:
    __slots__ = ("a", "__b")
    def fill(self):
        self.a, self.__b = 1, 2
        return self.a, self._Slotted__b
class More(Slotted):
    __slots__ = "c"
class Open(Slotted): pass
class WithDict:
    __slots__ = ["a", "__dict__"]
s = More()
attempt(getattr, s, "a")
attempt(setattr, s, "z", 1)
attempt(vars, s)
s.c = 3
print(s.fill(), s.c, Slotted.a, Slotted.a.__get__(s))
del s.a
attempt(delattr, s, "a")
for o in Open(), WithDict():
    o.a = o.z = 1
    print(vars(o))
attempt(type, "Conflict", (), {"__slots__": ("a",), "a": 1})
attempt(type, "Bad", (), {"__slots__": (1,)})
attempt(type, "Layout", (Slotted, WithDict), {})

class Fallback:
    present = 1
    @property
    def broken(self): raise AttributeError("inner")
    def __getattr__(self, name):
        if name == "absent":
            raise AttributeError(f"no {name}")
        return lambda: name
f = Fallback()
print(f.present, f.other(), f.broken(), hasattr(f, "absent"), getattr(f, "absent", 0))
attempt(len, f)
class Watched:
    def __getattribute__(self, name):
        print("read", name)
        return super().__getattribute__(name)
    def __setattr__(self, name, value):
        print("write", name)
        object.__setattr__(self, name, value + 1)
    def __delattr__(self, name):
        print("remove", name)
        super().__delattr__(name)
    def __dir__(self): return "b", "a"
    def __len__(self): return 0
    def method(self): return "called"
w = Watched()
w.x = 1
w.x += 1
print(w.x, w.method(), len(w), dir(w))
del w.x
attempt(getattr, w, "x")
