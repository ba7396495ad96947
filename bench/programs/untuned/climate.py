"""Summarise daily weather-station records: gaps, heat waves, growing days and trends."""
import math
import random
import statistics
from collections import defaultdict, deque, namedtuple
from datetime import date, timedelta
from itertools import groupby
from operator import attrgetter

SCALE = 280

Reading = namedtuple("Reading", "day low high rain")


def observe(rng, year):
    day, anomaly = date(year, 1, 1), 0.0
    while day.year == year:
        season = -math.cos(2 * math.pi * (day - date(year, 1, 15)).days / 365.25)
        anomaly = 0.75 * anomaly + rng.gauss(0, 2)
        middle = 11 + 10 * season + anomaly + (year - 1850) * 0.008
        rain = round(rng.expovariate(0.2), 1) if rng.random() < 0.35 else 0.0
        high = None if rng.random() < 0.02 else round(middle + 5, 1)
        yield Reading(day, round(middle - 5, 1), high, rain)
        day += timedelta(days=1)


def fill_gaps(readings):
    recent = deque(maxlen=5)
    for reading in readings:
        if reading.high is None:
            guess = statistics.fmean(recent) if recent else reading.low + 10
            reading = reading._replace(high=guess)
        recent.append(reading.high)
        yield reading


def spells(readings, condition, at_least):
    for holds, run in groupby(readings, key=condition):
        if holds and len(days := list(run)) >= at_least:
            yield days[0].day, len(days)


yearly = []
monthly_rain = defaultdict(list)
heat_waves, droughts = [], []
rng = random.Random(273)

for year in range(1850, 1850 + SCALE):
    readings = list(fill_gaps(observe(rng, year)))
    means = [(r.low + r.high) / 2 for r in readings]
    yearly.append({
        "year": year,
        "mean": statistics.fmean(means),
        "frosts": sum(r.low < 0 for r in readings),
        "growing": sum(max(0, m - 10) for m in means),
        "hottest": max(readings, key=attrgetter("high")),
    })
    for month, days in groupby(readings, key=lambda r: r.day.month):
        monthly_rain[month].append(sum(r.rain for r in days))
    heat_waves.extend(spells(readings, lambda r: r.high >= 28, at_least=3))
    droughts.extend(spells(readings, lambda r: r.rain == 0, at_least=10))

fit = statistics.linear_regression([y["year"] for y in yearly], [y["mean"] for y in yearly])
record = max((y["hottest"] for y in yearly), key=attrgetter("high"))
print(f"trend {fit.slope * 100:+.3f} C per century; record {record.high:.1f} on {record.day}")
print("frosts: {}, growing degree days: {:.1f} (sd {:.1f})".format(
    sum(y["frosts"] for y in yearly),
    statistics.mean(y["growing"] for y in yearly),
    statistics.stdev(y["growing"] for y in yearly)))
print("median rain:", *(round(statistics.median(v)) for v in monthly_rain.values()))
for label, found in (("heat waves", heat_waves), ("droughts", droughts)):
    start, length = max(found, key=lambda spell: spell[1], default=(None, 0))
    print(f"{len(found)} {label}, longest {length} days from {start}")
