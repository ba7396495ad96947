# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def trace(name):
    print("make", name)
    def decorate(f):
        print("apply", name)
        return lambda *a: (name, f(*a))
    return decorate
@trace("outer")
@trace("inner")
def decorated(x=print("default")):
    return x
print(decorated(1))
registry = [lambda c: c.__name__]
@registry[0]
class Named: pass
@lambda f: f()
def called(): return 5
print(Named, called)

def outer():
    global promoted
    def inner(): pass
    def promoted(): pass
    class Local:
        def method(self):
            return lambda: 0
        class Nested: pass
    return inner, promoted, Local, Local.method, Local().method(), Local.Nested, (i for i in ()), [lambda: 0 for _ in "a"][0], next(lambda: 0 for _ in "a")
for thing in outer():
    print(thing.__name__, thing.__qualname__)

def plain(): "one line"
def indented():
    """  First.

    Second.
      Deeper.
	Tabbed.
    """
def shallow_end():
    """
        Body.
  """
def blank_lines():
    """a
  
      b
            
      c"""
def formatted(): f"not a docstring"
def raw_bytes(): b"nor this"
class Documented:
    """Class.
    More."""
class Bare(Documented): pass
for thing in plain, indented, shallow_end, blank_lines, formatted, raw_bytes, Documented, Bare, lambda: "no":
    print(repr(thing.__doc__))

def defaults(a, b=1, *, c=2): return a, b, c
print(defaults.__defaults__, defaults.__kwdefaults__, plain.__defaults__, plain.__kwdefaults__, defaults.__module__)
defaults.__defaults__ = (7, 8)
defaults.__kwdefaults__ = {"c": 9}
print(defaults())
defaults.calls = 1
defaults.calls += 1
defaults.__name__ = "renamed"
defaults.__doc__ = "text"
print(defaults.__dict__, defaults.__name__, defaults.__doc__)
attempt(lambda: defaults.missing)
attempt(setattr, defaults, "__name__", 1)
class K:
    def m(self): return 1
k = K()
print(k.m.__self__ is k, k.m.__func__ is K.m, k.m == k.m, k.m == K().m, k.m.__name__, K.m.__get__(k)())
