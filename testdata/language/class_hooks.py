# flags: --allow-dunder * --allow-dunder-attr *

def show(case):
    try:
        print(case.__name__, case())
    except BaseException as e:
        print(case.__name__, "raised", type(e).__name__, e)


@show
def dropped_class_cell():
    class Meta(type):
        def __new__(meta, name, bases, namespace):
            del namespace["__classcell__"]
            return super().__new__(meta, name, bases, namespace)

    class A(metaclass=Meta):
        def method(self):
            return super()


@show
def reused_class_cell():
    class Meta(type):
        def __new__(meta, name, bases, namespace):
            first = super().__new__(meta, name, bases, namespace)
            super().__new__(meta, "B", bases, namespace)
            return first

    class A(metaclass=Meta):
        def method(self):
            return super()


@show
def false_class_cell():
    type("A", (), {"__classcell__": 1})


@show
def failing_set_name():
    class Field:
        def __set_name__(self, owner, name):
            raise ValueError

    try:
        type("A", (), {"field": Field()})
    except ValueError as e:
        return e.__notes__


for base in int, bytes, str:
    @show
    def slots_on_a_builtin():
        type("A", (base,), {"__slots__": ("a",)})


@show
def best_base():
    plain = type("Plain", (), {})
    return type("A", (plain, int), {}).__base__, type("B", (plain, object), {}).__base__, object.__base__


@show
def proxy_claims_a_class():
    class Proxy:
        __class__ = property(lambda self: bool)

    class Derived(Proxy):
        pass

    return [isinstance(Derived(), classes) for classes in (int, str, (str, int), Proxy)]


@show
def attribute_becomes_a_descriptor():
    class Descriptor:
        def __get__(self, instance, owner):
            return 5

    attribute = type("Plain", (), {})()
    instance, seen = type("A", (), {"field": attribute})(), []
    for _ in range(2):
        seen.append(instance.field == 5)
        attribute.__class__ = Descriptor
    return seen


@show
def reduce_ex_defers():
    class A:
        def __reduce__(self):
            return "mine"

    return A().__reduce_ex__(4), ValueError(1).__reduce_ex__(2)


@show
def sequences_update_in_place_last():
    class Rival(list):
        def __mul__(self, count):
            return "mul"

        def __radd__(self, other):
            return "radd"

    class Sub(list):
        pass

    a, b, c, d = Rival([1]), [1], Sub([1]), [1]
    same = d
    a *= 2
    b += Rival([2])
    c += Rival([2])
    d *= True
    return a, b, c, d is same


@show
def mapping_pattern_default():
    class Mapping(dict):
        def get(self, key, default):
            print(" default:", type(default))
            return default

    match Mapping(a=1):
        case {"b": _}:
            return "matched"


@show
def class_makes_no_exception():
    class Odd(Exception):
        def __new__(cls):
            return 5

    raise Odd
