import statistics as s
from decimal import Decimal
from fractions import Fraction


def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()))
        except Exception as e:
            print(type(e).__name__, e)


samples = [[1, 2, 2, 7], [0.1, 0.2, 0.7, 1e9, 3.5], [Fraction(1, 3), Fraction(1, 2), 4], [Decimal("1.5"), Decimal("2.25"), Decimal(7)]]
for data in samples:
    for f in (s.mean, s.fmean, s.harmonic_mean, s.median, s.median_low, s.median_high, s.median_grouped, s.mode,
              s.variance, s.pvariance, s.stdev, s.pstdev, s.quantiles):
        print(repr(f(data)), end=" ")
    print(round(s.geometric_mean(data), 9), s.quantiles(data, n=3, method="inclusive"))
x, y = [1, 2, 3, 4, 5], [2.5, 4.1, 4.1, 8.0, 9.9]
print(s.covariance(x, y), s.correlation(x, y), s.correlation(x, y, method="ranked"), s.linear_regression(x, y))
print(s.multimode("abbcc"), s.fmean(x, y), s.variance(x, 2.5), s.mean(iter(x)), s.kde(y, 1.5)(4), s.kde(y, 2, "triangular", cumulative=True)(5))
iq = s.NormalDist(100, 15)
print(iq.cdf(130), iq.pdf(90), iq.inv_cdf(0.99), iq.zscore(70), iq.quantiles(), iq.overlap(s.NormalDist(90, 9)))
print(iq + iq, 2 * iq - 1, iq.samples(2, seed=1), s.NormalDist.from_samples(y), iq == s.NormalDist(100.0, 15.0))
show(
    lambda: s.mean([]), lambda: s.mean(["1"]), lambda: s.stdev([1]), lambda: s.median([]), lambda: s.mode([]),
    lambda: s.harmonic_mean([1, -1]), lambda: s.harmonic_mean([1, 0]), lambda: s.correlation([1, 1], [1, 2]),
    lambda: s.quantiles(x, method="x"), lambda: s.NormalDist(0, -1), lambda: iq.inv_cdf(1), lambda: s.mean([1, float("inf")]),
)
