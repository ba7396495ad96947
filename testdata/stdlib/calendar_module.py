import calendar


def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()))
        except Exception as e:
            print(type(e).__name__, e)


print(calendar.monthrange(2024, 2), calendar.weekday(2024, 3, 5), calendar.isleap(1900), calendar.leapdays(1900, 2025))
print(list(calendar.day_abbr), calendar.month_name[-1], calendar.month_abbr[:3], calendar.day_name[calendar.FRIDAY])
print(calendar.MAY + 1, f"{calendar.MAY:02d}", calendar.Day(6).name, calendar.Month["JUNE"].value, list(calendar.Day)[:2], 3 in calendar.Day)
print(calendar.monthcalendar(2024, 2), calendar.timegm((2024, 3, 5, 7, 8, 9)), calendar.mdays)
print(calendar.calendar(2024, m=4))
calendar.setfirstweekday(calendar.SUNDAY)
calendar.prmonth(2024, 2, 3)
print(calendar.Calendar(2).monthdatescalendar(2024, 1)[0][0], list(calendar.Calendar().itermonthdays4(2023, 12))[:5])


class Marked(calendar.HTMLCalendar):
    cssclasses = [name.upper() for name in calendar.HTMLCalendar.cssclasses]

    def formatday(self, day, weekday):
        return "<td>!</td>" if day == 14 else super().formatday(day, weekday)


print(Marked().formatmonth(2021, 2))
show(lambda: calendar.monthrange(2024, 13), lambda: calendar.setfirstweekday(7), lambda: calendar.Day(7), lambda: calendar.month_name[13])
