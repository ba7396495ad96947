# flags: --allow-import * --allow-dunder * --allow-dunder-attr * --allow-builtin *
import types

def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


for source in "1 + 1", "None", "'text'", "for i in 1, 2: i\n", "def f(): 5\n", "1; 2", "1\n2":
    try:
        exec(compile(source, "<cell>", "single"), {})
    except SyntaxError as error:
        print(error.msg)

space = {"__name__": "plugin"}
exec("def f(): pass\nK = type('K', (), {})", space)
print(space["f"].__module__, space["K"])


class Shop:
    Unit = int
    type Price = Unit
    stock: Unit


Shop.Unit = float
print(Shop.Price.__value__, Shop.__annotations__, "__classdictcell__" in vars(Shop))


def numbers():
    yield 1


first, second = numbers(), numbers()
first.__name__, first.__qualname__ = "one", "One"
print(first.__name__, first.__qualname__, second.__name__, numbers.__name__, next(first))
attempt(lambda: setattr(first, "__name__", 1))


@types.coroutine
def pause():
    return (yield "paused")


@types.coroutine
def relay():
    return (yield from job())


async def job():
    return await pause(), await types.coroutine(lambda: numbers())()


running = relay()
print(next(running), running.send("sent"))
attempt(lambda: next(running))


async def plain():
    await numbers()


attempt(lambda: plain().send(None))

module = types.ModuleType("made", "Doc.")
module.size = 3
print(module, module.__doc__, vars(module)["size"], dir(module))
attempt(lambda: module.absent)
module.__getattr__ = str.upper
del module.size
print(module.size)


def area(radius: float):
    "Doc."
    raise ValueError


for wrapper in staticmethod(area), classmethod(area):
    print(wrapper.__doc__, wrapper.__module__, wrapper.__annotations__)
    wrapper.__name__ = "other"
    print(wrapper.__name__, area.__name__)

try:
    area(1)
except ValueError as error:
    frame = error.__traceback__.tb_next.tb_frame
    print(frame.f_code.co_name, frame.f_code.co_qualname, frame.f_lineno - error.__traceback__.tb_lineno)

import numbers as tower
import random

print("choice" in random.__all__, "TWOPI" in random.__all__)
print(tower.Real.__floor__.__isabstractmethod__, hasattr(tower.Real.conjugate, "__isabstractmethod__"))
