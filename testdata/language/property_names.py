# flags: --allow-dunder * --allow-dunder-attr *
# A property is named by its class body, or else after its getter.
import functools


def attempt(action):
    try:
        print(repr(action()))
    except (AttributeError, TypeError) as e:
        print(type(e).__name__, e)


class C:
    def read(self):
        "About the getter."
        return 2

    named = property(read)


class Subclass(property):
    "About the subclass."


C.late = property(lambda self: 9)
C.copied = C.named.deleter(lambda self: None)
C.empty = property()
C.nameless = property(functools.partial(len))
C.builtin = property(len)
C.replaced = C.builtin.getter(C.read)
C.kept = C.named.getter(None)
C.derived = Subclass(C.read)
for name in "named late copied empty nameless builtin replaced kept derived".split():
    attempt(lambda: getattr(C(), name))
    attempt(lambda: setattr(C(), name, 1))
    attempt(lambda: delattr(C(), name))
    attempt(lambda: getattr(C, name).__name__)

C.named.__init__(len)
print(C.named.__name__)
C.named.__name__ = 5
attempt(lambda: setattr(C(), "named", 1))
del C.named.__name__
print(C.named.__name__)
print(C.derived.__doc__, Subclass(C.read, doc="Given.").__doc__, Subclass().__doc__)
