"""The context managers behind assertRaises and assertWarns."""

from types import GenericAlias
from typing import TYPE_CHECKING, Any, NoReturn, Self

if TYPE_CHECKING:
    from unittest._assertions import Assertions


def name_of(thing: Any) -> str:
    return str(thing.__name__ if hasattr(thing, "__name__") else thing)


def all_derive(classes: object, base: type) -> bool:
    if isinstance(classes, tuple):
        return all(all_derive(member, base) for member in classes)
    return isinstance(classes, type) and issubclass(classes, base)


class Expectation:
    base: type = BaseException
    wanted = "an exception type or tuple of exception types"

    def __init__(self, case: Assertions, expected: Any, pattern: Any = None) -> None:
        if pattern is not None:
            import re

            pattern = re.compile(pattern)
        self.test_case, self.expected, self.expected_regex = case, expected, pattern
        self.msg: object = None
        self.culprit = ""

    def __class_getitem__(cls, item: Any) -> GenericAlias:
        return GenericAlias(cls, item)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, trace: object) -> bool | None:
        raise NotImplementedError

    def apply(self, assertion: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Checks a call, or returns the context manager if none is given."""
        if not all_derive(self.expected, self.base):
            raise TypeError(f"{assertion}() arg 1 must be {self.wanted}")
        if args:
            self.culprit = " by " + name_of(args[0])
            with self:
                args[0](*args[1:], **kwargs)
            return None
        self.msg = kwargs.pop("msg", None)
        for keyword in kwargs:
            raise TypeError(f"{keyword!r} is an invalid keyword argument for this function")
        return self

    def accepts(self, happened: object) -> bool:
        return self.expected_regex is None or self.expected_regex.search(str(happened)) is not None

    def fail_absent(self, verb: str) -> NoReturn:
        self.test_case._reject(self.msg, f"{name_of(self.expected)} not {verb}{self.culprit}")

    def fail_mismatch(self, happened: object) -> None:
        self.test_case._reject(self.msg, f'"{self.expected_regex.pattern}" does not match "{happened}"')


class Raises(Expectation):
    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, trace: object) -> bool:
        if error is None:
            self.fail_absent("raised")
        if not issubclass(type(error), self.expected):
            return False
        self.exception = error.with_traceback(None)
        if not self.accepts(error):
            self.fail_mismatch(error)
        return True


class Warns(Expectation):
    base = Warning
    wanted = "a warning type or tuple of warning types"

    def __enter__(self) -> Self:
        import warnings

        self.catcher = warnings.catch_warnings(record=True)
        self.warnings: Any = self.catcher.__enter__()
        warnings.simplefilter("always", self.expected)
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, trace: object) -> None:
        self.catcher.__exit__(None, None, None)
        if kind is not None:
            return
        candidates = [record for record in self.warnings if isinstance(record.message, self.expected)]
        if not candidates:
            self.fail_absent("triggered")
        for record in candidates:
            if self.accepts(record.message):
                self.warning, self.filename, self.lineno = record.message, record.filename, record.lineno
                return
        self.fail_mismatch(candidates[0].message)
