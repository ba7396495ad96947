def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as e:
            print(type(e).__name__, e)


from string.templatelib import Interpolation, Template, convert

x, w = 3.14159, 2
t = t"a{x!r:.{w}f}{w}b{x=}"
attempt(lambda: t, lambda: list(t), lambda: t.values, lambda: (t"a{w}b" + t"c").strings, lambda: t + "s",
        lambda: Template("a", "b", Interpolation(1), Interpolation(2, "two", "s", ">3")), lambda: Template(1),
        lambda: Interpolation(1, "a", "z"), lambda: Interpolation(1, 2), lambda: Interpolation(1, "a", 3),
        lambda: [convert("é", c) for c in (None, "s", "r", "a")], lambda: convert(1, "q"))
match t.interpolations[0]:
    case Interpolation(value, expression, conversion, spec):
        print(value, expression, conversion, spec)
