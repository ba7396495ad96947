"""Keywords that fall where positional arguments would, at a site that meets several callees."""


def plain(a, b, c=3):
    return a, b, c


def swapped(b, a):
    return a, b


def short(a, b, c):
    return a, b, c


def only(a, /, b):
    return a, b


def named(a, *, b):
    return a, b


def lazy(a, b):
    yield a, b


class Box:
    def __init__(self, a, b):
        print("made", a, b)

    def method(self, a, b=0):
        return a, b


callees = [plain, swapped, short, only, named, lazy, Box, Box(0, 0).method]


def first(callee):
    return callee(a=1, b=2)


def second(callee):
    return callee(1, b=2)


def third(callee):
    return callee(a=1, b=2)


for site, order in (first, callees), (second, callees[2:] + callees), (third, callees[::-1]):
    for callee in order * 2:
        try:
            result = site(callee)
        except TypeError as e:
            result = e
        print(list(result) if callee is lazy else "box" if callee is Box else result)
