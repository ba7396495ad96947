# flags: --allow-import * --allow-dunder * --allow-dunder-attr * --allow-builtin *
import copy

def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Base:
    def who(self):
        return "base"


class Sized:
    def who(self):
        return "sized"

    def __len__(self):
        return 3


class Child(Base):
    def both(self):
        return super().who()


class Grandchild(Child):
    pass


def names(classes):
    return [c.__name__ for c in classes]


kept = Grandchild()
for bases in ((Base,), (Sized,), (Base, Sized), (Base,)):
    Child.__bases__ = bases
    print(kept.who(), kept.both(), names(Grandchild.__mro__), names(Sized.__subclasses__()), isinstance(kept, Sized))
    attempt(len, kept)
for bases in ((), [Base], (1,), (Child,), (Grandchild,), (Base, Base), (list,), (bool,), (object,)):
    attempt(setattr, Child, "__bases__", bases)


class Mixed(Base, Sized):
    pass


class Conflicted(Child, Mixed):
    pass


attempt(setattr, Child, "__bases__", (Sized, Base))
print(names(Child.__bases__), names(Grandchild.__mro__), names(Conflicted.__mro__))


def with_chosen_order():
    class Inserting(type):
        def mro(cls):
            first, *rest = super().mro()
            return [first, Sized, *(c for c in rest if c is not Sized)]

    class Chosen(Base, metaclass=Inserting):
        pass

    print(names(Chosen.__mro__), names(Chosen.__bases__), Chosen().who(), len(Chosen()), Chosen in Sized.__subclasses__())
    Sized.__len__ = lambda self: 4
    print(len(Chosen()))
    for order in (lambda cls: None, lambda cls: [cls, 1], lambda cls: [cls, dict, object]):
        attempt(type("Meta", (type,), {"mro": order}), "Odd", (), {})
    del Chosen.__bases__


try:
    with_chosen_order()
except TypeError:
    print("bases cannot be deleted")

# An unbound super binds as a descriptor.
Child.parent = super(Child)
print(Child().parent.who(), Child.parent, Child.parent.__self__, copy.deepcopy(super(Child, kept)).who())

# The names that CPython adds to a namespace.
print([name in vars(c) for c in (Base, Child) for name in ("__dict__", "__weakref__")], kept.__weakref__, "__weakref__" in dir(kept))
for slots in (("__weakref__",), (), ("__dict__", "__dict__"), ("1x",), ("",)):
    attempt(lambda: hasattr(type("S", (), {"__slots__": slots})(), "__weakref__"))
attempt(type, "S", (Base,), {"__slots__": ("__weakref__",)})
attempt(lambda: type("Copy", (), dict(vars(Base)))().who())
attempt(object.__setattr__, Base, "x", 1)
attempt(setattr, property(), "fget", 1)
