"""Parses a web server's log, and reports on it by hour and by path."""
from collections import defaultdict
from datetime import datetime, timedelta

SCALE = 90000
PATHS, start = ["/", "/cart", "/search?q=tea", "/item/17", "/item/4?ref=mail"], datetime(2024, 3, 1)


def lines():
    for n in range(SCALE):
        when = start + timedelta(seconds=n * 7)
        yield f'10.0.{n % 7}.{n % 211} [{when.isoformat()}] "GET {PATHS[n * n % 7 % 5]} HTTP/1.1" {500 if n % 37 == 0 else 200} {n * 31 % 977}'


def parse(line):
    head, request, tail = line.split('"')
    address, stamp = head.split()
    status, millis = map(int, tail.split())
    return {"address": address, "time": datetime.fromisoformat(stamp.strip("[]")), "path": request.split()[1].partition("?")[0],
            "status": status, "millis": millis}


by_path, errors, visitors = defaultdict(list), defaultdict(int), set()
for record in map(parse, lines()):
    by_path[record["path"]].append(record["millis"])
    visitors.add((record["address"], record["time"].day))
    if record["status"] >= 500:
        errors[record["time"].hour] += 1
for path, times in sorted(by_path.items()):
    times.sort()
    print(f"{path:10} {len(times):6} {times[len(times) // 2]:4} {times[int(len(times) * 0.99)]:4}")
print(len(visitors), max(errors.values()))
