class N(int):
    def __radd__(self, other):
        return "reflected"


class X(float):
    def __str__(self):
        return "an X"


class Z(complex):
    pass


def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


show(
    lambda: (N(5), N('ff', 16), N(2**70)),
    lambda: [type(v).__name__ for v in (N(1) + 1, +N(1), N(1).real, int(N(1)), round(N(1)), N.from_bytes(b'a'))],
    lambda: 1 + N(2),
    lambda: {5: 'five'}[N(5)],
    lambda: 'abc'[N(1)],
    lambda: (X(1.5), f'{X(1.5)}', f'{X(1.5):.2f}', X('2') * 2),
    lambda: [type(v).__name__ for v in (X.fromhex('1'), X.from_number(1), float(X(1)), Z.from_number(1), Z(1) * 2)],
    lambda: format(N(1), 's'),
    lambda: type('Sub', (bool,), {}),
)
