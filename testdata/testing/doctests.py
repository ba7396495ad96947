"""The module.

>>> double(2)
4
"""
import contextlib
import doctest
import io
import re
import unittest


def double(x):
    """Passes.

    >>> double("a")
    'aa'
    >>> _ + "b"
    'aab'
    >>> for i in range(2): double(i)  # each is shown
    0
    2
    >>> def f():
    ...     1
    ...     return 2
    >>> y = f(); y; print("a;b\\n\\nc")
    2
    a;b
    <BLANKLINE>
    c
    >>> list(range(20))  # doctest: +ELLIPSIS, +NORMALIZE_WHITESPACE
    [0,   1, ..., 19]
    >>> double(None)
    Traceback (most recent call last):
      ...
    TypeError: unsupported operand type(s) for *: 'NoneType' and 'int'
    >>> int("x")  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    ValueError: other
    >>> never()  # doctest: +SKIP
    >>> 1 == 1
    1
    """
    return x * 2


class Wrong:
    """
    >>> 1 + 1
    3
    >>> print()
    >>> None
    1
    """

    def method(self):
        """
        >>> 1 / 0
        >>> print("a\\nb")  # doctest: +REPORT_NDIFF
        a
        c
        """

    @staticmethod
    def fixed():
        """
        >>> 5
        5
        """


def shown(action, *args, **kwargs):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        print(action(*args, **kwargs))
    # The frames are left out, since CPython shows those of doctest itself.
    print(re.sub(r"(?m)^      .*\n", "", re.sub(r'File ".*/', 'File "', out.getvalue())))


shown(doctest.testmod)
shown(doctest.testmod, verbose=True, optionflags=doctest.FAIL_FAST)
shown(doctest.run_docstring_examples, ">>> n\n2", {"n": 1}, name="text")
print([(test.name, test.lineno, len(test.examples)) for test in doctest.DocTestFinder().find(Wrong)])
for text in ">>>1", "  >>> 1\n 1", ">>> 1 # doctest: +NO", "a\n  >>> x\n  ... y\n  z\n\nb":
    try:
        print([p if isinstance(p, str) else vars(p) for p in doctest.DocTestParser().parse(text)][::2])
    except ValueError as e:
        print(e)
try:
    doctest.testmod(raise_on_error=True)
except doctest.DocTestFailure as e:
    print(e.test.name, repr(e.example.source), repr(e.got))
result = doctest.DocTestSuite().run(unittest.TestResult())
print(result.testsRun, result.wasSuccessful())
