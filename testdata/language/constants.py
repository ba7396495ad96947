def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


print(-1, +2, ~3, -(-4), not 0, not "", -0.0, -1.5, -1j, 1 + 2j, -True, ..., None)
print(7 // 2, -7 // 2, 7 // -2, -7 % 3, 7 % -3, 7 / 2, 2 ** 10, 2 ** -1, (-2) ** 3, 0 ** 0, -2 ** 2)
print(1 << 62, 1 << 63, 1 << 64, -1 >> 70, -5 & 3, -5 | 3, -5 ^ 3, 10 ** 30, 3037000500 * 3037000500)
print(9223372036854775807 + 1, -9223372036854775808, -9223372036854775808 - 1, -(-9223372036854775808))
print(0.1 + 0.2, 1 - 0.9, 3 * 1.1, 1e308 * 10, 1e999 - 1e999, 9007199254740993 / 1, 9007199254740993 + 0.0, 0 / -5)
print("ab" + "c", "ab" * 2, 2 * "ab", "ab" * -1, b"a" + b"b", (1, 2) + (3,), len("-" * 1000))
print((0, 0.0, -0.0, False, 0j, "", b""), (1,), (1.0,), (True,), ((1, 2), (1, 2)), ())
for f in (lambda: 1 / 0, lambda: 1 // 0, lambda: 1 % 0, lambda: 1.0 / 0, lambda: 1 << -1, lambda: 0 ** -1,
          lambda: "a" + b"b", lambda: "a" + 1, lambda: -"a", lambda: ~1.5, lambda: 1 @ 2, lambda: 1.5 & 1):
    attempt(f)
def fresh():
    return [1, 2, 3], {1, 2, 3}
fresh()[0].append(4)
fresh()[1].add(4)
print(fresh())
eight = 8
print({8, 0}, {8, 0, 16, 24, 32}, {eight, 0, 16, 24, 32}, [n for n in {8, 0, 16, 24, 32}], {8, 0, 16, *[24, 32]})
print({-1, -2, 7, 15, 23, 100, 1000}, {(1, 2), (2, 1), (0, 0)}, {1.5, 2, -3.25}, {1, 1.0, True})
print(0x_ff, 0o17, 0b101, 1_000, 1e3, .5, 5., "\N{BULLET}\x41\101\u00e9", r"\n", "a" "b", b"\xff" rb"\0")
