import warnings


def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def old():
    warnings.warn("old", DeprecationWarning, stacklevel=2)


for action in "always default once module ignore".split():
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter(action)
        for _ in range(2):
            old()
            warnings.warn(action)
        old()
    print(action, [(w.category, str(w.message), w.lineno) for w in seen])
with warnings.catch_warnings(action="error"):
    attempt(warnings.warn, "boom", RuntimeWarning)
    warnings.filterwarnings("ignore", "QUIET")
    attempt(warnings.warn, "quiet please")
    attempt(warnings.warn, UserWarning("instance"))
attempt(warnings.warn, "x", int)
attempt(warnings.simplefilter, "nope")
print(warnings.formatwarning("m", UserWarning, "f.py", 3, " code "), warnings.filters)


@warnings.deprecated("use g")
def f(x):
    return x


@warnings.deprecated("use B")
class A:
    def __init__(self, x):
        self.x = x


with warnings.catch_warnings(record=True, action="always") as seen:
    print(f(1), A(2).x)

    class C(A):
        pass

    C(3)
print([(str(w.message), w.lineno) for w in seen])
with warnings.catch_warnings():
    warnings.showwarning = lambda message, category, filename, lineno, *rest: print("shown", message, lineno)
    warnings.warn("mine")
