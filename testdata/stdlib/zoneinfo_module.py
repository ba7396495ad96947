from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo, available_timezones


def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()))
        except Exception as e:
            print(type(e).__name__, e)


york = ZoneInfo("America/New_York")
print(york, repr(york), york is ZoneInfo(york.key), york is ZoneInfo.no_cache(york.key), "Asia/Tokyo" in available_timezones())
for start in datetime(2024, 3, 10, 6, 30, tzinfo=UTC), datetime(2024, 11, 3, 5, 30, tzinfo=UTC), datetime(2140, 12, 31, tzinfo=UTC):
    for hours in range(3):
        local = (start + timedelta(hours=hours)).astimezone(york)
        print(local, local.fold, local.tzname(), local.dst(), local == local.astimezone(UTC))
for fold in 0, 1:
    print(datetime(2024, 3, 10, 2, 30, tzinfo=york, fold=fold), datetime(2024, 11, 3, 1, 30, tzinfo=york, fold=fold).timestamp())
for key in "Australia/Lord_Howe", "Asia/Kolkata", "UTC":
    moment = datetime(2024, 1, 1, tzinfo=ZoneInfo(key))
    print(moment.strftime("%z %Z"), moment.dst(), time(tzinfo=moment.tzinfo).utcoffset())
show(lambda: ZoneInfo("Mars/Base"), lambda: ZoneInfo("../x"), lambda: ZoneInfo("/x"), lambda: ZoneInfo(1))
