import cmath
from math import inf, nan


def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


show(
    lambda: cmath.log(0),
    lambda: cmath.log(1,1),
    lambda: cmath.log(1,0),
    lambda: cmath.log(0,2),
    lambda: cmath.log(),
    lambda: cmath.exp(1000),
    lambda: cmath.sqrt('a'),
    lambda: cmath.rect(1,inf),
    lambda: cmath.polar(1.5e308+1.5e308j),
    lambda: cmath.atanh(1),
    lambda: cmath.isclose(1,1,rel_tol=-1),
    lambda: cmath.phase(1e300+1e-300j),
)


for name in "sqrt exp log log10 acos acosh asin asinh atan atanh cos cosh sin sinh tan tanh polar".split():
    print(name)
    for z in (0.5 - 2j, complex(-2, -0.0), 1e308 + 1j, complex(-inf, 2), complex(0, inf), complex(nan, 0)):
        show(lambda: getattr(cmath, name)(z))
