"""Each call site runs several times, so that its plan is used as well as made."""


def everything(a, /, b=2, *rest, c, d=4, **others):
    return a, b, rest, c, d, others


def only_named(*, a=1, b):
    return a, b


def spread(*args, **kwargs):
    return args, kwargs


class Box:
    def __init__(self, size, *more, colour="red", **extra):
        self.state = size, more, colour, extra

    def loose(*args, **kwargs):
        return len(args), kwargs


CALLS = [
    lambda: everything(1, c=3),
    lambda: everything(1, 2, 3, 4, d=5, c=6, z=7),
    lambda: everything(1, a=9, c=3, rest=0, others=1),
    lambda: everything(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, c=0),
    lambda: everything(1, c=1, e=2, f=3, g=4, h=5, i=6, j=7, k=8, m=9),
    lambda: everything(1, 2, b=3, c=4),
    lambda: everything(1, 2, 3, b=3, c=4),
    lambda: everything(a=1, c=2),
    lambda: everything(1),
    lambda: everything(),
    lambda: only_named(b=2),
    lambda: only_named(),
    lambda: only_named(1, b=2),
    lambda: only_named(b=2, c=3),
    lambda: spread(),
    lambda: spread(1, args=2, kwargs=3),
    lambda: Box(1, 2, colour="blue", weight=3).state,
    lambda: Box(1).state,
    lambda: Box(self=1),
    lambda: (lambda method: method(1, k=2))(Box(1).loose),
    lambda: dict({"a": 1, "b": 2}, b=3, c=4),
    lambda: dict([("a", 1)], self=2),
    lambda: dict({}, {}, a=1),
    lambda: dict(1, a=1),
    lambda: {}.update({}, {}),
    lambda: sorted(["b", "A", 1], key=str.lower),
    lambda: list.sort((), key=len),
    lambda: str.split(sep=","),
    lambda: str.split("a,b", sep=","),
]


def run(calls):
    for call in calls:
        seen = set()
        for _ in range(3):
            try:
                seen.add(repr(call()))
            except TypeError as error:
                seen.add(str(error))
        print(*seen)


run(CALLS)


def make(**defaults):
    def made(x, y=defaults.get("y"), *, z=defaults.get("z")):
        return x, y, z

    return made


print([made(x=0) for made in (make(), make(y=1), make(z=2))])


def keeps(**options):
    options["count"] = len(options)
    return options


print([keeps(a=i) for i in range(3)], [keeps() for _ in range(2)])


class Failure(Exception):
    code = "class"

    @property
    def checked(self):
        return self.hidden

    @checked.setter
    def checked(self, value):
        self.hidden = -value


class Logged(Failure):
    def __setattr__(self, name, value):
        print("set", name)


for kind in (Failure, Failure, Logged, Failure):
    error = kind("x")
    before = error.code
    error.code, error.checked, error.args = 1, 2, [3]
    print(before, error.code, error.args, vars(error))
    try:
        raise error
    except Failure as caught:
        pass
    try:
        caught
    except NameError as missing:
        print(missing)


def unbinds():
    for _ in range(2):
        try:
            raise Failure("y")
        except Failure as caught:
            pass
        try:
            print(caught)
        except UnboundLocalError as missing:
            print(missing)
    kept = 1
    pair = (kept, (kept := 2))
    kept = None
    del kept
    return pair


print(unbinds())
