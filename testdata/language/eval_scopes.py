# flags: --allow-dunder * --allow-dunder-attr * --allow-builtin *

def show(case):
    try:
        print(case.__name__, case())
    except BaseException as e:
        print(case.__name__, "raised", type(e).__name__, e)


top = 1
print([eval("x + top") for x in range(2)], [locals() for a, (b, *c) in [(1, (2, 3))]])
print("x" in locals(), "top" in eval("dir()"))
eval("exec('made = 2')")
print(made)


@show
def comprehension_in_a_function():
    x, other = "outer", 0
    inside = [[(eval("x, y, other"), lambda: y)[0] for y in "ab" if eval("y") != "b"] for x in range(2)]
    for plain in [1]:
        after = sorted(locals())
    return inside, eval("x"), after, {k: "{k}".format(**locals()) for k in [1]}


@show
def asynchronous_comprehension():
    async def numbers():
        yield 1

    async def collect():
        return [eval("n") async for n in numbers()], "n" in locals()

    collect().send(None)


for builtins in [{}, None, {"abs": str}]:
    @show
    def own_builtins():
        return [eval("(lambda: abs(-1))()", {"__builtins__": builtins})]


@show
def import_needs_its_builtin():
    exec("import math", {"__builtins__": {}})


@show
def import_with_its_builtin():
    exec("import math", {"__builtins__": {"__import__": __import__}})
