# CI plants a fault in the fast path of max, and expects this program to catch it.
values = [-2**63, -1, 0, 7, 2**63 - 1, 2**63, True, 0.5]
for x in values:
    print([(min(x, y), max(x, y), max(y, 3, x)) for y in values])
