def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


name, n, width = "é", 3.14159, 8
print(f"", f"plain", f"{name}", f"{name!r}{name!s}{name!a}", f"{{{n}}}", f"{n:.2f}|{n:{width}.{1 + 2}}|{name!r:>{width}}")
print(f"{n=}", f"{ n = :.1f}", f"{name=!s}", f"{1 + 1=}", f"{n:}", f"{"nested" + f"{'!' * 2}"}", f"{'\n'.join('ab')!r}")
print("a" f"{1}" "b" f"{2}", rf"\{1}\n", f"{(lambda: 1)()}{(w := 2)}{w}{1 != 2}{ {1: 2}[1] }{1, 2}{*'ab',}")
print(f"""{
    n  # a comment
    :.0f}
""", f"{255:#x} {1234567:,} {0.5:.0%} {None} {True:d} {[1]}")
class Formats:
    def __format__(self, spec): return f"<{spec}>"
    def __str__(self): return "str"
    def __repr__(self): return "repr"
v = Formats()
print(f"{v} {v:a{1}b} {v!s} {v!r:^8} {v=} {v=:}")
class BadFormat:
    def __format__(self, spec): return 1
class Text(str): pass
attempt(lambda: f"{BadFormat()}")
attempt(lambda: f"{name:d}")
attempt(lambda: f"{[]:>3}")
attempt(lambda: f"{None:>3}")
def log(v):
    print("evaluate", v)
    return v
print(f"{log(1):{log(2)}}{log(3)}", type(f"{Text('a')}").__name__)
items = []
print(f"{items}{items.append(1)}{items}")
