def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


class Point:
    __match_args__ = ("x", "y")
    def __init__(self, x, y): self.x, self.y = x, y
class Color:
    RED = "r"
def describe(value):
    match value:
        case None | True: return "singleton"
        case 0 | -1 | 2.5 | 1 + 2j: return "number"
        case "text" | b"bytes": return "literal"
        case Color.RED: return "dotted"
        case []: return "empty"
        case [x]: return "one", x
        case (1, *rest): return "rest", rest
        case [first, *_, "end" as last]: return "ends", first, last
        case [[a, b], {"k": c}] | [c, (b, a)]: return "either", a, b, c
        case [*init, 9, z]: return "init", init, z
        case [_, _]: return "pair"
        case {"kind": "a", "n": int(n), **others}: return "mapping", n, others
        case {1: one, Color.RED: red}: return "keys", one, red
        case {}: return "any mapping"
        case Point(0, 0): return "origin"
        case Point(x, y=y) if x == y: return "diagonal", x
        case Point(z=_): return "never"
        case Point(y=Point() | [_, *_] as inner): return "nested", type(inner).__name__
        case bool(b) | float(b): return "self", b
        case int() as n if n > 100: return "big"
        case str(s): return "string", s
        case _: return "other"
for value in (None, True, 1, False, -1, 2.5, 1 + 2j, "text", b"bytes", "r", [], (), range(1), [1, 2, 3], [0, 5, "end"],
              [[1, 2], {"k": 3}], [4, [5, 6]], [7, 8, 9, 10], [7, 8], [7, 8, 7], {"kind": "a", "n": 1, "z": 2},
              {"kind": "a", "n": "1"}, {1.0: 1, "r": 2}, Point(0, 0), Point(2, 2), Point(1, [1]), Point(1, 2), 1.5, 101,
              "ab", b"ab", bytearray(b"a"), {1}, iter([])):
    print(describe(value))

a = b = "unset"
match [1, 2]:
    case [a, 3]: pass
    case [b, _] if b > 5: pass
print(a, b)
match 1, 2:
    case x, y: print(x, y)
for i in range(4):
    match i:
        case 0: continue
        case 2: break
    print("after", i)
class InClass:
    match {"k": [1, 2]}:
        case {"k": [head, *tail]} as whole: pass
print(InClass.head, InClass.tail, InClass.whole)
def captured(v):
    match v:
        case [x, y] if (lambda: x)(): return lambda: (x, y)
print(captured([1, 2])(), captured([0, 2]))
class Defaulting(dict):
    def __missing__(self, key): return 0
class Items(list): pass
print(describe(Defaulting(a=1, b=2)), describe(Items([5])))
match = case = 1
print(match, case)

def positional(cls, value):
    match value:
        case cls(a, b): return a, b
class NoArgs: pass
class ListArgs: __match_args__ = ["a", "b"]
class BadArgs: __match_args__ = (1, 2)
class Repeats:
    __match_args__ = ("a", "a")
    a = 1
class Raises:
    __match_args__ = ("a", "b")
    @property
    def a(self): raise ValueError("property")
for cls in NoArgs, ListArgs, BadArgs, Repeats, Raises, int:
    attempt(positional, cls, cls())
attempt(positional, len, 1)
def repeated_key(value):
    match value:
        case {"r": 1, Color.RED: 2}: pass
attempt(repeated_key, {"r": 1, "s": 2})
