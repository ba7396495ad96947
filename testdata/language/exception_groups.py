# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def group():
    return ExceptionGroup("top", [ValueError(1), ExceptionGroup("sub", [KeyError(2), ValueError(3)]), TypeError(4)])
def handle(error, action=lambda e: None):
    try:
        if error:
            raise error
    except* ValueError as e:
        print("values", repr(e))
        action(e)
    except* (KeyError, OSError) as e:
        print("keys", repr(e))
    else:
        print("else")
    finally:
        print("finally")
def throw(e): raise e
def reraise(e): raise
def show(f, *args):
    try:
        f(*args)
    except BaseException as e:
        print("escaped", repr(e), "context", repr(e.__context__))
for error in None, group(), ValueError(0), TypeError(0), ExceptionGroup("all", [ValueError(), KeyError()]):
    show(handle, error)
for action in reraise, throw, lambda e: throw(IndexError(9)):
    show(handle, group(), action)
    show(handle, ValueError(0), action)
def catch(kind):
    try:
        raise group()
    except* kind:
        pass
for kind in ExceptionGroup, (KeyError, BaseExceptionGroup), 1, Exception:
    attempt(catch, kind)
def unbinds():
    try:
        raise ValueError
    except* ValueError as e:
        for i in range(2):
            break
    return e
attempt(unbinds)
attempt(reraise, None)
g = group()
print(g, g.message, g.exceptions, g.args)
print(g.split(KeyError), g.subgroup(OSError), g.subgroup(lambda e: e.args == (4,)), g.split(Exception)[0] is g)
print(type(BaseExceptionGroup("m", [ValueError()])).__name__, type(BaseExceptionGroup("m", [KeyboardInterrupt()])).__name__)
for args in ("m", []), ("m", [1]), (1, [ValueError()]), ("m", 1), ("m", [KeyboardInterrupt()]):
    attempt(ExceptionGroup, *args)
g.add_note("note")
g.__cause__ = OSError("why")
part = g.subgroup(TypeError)
print(part.__notes__, repr(part.__cause__))
class Mine(ExceptionGroup):
    def derive(self, errors): return Mine("derived", errors)
show(handle, Mine("mine", [ValueError(), TypeError()]))
