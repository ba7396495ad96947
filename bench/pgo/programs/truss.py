"""Solve plane truss bridges by the stiffness method and resize their bars for stress."""
import math

SCALE = 65

E = 200e9        # Young's modulus, Pa
RHO = 7850.0     # density, kg/m^3
SMAX = 160e6     # allowable stress, Pa


def mesh(nb, w, h):
    x, y, bars = [], [], []
    for i in range(2 * nb + 1):
        x.append(0.5 * w * i)
        y.append(h * (i % 2))
        if i >= 1:
            bars.append((i - 1, i))
        if i >= 2:
            bars.append((i - 2, i))
    return x, y, bars


def cholsolve(A, b):
    n = len(b)
    L = [[0.0] * n for i in range(n)]
    for i in range(n):
        for j in range(i + 1):
            s = A[i][j]
            for k in range(j):
                s -= L[i][k] * L[j][k]
            if i == j:
                L[i][i] = math.sqrt(s)
            else:
                L[i][j] = s / L[j][j]
    u = b[:]
    for i in range(n):
        for k in range(i):
            u[i] -= L[i][k] * u[k]
        u[i] /= L[i][i]
    for i in range(n - 1, -1, -1):
        for k in range(i + 1, n):
            u[i] -= L[k][i] * u[k]
        u[i] /= L[i][i]
    return u


def analyse(x, y, bars, area, load):
    n = 2 * len(x)
    K = [[0.0] * n for i in range(n)]
    f = [0.0] * n
    geo = []
    for m, (p, q) in enumerate(bars):
        ln = math.hypot(x[q] - x[p], y[q] - y[p])
        c, s = (x[q] - x[p]) / ln, (y[q] - y[p]) / ln
        dof, t = [2*p, 2*p + 1, 2*q, 2*q + 1], [-c, -s, c, s]
        geo.append((ln, dof, t))
        for i in range(4):
            for j in range(4):
                K[dof[i]][dof[j]] += E * area[m] / ln * t[i] * t[j]
        f[2*p + 1] -= 4.905 * RHO * area[m] * ln
        f[2*q + 1] -= 4.905 * RHO * area[m] * ln
    for i in range(1, n, 4):
        f[i] -= load
    for i in (0, 1, n - 1):      # pin and roller, by penalty
        K[i][i] += 1e20
    u = cholsolve(K, f)
    sig = [E / ln * sum(t[i] * u[dof[i]] for i in range(4)) for ln, dof, t in geo]
    mass = sum(RHO * area[m] * geo[m][0] for m in range(len(bars)))
    return sig, mass, -min(u)


def main():
    tmass = tsag = 0.0
    best = (math.inf, 0.0)
    for case in range(SCALE):
        h = 2.0 + 5.0 * case / SCALE
        x, y, bars = mesh(12, 4.0, h)
        area = [0.01] * len(bars)
        for it in range(4):
            sig, mass, sag = analyse(x, y, bars, area, 6e4)
            area = [max(2e-4, a * abs(s) / SMAX) for a, s in zip(area, sig)]
        tmass += mass
        tsag += sag
        best = min(best, (mass, h))
    print("mean mass {:12.3f} kg".format(tmass / SCALE))
    print("mean sag  {:12.4f} mm".format(1e3 * tsag / SCALE))
    print("lightest  {:12.3f} kg at depth {:.2f} m".format(*best))


main()
