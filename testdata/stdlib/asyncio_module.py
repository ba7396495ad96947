import asyncio as aio
import time


async def work(name, delay=0, result=None, steps=1):
    try:
        for step in range(steps):
            await aio.sleep(delay)
            print(name, step)
    except aio.CancelledError as e:
        print(name, "cancelled", e.args)
        raise
    if isinstance(result, BaseException):
        raise result
    return result


async def attempt(awaitable):
    try:
        print("->", await awaitable)
    except BaseException as e:
        print("!!", repr(e))


def refused(f, *args):
    try:
        print(f(*args))
    except Exception as e:
        print(type(e).__name__, e)


async def ticker(n):
    for i in range(n):
        print("tick", i)
        await aio.sleep(0)


async def gathering():
    await attempt(aio.gather(work("a", 0, 1, 2), work("b", 0, 2, 3), aio.sleep(0.01, "slept")))
    await attempt(aio.gather(work("a", 0, KeyError()), work("b", 0, 2, 3)))
    await attempt(aio.gather(work("a", 0, KeyError()), aio.to_thread(max, 1, 2), return_exceptions=True))
    await attempt(aio.gather())
    both = aio.gather(work("a", 9), work("b", 9))
    await aio.sleep(0)
    print(both.cancel("why"))
    await attempt(both)
    inner = aio.create_task(work("inner", 0, 5, 4), name="inner")
    outer = aio.shield(inner)
    outer.cancel()
    await attempt(outer)
    await attempt(aio.shield(inner))
    print(inner.get_name(), aio.current_task().get_name(), inner in aio.all_tasks())


async def waiting():
    await attempt(aio.wait_for(work("fast", 0, 1), 9))
    await attempt(aio.wait_for(work("never"), 0))
    await attempt(aio.wait_for(work("slow", 9), 0.01))
    for when in aio.FIRST_COMPLETED, aio.FIRST_EXCEPTION, aio.ALL_COMPLETED:
        tasks = [aio.create_task(work(when, 0, r, n)) for r, n in ((1, 1), (OSError(), 6), (3, 11))]
        done, pending = await aio.wait(tasks, return_when=when)
        print([t in done for t in tasks], [t.cancel() for t in tasks])
        print(await aio.gather(*tasks, return_exceptions=True))
    for next_done in aio.as_completed([aio.sleep(d, d) for d in (9, 0.001, 0)], timeout=0.1):
        await attempt(next_done)
    async for task in aio.as_completed([aio.sleep(0, 1)]):
        print(task.result())
    try:
        async with aio.timeout(9) as outer, aio.timeout(None) as inner:
            outer.reschedule(aio.get_running_loop().time() + 0.01)
            while True:
                await aio.sleep(0)
    except TimeoutError:
        print(outer, inner, outer.expired(), aio.current_task().cancelling())
    await attempt(aio.wait([]))


async def grouping():
    async with aio.TaskGroup() as group:
        tasks = [group.create_task(work(n, 0, n, n)) for n in (2, 1)]
        print(group)
    print([t.result() for t in tasks])
    refused(group.create_task, work("late"))
    try:
        async with aio.TaskGroup() as group:
            group.create_task(work("failing", 0, KeyError(1)))
            group.create_task(work("sibling", 9))
            await work("body", 9)
    except* KeyError as e:
        print(repr(e), aio.current_task().cancelling())

    async def nested():
        async with aio.TaskGroup() as group:
            group.create_task(work("child", 9))
    await attempt(aio.wait_for(nested(), 0.01))


async def locking():
    async def hold(lock, name):
        async with lock:
            await work(name)
    for lock in aio.Lock(), aio.Semaphore(2), aio.BoundedSemaphore(), aio.Condition():
        tasks = [aio.create_task(hold(lock, n)) for n in range(4)]
        await aio.sleep(0)
        tasks[2].cancel()
        print(lock.locked(), await aio.gather(*tasks, return_exceptions=True))
        refused(lock.release)
    event, condition, barrier, items = aio.Event(), aio.Condition(), aio.Barrier(3), []

    async def consume(n):
        await event.wait()
        print("passed", await barrier.wait())
        async with condition:
            print(n, await condition.wait_for(lambda: items and items.pop()))
    consumers = aio.gather(*map(consume, range(3)))
    event.set()
    for item in "abc":
        await work("producer", steps=2)
        async with condition:
            items.append(item)
            condition.notify_all()
    await consumers
    stuck = aio.create_task(barrier.wait())
    await aio.sleep(0)
    await barrier.abort()
    await attempt(stuck)


async def queueing():
    async def drain(queue, name):
        while True:
            print(name, await queue.get())
            await aio.sleep(0)
            queue.task_done()
    for queue in aio.Queue(2), aio.LifoQueue(), aio.PriorityQueue(3):
        workers = [aio.create_task(drain(queue, n)) for n in "xy"]
        for item in 3, 1, 4, 1, 5:
            await queue.put(item)
        print(queue)
        await queue.join()
        refused(queue.get_nowait)
        queue.shutdown()
        print(await aio.gather(*workers, return_exceptions=True))


async def futures():
    loop = aio.get_running_loop()
    future = loop.create_future()
    refused(future.result)
    future.add_done_callback(print)
    loop.call_later(0.002, future.set_result, 1)
    loop.call_later(0.001, print, "cancelled").cancel()
    loop.call_at(loop.time() - 1, print, "overdue")
    loop.call_soon(print, "soon")
    await future
    refused(future.set_result, 2)
    refused(loop.run_until_complete, future)
    refused(aio.create_task, 1)
    loop.call_later(0.01, print, "timer")
    time.sleep(0.02)
    await work("after blocking", 0.001)
    eager = aio.create_task(ticker(1), eager_start=True)
    print("started")
    await eager


async def leftovers():
    async def numbers():
        try:
            yield 1
        finally:
            await work("generator closing")
    global kept
    kept = numbers()
    await anext(kept)
    aio.create_task(work("left", 9))
    await aio.sleep(0)
    return "returned"


async def beside_ticker(test):
    ticks = aio.create_task(ticker(0 if test in (gathering, waiting) else 12))
    await test()
    await ticks


for test in gathering, waiting, grouping, locking, queueing, futures:
    aio.run(beside_ticker(test))
print(aio.run(leftovers()), aio.iscoroutine(1), aio.isfuture(1))
refused(aio.run, 1)
refused(aio.get_event_loop)
with aio.Runner() as runner:
    print(runner.run(work("first", 0, 1)), runner.run(work("second", 0, 2)))
loop = aio.new_event_loop()
loop.call_soon(loop.stop)
loop.run_forever()
print(loop.run_until_complete(work("manual", 0, 3)), loop.close())
refused(loop.call_soon, print)
