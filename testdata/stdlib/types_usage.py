import types
from types import SimpleNamespace


def attempt(f, *args):
    try:
        print(repr(f(*args)))
    except Exception as e:
        print(type(e).__name__, e)


class Config(SimpleNamespace):
    pass


ns = SimpleNamespace({"a": 1}, b=[2])
ns.c = ns
print(ns, list(vars(ns)), Config(x=1), Config(x=1) == SimpleNamespace(x=1), ns != 1)
del ns.c
attempt(lambda: ns.c)
attempt(hash, ns)
attempt(SimpleNamespace, 1, 2)
attempt(SimpleNamespace, {1: 2})
for value, kind in [
    (attempt, types.FunctionType),
    (len, types.BuiltinFunctionType),
    ([].append, types.BuiltinMethodType),
    (str.join, types.MethodDescriptorType),
    ((x for x in ()), types.GeneratorType),
    (types, types.ModuleType),
    (None, types.NoneType),
    (..., types.EllipsisType),
    (int | str, types.UnionType),
    (list[int], types.GenericAlias),
]:
    print(kind, isinstance(value, kind))
ns.double = types.MethodType(lambda self, n: self.a * n, ns)
print(ns.double(2), types.MappingProxyType({1: 2}), types.GenericAlias(list, (int,)))
made = types.new_class("Made", (list[int],), {}, lambda body: body.update(x=1))
print(made.x, made([1]), types.resolve_bases((list[int], int)), types.prepare_class("A", (int,), {"k": 1}))
