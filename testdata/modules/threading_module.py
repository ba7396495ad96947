import concurrent.futures
import queue
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait


def attempt(action):
    try:
        print(action())
    except Exception as e:
        print(type(e).__name__, e)


def depth(n):
    return n and 1 + depth(n - 1)


def main():
    print(depth(20_000), threading.current_thread().name, threading.active_count())


sys.setrecursionlimit(1 << 20)
print(threading.stack_size(1 << 26))
thread = threading.Thread(target=main)
attempt(thread.join)
thread.start()
thread.join()
print(thread.is_alive(), threading.current_thread().name, threading.current_thread() is threading.main_thread())
attempt(thread.start)
attempt(lambda: threading.stack_size(-1))


class Data(threading.local):
    def __init__(self, start):
        self.count = start


class Worker(threading.Thread):
    def run(self):
        data.count += 1
        with lock:
            results.put((self.name, data.count, hasattr(plain, "x")))
        raise KeyError(self.name)


data, plain, lock, results = Data(10), threading.local(), threading.Lock(), queue.Queue()
data.count = plain.x = 0
threading.excepthook = lambda args: print("hook", args.exc_type, args.exc_value, args.thread.name)
for name in "ab":
    worker = Worker(name=name)
    worker.start()
    worker.join()
    print(results.get(), data.count, plain.x)
print(Worker, threading.Thread, threading.Event)

print(lock.acquire(), lock.acquire(False), lock.acquire(timeout=0.001), lock.locked(), lock.release())
attempt(lock.release)
again = threading.RLock()
with again, again:
    print(again.locked())
attempt(again.release)
event, semaphore, condition = threading.Event(), threading.BoundedSemaphore(1), threading.Condition()
print(event.wait(0.001), event.set(), event.wait(), semaphore.acquire(), semaphore.acquire(False), semaphore.release())
attempt(semaphore.release)
attempt(condition.notify)
with condition:
    print(condition.wait(0.001), condition.wait_for(lambda: 7), threading.Barrier(1).wait())

with ThreadPoolExecutor(2) as pool:
    print(list(pool.map(pow, [2, 3], [3, 2])))
    futures = [pool.submit(divmod, 7, n) for n in (1, 2, 0)]
    print(len(wait(futures).done), sorted(f.result() for f in as_completed(futures[:2])), repr(futures[2].exception()))
attempt(futures[2].result)
attempt(lambda: pool.submit(print))
future = Future()
future.add_done_callback(lambda f: print("done", f.cancelled()))
attempt(lambda: future.result(0))
print(future.cancel(), concurrent.futures.TimeoutError is TimeoutError)
attempt(future.result)
