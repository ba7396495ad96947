"""Dig roguelike dungeon levels and send a torch-bearing hero to fight through them."""
import random
from collections import deque

SCALE = 100

W, H = 48, 24
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
BESTIARY = [
    {"name": "rat", "hp": 4, "bite": 2, "gold": 1},
    {"name": "goblin", "hp": 9, "bite": 4, "gold": 6},
    {"name": "troll", "hp": 22, "bite": 7, "gold": 25},
]
dice = random.Random(1980)


def dig():
    grid = [["#"] * W for _ in range(H)]
    centres = []
    for _ in range(25):
        w, h = dice.randint(4, 9), dice.randint(3, 5)
        left, top = dice.randint(1, W - w - 1), dice.randint(1, H - h - 1)
        if any("." in row[left - 1:left + w + 1] for row in grid[top - 1:top + h + 1]):
            continue
        for y in range(top, top + h):
            grid[y][left:left + w] = "." * w
        centres.append((left + w // 2, top + h // 2))
    # corridors: across, then up or down
    for (x1, y1), (x2, y2) in zip(centres, centres[1:]):
        for x in range(min(x1, x2), max(x1, x2) + 1):
            grid[y1][x] = "."
        for y in range(min(y1, y2), max(y1, y2) + 1):
            grid[y][x2] = "."
    return ["".join(row) for row in grid], centres


def route(grid, start, goal):
    came_from = {start: None}
    frontier = deque([start])
    while goal not in came_from:
        x, y = here = frontier.popleft()
        for dx, dy in STEPS:
            there = (x + dx, y + dy)
            if grid[y + dy][x + dx] != "#" and there not in came_from:
                came_from[there] = here
                frontier.append(there)
    path = []
    while goal != start:
        path.append(goal)
        goal = came_from[goal]
    return path[::-1]


def torchlight(grid, x, y, reach=3):
    lit = set()
    for edge in range(-reach, reach + 1):
        for dx, dy in ((edge, -reach), (edge, reach), (-reach, edge), (reach, edge)):
            for i in range(1, reach + 1):
                cx, cy = x + round(dx * i / reach), y + round(dy * i / reach)
                lit.add((cx, cy))
                if grid[cy][cx] == "#":
                    break
    return lit


def fight(hero, monster):
    while True:
        match dice.randint(1, 20):
            case 20:
                monster["hp"] -= 12
            case roll if roll > 6:
                monster["hp"] -= dice.randint(2, 7)
        if monster["hp"] <= 0:
            hero["gold"] += monster["gold"]
            hero["slain"][monster["name"]] = hero["slain"].get(monster["name"], 0) + 1
            return
        hero["hp"] -= dice.randint(0, monster["bite"])
        if hero["hp"] <= 0:
            hero.update(hp=40, gold=hero["gold"] // 2, deaths=hero["deaths"] + 1)


def play():
    hero = {"hp": 40, "gold": 0, "deaths": 0, "slain": {}}
    walked = mapped = 0
    for _ in range(SCALE):
        grid, rooms = dig()
        monsters = {room: dict(dice.choice(BESTIARY)) for room in rooms[1:]}
        position, known = rooms[0], set()
        while monsters:
            target = min(monsters, key=lambda m: abs(m[0] - position[0]) + abs(m[1] - position[1]))
            for position in route(grid, position, target):
                known |= torchlight(grid, *position)
                walked += 1
                if position in monsters:
                    fight(hero, monsters.pop(position))
        mapped += len(known)
        hero["hp"] = min(40, hero["hp"] + 25)
    print("walked %d squares and mapped %d" % (walked, mapped))
    print("gold %(gold)d, deaths %(deaths)d, hit points %(hp)d" % hero)
    print("slain:", sorted(hero["slain"].items()))


play()
