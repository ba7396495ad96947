import time


def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()))
        except Exception as e:
            print(type(e).__name__, e)


moment = time.gmtime(1709622489.9)
print(moment, moment.tm_yday, moment[:3], len(moment), moment.tm_gmtoff, time.mktime(moment), time.asctime(moment))
print(time.strftime("%F %T %a %j %z", moment), time.ctime(0), time.strptime("30 Nov 00", "%d %b %y"))
print(time.struct_time(range(11)).tm_zone, time.mktime((2020, 14, 35, 25, 0, 0, 0, 0, 0)))
start = time.perf_counter()
time.sleep(0.001)
print(time.perf_counter() > start, time.time() > 1e9, type(time.monotonic_ns()).__name__)
show(
    lambda: time.sleep(-1), lambda: time.sleep("1"), lambda: time.gmtime(1e18), lambda: time.struct_time((1,)),
    lambda: time.asctime((2020, 13, 1, 0, 0, 0, 0, 1, 0)), lambda: time.mktime([]), lambda: time.strptime("x", "%d"),
)
