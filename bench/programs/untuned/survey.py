"""Survey farm plots: fence them with convex hulls, clip them to a flood zone, count wells."""
import math
import random
from dataclasses import dataclass

SCALE = 3200


@dataclass(frozen=True, order=True)
class Point:
    east: float
    north: float

    def distance_to(self, other):
        return math.hypot(self.east - other.east, self.north - other.north)

    def towards(self, other, fraction):
        return Point(self.east + (other.east - self.east) * fraction,
                     self.north + (other.north - self.north) * fraction)


def turn(a, b, c):
    # Positive when c lies to the left of the line from a to b.
    return (b.east - a.east) * (c.north - a.north) - (b.north - a.north) * (c.east - a.east)


class Polygon:
    def __init__(self, corners):
        self.corners = list(corners)

    @classmethod
    def enclosing(cls, points):
        def chain(ordered):
            kept = []
            for point in ordered:
                while len(kept) >= 2 and turn(kept[-2], kept[-1], point) <= 0:
                    kept.pop()
                kept.append(point)
            return kept[:-1]

        points = sorted(points)
        return cls(chain(points) + chain(reversed(points)))

    def edges(self):
        for i, corner in enumerate(self.corners):
            yield self.corners[i - 1], corner

    @property
    def area(self):
        return sum(a.east * b.north - b.east * a.north for a, b in self.edges()) / 2

    @property
    def perimeter(self):
        return sum(a.distance_to(b) for a, b in self.edges())

    def __bool__(self):
        return len(self.corners) >= 3

    def __contains__(self, point):
        for a, b in self.edges():
            if turn(a, b, point) < 0:
                return False
        return True

    def __and__(self, window):
        result = self
        for a, b in window.edges():
            corners = []
            for p, q in result.edges():
                side_p, side_q = turn(a, b, p), turn(a, b, q)
                if (side_p < 0) != (side_q < 0):
                    corners.append(p.towards(q, side_p / (side_p - side_q)))
                if side_q >= 0:
                    corners.append(q)
            result = Polygon(corners)
        return result


def scatter(rng, centre, spread, count):
    return [Point(centre.east + rng.uniform(-spread, spread),
                  centre.north + rng.uniform(-spread, spread)) for _ in range(count)]


def main():
    rng = random.Random(66)
    village = Point(0.0, 0.0)
    flood_zone = Polygon.enclosing(scatter(rng, village, 700, 14))
    wells = scatter(rng, village, 1000, 40)
    fence = farmland = flooded = 0.0
    at_risk = watered = 0
    for centre in scatter(rng, village, 900, SCALE):
        plot = Polygon.enclosing(scatter(rng, centre, rng.uniform(60, 220), rng.randint(8, 40)))
        fence += plot.perimeter
        farmland += plot.area
        watered += any(well in plot for well in wells)
        overlap = plot & flood_zone
        if overlap:
            flooded += overlap.area
            if overlap.area > plot.area / 2:
                at_risk += 1
    print(f"{SCALE} plots, {farmland / 1e4:.2f} ha, {fence / 1000:.3f} km of fence")
    print(f"{flooded / farmland:.3%} of the land floods; {at_risk} plots at risk")
    print(f"{watered} plots have a well")


if __name__ == "__main__":
    main()
