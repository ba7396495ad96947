# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


class Recording(dict):
    def __setitem__(self, key, value):
        if not key.startswith("__"):
            print("store", key)
        super().__setitem__(key, value)
    def __missing__(self, key):
        if key == "magic":
            return 42
        raise KeyError(key)
class Meta(type):
    @classmethod
    def __prepare__(mcs, name, bases, **options):
        print("prepare", name, options)
        return Recording()
    def __new__(mcs, name, bases, namespace, **options):
        print("new", name, [k for k in namespace if not k.startswith("__")], namespace["__qualname__"])
        return super().__new__(mcs, name, bases, dict(namespace))
    def __init__(cls, name, bases, namespace, **options):
        print("init", name)
        super().__init__(name, bases, namespace)
    def __call__(cls, *args):
        print("call", args)
        return super().__call__(*args)
    def __repr__(cls): return f"<Meta {cls.__name__}>"
    def __len__(cls): return 3
    def __iter__(cls): return iter("ab")
    def __getitem__(cls, key): return key
    def __getattr__(cls, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return "meta " + name
    @property
    def title(cls): return cls.__name__.upper()
    def helper(cls): return "helper"
class Model(metaclass=Meta, flag=1, **{"more": 2}):
    b, a = magic, len("x")
    def __init__(self, n=0): self.kind = __class__
class Child(Model): pass
m = Child(1)
print(m.kind, Model.b, type(Child).__name__, len(Child), list(Child), Child[5], Child.title, Child.helper(), Child.other)
attempt(lambda: m.helper)
class OtherMeta(type): pass
class Other(metaclass=OtherMeta): pass
def conflict():
    class Both(Model, Other): pass
attempt(conflict)
class Function(1, 2, metaclass=lambda name, bases, namespace, **k: (name, bases, namespace["x"], k), key=3):
    x = 4
print(Function)
class Checks(type):
    def __instancecheck__(cls, value): return value == 1
    def __subclasscheck__(cls, other): return other is int
class One(metaclass=Checks): pass
print(isinstance(1, One), isinstance(2, One), issubclass(int, One), issubclass(str, One))

class Plugin:
    registry = []
    def __init_subclass__(cls, /, label="none", **rest):
        super().__init_subclass__(**rest)
        cls.registry.append((cls.__name__, label))
    def __class_getitem__(cls, item): return cls.__name__, item
class First(Plugin, label="one"): pass
class Second(First): pass
Dynamic = type("Dynamic", (Plugin,), {"x": 1, "get": lambda self: self.x}, label="dynamic")
print(Plugin.registry, Second[int, 1], Dynamic().get(), Dynamic.__module__)
def unknown():
    class Bad(Plugin, other=1): pass
attempt(unknown)
attempt(lambda: Other[int])
attempt(type, "a", "b")
attempt(type, 1, (), {})
class Entry:
    def __mro_entries__(self, bases): return (Plugin,)
class Resolved(Entry()): pass
print(Resolved.__bases__, type(Resolved.__orig_bases__[0]).__name__)
print(type(type), type(object), type.__mro__, isinstance(Meta, type), Other.mro())
