"""The assertions of TestCase."""

from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, NoReturn
from unittest._expect import Raises, Warns
from unittest.util import safe_repr as show
from unittest.util import unequal

_COMPARERS = {
    dict: "assertDictEqual",
    list: "assertListEqual",
    tuple: "assertTupleEqual",
    set: "assertSetEqual",
    frozenset: "assertSetEqual",
    str: "assertMultiLineEqual",
}


def _tally(first: list[Any], second: list[Any]) -> Iterable[list[Any]]:
    """A row of [item, count in first, count in second] for each distinct item."""
    hashed: dict[Any, list[Any]] = {}
    try:
        for column, items in (1, first), (2, second):
            for item in items:
                hashed.setdefault(item, [item, 0, 0])[column] += 1
        return hashed.values()
    except TypeError:
        rows: list[list[Any]] = []
    for column, items in (1, first), (2, second):
        for item in items:
            row = next((row for row in rows if item == row[0]), None)
            if row is None:
                rows.append(row := [item, 0, 0])
            row[column] += 1
    return rows


def _tolerance(places: int | None, delta: Any) -> str:
    if delta is None:
        return f"{7 if places is None else places!r} places"
    if places is not None:
        raise TypeError("specify delta or places not both")
    return f"{show(delta)} delta"


def _owner(obj: Any) -> str:
    if isinstance(obj, ModuleType):
        return f"module {obj.__name__!r}"
    return f"type object {obj.__name__!r}" if isinstance(obj, type) else f"{type(obj).__name__!r} object"


def _any_of(classes: object, relation: str) -> str:
    return f"{relation} of {'any of ' if isinstance(classes, tuple) else ''}{classes!r}"


def _first_that(test: Callable[[Any], object], choices: Any) -> Any:
    return next(filter(test, choices)) if isinstance(choices, tuple) else choices


class Assertions:
    failureException: type[BaseException] = AssertionError
    longMessage = True
    maxDiff: int | None = 640
    _diffThreshold = 1 << 16
    _comparers: dict[Any, Any] = _COMPARERS

    def fail(self, msg: object = None) -> NoReturn:
        raise self.failureException(msg)

    def _formatMessage(self, msg: object, standardMsg: str) -> object:
        if self.longMessage and msg is not None:
            return f"{standardMsg} : {msg}"
        return msg or standardMsg

    def _reject(self, msg: object, reason: str, diff: str = "") -> NoReturn:
        if diff and self.maxDiff is not None and len(diff) > self.maxDiff:
            diff = f"\nDiff is {len(diff)} characters long. Set self.maxDiff to None to see it."
        raise self.failureException(self._formatMessage(msg, reason + diff))

    def addTypeEqualityFunc(self, typeobj: type, function: Callable[..., object]) -> None:
        self._comparers = self._comparers | {typeobj: function}

    def assertEqual(self, first: Any, second: Any, msg: object = None) -> None:
        comparer = self._comparers.get(type(first)) if type(first) is type(second) else None
        if comparer is not None:
            (getattr(self, comparer) if isinstance(comparer, str) else comparer)(first, second, msg=msg)
        elif not first == second:  # noqa: SIM201 - a class may define only ==, or both inconsistently
            self._reject(msg, unequal(first, second))

    def assertNotEqual(self, first: Any, second: Any, msg: object = None) -> None:
        if not first != second:  # noqa: SIM202 - it is != that is being tested
            self._reject(msg, f"{show(first)} == {show(second)}")

    def assertTrue(self, expr: object, msg: object = None) -> None:
        if not expr:
            self._reject(msg, f"{show(expr)} is not true")

    def assertFalse(self, expr: object, msg: object = None) -> None:
        if expr:
            self._reject(msg, f"{show(expr)} is not false")

    def assertIs(self, expr1: object, expr2: object, msg: object = None) -> None:
        if expr1 is not expr2:
            self._reject(msg, f"{show(expr1)} is not {show(expr2)}")

    def assertIsNot(self, expr1: object, expr2: object, msg: object = None) -> None:
        if expr1 is expr2:
            self._reject(msg, f"unexpectedly identical: {show(expr1)}")

    def assertIsNone(self, obj: object, msg: object = None) -> None:
        if obj is not None:
            self._reject(msg, f"{show(obj)} is not None")

    def assertIsNotNone(self, obj: object, msg: object = None) -> None:
        if obj is None:
            self._reject(msg, "unexpectedly None")

    def assertIn(self, member: object, container: Any, msg: object = None) -> None:
        if member not in container:
            self._reject(msg, f"{show(member)} not found in {show(container)}")

    def assertNotIn(self, member: object, container: Any, msg: object = None) -> None:
        if member in container:
            self._reject(msg, f"{show(member)} unexpectedly found in {show(container)}")

    def assertLess(self, a: Any, b: Any, msg: object = None) -> None:
        self._order(a < b, a, "less than", b, msg)

    def assertLessEqual(self, a: Any, b: Any, msg: object = None) -> None:
        self._order(a <= b, a, "less than or equal to", b, msg)

    def assertGreater(self, a: Any, b: Any, msg: object = None) -> None:
        self._order(a > b, a, "greater than", b, msg)

    def assertGreaterEqual(self, a: Any, b: Any, msg: object = None) -> None:
        self._order(a >= b, a, "greater than or equal to", b, msg)

    def _order(self, holds: object, a: object, relation: str, b: object, msg: object) -> None:
        if not holds:
            self._reject(msg, f"{show(a)} not {relation} {show(b)}")

    def assertIsInstance(self, obj: object, cls: Any, msg: object = None) -> None:
        if not isinstance(obj, cls):
            self._reject(msg, f"{show(obj)} is not {_any_of(cls, 'an instance')}")

    def assertNotIsInstance(self, obj: object, cls: Any, msg: object = None) -> None:
        if isinstance(obj, cls):
            self._reject(msg, f"{show(obj)} is an instance of {_first_that(lambda c: isinstance(obj, c), cls)!r}")

    def _derives(self, cls: Any, superclass: Any, msg: object) -> bool:
        try:
            return issubclass(cls, superclass)
        except TypeError:
            if isinstance(cls, type):
                raise
            self._reject(msg, f"{cls!r} is not a class")

    def assertIsSubclass(self, cls: Any, superclass: Any, msg: object = None) -> None:
        if not self._derives(cls, superclass, msg):
            self._reject(msg, f"{cls!r} is not {_any_of(superclass, 'a subclass')}")

    def assertNotIsSubclass(self, cls: Any, superclass: Any, msg: object = None) -> None:
        if self._derives(cls, superclass, msg):
            self._reject(msg, f"{cls!r} is a subclass of {_first_that(lambda c: issubclass(cls, c), superclass)!r}")

    def assertHasAttr(self, obj: object, name: str, msg: object = None) -> None:
        if not hasattr(obj, name):
            self._reject(msg, f"{_owner(obj)} has no attribute {name!r}")

    def assertNotHasAttr(self, obj: object, name: str, msg: object = None) -> None:
        if hasattr(obj, name):
            self._reject(msg, f"{_owner(obj)} has unexpected attribute {name!r}")

    def _affix(self, text: Any, affix: Any, end: str, wanted: bool, msg: object) -> None:
        def has(part: Any) -> bool:
            return bool(text.startswith(part) if end == "start" else text.endswith(part))

        try:
            if has(affix) == wanted:
                return
        except (AttributeError, TypeError):
            for part in affix if isinstance(affix, tuple) else (affix,):
                for noun, kinds in ("str", (str,)), ("bytes", (bytes, bytearray)):
                    if isinstance(part, kinds) and not isinstance(text, kinds):
                        self._reject(msg, f"Expected {noun}, not {type(text).__name__}")
            raise
        if not wanted:
            self._reject(msg, f"{show(text, True)} {end}s with {show(_first_that(has, affix), True)}")
        choice = "any of " if isinstance(affix, tuple) else ""
        self._reject(msg, f"{show(text, True)} doesn't {end} with {choice}{show(affix, True)}")

    def assertStartsWith(self, s: Any, prefix: Any, msg: object = None) -> None:
        self._affix(s, prefix, "start", True, msg)

    def assertNotStartsWith(self, s: Any, prefix: Any, msg: object = None) -> None:
        self._affix(s, prefix, "start", False, msg)

    def assertEndsWith(self, s: Any, suffix: Any, msg: object = None) -> None:
        self._affix(s, suffix, "end", True, msg)

    def assertNotEndsWith(self, s: Any, suffix: Any, msg: object = None) -> None:
        self._affix(s, suffix, "end", False, msg)

    def assertAlmostEqual(self, first: Any, second: Any, places: Any = None, msg: object = None, delta: Any = None) -> None:
        if first == second:
            return
        within, gap = _tolerance(places, delta), abs(first - second)
        if not (round(gap, 7 if places is None else places) == 0 if delta is None else gap <= delta):
            self._reject(msg, f"{show(first)} != {show(second)} within {within} ({show(gap)} difference)")

    def assertNotAlmostEqual(self, first: Any, second: Any, places: Any = None, msg: object = None, delta: Any = None) -> None:
        within, gap = _tolerance(places, delta), abs(first - second)
        if first == second or not (round(gap, 7 if places is None else places) != 0 if delta is None else gap > delta):
            by = "" if delta is None else f" ({show(gap)} difference)"
            self._reject(msg, f"{show(first)} == {show(second)} within {within}{by}")

    def assertRegex(self, text: Any, expected_regex: Any, msg: object = None) -> None:
        import re

        if isinstance(expected_regex, (str, bytes)):
            if not expected_regex:
                raise AssertionError("expected_regex must not be empty.")
            expected_regex = re.compile(expected_regex)
        if not expected_regex.search(text):
            self._reject(msg, f"Regex didn't match: {expected_regex.pattern!r} not found in {text!r}")

    def assertNotRegex(self, text: Any, unexpected_regex: Any, msg: object = None) -> None:
        import re

        if found := re.search(unexpected_regex, text):
            self._reject(msg, f"Regex matched: {found[0]!r} matches {found.re.pattern!r} in {text!r}")

    def assertCountEqual(self, first: Iterable[Any], second: Iterable[Any], msg: object = None) -> None:
        lines = [f"First has {a}, Second has {b}:  {item!r}" for item, a, b in _tally(list(first), list(second)) if a != b]
        if lines:
            self._reject(msg, "Element counts were not equal:\n", "\n".join(lines))

    def assertSequenceEqual(self, seq1: Any, seq2: Any, msg: object = None, seq_type: type | None = None) -> None:
        noun = "sequence" if seq_type is None else seq_type.__name__
        sides, reason = (("First", seq1), ("Second", seq2)), None
        for side, sequence in sides:
            if seq_type is not None and not isinstance(sequence, seq_type):
                raise self.failureException(f"{side} sequence is not a {noun}: {show(sequence)}")
        for side, sequence in sides:
            try:
                len(sequence)
            except (TypeError, NotImplementedError):
                reason = reason or f"{side} {noun} has no length.    Non-sequence?"
        if reason is None and seq1 == seq2:
            return
        from unittest._differences import of_layouts, of_sequences

        if reason := reason or of_sequences(seq1, seq2, noun, seq_type is None):
            self._reject(msg, reason, of_layouts(seq1, seq2))

    def assertListEqual(self, list1: Any, list2: Any, msg: object = None) -> None:
        self.assertSequenceEqual(list1, list2, msg, list)

    def assertTupleEqual(self, tuple1: Any, tuple2: Any, msg: object = None) -> None:
        self.assertSequenceEqual(tuple1, tuple2, msg, tuple)

    def assertSetEqual(self, set1: Any, set2: Any, msg: object = None) -> None:
        lines = []
        for side, ours, other_side, theirs in ("first", set1, "second", set2), ("second", set2, "first", set1):
            try:
                extra = ours.difference(theirs)
            except TypeError as error:
                self.fail(f"invalid type when attempting set difference: {error}")
            except AttributeError as error:
                self.fail(f"{side} argument does not support set difference: {error}")
            if extra:
                lines += [f"Items in the {side} set but not the {other_side}:", *map(repr, extra)]
        if lines:
            self._reject(msg, "\n".join(lines))

    def assertDictEqual(self, d1: Any, d2: Any, msg: object = None) -> None:
        for side, value in ("First", d1), ("Second", d2):
            self.assertIsInstance(value, dict, side + " argument is not a dictionary")
        if d1 != d2:
            from unittest._differences import of_layouts

            self._reject(msg, unequal(d1, d2), of_layouts(d1, d2))

    def assertMultiLineEqual(self, first: Any, second: Any, msg: object = None) -> None:
        for side, value in ("First", first), ("Second", second):
            self.assertIsInstance(value, str, side + " argument is not a string")
        if first != second:
            from unittest._differences import of_texts

            is_huge = max(len(first), len(second)) > self._diffThreshold
            self._reject(msg, unequal(first, second), "" if is_huge else of_texts(first, second))

    def assertRaises(self, expected_exception: Any, *args: Any, **kwargs: Any) -> Any:
        return Raises(self, expected_exception).apply("assertRaises", args, kwargs)

    def assertRaisesRegex(self, expected_exception: Any, expected_regex: Any, *args: Any, **kwargs: Any) -> Any:
        return Raises(self, expected_exception, expected_regex).apply("assertRaisesRegex", args, kwargs)

    def assertWarns(self, expected_warning: Any, *args: Any, **kwargs: Any) -> Any:
        return Warns(self, expected_warning).apply("assertWarns", args, kwargs)

    def assertWarnsRegex(self, expected_warning: Any, expected_regex: Any, *args: Any, **kwargs: Any) -> Any:
        return Warns(self, expected_warning, expected_regex).apply("assertWarnsRegex", args, kwargs)

    def assertLogs(self, logger: Any = None, level: Any = None) -> Any:
        from unittest._logs import Logs

        return Logs(self, logger, level, wants_some=True)

    def assertNoLogs(self, logger: Any = None, level: Any = None) -> Any:
        from unittest._logs import Logs

        return Logs(self, logger, level, wants_some=False)
