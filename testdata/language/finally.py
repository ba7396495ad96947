def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def act(first, second):
    log = []
    for i in range(2):
        try:
            try:
                if first == "break": break
                if first == "continue": continue
                if first == "return": return log
                if first == "raise": raise KeyError(i)
            finally:
                log.append("inner")
                if second == "break": break
                if second == "continue": continue
                if second == "return": return ["replaced", log]
                if second == "raise": raise ValueError(i)
            log.append("after")
        finally:
            log.append("outer")
    return log + ["end"]
def reraise():
    raise
ways = "pass", "break", "continue", "return", "raise"
for first in ways:
    for second in ways:
        print(first, second, end=": ")
        attempt(act, first, second)
attempt(reraise)

try:
    raise IndexError("outer")
except IndexError:
    for first in ways:
        for second in ways[:4]:
            try:
                act(first, second)
            except KeyError:
                pass
    attempt(reraise)

def value_is_fixed():
    n = 1
    try:
        return n
    finally:
        n = 2
def sees_exception():
    try:
        raise KeyError("in flight")
    finally:
        attempt(reraise)
def sees_none():
    try:
        return "value"
    finally:
        attempt(reraise)
def from_handler():
    for a in "ab":
        for b in "cd":
            try:
                raise KeyError
            except KeyError as e:
                return a + b
            finally:
                attempt(reraise)
def handles_inside():
    try:
        return "kept"
    finally:
        for i in range(3):
            try:
                if i: break
                raise KeyError
            except KeyError:
                continue
            finally:
                print("nested", i)
def from_else():
    try:
        pass
    except KeyError:
        pass
    else:
        return "else"
    finally:
        print("finally")
def cancelled_return():
    while True:
        try:
            for i in "ab":
                return i
        finally:
            break
    return "loop left"
def assigned_before_error():
    x = 1
    try:
        x = 2
        x = x + 1 / 0
    except ZeroDivisionError:
        return x
for f in value_is_fixed, sees_exception, sees_none, from_handler, handles_inside, from_else, cancelled_return, assigned_before_error:
    attempt(f)
