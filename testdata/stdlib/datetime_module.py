from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo


def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()))
        except Exception as e:
            print(type(e).__name__, e)


d = datetime(2024, 3, 5, 7, 8, 9, 123)
aware = d.replace(tzinfo=timezone(timedelta(hours=5, minutes=30), "IST"))
print(d, aware, repr(aware), d.date(), d.time(), aware.timetz(), d.isoformat(" ", "milliseconds"))
print(d.isocalendar(), d.isocalendar().week, d.weekday(), d.toordinal(), d.ctime(), d.timetuple())
print(aware.timestamp(), aware.astimezone(UTC), aware.utctimetuple(), aware.tzname(), f"{d:%d %B %Y}")
print([aware.strftime("%" + c) for c in "aAbBcCdDefFgGhHIjklmMpPrRSTuUVwWxXyYzZ%q"])
print([d.strftime("%" + c) for c in ("-d", "_m", "^a", "#p", "10B", "5d", ":z", "")], date(5, 1, 2).strftime("%Y %F"))
print(sorted({d, d + timedelta(0), d - timedelta(weeks=9)}), aware == aware.astimezone(UTC), d == aware, d == d.date())
print(len({aware, aware.astimezone(UTC)}), date(2024, 3, 1) - date(2023, 3, 1), datetime.combine(d, time(1, fold=1)).fold)
print(datetime.now(UTC).tzinfo, date.today() > d.date(), date.min, datetime.max, time.max, timedelta.min)

span = timedelta(days=1.5, minutes=-0.25, microseconds=0.5)
print(span, repr(-span), span * 2.5, span / 7, span // 7, span / timedelta(hours=1), divmod(span, timedelta(hours=5)))
print(timedelta.max // 3, timedelta.max.total_seconds(), abs(-span), bool(timedelta()), timedelta(microseconds=1.5))
show(
    lambda: date(2023, 2, 30), lambda: date(0, 1, 1), lambda: date(2024, 1), lambda: date(1.0, 1, 1),
    lambda: time(24), lambda: time(fold=2), lambda: time(tzinfo=1), lambda: date.max + timedelta(1),
    lambda: d < aware, lambda: d - aware, lambda: d < d.date(), lambda: span / 0, lambda: timedelta("1"),
    lambda: timedelta(10**9), lambda: timezone(timedelta(1)), lambda: d.isoformat(timespec="x"),
    lambda: date.fromisocalendar(2023, 53, 1), lambda: date.fromisocalendar(2020, 53, 7),
    lambda: datetime.fromtimestamp(-1.5000005, UTC), lambda: datetime.fromtimestamp(1e12),
    datetime.min.timestamp, datetime.max.timestamp, datetime.min.astimezone, datetime.max.astimezone,
    lambda: datetime.fromtimestamp(-62135596800), datetime.min.replace(tzinfo=UTC).timestamp,
)
for text in ("2024-03-05", "20240305T0708", "2024-W10-2 07:08:09,5Z", "2024-03-05T24:00", "2024-03-05 07:08-0130", "2024-3-5", "2024-03-05T0708091"):
    show(lambda: datetime.fromisoformat(text))
for text, form in [
    ("2024-3-5 7:08 pm", "%Y-%m-%d %I:%M %p"), ("tue,  5 MARCH 24", "%a, %d %B %y"), ("2024111", "%Y%m%d"),
    ("09.5+01:00", "%S.%f%z"), ("2020 53 7", "%G %V %u"), ("2021 0 1", "%Y %U %w"), ("2024 60", "%Y %j"),
    ("x", "%Y"), ("2024x", "%Y"), ("1", "%Q"), ("1", "%"), ("2023-02-29", "%Y-%m-%d"), ("2020", "%G"),
]:
    show(lambda: datetime.strptime(text, form))


class Summer(tzinfo):
    def utcoffset(self, dt):
        return timedelta(hours=1) + self.dst(dt)

    def dst(self, dt):
        return timedelta(hours=4 <= dt.month <= 9)

    def tzname(self, dt):
        return "S" if self.dst(dt) else "W"


class Day(date):
    def tomorrow(self):
        return self + timedelta(1)


for month in 1, 7:
    local = datetime(2024, month, 1, tzinfo=UTC).astimezone(Summer())
    print(local, local.tzname(), local.timetuple().tm_isdst)
show(Day(2024, 2, 28).tomorrow().tomorrow, lambda: Day.fromordinal(1).replace(day=2), lambda: tzinfo().dst(d))
