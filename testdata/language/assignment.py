def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def log(v):
    print("evaluate", v)
    return v
a = b = c = []
print(a is b is c)
a, b = 1, 2
a, b = b, a + b
a, b, c = c, a, b
print(a, b, c)
a, a = 1, 2
p, q, r, s, t = a, b, c, a, b
print(a, p, q, r, s, t)
def rotate(a, b, c, d):
    a, b = b, a
    b, c, d = d, b, c
    a, b, c, d = d, c, b, a
    a, a = a, b
    x = a
    a = 0
    return x, a, b, c, d
print(rotate(1, 2, 3, 4))
items, i = [0, 1, 2, 3], 0
i, items[i] = 1, "x"
items[i], i = "y", 2
items[0], items[3] = items[3], items[0]
items[0], items[1], items[2] = items[2], items[0], items[1]
print(items, i)
log(items)[log(0)] = log([1])[log(0)] = log("value")
node = node[0] = [None]
print(node)
(a, [b, (c,)]), d = (1, (2, "3")), 4
first, *middle, last = range(5)
*init, z = "ab"
head, *tail = [1]
[*everything] = {"k": 1}
() = []
print(a, b, c, d, first, middle, last, init, z, head, tail, everything)
for k, (v, *w) in [(1, "abc")]:
    print(k, v, w)
def two(v): a, b = v
def starred(v): a, *b, c = v
for value in [1], (1, 2, 3), [1, 2, 3], "abc", {1: 1, 2: 2, 3: 3}, iter([1, 2, 3]), iter([]), 5, None:
    attempt(two, value)
attempt(starred, [1])
attempt(starred, 1.5)
source = iter(range(10))
attempt(two, source)
print(next(source))
print([*"ab", 1, *range(2)], (*[1], *[]), {*[1], 2}, {"a": 1, **{"a": 2, "b": 3}, "b": 4}, {1: "a", 1.0: "b", True: "c"})
attempt(lambda: [*1])
attempt(lambda: {*1})
attempt(lambda: {**[]})

class Box:
    def __repr__(self): return "box"
    def __getitem__(self, key):
        print("get", key)
        return 1
    def __setitem__(self, key, value): print("set", key, value)
    def __delitem__(self, key): print("del", key)
box = Box()
box[log(1)] += log(2)
box[1:2, ::3, ...] -= 1
box[*"ab"] = box[()] = box[:] = box[1,] = 0
del box[0], (box[1:], [box[:2:3]])
box.n = 1
box.n <<= 4
print(box.n)
del box.n
attempt(lambda: box.n)
n = 7
n += 1; n -= 2; n *= 5; n //= 4; n %= 4; n **= 3; n <<= 2; n >>= 1; n |= 1; n &= 31; n ^= 5; n /= 4
print(n)
alias = items = [1]
items += (2,)
items *= 2
pair = ([], 0)
try:
    pair[0] += [1]
except TypeError as e:
    print(e, pair, alias)
class Order:
    A, B, C = 1, 2, 3
print([name for name in dir(Order) if len(name) == 1], Order.A, Order.C)
value: int = 3
log(box).attribute: undefined
log(box)[log("key")]: undefined
box.attribute: undefined = 4
print(value, box.attribute)
