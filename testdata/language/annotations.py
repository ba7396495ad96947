# flags: --allow-dunder * --allow-dunder-attr *
def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def log(v):
    print("evaluate", v)
    return v
def f(a: log("a"), /, b: log("b") = 1, *c: log("c"), d: Later, e=2, **g: "text") -> log("return"):
    local: undefined = 1
    return local
print("defined", f(1, d=1))
attempt(lambda: f.__annotations__)
class Later: pass
print(f.__annotations__)
print(f.__annotations__ is f.__annotations__, log.__annotations__, (lambda: 0).__annotations__)
top: log("never") = 1
def enclosing():
    def inner(x: kind, *rest: *(int,)): pass
    kind = list[int]
    return inner
print(enclosing().__annotations__)
class C:
    Alias = int
    a: Alias
    b: log("b") = 2
    __private: str
    (parenthesised): log("never")
    if False:
        skipped: int
    else:
        taken: C | None
    def method(self, __x: Alias) -> C: pass
print("class defined", C.b, hasattr(C, "a"))
print(C.__annotations__, C.method.__annotations__)
class Derived(C): pass
print(Derived.__annotations__)
def in_function():
    kind = "function"
    class Local:
        x: kind
        y: [kind for _ in "a"]
    class Shadows:
        kind = "class"
        x: kind
    return Local.__annotations__, Shadows.__annotations__
print(in_function())
f.__annotations__ = {"z": 1}
print(f.__annotations__)
