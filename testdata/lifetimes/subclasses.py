# flags: --allow-dunder __subclasses__ --allow-dunder-attr __subclasses__ --allow-dunder-attr __name__ --max-memory 8MiB
import gc


class Base:
    def describe(self):
        return "old"


class Named(Base):
    pass


def make():
    class Passing(Base):
        filler = [None] * 1000

    return Passing


kept = make()()
for _ in range(3000):
    make()
gc.collect()
print([c.__name__ for c in Base.__subclasses__()])

print(kept.describe())
Base.describe = lambda self: "new"
print(kept.describe())

del Named
gc.collect()
print([c.__name__ for c in Base.__subclasses__()])
