from collections import UserDict, UserList, UserString
from collections.abc import MutableMapping, Sequence
from operator import iadd, imul, ior, setitem


def show(case):
    try:
        print(repr(case()))
    except Exception as e:
        print(type(e).__name__, e)


def after(value, change):
    change(value)
    return value


class Lower(UserDict):
    def __setitem__(self, key, value):
        self.data[key.lower()] = value

    def __missing__(self, key):
        return "?"


d = Lower({"A": 1}, B=2)
show(lambda: (d, d["a"], d["z"], d.get("z"), len(d), list(d.items()), "a" in d, d == {"a": 1, "b": 2}, isinstance(d, MutableMapping), isinstance(d, dict)))
show(lambda: (d.copy(), type(d.copy()).__name__, d | {"C": 3}, {"C": 3} | d, ior(UserDict(), d), Lower.fromkeys("XY"), d.keys(), {**d}))
show(lambda: UserDict()[1])
show(lambda: d | [])
show(lambda: hash(d))

u = UserList([3, 1, 2])
show(lambda: (u, u[0], type(u[1:]).__name__, u + (4,), [0] + u, u * 2, 2 * u, u == [3, 1, 2], u != u, u < UserList([4]), 1 in u, list(reversed(u)), u.index(2, 1), u.count(1)))
show(lambda: after(u.copy(), lambda x: x.sort(reverse=True)))
show(lambda: after(u.copy(), lambda x: (x.append(5), x.insert(0, 6), x.remove(1), x.pop(), x.extend(u), x.reverse())))
show(lambda: iadd(u.copy(), "a"))
show(lambda: imul(u.copy(), 2))
show(lambda: after(u.copy(), lambda x: setitem(x, slice(1), "ab")))
show(lambda: u[9])
show(lambda: hash(u))

s = UserString("Hello world")
show(lambda: (s, str(s), s[0], len(s), s + 1, "x" + s, s * 2, s == "Hello world", s < "Z", UserString("lo") in s, hash(s) == hash(s.data), isinstance(s, Sequence)))
show(lambda: (s.upper(), type(s.strip()).__name__, s.split(maxsplit=1), s.find(UserString("o"), end=5), s.replace("l", UserString("L"), 1), s.center(13, "*"), s.encode()))
show(lambda: (int(UserString(12)), float(UserString("1.5")), UserString("%d") % 1, UserString("{a}").format(a=1), s.join("ab"), s.startswith("H"), s.removeprefix("He"), list(UserString("ab"))))
