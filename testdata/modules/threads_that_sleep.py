import threading
import time
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, as_completed, wait


def after(seconds):
    time.sleep(seconds)
    return seconds


thread = threading.Thread(target=after, args=[0.05])
thread.start()
thread.join(5)
print(thread.is_alive(), thread.join(0))
with ThreadPoolExecutor(2) as pool:
    futures = [pool.submit(after, seconds) for seconds in (0.5, 0.01)]
    print([future.result() for future in wait(futures, 5, FIRST_COMPLETED).done])
    print([future.result() for future in as_completed(futures, 5)])
print(futures[0].result(0))
