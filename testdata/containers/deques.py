from collections import deque
from operator import delitem, iadd, imul, setitem


def show(case):
    try:
        print(repr(case()))
    except Exception as e:
        print(type(e).__name__, e)


def after(value, change):
    change(value)
    return value


def five():
    return deque(range(5))


show(lambda: deque())
show(lambda: deque("abc", 2))
show(lambda: deque("abc", maxlen=0))
show(lambda: deque(1))
show(lambda: deque([], -1))
show(lambda: deque([], "a"))
show(lambda: deque([], 1, 2))
show(lambda: deque[int])
show(lambda: (five().maxlen, deque([], 3).maxlen))
show(lambda: deque().pop())
show(lambda: deque().popleft())
show(lambda: five().pop(0))
show(lambda: five()[5])
show(lambda: five()[-1])
show(lambda: five()[1:])
show(lambda: hash(five()))
show(lambda: setattr(five(), "maxlen", 1))
show(lambda: after(deque("ab", 3), lambda d: d.extendleft("xy")))
show(lambda: after(five(), lambda d: d.extend(d)))
show(lambda: after(five(), lambda d: d.append(d)))
show(lambda: [after(five(), lambda d: d.rotate(n)) for n in (1, -1, 4, 12)])
show(lambda: after(five(), deque.reverse))
show(lambda: after(five(), deque.clear))
show(lambda: [after(five(), lambda d: d.insert(n, "x")) for n in (0, 1, 4, -1, 99, -99)])
show(lambda: deque("a", 1).insert(0, 1))
show(lambda: [after(five(), lambda d: delitem(d, n)) for n in (0, 1, 3, -1)])
show(lambda: after(five(), lambda d: setitem(d, -2, "x")))
show(lambda: after(five(), lambda d: d.remove(3)))
show(lambda: five().remove(9))
show(lambda: five().index(3, 1, -1))
show(lambda: five().index(9))
show(lambda: five().count(2))
show(lambda: 4 in five())
show(lambda: list(reversed(five())))
show(lambda: five() + five())
show(lambda: five() + [1])
show(lambda: iadd(five(), [1]))
show(lambda: deque("ab", 3) * 4)
show(lambda: 2 * deque("ab"))
show(lambda: imul(five(), 0))
show(lambda: deque("ab", 5).copy())
show(lambda: (five() == five(), five() == list(five()), five() < deque([1])))
show(lambda: five() < [1])
show(lambda: after(five(), lambda d: [d.pop() for _ in d]))

queue = deque()
for n in range(5000):
    queue.append(n)
    if n % 3 == 0:
        queue.appendleft(queue.pop())
print(sum(i * queue.popleft() for i in range(4990)), queue)

match deque([1, 2, 3]):
    case [first, *rest]:
        print(first, rest)
