"""A library for the tests to grant."""

import contextvars
import enum
import inspect
import os
import subprocess
import sys
import threading
from subprocess import Popen

LIMIT = 3
_secret = 1
settings = {"tags": []}
log = []
tenant, style = contextvars.ContextVar("tenant", default=None), contextvars.ContextVar("style", default=None)


class OutOfStock(LookupError):
    def __init__(self, item):
        super().__init__(f"no {item.name}")
        self.item = item


class Grade(enum.IntEnum):
    GOOD = 1


class Item:
    def __init__(self, name="item"):
        self.name, self._cost = name, 1

    def sell(self):
        raise OutOfStock(self)

    def rename(self, name):
        self.name = name

    def __repr__(self):
        return f"Item({self.name!r})"


def count(n, fail=False):
    for i in range(n):
        log.append(i)
        yield i
    if fail:
        raise ValueError("at the end")


def call(function, *args, **kwargs):
    return function(*args, **kwargs)


def deep(levels, function):
    return deep(levels - 1, function) if levels else function()


def choose(name):
    style.set(name)


def chosen():
    return tenant.get(), style.get()


def first(items):
    return items[0]


def signature(function):
    return str(inspect.signature(function))


def swallow(function):
    while True:
        try:
            function()
        except Exception:
            pass


def on_a_thread(function):
    errors = []

    def work():
        try:
            function()
        except RuntimeError as error:
            errors.append(str(error))

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    return errors


def fill(mapping, items):
    mapping["rows"][0].append(1)
    mapping["new"] = items
    items.add(2)
    raise KeyError("anyway")


def leak(what):
    return {"module": os, "frame": sys._getframe(), "code": leak.__code__, "eval": eval, "globals": globals(), "environ": os.environ}[what]


def leaks(what):
    return [1, (leak(what),)]


def give(function, what):
    function(leak(what))
