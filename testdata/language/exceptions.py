# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def flow(error):
    try:
        print("body", end=" ")
        if error:
            raise error
    except (KeyError, IndexError) as e:
        print("lookup", repr(e), end=" ")
    except ArithmeticError:
        print("arithmetic", end=" ")
    except:
        print("bare", end=" ")
    else:
        print("else", end=" ")
    finally:
        print("finally")
for error in None, KeyError("k"), IndexError, ZeroDivisionError, KeyboardInterrupt:
    flow(error)

def chain(f):
    try:
        f()
    except BaseException as e:
        print(repr(e), "cause", repr(e.__cause__), "context", repr(e.__context__), e.__suppress_context__)
def during(action):
    def run():
        try:
            raise KeyError("first")
        except KeyError as e:
            action(e)
    return run
def plain(e): raise ValueError("second")
def caused(e): raise ValueError("second") from e
def by_class(e): raise ValueError from TypeError
def hidden(e): raise ValueError("second") from None
def again(e): raise
def same(e): raise e
def bad_cause(e): raise ValueError from 1
def implicit(e): 1 / 0
def after_inner(e):
    try:
        raise IndexError
    except IndexError:
        pass
    raise
for action in plain, caused, by_class, hidden, again, same, bad_cause, implicit, after_inner:
    chain(during(action))
def in_finally():
    try:
        raise KeyError(1)
    finally:
        raise ValueError(2)
def after_handling():
    try:
        raise KeyError(1)
    except KeyError:
        pass
    raise ValueError(2)
def in_else():
    try:
        pass
    except ValueError:
        print("wrong")
    else:
        raise ValueError(3)
def in_clause():
    try:
        raise KeyError(1)
    except undefined:
        pass
def cycle():
    try:
        raise KeyError(1)
    except KeyError as a:
        try:
            raise ValueError(2)
        except ValueError as b:
            try:
                raise a
            finally:
                print(b.__context__)
for f in in_finally, after_handling, in_else, in_clause, cycle:
    chain(f)

def throw(x): raise x
def catch(kind):
    try:
        raise KeyError
    except kind:
        return "caught"
attempt(again, None)
for value in 1, int, "text", None:
    attempt(throw, value)
for kind in (), 1, int, (KeyError, 1), ((KeyError,),), [KeyError], LookupError:
    attempt(catch, kind)
try:
    raise TypeError
except ValueError, TypeError:
    print("no parentheses")
def unbinds(how):
    e = "before"
    try:
        for _ in "a":
            try:
                raise KeyError
            except KeyError as e:
                if how == 1:
                    break
                if how == 2:
                    raise
                if how == 3:
                    del e
    except KeyError:
        pass
    return e
for how in range(4):
    attempt(unbinds, how)
def returns_it():
    try:
        raise KeyError(1)
    except KeyError as e:
        return e
print(repr(returns_it()))

class Custom(Exception):
    def __init__(self, code, *, detail=None):
        super().__init__(f"code {code}")
        self.code = code
class Quiet(Exception):
    def __init__(self, a, b): pass
class Both(KeyError, AttributeError):
    def __str__(self): return "both"
attempt(throw, Custom(3, detail=1))
attempt(throw, Custom)
attempt(throw, Both)
print(Quiet(1, 2).args, repr(Custom(1)), str(ValueError()), str(ValueError(1, 2)), str(KeyError("k")))
e = ValueError("noted")
print(hasattr(e, "__notes__"))
e.add_note("one")
e.add_note("two")
print(e.__notes__, e)
attempt(e.add_note, 1)
