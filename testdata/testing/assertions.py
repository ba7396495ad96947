import logging
import unittest
import warnings

t = unittest.TestCase()


class Plain:
    pass


def check(name, *args, **kwargs):
    try:
        getattr(t, "assert" + name)(*args, **kwargs)
        print(name, "passes")
    except Exception as e:
        print(name, type(e).__name__, e)


long = "a" * 100
for pair in [
    (1, 1.0), (1, 2), ("a", "b"), ("a\nb\n", "a\nc\n"), ("a\nb", "a\nb\n"), ("", "x"), ("x\n", ""), (b"a", b"b"), ([1, 2], [1, 3]),
    ([1], [1, 2, 3]), ((1, 2), (1,)), ([1], (1,)), ({1: 2}, {1: 3}), ({1, 2}, {2, 3}), (frozenset([1]), frozenset()),
    (long + "b", long + "c"), ("b" + long, "c" + long), (long + "b" + long, long + "c" + long), ([long + "x"], [long + "y"]),
    (list(range(300)), list(range(1, 301))), ({"k": list(range(40))}, {"k": list(range(41))}), (10**90, 10**90 + 1),
]:
    check("Equal", *pair)
check("Equal", 1, 2, "note")
check("Equal", [1], [2], msg="note")
for name in "NotEqual Is IsNot Less LessEqual Greater GreaterEqual AlmostEqual NotAlmostEqual".split():
    check(name, 1, 1)
    check(name, 1, 2)
for name in "True False IsNone IsNotNone".split():
    check(name, None)
    check(name, 1)
for name in "AlmostEqual", "NotAlmostEqual":
    for options in {"places": 1}, {"places": 3}, {"delta": 0.5}, {"delta": 0.001}, {"places": 1, "delta": 1}:
        check(name, 1.0, 1.01, **options)
for name, cases in {
    "In": [(1, [1]), (1, [2])],
    "IsInstance": [(1, int), (1, str), (1, (str, bytes)), (1, (str, int))],
    "IsSubclass": [(bool, int), (int, str), (int, (str, bytes)), (bool, (str, int)), (1, int)],
    "HasAttr": [(1, "real"), (1, "x"), (Plain, "x"), (logging, "x")],
    "StartsWith": [("abc", "a"), ("abc", "b"), ("abc", ("x", "a")), ("abc", ("x", "y")), (b"a", "a"), ("a", b"a"), (long, "b")],
    "EndsWith": [("abc", "c"), ("abc", "b")],
    "Regex": [("abc", "b+"), ("abc", "x")],
}.items():
    for case in cases:
        check(name, *case)
        check("Not" + name, *case)
for pair in ([1, 2, 2], [2, 1, 2]), ([1, 1, 3], [1, 2]), ([[1], [2]], [[2], [3], [3]]):
    check("CountEqual", *pair)
for pair in ([1], (1,)), ([1], (2,)), (1, [1]), ("ab", "ac"):
    check("SequenceEqual", *pair)
for name in "ListEqual", "TupleEqual", "SetEqual", "DictEqual", "MultiLineEqual":
    check(name, [1], (1,))

check("Raises", ValueError, int, "x")
check("Raises", ValueError, int, "1")
check("Raises", (KeyError, OSError), len, "1")
check("Raises", KeyError, int, "x")
check("Raises", 1, int)
check("Raises", KeyError, wrong=1)
check("RaisesRegex", ValueError, "literal", int, "x")
check("RaisesRegex", ValueError, "other", int, "x")
with t.assertRaises(KeyError) as caught:
    {}["k"]
print(repr(caught.exception))
check("Warns", UserWarning, warnings.warn, "w")
check("Warns", UserWarning, int)
check("WarnsRegex", UserWarning, "z", warnings.warn, "w")
with t.assertWarns(DeprecationWarning) as caught:
    warnings.warn("old", DeprecationWarning)
print(repr(caught.warning), caught.lineno)

with t.assertLogs("app", "INFO") as logs:
    logging.getLogger("app.part").info("n=%d", 1)
    logging.getLogger("app").debug("unseen")
print(logs.output, logs.records[0].getMessage())
for manager, level in (t.assertLogs(), logging.DEBUG), (t.assertNoLogs("app"), logging.ERROR):
    try:
        with manager:
            logging.getLogger("app").log(level, "text")
    except AssertionError as e:
        print(e)

t.longMessage, t.maxDiff = False, None
check("Equal", 1, 2, "only this")
t.addTypeEqualityFunc(Plain, lambda a, b, msg=None: print("compared"))
check("Equal", Plain(), Plain())
