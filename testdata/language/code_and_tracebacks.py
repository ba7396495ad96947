# flags: --allow-dunder-attr * --allow-builtin eval
def outer(a, /, b=2, *rest, c, **more):
    total = a + b
    return 1 / total


code = outer.__code__
print(code.co_name, code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_varnames)
try:
    outer(-2, c=0)
except ZeroDivisionError as e:
    trace = e.__traceback__
    print(trace.tb_lineno, trace.tb_next.tb_lineno, trace.tb_next.tb_next)

for builtins in ({}, {"abs": str}, None):
    for source in ("1 + x", "abs(-1)", "(lambda: len('a'))()", "open('f')"):
        try:
            print(repr(eval(source, {"__builtins__": builtins}, {"x": 2})))
        except Exception as e:
            print(type(e).__name__, e)


def enclosing(z, a):
    return lambda: (z, a)


inner = enclosing(1, 2)
print(inner.__code__.co_freevars, [cell.cell_contents for cell in inner.__closure__], outer.__closure__)
