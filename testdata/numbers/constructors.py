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
    lambda: int([]),
    lambda: int(1j),
    lambda: int('1',1),
    lambda: int('1',B),
    lambda: int(1,2),
    lambda: int(base=2),
    lambda: int(x=1),
    lambda: int('1',2.0),
    lambda: int(nan),
    lambda: int(inf),
    lambda: int(Bad()),
    lambda: int(b'x'),
    lambda: int(bytearray(b'x')),
    lambda: int('\x1c1'),
    lambda: int('é'),
    lambda: float('\x1c1'),
    lambda: float([]),
    lambda: float(1j),
    lambda: float('x'),
    lambda: float(b'x'),
    lambda: float(1,2),
    lambda: float(x=1),
    lambda: float(Bad()),
    lambda: bool(1,2),
    lambda: bool(x=1),
)


show(
    lambda: complex([]),
    lambda: complex('1',2),
    lambda: complex(1,'2'),
    lambda: complex(1,[]),
    lambda: complex([],1),
    lambda: complex(Bad()),
    lambda: complex(b'1'),
    lambda: complex(1j,1j),
    lambda: complex(imag=2),
    lambda: complex(1,2,3),
    lambda: complex(real=1j),
    lambda: complex.from_number('1'),
    lambda: float.from_number('1'),
    lambda: float.fromhex(1),
)


show(
    lambda: int(),
    lambda: int(' -1_000 '),
    lambda: int('0x_ff', 0),
    lambda: int('z', 36),
    lambda: int('010', 0),
    lambda: int('١٢٣'),
    lambda: int(b'12'),
    lambda: int(I()),
    lambda: int(-2.9),
    lambda: int(1e30),
    lambda: int('1' * 4301),
    lambda: str(10**4300),
    lambda: len(str(10**4299)),
    lambda: int('f' * 5000, 16).bit_length(),
    lambda: float(),
    lambda: float(' -1_0.5e-1\n'),
    lambda: float('-Infinity'),
    lambda: float(I()),
    lambda: float(B),
    lambda: complex('(1-2j)'),
    lambda: complex('j'),
    lambda: complex('1 + j'),
    lambda: complex(I(), 2.5),
    lambda: bool([]),
    lambda: bool(B),
)
