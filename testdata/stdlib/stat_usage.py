import stat

tests = [name for name in dir(stat) if name.startswith("S_IS") and callable(getattr(stat, name))]
for mode in range(0, 0o200000, 0o3571):
    print(stat.filemode(mode), stat.S_IFMT(mode), stat.S_IMODE(mode), [n for n in tests if getattr(stat, n)(mode)])
print([(n, getattr(stat, n)) for n in dir(stat) if isinstance(getattr(stat, n) if n.isupper() else None, int)])
for bad in (-1, 2**40, "a"):
    try:
        stat.S_ISDIR(bad)
    except Exception as e:
        print(type(e).__name__, e)
