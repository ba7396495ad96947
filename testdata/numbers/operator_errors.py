B = 10**400


def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


show(
    lambda: 1/0,
    lambda: 1//0,
    lambda: 1%0,
    lambda: divmod(1,0),
    lambda: 1.0/0,
    lambda: 1.0//0,
    lambda: 1.0%0,
    lambda: divmod(1.0,0),
    lambda: 1j/0,
    lambda: 1/0j,
    lambda: 0**-1,
    lambda: 0.0**-1,
    lambda: 0j**-1,
    lambda: 0j**1j,
    lambda: 2.0**9999,
    lambda: (2+0j)**9999,
    lambda: (1e200+0j)**2,
    lambda: (-8)**.5,
    lambda: (-8.)**1000.5,
    lambda: B/1,
    lambda: B*1.0,
    lambda: B*1j,
    lambda: B**-1,
    lambda: 2**-B,
    lambda: 1<<-1,
    lambda: 1<<B,
    lambda: 1<<2**70,
    lambda: 0<<B,
    lambda: 1>>B,
    lambda: pow(2,3,0),
    lambda: pow(2,-1,4),
    lambda: pow(2.0,3,4),
    lambda: pow(2,3,4.0),
    lambda: pow(2j,3,4),
    lambda: pow(2,3,'a'),
    lambda: 1j//1,
    lambda: 1j<1,
    lambda: abs(1.5e308+1.5e308j),
)
