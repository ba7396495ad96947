"""Book meetings into the earliest slot that suits attendees in several time zones."""

import random
from bisect import bisect_left, insort
from datetime import datetime, timedelta, timezone
from typing import Iterator, NamedTuple, Sequence

SCALE = 50

SLOT = timedelta(minutes=30)
FIRST_MONDAY = datetime(2024, 1, 1, tzinfo=timezone.utc)


class NoSlotError(Exception):
    """Raised when the attendees share no free time before the deadline."""


class Interval(NamedTuple):
    start: datetime
    end: datetime

    def overlaps(self, other: "Interval") -> bool:
        return self.start < other.end and other.start < self.end


class Calendar:
    """One person's working hours and bookings."""

    def __init__(self, owner: str, *, utc_offset: int) -> None:
        self.owner = owner
        self.zone = timezone(timedelta(hours=utc_offset))
        self.bookings: list[Interval] = []

    def is_working(self, slot: Interval) -> bool:
        start = slot.start.astimezone(self.zone)
        if start.weekday() >= 5 or start.hour < 9:
            return False
        return slot.end <= start.replace(hour=18, minute=0)

    def is_free(self, slot: Interval) -> bool:
        index = bisect_left(self.bookings, slot)
        neighbours = self.bookings[max(index - 1, 0) : index + 1]
        return not any(slot.overlaps(booking) for booking in neighbours)


def candidates(window: Interval, length: timedelta) -> Iterator[Interval]:
    start = window.start
    while (end := start + length) <= window.end:
        yield Interval(start, end)
        start += SLOT


def book(attendees: Sequence[Calendar], window: Interval, length: timedelta) -> Interval:
    """Reserve and return the first slot in the window that suits everyone."""
    for slot in candidates(window, length):
        if all(person.is_working(slot) and person.is_free(slot) for person in attendees):
            for person in attendees:
                insort(person.bookings, slot)
            return slot
    raise NoSlotError(", ".join(person.owner for person in attendees))


def main() -> None:
    rng = random.Random(9)
    staff = [Calendar(f"user{n:02d}", utc_offset=rng.choice([-5, 0, 0, 1, 2])) for n in range(14)]
    by_day = dict.fromkeys(["Mon", "Tue", "Wed", "Thu", "Fri"], 0)
    days = list(by_day)
    delay = timedelta()
    refused = 0
    for week in range(SCALE):
        for _ in range(70):
            asked = FIRST_MONDAY + timedelta(weeks=week, hours=rng.randrange(110))
            window = Interval(asked, asked + timedelta(days=2))
            try:
                slot = book(rng.sample(staff, rng.randint(2, 5)), window, SLOT * rng.randint(1, 4))
            except NoSlotError:
                refused += 1
            else:
                delay += slot.start - asked
                by_day[days[slot.start.weekday()]] += 1
    busiest = max(staff, key=lambda person: len(person.bookings))
    print(f"booked {by_day}, refused {refused}")
    print(f"total delay {delay}")
    print(f"busiest {busiest.owner}, last meeting {busiest.bookings[-1].start.isoformat()}")


if __name__ == "__main__":
    main()
