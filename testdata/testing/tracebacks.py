import re
import sys
import traceback


def show(value):
    print(re.sub(r"/[\w/-]*/", "", str(value)))


def down(n):
    if n:
        down(n - 1)
    return 1 / n


def chained():
    try:
        down(5)
    except ZeroDivisionError as e:
        error = ValueError("two\nlines")
        error.add_note("a note")
        raise error from e


try:
    chained()
except ValueError as e:
    kind, _, trace = sys.exc_info()
    show(traceback.format_exc())
    show(traceback.format_exception(e))
    show(traceback.format_exception(kind, e, None, chain=False))
    for limit in 0, 1, -1:
        show(traceback.format_exc(limit=limit))
    show(traceback.format_exception_only(e))
    show(traceback.format_tb(trace))
    for frame in traceback.extract_tb(trace):
        show((frame, tuple(frame), frame.colno, frame.end_colno))
    report = traceback.TracebackException.from_exception(e)
    show((report.exc_type_str, str(report), len(report.stack)))
try:
    down(6)
except ZeroDivisionError:
    show(traceback.format_tb(sys.exc_info()[2]))
group = ExceptionGroup("both", [KeyError(1), ExceptionGroup("inner", [OSError()])])
traceback.print_exception(group, file=sys.stdout)
show(traceback.format_exception_only(group, show_group=True))
show(traceback.format_exception_only(SyntaxError("bad", ("f.py", 1, 3, "a b c\n", 1, 4))))
show(traceback.format_list([("f.py", 1, "g", "x = 1")]))
traceback.print_exc(file=sys.stdout)
