# flags: --allow-dunder * --allow-dunder-attr *
B = 10**400
inf, nan = float("inf"), float("nan")


class I:
    def __index__(self):
        return 3


class Bad:
    def __int__(self):
        return "a"

    def __float__(self):
        return 1

    def __complex__(self):
        return 1


def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


show(
    lambda: (256).to_bytes(),
    lambda: (-1).to_bytes(),
    lambda: (1).to_bytes(-1),
    lambda: (1).to_bytes(1,'x'),
    lambda: (1).to_bytes(1,1),
    lambda: (1).to_bytes(1,'big',True),
    lambda: (-1).to_bytes(0,signed=True),
    lambda: int.from_bytes(1),
    lambda: int.from_bytes('a'),
    lambda: int.from_bytes([256]),
    lambda: int.from_bytes(),
    lambda: bool.from_bytes(b'a'),
    lambda: (1).__format__(1),
    lambda: (1).bit_length(1),
    lambda: round(1,1.0),
    lambda: round(1.5,1.0),
    lambda: round(nan),
    lambda: round(inf,1),
    lambda: round(1.7e308,-308),
    lambda: round(1.5,B),
    lambda: round(1,B),
    lambda: nan.as_integer_ratio(),
    lambda: inf.as_integer_ratio(),
    lambda: True.real,
    lambda: hash(1j),
    lambda: (1).__pow__(2,None),
    lambda: (1).__round__(None),
    lambda: (1j).__getnewargs__(),
)


show(
    lambda: (-B).bit_length(),
    lambda: B.bit_count(),
    lambda: (-129).to_bytes(2, 'little', signed=True),
    lambda: (-128).to_bytes(signed=True),
    lambda: (128).to_bytes(signed=True),
    lambda: int.from_bytes(b'\xff' * 9, signed=True),
    lambda: int.from_bytes([1, 2], 'little'),
    lambda: [round(n, -1) for n in (5, 15, 25, -25, 26)],
    lambda: round(B + 1, -399) == B,
    lambda: [round(x, 2) for x in (2.675, 0.125, 0.375, -0.001)],
    lambda: [round(x) for x in (0.5, 1.5, -2.5)],
    lambda: round(1250.0, -2),
    lambda: (0.1).as_integer_ratio(),
    lambda: (5e-324).hex(),
    lambda: float.fromhex('-0x1.8p3'),
    lambda: [hash(x) for x in (-1, 2**61, -B, 0.1, -1.5, 1e300, inf, 2.5 - 1j)],
    lambda: 2**53 + 1 > 2.0**53,
    lambda: B < inf,
    lambda: 2**70 == 2.0**70 == complex(2**70),
    lambda: (True & True, True | 2, True + True, -True),
    lambda: float('nan') in [float('nan')],
    lambda: nan in [nan],
    lambda: (-7 // 2, -7 % 2, 7.5 // -2, 7.5 % -2, divmod(-B, 10**399 * 3)[0]),
    lambda: (pow(3, -1, 7), pow(2, 10, -7), pow(7, B, 2**89 - 1)),
)
