def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def counter():
    n = 0
    def step(by=1):
        nonlocal n
        n += by
        return n
    return step, lambda: n
step, peek = counter()
other, _ = counter()
print(step(), step(5), peek(), other())

def through(a):
    def middle():
        def inner():
            nonlocal a
            a += 1
            return a
        return inner
    return middle()(), a
print(through(1))
print([f() for f in [lambda: i for i in range(3)]], [f() for f in [lambda i=i: i for i in range(3)]])

def cells_of_every_parameter(a, /, b, *c, d, **e):
    return lambda: (a, b, c, d, e)
print(cells_of_every_parameter(1, 2, 3, d=4, z=5)())

x = "global"
def shadow():
    x = "outer"
    def middle():
        global x
        def inner():
            return x
        return inner()
    return middle(), x
print(shadow())

def create():
    global made, imported
    made = 1
    for made in range(3):
        pass
    def imported():
        return "def"
create()
print(made, imported())
def remove():
    global made
    del made
remove()
attempt(remove)
attempt(lambda: made)

def early():
    print(x)
    x = 1
def deleted():
    v = 1
    del v
    return v
def deleted_twice():
    v = 1
    del v
    del v
def empty_free():
    def inner():
        return v
    inner()
    v = 1
def empty_cell():
    def inner():
        return v
    return v
    v = 1
def delete_free():
    v = 1
    def inner():
        nonlocal v
        del v
    inner()
    attempt(inner)
    return v
def augmented():
    x += "!"
def annotated_only():
    x: int
    return x
def maybe(flag):
    if flag:
        v = 1
    return v
def unbound_in_loop():
    v = 0
    for i in range(3):
        print(v)
        if i == 1:
            del v
for f in early, deleted, deleted_twice, empty_free, empty_cell, delete_free, augmented, annotated_only, unbound_in_loop:
    attempt(f)
attempt(maybe, True)
attempt(maybe, False)

def in_class():
    x, y, z = "function x", "function y", "function z"
    class C:
        before = x
        x = "class x"
        seen = y
        nonlocal z
        z = "changed"
        def method(self):
            return x
        listed = [x for _ in x[:1]]
    return C.before, C.x, C.seen, z, hasattr(C, "z"), C().method(), C.listed
print(in_class())

class Declares:
    global from_class
    from_class = 3
    temporary = 1
    del temporary
    try:
        del temporary
    except NameError as e:
        print(e)
print(from_class, hasattr(Declares, "from_class"), hasattr(Declares, "e"))

def recursive():
    def even(n):
        return n == 0 or odd(n - 1)
    def odd(n):
        return n != 0 and even(n - 1)
    return even(10), odd(10)
print(recursive())
def endless(n):
    return endless(n + 1)
attempt(endless, 0)
len = lambda x: "mine"
print(len([]))
del len
print(len([]), __debug__, __name__)
