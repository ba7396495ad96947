from collections import namedtuple


def show(case):
    try:
        print(repr(case()))
    except Exception as e:
        print(type(e).__name__, e)


Point = namedtuple("Point", "x, y z", defaults=[0])
p = Point(1, y=2)
show(lambda: (Point, p, p.x, p[1], tuple(p), p == (1, 2, 0), hash(p) == hash((1, 2, 0)), p + (1,), Point._fields, Point._field_defaults, p._asdict()))
show(lambda: p._replace(z=5))
show(lambda: p._replace(w=5))
show(lambda: Point._make("abc"))
show(lambda: Point._make([1]))
show(lambda: setattr(p, "x", 1))
show(lambda: setattr(p, "w", 1))
show(lambda: p.w)
show(lambda: Point.x)
show(lambda: Point())
show(lambda: Point(1, 2, 3, 4))
show(lambda: Point(1, x=1))
show(lambda: Point(1, 2, w=1))
show(lambda: namedtuple("P", "a a"))
show(lambda: namedtuple("P", "_a"))
show(lambda: namedtuple("P", "def"))
show(lambda: namedtuple("P", ["a b"]))
show(lambda: namedtuple("1", ""))
show(lambda: namedtuple("P", "a", defaults=[1, 2]))
show(lambda: namedtuple("P"))
show(lambda: namedtuple("P", "a def a _b", rename=True)._fields)
show(lambda: namedtuple("P", "", module="m"))
show(lambda: namedtuple("P", [])())
show(lambda: namedtuple("P", "count index")(1, 2).count)


class Vector(Point):
    def length(self):
        return abs(self.x) + abs(self.y)


show(lambda: (Vector(3, -4), Vector(3, -4)._replace(x=1).length(), sorted([Vector(2, 1), Point(1, 5)])))
match p:
    case Point(x, y):
        print(x, y)
