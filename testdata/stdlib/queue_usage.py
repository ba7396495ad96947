import queue


def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


class Unique(queue.Queue):
    def _init(self, maxsize):
        self.queue = set()

    def _put(self, item):
        self.queue.add(item)

    def _get(self):
        return self.queue.pop()


for kind in (queue.Queue, queue.LifoQueue, queue.PriorityQueue, queue.SimpleQueue, Unique):
    q = kind()
    for n in (3, 1, 2, 1):
        q.put(n)
    print(kind, q.qsize(), q.empty(), [q.get() for _ in range(q.qsize())], q.empty())
    attempt(q.get_nowait)
    attempt(q.get, timeout=0.001)
    attempt(q.get, timeout=-1)
q = queue.Queue(maxsize=1)
q.put_nowait("a")
print(q.full(), q.queue, q.maxsize, q.unfinished_tasks, queue.Queue[int])
attempt(q.put, "b", False)
attempt(q.put, "b", timeout=0.001)
with q.mutex:
    q.queue.clear()
q.task_done()
q.join()
attempt(q.task_done)
for immediate in (False, True):
    q = queue.Queue()
    q.put(1)
    q.shutdown(immediate)
    attempt(q.put, 2)
    attempt(q.get)
    attempt(q.get)
    print(q.unfinished_tasks)
