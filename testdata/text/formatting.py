def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as e:
            print(type(e).__name__, ascii(str(e)))


show(
    lambda: "%s|%5r|%-4a|%.2s|%c%c|%%" % (1, "a", "é", "世界人", "x", 233),
    lambda: "%d|%+05d|% d|%-4i|%.3d|%d|%d" % (True, 42, 7, -1, -5, 2.9, 10**20),
    lambda: "%x|%#X|%#08x|%#.4o" % (255, 255, -255, 8),
    lambda: "%f|%.2e|%G|%#g|%08.2f|%*.*f" % (1, 1234.5, 1e-10, 2.0, -3.14159, -7, 1, 0.25),
    lambda: "%(a)s %(b(c))03d" % {"a": [1], "b(c)": 2},
    lambda: b"%s %b %d %c %r" % (b"a", bytearray(b"b"), 3, 255, "é"),
    lambda: bytearray(b"%(k)5.1s") % {b"k": b"xy"},
    lambda: "%s %s" % (1,),
    lambda: "%s" % (1, 2),
    lambda: "%d" % "1",
    lambda: "%x" % 1.5,
    lambda: "é%y" % 1,
    lambda: "%" % (),
    lambda: "%(a)s" % (1,),
    lambda: b"%s" % "a",
    lambda: "{} {!r:>5} {{}} {:{}.{}f}".format(1, "a", 2.5, 7, 2),
    lambda: "{1[0]} {0.imag} {k[a]!a} {0:,}".format(1000, "xy", k={"a": "é"}),
    lambda: "{a:é^6.2}".format_map({"a": "世界人"}),
    lambda: "{} {0}".format(1),
    lambda: "{2}".format(1),
    lambda: "{x}".format(),
    lambda: "{".format(),
    lambda: "{0!x}".format(1),
    lambda: "{0[0]x}".format([1]),
    lambda: "{:{:{}}}".format(1, 2, 3),
    lambda: "{}".format_map({}),
    lambda: format("a", "+"),
    lambda: format("a", "d"),
)
