"""Dataclasses, named tuples and enums, summarised with Counter, defaultdict, deque and OrderedDict."""
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass, field, replace
from enum import Enum

SCALE = 600

class Priority(Enum):
    LOW = 1
    NORMAL = 2
    URGENT = 3

Visit = namedtuple("Visit", "desk minutes")

@dataclass(frozen=True, order=True)
class Desk:
    floor: int
    number: int

@dataclass
class Ticket:
    owner: str
    priority: Priority
    visits: list = field(default_factory=list)
    closed: bool = False

    def minutes(self):
        return sum(visit.minutes for visit in self.visits)

OWNERS = ["sales", "legal", "support", "finance", "design", "research"]
PRIORITIES = list(Priority)

def main():
    seed = 38
    by_desk = Counter()
    recent = OrderedDict()
    window = deque(maxlen=20)
    hits = check = 0
    for _ in range(SCALE):
        by_owner = defaultdict(list)
        for _ in range(100):
            seed = seed * 48271 % 2147483647
            ticket = Ticket(OWNERS[seed % 6], PRIORITIES[seed // 6 % 3])
            for k in range(1, 4):
                desk = Desk(seed // k % 4, seed // k % 11)
                ticket.visits.append(Visit(desk, seed // k % 45))
                by_desk[desk] += 1
            if ticket.priority is Priority.URGENT:
                ticket = replace(ticket, closed=True)
            if desk in recent:
                recent.move_to_end(desk)
                hits += 1
            else:
                recent[desk] = ticket
                if len(recent) > 16:
                    recent.popitem(last=False)
            window.append(ticket.minutes() * ticket.priority.value)
            by_owner[ticket.owner].append(ticket)
        for tickets in by_owner.values():
            desk, minutes = min(visit for ticket in tickets for visit in ticket.visits)
            check += desk.number + minutes + Counter(t.closed for t in tickets)[True]
        check += max(window)
    print(by_desk.most_common(2), hits, check)

main()
