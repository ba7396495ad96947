import bisect
import heapq


def show(case):
    try:
        print(repr(case()))
    except Exception as e:
        print(type(e).__name__, e)


def after(value, change):
    change(value)
    return value


data = [n * n % 23 for n in range(15)]
heap = after(data[:], heapq.heapify)
show(lambda: heap)
show(lambda: (heapq.heappush(heap, 2.5), heapq.heappop(heap), heapq.heapreplace(heap, 50), heapq.heappushpop(heap, -1), heapq.heappushpop(heap, 7), heap))
show(lambda: (heapq.heapify_max(heap), heapq.heappush_max(heap, 9), heapq.heappop_max(heap), heapq.heapreplace_max(heap, 0), heapq.heappushpop_max(heap, 1), heap))
show(lambda: heapq.heappop([]))
show(lambda: heapq.heapreplace([], 1))
show(lambda: heapq.heappushpop([], 1))
show(lambda: heapq.heappush((), 1))
show(lambda: heapq.heapify(None))
show(lambda: heapq.heappush([]))
show(lambda: heapq.heappush([(1, {})], (1, {1: 1})))
show(lambda: heapq.nsmallest(3, data))
show(lambda: heapq.nlargest(4, enumerate(data), key=lambda p: p[1]))
show(lambda: heapq.nlargest(0, data))
show(lambda: heapq.nsmallest(99, "bca"))
show(lambda: heapq.nlargest(1, [1, 1.0]))
show(lambda: heapq.nlargest(1))
show(lambda: list(heapq.merge([1, 3], [], [1.0, 2, 9])))
show(lambda: list(heapq.merge(["ccc", "a"], ["bb", "d"], key=len, reverse=True)))
show(lambda: list(heapq.merge()))
show(lambda: list(heapq.merge(1)))


class Emptier:
    def __lt__(self, other):
        heap.clear()
        return True


show(lambda: heapq.heappush(heap, Emptier()))

steps = [1, 2, 2, 2, 5]
show(lambda: (bisect.bisect_left(steps, 2), bisect.bisect(steps, 2), bisect.bisect_right(steps, 2, 1, 2), bisect.bisect_left(steps, -2, lo=4, hi=None), bisect.bisect(steps, 4, key=lambda x: 2 * x)))
show(lambda: bisect.bisect_left(range(10**15), 10**20, key=lambda x: x * x))
show(lambda: bisect.bisect(steps, 1, -1))
show(lambda: bisect.bisect(steps, 9, 0, 99))
show(lambda: bisect.bisect(steps, "a"))
show(lambda: bisect.bisect(1, 1))
show(lambda: bisect.bisect({1}, 1))
show(lambda: bisect.bisect(steps))
show(lambda: after(steps[:], lambda a: (bisect.insort(a, 2.0), bisect.insort_left(a, True), bisect.insort(a, -3, key=abs))))
show(lambda: bisect.insort((), 1))
