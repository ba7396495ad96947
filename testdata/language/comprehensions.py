def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


x = "kept"
print([x for x in range(3)], x, {x % 2 for x in range(5)}, {x: -x for x in range(2)}, list(x for x in "ab"), x)
print([(a, b) for a in range(4) if a if a != 2 for b in range(a) if b != 1])
print([[y for y in range(x)] for x in range(3)], [x for x in x], [[x for x in x] for x in ["ab"]])
print([(a, b, c) for a, (b, *c) in [(1, "xyz")]], [0 for () in [()]])
def log(v):
    print("evaluate", v)
    return v
print({log("key"): log("value") for _ in "a"})
def local(x):
    doubled = [x * 2 for x in range(x)]
    return doubled, x, [lambda: x for _ in "a"][0]()
print(local(3))
def fresh_cells():
    return [[lambda: i for i in range(n)] for n in (2, 3)]
print([[f() for f in row] for row in fresh_cells()])
def interrupted():
    v = "before"
    try:
        [1 / v for v in (1, 0)]
    except ZeroDivisionError:
        return v
print(interrupted())
attempt(lambda: [leak for leak in "a"] and leak)
attempt(lambda: [0 for a in "a" for b in b])
attempt(lambda: [0 for a in 1])
attempt(lambda: (0 for a in 1))
attempt(lambda: {[] for a in "a"})
attempt(lambda: {[]: 0 for a in "a"})

class C:
    size = 2
    x = "class"
    first = [x for _ in range(size)]
    closures = [lambda: i for i in range(size)]
    try:
        [size for _ in "a"]
    except NameError as e:
        print(e)
print(C.first, [f() for f in C.closures], hasattr(C, "i"), hasattr(C, "_"))

items = [1, 2]
lazy = (i * factor for i in items)
items, factor = [], 10
print(list(lazy), list(lazy))
late = (j for i in "a" for j in log("bc"))
print("made")
print(list(late), sum(i for i in range(5) if i % 2))
target = [0]
print([target[0] for target[0] in range(3)], target)

print(y := 5, y, [last := i * 2 for i in range(3)], last, any((found := c) > "a" for c in "abc"), found)
def running():
    total = 0
    sums = [total := total + i for i in range(4)]
    nested = [[(inner := j) for j in range(i)] for i in range(3)]
    lazy = ((total := total + 1) for _ in "ab")
    return sums, inner, nested, total, list(lazy), total
print(running())
def to_global():
    global y
    [y := 7 for _ in "a"]
def to_nonlocal():
    v = 0
    def inner():
        nonlocal v
        list(v := 8 for _ in "a")
    inner()
    return v
to_global()
print(y, to_nonlocal())
data = [3, 2, 0, 1]
while (n := data.pop(0)) > 0:
    print(n)
def operand_order(a):
    return a + (a := 10) + a, [a, (a := 1), a], a < (a := 5)
print(operand_order(1))
