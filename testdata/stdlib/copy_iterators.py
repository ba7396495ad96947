import copy


rows = [[1], [2], [3]]
table = dict.fromkeys("abcd", rows[0])
del table["b"]
makers = [
    lambda: iter(rows), lambda: reversed(rows), lambda: iter((1, 2, 3)), lambda: iter("abc"), lambda: iter("éèê"), lambda: reversed("abc"),
    lambda: iter(b"abc"), lambda: iter(bytearray(b"abc")), lambda: iter(range(3)), lambda: iter(range(2**70, 2**70 + 3)),
    lambda: enumerate(rows), lambda: zip(rows, "abc"), lambda: map(len, rows), lambda: filter(None, rows),
    lambda: iter(table), lambda: iter(table.items()), lambda: reversed(table.values()), lambda: iter({1, 2, 3}),
]
for make in makers:
    for duplicate in copy.copy, copy.deepcopy:
        original = make()
        next(original)
        twin = duplicate(original)
        print(type(twin).__name__, list(twin), list(original), list(duplicate(original)))
print(next(copy.copy(iter(rows))) is rows[0], next(copy.deepcopy(iter(rows))) is rows[0])
