"""The game of life on a set of cells."""
from collections import Counter
from itertools import product

SCALE = 900
OFFSETS = [offset for offset in product((-1, 0, 1), repeat=2) if any(offset)]


def step(cells):
    counts = Counter((x + dx, y + dy) for x, y in cells for dx, dy in OFFSETS)
    return {cell for cell, n in counts.items() if n == 3 or n == 2 and cell in cells}


cells, sizes = {(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)}, []
for _ in range(SCALE):
    cells = step(cells)
    sizes.append(len(cells))
xs, ys = zip(*cells)
print(max(sizes), max(xs) - min(xs), max(ys) - min(ys))
