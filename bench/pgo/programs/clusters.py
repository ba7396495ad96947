"""k-means and a line of best fit, in the style of a notebook."""
import math
import random

SCALE = 2500
random.seed(3)
points = [[random.gauss(c, 2.5) for c in random.choice([(0, 0, 0), (5, 5, 1), (9, 0, 4)])] for _ in range(SCALE)]


def distance(a, b):
    return math.sqrt(sum((x - y) ** 2 for x, y in zip(a, b)))


centres = points[:5]
for _ in range(25):
    groups = [[] for _ in centres]
    for point in points:
        distances = [distance(point, centre) for centre in centres]
        groups[distances.index(min(distances))].append(point)
    centres = [[sum(column) / len(column) for column in zip(*group)] for group in groups]
slope = intercept = 0.0
for _ in range(150):
    errors = [(slope * x + intercept - z, x) for x, _, z in points]
    slope -= 0.01 * sum(e * x for e, x in errors) / len(points)
    intercept -= 0.01 * sum(e for e, _ in errors) / len(points)
print(sorted(map(len, groups)), round(slope, 4), round(intercept, 4))
