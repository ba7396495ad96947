from operator import delitem, iadd, imul, setitem


def show(case):
    try:
        print(repr(case()))
    except Exception as e:
        print(type(e).__name__, e)


def after(value, change):
    change(value)
    return value


def ten():
    return list(range(10))


show(lambda: list())
show(lambda: list("abc"))
show(lambda: list(1))
show(lambda: list(1, 2))
show(lambda: list(x=1))
show(lambda: list[int])
show(lambda: ten()[10])
show(lambda: ten()[-11])
show(lambda: ten()[True])
show(lambda: ten()["a"])
show(lambda: ten()[1.0])
show(lambda: ten()[10**30])
show(lambda: ten()[2:5])
show(lambda: ten()[::-3])
show(lambda: ten()[5:2])
show(lambda: ten()[-10**30:10**30:4])
show(lambda: ten()[::0])
show(lambda: ten()["a":])
show(lambda: after(ten(), lambda a: setitem(a, slice(2, 5), "xy")))
show(lambda: after(ten(), lambda a: setitem(a, slice(5, 2), a)))
show(lambda: after(ten(), lambda a: setitem(a, slice(None, None, -1), a)))
show(lambda: setitem(ten(), slice(None, None, 2), [1]))
show(lambda: setitem(ten(), slice(1, 2), 5))
show(lambda: setitem(ten(), slice(None, None, 2), 5))
show(lambda: setitem(ten(), 10, 0))
show(lambda: setitem(ten(), "a", 0))
show(lambda: after(ten(), lambda a: delitem(a, slice(None, None, 3))))
show(lambda: after(ten(), lambda a: delitem(a, slice(8, 1, -2))))
show(lambda: after(ten(), lambda a: delitem(a, slice(7, 2, -1))))
show(lambda: after(ten(), lambda a: delitem(a, -1)))
show(lambda: delitem([], 0))
show(lambda: [1] + (2,))
show(lambda: [1] * 1.5)
show(lambda: [1, 2] * 3)
show(lambda: -1 * [1])
show(lambda: [] * 10**18)
show(lambda: [1] * 10**30)
show(lambda: iadd([1], "ab"))
show(lambda: iadd([1], 2))
show(lambda: imul([1, 2], 2))
show(lambda: imul([1], "a"))
show(lambda: [].pop())
show(lambda: [1].pop(1))
show(lambda: ten().pop(-3))
show(lambda: [1].pop(None))
show(lambda: [1].pop(1, 2))
show(lambda: [1].remove(2))
show(lambda: [].append())
show(lambda: [].insert(1))
show(lambda: after(ten(), lambda a: a.insert(-100, "x")))
show(lambda: after(ten(), lambda a: a.insert(100, "x")))
show(lambda: after(ten(), lambda a: a.insert(-1, "x")))
show(lambda: after([1, 2], lambda a: a.extend(a)))
show(lambda: after([1], lambda a: a.append(a)))
show(lambda: after([1, 1.0, True], lambda a: a.remove(True)))
show(lambda: ten().index(3, -8, -2))
show(lambda: ten().index(3, 4))
show(lambda: ten().index(3, None))
show(lambda: ten().index(3, 0, 10**30))
show(lambda: [1, 1.0, True, "1"].count(1))
show(lambda: [1, 2] < [1, 2, 3])
show(lambda: [1, "a"] < [1, 2])
show(lambda: [1] == (1,))
show(lambda: [1] < (1,))
show(lambda: [[1, 2]] >= [[1, 2]])
show(lambda: hash([]))
show(lambda: list(reversed([1, 2, 3])))
show(lambda: type(reversed([])).__name__)
show(lambda: [].sort(1))
show(lambda: [].sort(cmp=1))
show(lambda: tuple())
show(lambda: tuple([1]))
show(lambda: tuple(1))
show(lambda: (1, 2)[2])
show(lambda: (1, 2)["a"])
show(lambda: (1, 2, 3)[::-2])
show(lambda: (1,) + [2])
show(lambda: (1, 2) * 2)
show(lambda: (1, 2).index(3))
show(lambda: (1, 2, 1).index(1, 1))
show(lambda: (1, 2, 1).count(1))
show(lambda: hash((1, 2.5, (3,))))
show(lambda: hash(()))
show(lambda: hash(([],)))
show(lambda: setitem((1,), 0, 1))
show(lambda: delitem((1,), 0))
show(lambda: after(([],), lambda t: t[0].append(t)))
show(lambda: (1, 2.5) < (1, 3))


class Emptier:
    def __init__(self, target):
        self.target = target

    def __eq__(self, other):
        self.target.clear()
        return False

    def __index__(self):
        self.target.clear()
        return 5


for use in (list.count, list.index, list.remove, list.pop, lambda a, x: x in a, lambda a, x: a[x], lambda a, x: a[:x]):
    victim = ten()
    show(lambda: use(victim, Emptier(victim)))


class Stack(list):
    def __init__(self, name, items):
        super().__init__(items)
        self.name = name


stack = Stack("s", [3, 1, 2])
stack += [0]
stack.sort()
print(stack, stack.name, type(stack).__name__, type(stack[:]).__name__, type(stack + stack).__name__, stack == [0, 1, 2, 3])
