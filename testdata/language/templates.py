def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


name, width = "World", 6
t = t"Hello {name!r:>{width}}, {1 + 1}{name}!"
print(type(t).__name__, t.strings, t.values)
for part in t:
    if isinstance(part, str):
        print("text", repr(part))
    else:
        print(type(part).__name__, part.value, repr(part.expression), part.conversion, repr(part.format_spec))
print(t"", t"only", t"{name}", sep="\n")
print(t"{name=}", t"{ name :x}", t"a" t"{1}" t"b", rt"\n{1}", sep="\n")
joined = t"a{1}b" + t"c{2}"
print(joined.strings, joined.values, list(t""), t"a" == t"a")
attempt(lambda: t"a" + "b")
attempt(lambda: "a" + t"b")
try:
    t.strings = ()
except AttributeError:
    print("read-only")
Interpolation = type(t.interpolations[0])
match t.interpolations[0]:
    case Interpolation(value, expression, conversion, spec):
        print(value, expression, conversion, spec)
