# flags: --allow-builtin eval --allow-builtin exec --allow-builtin locals --allow-builtin globals
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


x = 1
print(eval("x + 1"), eval(" x", {"x": 5}), eval("x, y", {"x": 5}, {"y": 6}), eval("[x * i for i in range(2)]", {}, {"x": 3}))
shared, own = {}, {}
print(exec("a = 1\nglobal b\nb = 2\ndef f(): return b\nc = f()\n[d := 3 for _ in 'a']\ndel f", shared, own))
print(own, shared["b"], shared["d"])
attempt(exec, "a = 1\ndef f(): return a\nf()", {}, {})
attempt(exec, "del missing", {}, {})
exec("class C:\n    v = x\nmade = C.v")
print(made, globals()["made"])
attempt(eval, "x = 1")
attempt(exec, "return")
def frame(a, *rest):
    b = [i for i in rest]
    c = lambda: a
    del c
    match b:
        case [d]: pass
    return sorted(locals().items()), eval("a + d")
print(frame(1, 2))
class Body:
    v = 1
    print("v" in locals(), eval("v"))
