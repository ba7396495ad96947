# flags: --allow-dunder * --allow-dunder-attr *
def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as e:
            print(type(e).__name__, e)


for e in (Exception(), ValueError("a"), TypeError(1, "b"), KeyError("k"), KeyError(), KeyError(1, 2), StopIteration(3),
          SystemExit(), SystemExit(2), SystemExit(1, 2), OSError("x"), OSError(2, "gone"), OSError(13, "no", "f"),
          OSError(99, "a", "f", None, "g"), BlockingIOError(11, "later", 5), ImportError("m", name="n", path="p"),
          SyntaxError("bad"), SyntaxError("bad", ("d/f.py", 3, 1, "x y")), DeprecationWarning("old"),
          UnicodeEncodeError("ascii", "aé", 1, 2, "why"), UnicodeDecodeError("utf-8", b"\xff\xfe", 0, 2, "why"),
          UnicodeTranslateError("a€", 1, 2, "why"), NameError("n", name="q"), AttributeError("a", name="b", obj=1)):
    print(repr(e), "|", e, "|", e.args, [(n, getattr(e, n)) for n in dir(e)
          if n[0] != "_" and n not in ("args", "add_note", "with_traceback") and hasattr(e, n)])
print(IOError is OSError, EnvironmentError is OSError, [c.__name__ for c in ExceptionGroup.__mro__])
attempt(lambda: ValueError(x=1), lambda: ImportError(x=1), lambda: NameError(obj=1), lambda: OSError(x=1),
        lambda: UnicodeEncodeError("a"), lambda: UnicodeDecodeError("a", "b", 1, 2, "c"), lambda: SyntaxError("a", (1,)),
        lambda: ValueError().add_note(1), lambda: ValueError().with_traceback(1), lambda: "é".encode("ascii"),
        lambda: b"\xff".decode(), lambda: setattr(ValueError(), "__cause__", 1))


class Coded(KeyError, AttributeError):
    def __init__(self, code, detail="none"):
        super().__init__(f"code {code}")
        self.code = code


class Quiet(Exception):
    def __init__(self, a, b):
        self.a = a


class Disk(OSError):
    def __init__(self, path):
        super().__init__(28, "full", path)


e = Coded(4, detail="x")
print(e, repr(e), vars(e), e.name, Quiet(1, b=2).args, Disk("/a"), Disk("/a").errno)
e.args = [1, 2]
e.add_note("first")
e.add_note("second")
print(e, e.__notes__, e.__dict__, e.__traceback__, e.with_traceback(None) is e)
try:
    try:
        1 / 0
    except ZeroDivisionError as inner:
        raise ValueError("outer") from inner
except ValueError as e:
    print(repr(e.__cause__), repr(e.__context__), e.__suppress_context__, e.__traceback__ is not None)
for action in (lambda: undefined, lambda: (1).real_, lambda: "é".encode("ascii")):
    try:
        action()
    except UnicodeError as e:
        print(e.encoding, e.object, e.start, e.end, e.reason)
    except Exception as e:
        print(e.name)
