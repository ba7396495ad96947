"""Plan courier rounds on a city street grid using A* distances and 2-opt improvement."""
import heapq
import random
from collections import namedtuple
from itertools import combinations, pairwise

SCALE = 90

CITY_SIZE = 20
STOPS_PER_ROUND = 8

Street = namedtuple("Street", ["to", "seconds"])


def build_city(rng):
    # Step 1: join every junction to its neighbours, with a few congested streets.
    city = {(x, y): [] for x in range(CITY_SIZE) for y in range(CITY_SIZE)}
    for x, y in city:
        for neighbour in ((x + 1, y), (x, y + 1)):
            if neighbour in city:
                seconds = rng.randint(30, 50) * (3 if rng.random() < 0.15 else 1)
                city[x, y].append(Street(neighbour, seconds))
                city[neighbour].append(Street((x, y), seconds))
    return city


def travel_time(city, start, goal):
    # Step 2: find the quickest way between two junctions.
    def estimate(junction):
        return 30 * (abs(junction[0] - goal[0]) + abs(junction[1] - goal[1]))

    best_times = {start: 0}
    frontier = [(estimate(start), 0, start)]
    while frontier:
        _, elapsed, junction = heapq.heappop(frontier)
        if junction == goal:
            return elapsed
        if elapsed > best_times[junction]:
            continue
        for street in city[junction]:
            arrival = elapsed + street.seconds
            if arrival < best_times.get(street.to, float("inf")):
                best_times[street.to] = arrival
                heapq.heappush(frontier, (arrival + estimate(street.to), arrival, street.to))
    return None


def plan_round(city, depot, stops):
    # Step 3: visit the nearest stop first, then untangle the route.
    times = {}
    for a, b in combinations([depot, *stops], 2):
        times[a, b] = times[b, a] = travel_time(city, a, b)

    def duration(route):
        return sum(times[leg] for leg in pairwise(route))

    route, remaining = [depot], list(stops)
    while remaining:
        nearest = min(remaining, key=lambda stop: times[route[-1], stop])
        remaining.remove(nearest)
        route.append(nearest)
    route.append(depot)
    greedy = duration(route)

    improved = True
    while improved:
        improved = False
        for i, j in combinations(range(1, len(route)), 2):
            candidate = route[:i] + route[i:j][::-1] + route[j:]
            if duration(candidate) < duration(route):
                route, improved = candidate, True
    return {"greedy": greedy, "final": duration(route), "route": route}


def main():
    rng = random.Random(404)
    city = build_city(rng)
    depot = (CITY_SIZE // 2, CITY_SIZE // 2)
    addresses = [junction for junction in city if junction != depot]
    plans = [plan_round(city, depot, rng.sample(addresses, STOPS_PER_ROUND)) for _ in range(SCALE)]

    for stage in ("greedy", "final"):
        minutes, seconds = divmod(sum(plan[stage] for plan in plans), 60)
        print(f"{stage.title()} driving time: {minutes} min {seconds} s")
    longest = max(plans, key=lambda plan: plan["final"])
    print("Longest round:", " > ".join(f"{x},{y}" for x, y in longest["route"]))


if __name__ == "__main__":
    main()
