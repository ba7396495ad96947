# flags: --allow-dunder-attr *
def plain():
    yield 1
    return 2


def handling():
    try:
        raise KeyError("inner")
    except KeyError:
        yield 1


def delegating():
    try:
        raise IndexError("outer")
    except IndexError:
        yield from handling()


def show(action):
    try:
        try:
            raise ValueError("caller")
        except ValueError:
            action()
    except BaseException as e:
        print(repr(e), repr(e.__context__))


for make in plain, handling, delegating:
    for steps in range(3):
        for resume in (lambda: g.throw(TypeError("thrown"))), (lambda: g.send(None)):
            g = make()
            for _ in range(steps):
                next(g, None)
            show(resume)
            g.close()

try:
    g = plain()
    next(g)
    g.throw(TypeError)
except TypeError as e:
    trace = e.__traceback__
    print(trace.tb_lineno, trace.tb_next.tb_lineno, trace.tb_next.tb_next)
