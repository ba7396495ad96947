"""The host's classes, as they are described to capy."""

import dataclasses
import enum
import inspect
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from ._names import CLASS_NAMES, member_of

Message = dict[str, Any]

COMPARISONS = ("lt", "le", "eq", "ne", "gt", "ge")
OPERATORS = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor", "divmod")
_OTHERS = """call repr str format bytes hash bool len iter next reversed contains getitem setitem delitem enter exit
    neg pos abs invert index int float complex round trunc floor ceil fspath""".split()
SPECIAL = tuple(
    f"__{word}__" for word in (*COMPARISONS, *_OTHERS, *(side + word for word in OPERATORS for side in ("", "r", "i")))
)
TEXTS = ("__repr__", "__str__", "__format__")
# The builtin classes whose instances cannot change, so that the script can have the value beside the reference.
IMMUTABLE = (int, float, complex, str, bytes, tuple, datetime, date, timedelta, Decimal)
NUMBER_KINDS = (("bool", "bool"), ("int64", "int"), ("float64", "float"))


@dataclasses.dataclass(slots=True)
class HostClass:
    """How the instances of a class cross. Those that are not live are handles, or records if there are fields."""

    cls: type
    is_live: bool
    number: int = 0
    kind: str = ""
    base: type = object
    fields: tuple[str, ...] = ()
    # Makes an instance from its value, for a class whose instances the host need not keep.
    rebuild: Callable[[Any], object] | None = None

    @property
    def is_record(self) -> bool:
        return self.kind in ("record", "dataclass")


def is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and isinstance(getattr(cls, "_fields", None), tuple) and hasattr(cls, "_make")


def is_numpy_number(cls: type) -> bool:
    names = {base.__name__ for base in cls.__mro__ if base.__module__ == "numpy"}
    is_number = not names.isdisjoint(("bool", "bool_", "integer", "floating"))
    return cls.__module__ == "numpy" and is_number and names.isdisjoint(("timedelta64", "longdouble"))


def fields_of(cls: type) -> tuple[str, ...] | None:
    """Return the fields of a dataclass, a pydantic model or an enum, and None for any other class."""
    if dataclasses.is_dataclass(cls):
        return tuple(field.name for field in dataclasses.fields(cls))
    if issubclass(cls, enum.Enum):
        return ("name", "value")
    if any(base.__name__ == "BaseModel" and base.__module__.startswith("pydantic") for base in cls.__mro__):
        model: Any = cls
        return (*model.model_fields, *model.model_computed_fields) if hasattr(cls, "model_fields") else tuple(model.__fields__)
    return None


def _is_frozen(cls: Any) -> bool:
    if dataclasses.is_dataclass(cls):
        return bool(member_of(cls, "__dataclass_params__").frozen)  # type: ignore[arg-type]
    return issubclass(cls, enum.Enum) or bool(getattr(cls, "model_config", {}).get("frozen"))


def _is_generated(cls: type, method: str) -> bool:
    """Report whether a method is one that capy's own dataclass or namedtuple would also make."""
    code = getattr(inspect.unwrap(member_of(cls, method)), "__code__", None)
    if dataclasses.is_dataclass(cls):
        is_whole = all(field.repr and field.compare for field in dataclasses.fields(cls))
        is_own = next(base for base in cls.__mro__ if method in vars(base) or "__dataclass_fields__" in vars(base))
        return is_whole and method in vars(is_own) and code is not None and code.co_filename == "<string>"
    return code is not None and member_of(cls, method).__module__ == "collections"


def only_stores(cls: type) -> bool:
    """Report whether calling a dataclass with all its fields runs none of the host's own code."""
    code = getattr(member_of(cls, "__init__"), "__code__", None)
    fields = dataclasses.fields(cls)
    is_plain = member_of(type(cls), "__call__") is member_of(type, "__call__") and member_of(cls, "__new__") is member_of(
        object, "__new__"
    )
    has_hook = hasattr(cls, "__post_init__") or not _is_frozen(cls) and member_of(cls, "__setattr__") is not object.__setattr__
    has_setter = any(
        inspect.isdatadescriptor(member := member_of(cls, f.name)) and not inspect.ismemberdescriptor(member) for f in fields
    )
    is_generated = code is not None and code.co_filename == "<string>" and all(field.init for field in fields)
    return is_plain and is_generated and not has_hook and not has_setter


def _special(host: HostClass) -> list[str]:
    """Return the special methods that the script must ask the host for."""
    cls, base = host.cls, host.base
    if base is not object and not host.is_live:
        own = [name for name in TEXTS if member_of(cls, name) is not member_of(base, name)]
    else:
        own = [name for name in SPECIAL if member_of(cls, name) not in (None, member_of(base, name))]
    if base is object:
        own += ["__repr__", "__dir__"]
    own += ["__copy__", "__deepcopy__"]
    if host.is_live and hasattr(cls, "tobytes"):  # bytes() reads its buffer
        own.append("__bytes__")
    if host.kind == "dataclass":
        own.append("__eq__")
    if cls.__hash__ is not None and "__eq__" in own:
        own.append("__hash__")
    if host.kind in ("dataclass", "namedtuple"):
        own = [name for name in own if name not in ("__repr__", "__eq__") or not _is_generated(cls, name)]
    return sorted(set(own))


class Classes:
    """Numbers the classes that cross, and sends each one's description before its first use."""

    def __init__(self, define: Callable[[Message], None]) -> None:
        self._define = define
        self._known: dict[object, HostClass] = {}
        self._by_class: dict[type, HostClass] = {}
        # The live classes whose every instance the gate lets through.
        self.cleared: dict[type, HostClass] = {}
        self.by_number: list[HostClass] = []

    def handle_names(self) -> dict[str, bool]:
        """Return the names of the classes whose objects the script cannot fully use, and whether it has their fields."""
        return {host.cls.__name__: bool(host.fields) for host in self.by_number if not host.is_live and host.kind != "exception"}

    def described(self, cls: type) -> HostClass:
        """Return how a class was described. One that was described both ways is live."""
        return self._by_class[cls]

    def find(self, cls: type, is_live: bool, is_granted: bool) -> HostClass:
        """Return how a class's instances cross. Those of a granted class are never records."""
        key: object = (cls, is_live)
        if is_live and cls.__bases__ == (tuple,) and is_named_tuple(cls):  # pandas makes one for each call of itertuples
            key = (cls.__module__, cls.__qualname__, member_of(cls, "_fields"))
        if host := self._known.get(key):
            return host
        host = HostClass(cls, is_live)
        if cls.__name__ != "NaTType":  # which is a datetime with no date
            host.base = next((base for base in IMMUTABLE if issubclass(cls, base)), object)
        if is_named_tuple(cls):
            host.kind, host.fields, host.rebuild = (
                "namedtuple",
                member_of(cls, "_fields"),
                lambda items: tuple.__new__(cls, items),
            )
        elif is_numpy_number(cls):
            host.kind, host.rebuild = dict(NUMBER_KINDS).get(cls.__name__.rstrip("_"), ""), cls
        elif not is_granted and (fields := fields_of(cls)) is not None:
            host.fields = tuple(name for name in fields if not name.startswith("_"))
            is_plain = dataclasses.is_dataclass(cls) and host.fields == fields and host.base is object
            host.kind = "dataclass" if is_plain and not issubclass(cls, enum.Enum) else "record"
        bases = [] if host.base is object or host.kind == "namedtuple" else [CLASS_NAMES[host.base]]
        is_frozen = host.is_record and _is_frozen(cls)
        return self._add(key, host, {"bases": bases, "fields": host.fields, "frozen": is_frozen, "special": _special(host)})

    def exception(self, cls: type) -> int | str:
        """Return the number of an exception class, or its name if it is builtin."""
        if cls.__module__ == "builtins":
            return f"builtins.{cls.__name__}"
        if cls not in self._known:
            bases = [base for base in cls.__bases__ if issubclass(base, BaseException)]
            self._add(cls, HostClass(cls, False, kind="exception"), {"bases": [self.exception(base) for base in bases]})
        return self._known[cls].number

    def _add(self, key: object, host: HostClass, members: Message) -> HostClass:
        host.number = len(self.by_number)
        self.by_number.append(host)
        self._known[key] = host
        if host.is_live or host.cls not in self._by_class:
            self._by_class[host.cls] = host
        self._define(
            {
                "number": host.number,
                "module": str(host.cls.__module__),
                "name": host.cls.__qualname__,
                "kind": host.kind,
                **members,
            }
        )
        return host
