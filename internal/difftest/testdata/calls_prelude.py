import base64, binascii, bisect, cmath, collections, csv, decimal, heapq, io, itertools, json, math, random, re
import array, calendar, copy, difflib, functools, hashlib, html, operator, pprint, statistics, string, struct, textwrap, unicodedata, uuid
from collections import Counter, OrderedDict, deque
from datetime import date, datetime, time, timedelta, timezone
from decimal import Context, Decimal
from fractions import Fraction
from urllib import parse
from zoneinfo import ZoneInfo

inf, nan = float("inf"), float("nan")


def show(text, call):
    try:
        result = ascii(call())
    except Exception as e:
        result = f"{type(e).__name__}: {str(e)!a}"
    print(ascii(text)[1:-1], "=>", result)


def misuse(text, call):
    show("misuse: " + text, call)


def near(x):
    """Drops the last digits, in which two maths libraries may differ."""
    return f"{x:.9g}"


def take(iterable):
    return list(itertools.islice(iterable, 25))


def after(x, change):
    return change(x), x


def put(x, key, value):
    x[key] = value
    return x


def drop(x, key):
    del x[key]
    return x


def found(m):
    return m and (m, m.regs, m.groupdict(), m.lastindex, m.lastgroup)


def signals(context, operate):
    return operate(context), sorted(repr(flag) for flag, is_set in context.flags.items() if is_set)


def written(rows, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


