# flags: --allow-dunder-attr __del__ --allow-dunder-attr __class__
class Base:
    pass


class Derived(Base):
    pass


class Other:
    def __del__(self):
        print("other")


early, changed = Derived(), Base()
Base.__del__ = lambda self: print("del", type(self).__name__)
del early
Base()
print("added")
changed.__class__ = Other
del changed
late = Base()
del Base.__del__
del late
type("Made", (), {"__del__": lambda self: print("made")})()
print("the end")
