import math


class Box:
    def __init__(self):
        self.width = 1

    def area(self):
        return width


def fail(*actions):
    try:
        actions[0]()
    finally:
        if actions[1:]:
            fail(*actions[1:])


def spread():
    result = sorted([1, "a"],
        key=None,
        reverse=False,
    )


fail(Box().area, lambda: math.sqr(2), lambda: json.dumps(1), lambda: prnt(1), spread, lambda: Box().widht)
