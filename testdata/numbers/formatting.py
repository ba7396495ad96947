

def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


for spec in ('', '010,', '_x', '#012_b', '*^+12', '=+9', '.3', '#.0f', '.2%', 'z.1f', '.8,e', '020,.6_f', 'G', 'n', 'c', ',_', '.', 'dd'):
    print(repr(spec))
    for value in (-1234, 2**70, True, -0.04, 12345.678, 1e16, float('inf'), 1 - 2.5j):
        show(lambda: format(value, spec))
