from operator import iand, ior, isub, ixor


def show(case):
    try:
        print(repr(case()))
    except Exception as e:
        print(type(e).__name__, e)


def after(value, change):
    change(value)
    return value


show(lambda: set())
show(lambda: frozenset())
show(lambda: frozenset([3, 1]))
show(lambda: set(1))
show(lambda: set([[]]))
show(lambda: set(1, 2))
show(lambda: {1}.add([]))
show(lambda: [] in {1})
show(lambda: {1} in {frozenset([1])})
show(lambda: {{1}})
show(lambda: {100, 8, 16, 0, -1, -2})
show(lambda: {50, 40, 30, 20, 10, 60, 70})
show(lambda: {1.5, 2, 2.0, -0.25})
show(lambda: {(x, y) for x in range(3) for y in range(3)})
show(lambda: set(range(0, 400, 17)))
show(lambda: set().pop())
show(lambda: {1}.remove(2))
show(lambda: {1}.remove((1, 2)))
show(lambda: {1}.discard(2))
show(lambda: after({frozenset()}, lambda s: s.remove(set())))
show(lambda: {1}[0])
show(lambda: {1} | [2])
show(lambda: {1} + {2})
show(lambda: ior({1}, [2]))
show(lambda: frozenset([1]) | {2})
show(lambda: {1} ^ frozenset([2]))
show(lambda: {1}.union([2], (3,), {4: 5}))
show(lambda: {1}.union(1))
show(lambda: {1, 2, 3}.intersection([2, 3], {3}))
show(lambda: {1, 2, 3}.difference([2], {3}))
show(lambda: {1, 2}.symmetric_difference([2, 3, 3]))
show(lambda: {1}.intersection())
show(lambda: [op({1, 2, 3}, {3, 4}) for op in (iand, ior, isub, ixor)])
show(lambda: [after({1, 2}, lambda s: op(s, s)) for op in (iand, ior, isub, ixor)])
show(lambda: ({1} < {1, 2}, {1} < {1}, {1} <= {1}, {1, 2} > {3}, {1} == frozenset([1]), {1} != {2}))
show(lambda: {1} < [1])
show(lambda: ({1}.issubset([1, 2]), {1, 2}.issuperset([1, 1]), {1}.isdisjoint([2]), {1}.isdisjoint({1, 2})))
show(lambda: hash(frozenset()))
show(lambda: hash(frozenset([1, 2, (3, 4)])))
show(lambda: hash(set()))
show(lambda: frozenset().add)
show(lambda: after({1}, lambda s: [s.add(x + 1) for x in s]))


class Tags(set):
    pass


show(lambda: (Tags(), Tags([1]), Tags([1]) | {2}, Tags([1]).copy()))

seed = 7


def pick(n):
    global seed
    seed = seed * 48271 % 2147483647
    return seed % n


def numbers():
    return [pick(300) - 50 for _ in range(pick(40))]


# The order after every kind of operation.
work = set()
for step in range(60):
    other = (set, list, dict.fromkeys)[step % 3](numbers())
    match pick(8):
        case 0:
            work = work.union(other)
        case 1:
            work = work.difference(other)
        case 2:
            work = work.symmetric_difference(other)
        case 3:
            work.symmetric_difference_update(other)
        case 4:
            work.difference_update(list(work)[::2])
        case 5:
            work = work.intersection(list(work)[1::2] + numbers())
        case 6:
            print([work.pop() for _ in range(len(work) // 2)])
        case 7:
            work.update(other)
    print(work)
print({1}.intersection({1: 0, 2: 0}), {1}.isdisjoint({1: 0}), {1}.issuperset({2: 0}))
