"""Simulate a group of elevators serving an office tower and report waiting times."""
import random
import statistics
from dataclasses import dataclass, field
from enum import Enum

SCALE = 68000
FLOORS = 18


class Direction(Enum):
    DOWN = -1
    IDLE = 0
    UP = 1


@dataclass
class Passenger:
    origin: int
    destination: int
    called_at: int
    boarded_at: int | None = None


@dataclass
class Car:
    name: str
    capacity: int = 8
    floor: int = 0
    direction: Direction = Direction.IDLE
    door_timer: int = 0
    travelled: int = 0
    riders: list[Passenger] = field(default_factory=list)
    assigned: list[Passenger] = field(default_factory=list)

    @property
    def is_full(self) -> bool:
        return len(self.riders) >= self.capacity

    def cost(self, passenger: Passenger) -> int:
        gap = passenger.origin - self.floor
        detour = FLOORS if gap * self.direction.value < 0 else 0
        return abs(gap) + detour + 2 * (len(self.riders) + len(self.assigned))

    def step(self, now: int) -> list[Passenger]:
        if self.door_timer:
            self.door_timer -= 1
            return []
        leaving = [p for p in self.riders if p.destination == self.floor]
        for passenger in leaving:
            self.riders.remove(passenger)
            self.door_timer = 2
        for passenger in list(self.assigned):
            if passenger.origin == self.floor and not self.is_full:
                passenger.boarded_at = now
                self.assigned.remove(passenger)
                self.riders.append(passenger)
                self.door_timer = 2
        if not self.door_timer:
            self._move()
        return leaving

    def _move(self) -> None:
        stops = [p.destination for p in self.riders]
        if not self.is_full:
            stops.extend(p.origin for p in self.assigned)
        if not stops:
            self.direction = Direction.IDLE
            return
        if not any((s - self.floor) * self.direction.value > 0 for s in stops):
            self.direction = Direction.UP if stops[0] > self.floor else Direction.DOWN
        self.floor += self.direction.value
        self.travelled += 1


def main() -> None:
    rng = random.Random(11)
    cars = [Car(name) for name in "ABCD"]
    delivered: list[Passenger] = []
    for now in range(SCALE):
        if rng.random() < 0.35:
            origin, destination = rng.sample(range(FLOORS), 2)
            passenger = Passenger(origin, destination, now)
            min(cars, key=lambda car: car.cost(passenger)).assigned.append(passenger)
        for car in cars:
            delivered.extend(car.step(now))
    waits = [p.boarded_at - p.called_at for p in delivered]
    print(f"delivered {len(delivered)} passengers")
    print(f"wait: mean {statistics.fmean(waits):.3f}, median {statistics.median(waits)}, max {max(waits)}")
    print(", ".join(f"{car.name}: {car.travelled} floors" for car in cars))


if __name__ == "__main__":
    main()
