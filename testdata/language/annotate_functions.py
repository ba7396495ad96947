# flags: --allow-import * --allow-dunder * --allow-dunder-attr * --allow-builtin *
import functools
import types

def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def scale(x: int, by: Later) -> float: ...


class Point:
    x: int


Later = str
print(scale.__annotate__(1), scale.__annotate__.__qualname__, Point.__annotate__(1), attempt.__annotate__)
print(functools.wraps(scale)(lambda: 0).__annotate__ is scale.__annotate__, functools.cache(scale).__annotate__(1))
attempt(scale.__annotate__, 4)
for owner in (scale, Point, types.ModuleType("made")):
    owner.__annotate__ = lambda format: {"format": format}
    print(owner.__annotations__)
    owner.__annotations__ = {"set": 1}
    print(owner.__annotations__, owner.__annotate__)
    attempt(setattr, owner, "__annotate__", 1)
    attempt(delattr, owner, "__annotate__")
    owner.__annotate__ = lambda format: []
    attempt(getattr, owner, "__annotations__")


class Declared:
    def __annotate__(format):
        return {"own": int}


print(Declared.__annotations__)
del Declared.__annotations__
attempt(delattr, Declared, "__annotations__")
print(Declared.__annotations__)

module = types.ModuleType("module")
exec("a: int = 1\nif a:\n    b: list[Missing]\nelse:\n    c: str", vars(module))
attempt(getattr, module, "__annotations__")
module.Missing = bytes
print(module.__annotations__)
exec("d: float", vars(module))
print(module.__annotate__(1))
