# flags: --allow-dunder-attr *
import dataclasses
import functools
import inspect
from unittest import mock


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


@dataclasses.dataclass
class Order:
    count: int
    tags: list[str]


order = mock.create_autospec(Order, instance=True)
print(isinstance(order.count, int), isinstance(order.tags, list), hasattr(order.tags, "append"), hasattr(order.count, "append"))


class Anything:
    def __getattr__(self, name):
        if name == "__dataclass_fields__":
            return 1
        raise AttributeError(name)


print(isinstance(mock.Mock(spec=Anything()), Anything))


async def fetch():
    pass


attempt(lambda: mock.create_autospec(fetch, instance=True))


class Guarded:
    def __get__(self, instance, owner):
        raise AttributeError("only for instances")

    def __set__(self, instance, value):
        pass


class Holder:
    guarded = Guarded()


print(hasattr(mock.create_autospec(Guarded()), "whatever"))
print([name for name, _ in inspect.getmembers(Holder, inspect.isdatadescriptor) if not name.startswith("_")])

sized = mock.Mock()
sized.__len__ = lambda self: 3
print("__len__" in dir(sized), inspect.signature(sized))


class Label(str):
    size = 1


label = Label("not.a.module")
with mock.patch.object(label, "size", 2), mock.patch.multiple(label, upper=3):
    print(label.size, label.upper)


def documented(a, b, c=3):
    """Before."""


with mock.patch.object(documented, "__doc__", "During."):
    print(documented.__doc__)
print(documented.__doc__)

print(inspect.signature(functools.partial(documented, functools.Placeholder, 2)))
attempt(lambda: inspect.Parameter(inspect.Parameter.empty, inspect.Parameter.KEYWORD_ONLY))
print(hasattr(inspect.Signature(), "__dict__"))


class Maker(type):
    @classmethod
    def __call__(cls, size):
        pass


print(inspect.signature(Maker("Made", (), {})))


class Loop:
    def __call__(self):
        pass

    def __repr__(self):
        return "<loop>"


loop = Loop()
loop.__wrapped__ = loop
attempt(lambda: inspect.signature(loop))
loop.__signature__ = 5
attempt(lambda: inspect.signature(loop))


class Static:
    @staticmethod
    def __call__(size):
        pass

    def method(self):
        pass


print(inspect.signature(Static()))
print(hasattr(mock.create_autospec(Order), "count"))

sealed = mock.create_autospec(Static)
mock.seal(sealed)
print(hasattr(sealed.method(), "anything"))

owner, attached = mock.Mock(), mock.PropertyMock()
type(owner).size = attached
owner.attach_mock(attached, "size")
print(owner.mock_calls)
