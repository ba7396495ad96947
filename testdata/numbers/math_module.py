import math
from math import *

B = 10**400


class I:
    def __index__(self):
        return 3


def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


show(
    lambda: sqrt(-1),
    lambda: sqrt('a'),
    lambda: sqrt(),
    lambda: sqrt(x=1),
    lambda: log(0),
    lambda: log(0.0),
    lambda: log(-1.5),
    lambda: log(-B),
    lambda: log(2,1),
    lambda: log(2,0),
    lambda: log(),
    lambda: log(1,2,3),
    lambda: log(-inf),
    lambda: log('a'),
    lambda: log2(0),
    lambda: log10(-1.),
    lambda: log1p(-1),
    lambda: acos(2),
    lambda: asin(2),
    lambda: acosh(0),
    lambda: atanh(1),
    lambda: sin(inf),
    lambda: cos(inf),
    lambda: tan(inf),
    lambda: exp(1000),
    lambda: gamma(0),
    lambda: gamma(-1),
    lambda: gamma(-inf),
    lambda: gamma(200),
    lambda: lgamma(0),
    lambda: lgamma(1e308),
    lambda: math.pow(0,-1),
    lambda: math.pow(-1,.5),
    lambda: math.pow(10,400),
    lambda: math.pow(0,-inf),
    lambda: math.pow(1),
    lambda: fmod(1,0),
    lambda: fmod(inf,1),
    lambda: remainder(1,0),
    lambda: ldexp(1,1.0),
    lambda: ldexp(1,B),
    lambda: ldexp(1,-B),
    lambda: floor('a'),
    lambda: floor(I()),
    lambda: trunc('a'),
    lambda: trunc(I()),
    lambda: factorial(-1),
    lambda: factorial(1.0),
    lambda: factorial(B),
    lambda: factorial(-B),
    lambda: isqrt(-1),
    lambda: comb(-1,1),
    lambda: comb(1,-1),
    lambda: comb(B,B//2),
    lambda: perm(-1,1),
    lambda: perm(1,-1),
    lambda: perm(-1),
    lambda: perm(B,B),
    lambda: perm(),
    lambda: gcd(1.0),
    lambda: lcm(0,1.0),
    lambda: fsum([inf,-inf]),
    lambda: fsum([1e308,1e308]),
    lambda: fsum([-0.0]),
    lambda: fsum(['a']),
    lambda: dist([1],[1,2]),
    lambda: dist(1,2),
    lambda: hypot('a'),
    lambda: hypot(1.7e308,1.7e308),
    lambda: hypot(x=1),
    lambda: sumprod([1],[1,2]),
    lambda: sumprod([],[]),
    lambda: prod(),
    lambda: prod([1],2),
    lambda: isclose(1,2,3),
    lambda: isclose(1,2,rel_tol=-1),
    lambda: nextafter(1,2,steps=-1),
    lambda: nextafter(1,2,3),
    lambda: fma(inf,0,1),
    lambda: fma(1e308,10,1),
    lambda: ulp(1.7976931348623157e308),
    lambda: modf(inf),
    lambda: frexp(inf),
    lambda: degrees(1e308),
)


show(
    lambda: [f(0.5) for f in (sqrt, exp, exp2, expm1, log, log2, log10, log1p)],
    lambda: [round(f(0.5), 14) for f in (cbrt, gamma, lgamma, erf, erfc)],
    lambda: [f(0.5) for f in (sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, atanh, degrees, radians)],
    lambda: (sin(pi), cos(1e22), atan2(-0.0, -1), log(B), log(1000, 10), log10(1000)),
    lambda: (factorial(25), comb(100, 50), comb(3, 5), perm(30, 20), isqrt(B - 1) % 1000, isqrt(2**63 - 1)),
    lambda: (gcd(), gcd(-12, 18, B), lcm(), lcm(4, -6, 2**70)),
    lambda: (fsum([0.1] * 10), fsum([1e100, 1, -1e100]), fsum([1e-16, 1, 1e16])),
    lambda: (sumprod([1, 2], [3, 4]), sumprod([0.1] * 10, [1] * 10), prod(range(1, 25)), prod([], start='a')),
    lambda: (hypot(), hypot(3, 4, 12), hypot(nan, inf), dist((0, 0), [1, 1])),
    lambda: (floor(-0.5), ceil(1e20), trunc(-2.5), modf(-2.5), frexp(8), remainder(5, 2), fmod(-5, 3)),
    lambda: (nextafter(0, -1), nextafter(1, 2, steps=3), ulp(1), isclose(1, 1 + 1e-10), isclose(0, 1e-10)),
)
