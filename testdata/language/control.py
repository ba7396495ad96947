def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


for limit in 0, 2, 9:
    for i in range(limit):
        if i == 3:
            break
        if i % 2:
            continue
        print(i, end=" ")
    else:
        print("exhausted", end=" ")
    n = 0
    while n < limit:
        n += 1
        if n == 2:
            continue
        if n == 4:
            break
    else:
        print("false", end=" ")
    print(n)
for a in range(3):
    for b in range(a):
        if b:
            break
    else:
        continue
    print("inner broke at", a)
while False:
    print("never")
else:
    print("else")
def search(rows):
    for row in rows:
        for cell in row:
            while True:
                if cell:
                    return cell
                break
print(search([[0], [0, 5]]), search([]))
growing = [1]
for v in growing:
    if v < 4:
        growing.append(v + 1)
for i in range(2):
    i += 10
print(growing, i)

class Truth:
    def __init__(self, name, value): self.name, self.value = name, value
    def __bool__(self):
        print("test", self.name, end="; ")
        return self.value
    def __repr__(self): return self.name
T, F = Truth("T", True), Truth("F", False)
for a in T, F:
    for b in T, F:
        print(a and b, a or b, not a, a if b else None)
        if a and not b or not (a or b):
            print("taken")
        if (a if b else b):
            print("chosen")
        print((a and b) or a, (a or b) and b)
def log(v):
    print("evaluate", v, end="; ")
    return v
for middle in 0, 2, 5:
    print(log(1) < log(middle) < log(3) != log(4))
    print("yes" if log(1) < log(middle) < log(3) else "no")
    print("yes" if not log(1) < log(middle) < log(3) else "no")
def between(x):
    return [1 <= x < 3, "in" if 1 <= x < 3 else "out", "in" if 0 < 1 <= x < 3 or x == 9 else "out"]
print(between(0), between(2), between(3), between(9))
nan = float("nan")
print("a" if nan < 1 else "b", "a" if not nan >= 1 else "b", nan != nan, nan in [nan])
print(1 in [1, 2] not in [[3]], None is None is not 0.5, 3 not in {1, 2}, [] in [[], 1])
attempt(lambda: [] in {1, 2})
attempt(lambda: 1 < "a")
attempt(lambda: 1 in 2)
def grade(n):
    if n > 2:
        return "high"
    elif n > 1:
        pass
    elif n:
        return "low"
    else:
        return "zero"
print([grade(n) for n in range(4)])
def check(v):
    assert v, log("why")
def bare(v):
    AssertionError = None
    assert v
attempt(check, 1)
attempt(check, 0)
attempt(bare, [])
