"""Ray-trace frames of shiny spheres circling above a chequered floor."""
import math

SCALE = 62
WIDTH, HEIGHT = 40, 24


class Vec:
    __slots__ = ("x", "y", "z")

    def __init__(self, x, y, z):
        self.x, self.y, self.z = x, y, z

    def __add__(self, other):
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other):
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, k):
        return Vec(self.x * k, self.y * k, self.z * k)

    def dot(self, other):
        return self.x * other.x + self.y * other.y + self.z * other.z

    def unit(self):
        return self * (1 / math.sqrt(self.dot(self)))


class Shape:
    def __init__(self, shine):
        self.shine = shine

    def albedo(self, point):
        return 0.8


class Sphere(Shape):
    def __init__(self, centre, radius, shine):
        super().__init__(shine)
        self.centre = centre
        self.radius = radius

    def hit(self, origin, direction):
        offset = self.centre - origin
        along = offset.dot(direction)
        gap = self.radius ** 2 - offset.dot(offset) + along * along
        if along < 0 or gap < 0:
            return None
        return along - math.sqrt(gap)

    def normal(self, point):
        return (point - self.centre).unit()


class Floor(Shape):
    def hit(self, origin, direction):
        return -origin.y / direction.y if direction.y < -1e-9 else None

    def normal(self, point):
        return Vec(0.0, 1.0, 0.0)

    def albedo(self, point):
        return 0.9 if (math.floor(point.x) + math.floor(point.z)) % 2 else 0.2


SUN = Vec(-0.5, 1.0, -0.6).unit()


def trace(scene, origin, direction, bounces=2):
    nearest, distance = None, math.inf
    for shape in scene:
        t = shape.hit(origin, direction)
        if t is not None and t < distance:
            nearest, distance = shape, t
    if nearest is None:
        return 0.3 + 0.4 * direction.y
    point = origin + direction * (distance - 1e-6)
    normal = nearest.normal(point)
    light = 0.1
    if all(shape.hit(point, SUN) is None for shape in scene):
        light += max(0.0, normal.dot(SUN)) * nearest.albedo(point)
    if bounces and nearest.shine:
        mirrored = direction - normal * (2 * direction.dot(normal))
        light += nearest.shine * (trace(scene, point, mirrored, bounces - 1) - light)
    return light


def render(angle):
    scene = [Floor(shine=0.0), Sphere(Vec(0.0, 1.0, 4.0), 1.0, shine=0.6)]
    for phase in (angle, angle + math.pi):
        scene.append(Sphere(Vec(1.8 * math.cos(phase), 0.5, 4 + 1.8 * math.sin(phase)), 0.5, 0.2))
    eye = Vec(0.013, 1.31, 0.007)
    return [[trace(scene, eye, Vec(col / WIDTH - 0.5, 0.25 - row / WIDTH, 0.8).unit())
             for col in range(WIDTH)] for row in range(HEIGHT)]


if __name__ == "__main__":
    exposure = 0.0
    for frame in range(SCALE):
        image = render(frame * 0.13)
        exposure += sum(map(sum, image))
    for line in image[4::5]:
        print("".join(".,:-=+*#%@"[min(9, int(value * 10))] for value in line))
    print(f"exposure over {SCALE} frames: {exposure:.3f}")
