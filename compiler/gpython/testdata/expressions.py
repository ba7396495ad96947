a, b, c = 7, 2, 0.5
print(a + b - c * a / b // 1 % 3 ** b, a << b >> 1 | 8 ^ 3 & a, -a, +a, ~a, not a)
print(a and b or c, a or b or c and a and b, a if b else c)
print(c < b <= a != 0 == 0 >= -1 > -2, a is b, a is not None, a in [a], a not in (b,))
print(0xFF, 0o17, 0b11, 10 ** 30, 123456789012345678901234567890, 1.5e-3, 2j, ..., None, True, False)
print("a" 'b', """c
d""", "\t\x41\u00e9", r"\n", b"\x00\xff", "é")
items = [1, 2, 3, 4, 5]
print(items[0], items[-1], items[1:], items[:2], items[::2], items[1:4:2], items[:])
print((), (1,), [], {}, {1, 2}, {"a": 1, "b": [2, 3]})
print([x * y for x in items if x > 1 if x < 5 for y in range(x)])
print({x % 2 for x in items}, {k: v for k, v in zip("ab", items)}, sum(x for x in items))


class Grid:
    def __getitem__(self, key):
        return key


print(Grid()[1, 2], Grid()[1,], Grid()[1:2, ::3], Grid()[..., 1:])
a += 1
a -= 1
a *= 2
a //= 2
a %= 5
a **= 2
a <<= 3
a >>= 1
a |= 1
a &= 31
a ^= 2
a /= 2
first, *rest = [head, tail] = items[0:2] = "xy"
del items[0], first, (head, tail)
print(a, rest, items, "a,b".upper().split(",")[1])
