"""What a script may reach of the host's modules."""

import functools
import importlib
import pkgutil
import sys
import types
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ._compat import InterpreterError
from ._names import NAMED, loaded, member_of

# docs/live.md has this list too. A module stands for all that is in it.
REFUSED = tuple(
    """
    builtins.eval builtins.exec builtins.compile builtins.globals builtins.locals builtins.vars builtins.__import__
    builtins.getattr builtins.setattr builtins.delattr builtins.breakpoint builtins.str.format builtins.str.format_map
    operator.attrgetter operator.methodcaller os.system os.popen pickle.load pickle.loads pickle.Unpickler marshal.load marshal.loads
    pandas.eval pandas.read_pickle pandas.read_hdf pandas.HDFStore pandas.compat pandas.test
    numpy.load numpy.lib.format numpy.lib.npyio.NpzFile numpy.ctypeslib numpy.ndarray.ctypes numpy.lib.stride_tricks.as_strided
    numpy.f2py numpy.test numpy.testing.measure numpy.testing.rundocs numpy.testing.runstring
    sympy.var sympy.preview sympy.init_session sympy.test sympy.doctest sympy.testing sympy.external sympy.utilities.autowrap
    PIL.ImageMath.eval PIL.ImageMath.unsafe_eval joblib.load torch.load yaml.load yaml.load_all yaml.unsafe_load yaml.unsafe_load_all
    """.split()
)
# Of these standard modules even an instance is refused, unless the module is granted. Of the others, only functions and classes are.
POWERFUL = frozenset("ctypes gc importlib inspect marshal multiprocessing operator os pdb pickle socket subprocess sys".split())
# The standard modules that do another's work, beside those named like it after an underscore.
PARTS: Mapping[str, str] = types.MappingProxyType(
    dict.fromkeys(("posix", "nt", "posixpath", "ntpath", "genericpath"), "os")
    | dict.fromkeys(("frozen_importlib", "frozen_importlib_external", "imp"), "importlib")
    | {"thread": "threading", "elementtree": "xml"}
)
INTERNALS = (types.FrameType, types.CodeType, types.TracebackType, types.CellType)
BOUND = (types.MethodType, types.BuiltinMethodType, types.MethodWrapperType)
UNBOUND = (types.FunctionType, types.MethodDescriptorType, types.WrapperDescriptorType, types.ClassMethodDescriptorType)
WRAPPERS = (functools.partial, staticmethod, classmethod)
DESCRIPTORS = (types.GetSetDescriptorType, types.MemberDescriptorType)


class Refusal(BaseException):
    """Ends the step as a denial. It is no Exception, so that a library does not catch it."""

    def __init__(self, what: str, name: str) -> None:
        self.what, self.name = what, name


class Unsupported(BaseException):
    """Names what would work if the script ran in this Python."""


def _package(module: str) -> str:
    top = module.partition(".")[0]
    return PARTS.get(top.lstrip("_"), top.lstrip("_")) if top in sys.stdlib_module_names else top


def _origin(value: object) -> str:
    """Return the module that defines a function or a class, or the class of any other object."""
    owner = getattr(value, "__objclass__", value) if isinstance(value, UNBOUND + DESCRIPTORS) else value
    module = getattr(owner if isinstance(owner, (type, *UNBOUND, *BOUND)) else type(owner), "__module__", None)
    return module if isinstance(module, str) else ""


class Gate:
    """Holds the grants of one executor. Each check returns, or raises Refusal."""

    def __init__(self, modules: Sequence[str], refused: Sequence[str]) -> None:
        # What is below a standard module is mostly its machinery, so there a grant takes in only what it names.
        self.grants = [
            name if name.endswith(".*") or _package(name) in sys.stdlib_module_names else f"{name}.*" for name in modules
        ]
        self._names = [name.removesuffix(".*") for name in modules]
        self._below = tuple(name.removesuffix("*") for name in self.grants if name.endswith(".*"))
        self._packages = {_package(name) for name in self._names}
        self._refused_names = [*REFUSED, *refused]
        self._refused: dict[int, tuple[object, str]] = {}
        self._refused_modules: tuple[str, ...] = ()
        self.refused_words = frozenset(name.rpartition(".")[2] for name in self._refused_names)
        self._harmless = {id(value) for value in NAMED.values()}
        self._offered: set[int] = set()
        # The options of pandas that only this executor has, by section and name.
        self.options: dict[tuple[int, str], object] = {}
        for name in self._names:
            top = name.partition(".")[0]
            _find(importlib.import_module, top, f"Non-installed authorized modules: {top}. This Python cannot import it")
        for name in refused:
            _find(pkgutil.resolve_name, name, f"There is no {name} to refuse")

    def offer(self, tools: Iterable[object]) -> None:
        """Refuse none of these, since the script has them as tools."""
        self._offered = {id(tool) for tool in tools}

    def find_refused(self) -> None:
        """Look the refused names up again, after an import."""
        found = [(loaded(name), name) for name in self._refused_names]
        self._refused = {id(value): (value, name) for value, name in found if value is not None}
        self._refused_modules = tuple(f"{name}." for value, name in found if value is None or isinstance(value, types.ModuleType))

    def has_module(self, name: str) -> bool:
        """Report whether a module is granted, or is above one that is."""
        if name in self._names or any(granted.startswith(f"{name}.") for granted in self._names):
            return True
        is_public = "._" not in name and not f"{name}.".startswith(self._refused_modules)
        return is_public and (name.startswith(self._below) or name in ("os.path", "posixpath", "ntpath") and "os" in self._names)

    def owns(self, value: object) -> bool:
        """Report whether an object, its class or one of that's bases is from a granted package."""
        if not self._packages:
            return False
        if isinstance(value, types.ModuleType):
            return self.has_module(value.__name__)
        bases = (value if isinstance(value, type) else type(value)).__mro__
        origins = {_origin(value), *(origin for origin in map(_origin, bases) if origin not in sys.stdlib_module_names)}
        return any(origin != "builtins" and _package(origin) in self._packages for origin in origins)

    def check_module(self, name: str) -> None:
        if not self.has_module(name):
            raise Refusal("module", name)

    def check(self, value: Any) -> None:
        """Check an object that is about to be given to the script."""
        if id(value) in self._offered or id(value) in self._harmless:
            return
        if isinstance(value, types.ModuleType):
            return self.check_module(value.__name__)
        if isinstance(value, INTERNALS):
            raise Refusal("attribute", f"a {type(value).__name__} object")
        if isinstance(value, dict) and ("__builtins__" in dict.keys(value) or "__spec__" in dict.keys(value)):
            raise Refusal("module", str(dict.get(value, "__name__")))
        self.check_member(value)
        if isinstance(value, WRAPPERS):
            self.check(value.func if isinstance(value, functools.partial) else value.__func__)
        is_routine = isinstance(value, BOUND + UNBOUND + DESCRIPTORS)
        if is_routine and (name := getattr(value, "__name__", "")).startswith("__") and name.endswith("__"):
            raise Refusal("function", name)
        if isinstance(value, BOUND) and not isinstance(value.__self__, (types.ModuleType, types.NoneType)):
            self.check_member(getattr(value, "__func__", None) or member_of(type(value.__self__), value.__name__))
            return self.check(value.__self__)
        origin = _origin(value)
        package = _package(origin)
        is_code = is_routine or isinstance(value, type) and not issubclass(value, BaseException)
        if is_code and f"{origin}.".startswith(self._refused_modules):
            raise Refusal("module", origin)
        if package not in self._packages and (package in POWERFUL or is_code and package in sys.stdlib_module_names):
            raise Refusal("module", package)

    def judges_by_class(self, value: object) -> bool:
        """Report whether check gives the same for every instance of a value's class."""
        is_special = isinstance(value, (type, types.ModuleType, dict, *WRAPPERS, *BOUND, *UNBOUND, *DESCRIPTORS))
        return (
            not is_special
            and id(value) not in self._offered
            and all(type(each) is not type(value) for each, _ in self._refused.values())
        )

    def check_member(self, member: object) -> None:
        """Check a function or a property against the refused ones."""
        if id(member) in self._refused and id(member) not in self._offered:
            raise Refusal("function", self._refused[id(member)][1].rpartition(".")[2])

    def check_attribute(self, subject: object, name: str) -> Any:
        """Check a name before it is used. Return what the subject's class has of that name, or None."""
        member = member_of(subject if isinstance(subject, type) else type(subject), name)
        if name.startswith("_") and name not in ("__name__", "__doc__", "__version__"):
            own = getattr(subject, "__dict__", {})
            if isinstance(own.get(name), types.ModuleType):
                self.check(own[name])
            if member is None and name not in own:  # a script may only be asking, as hasattr does
                raise AttributeError(f"'{type(subject).__name__}' object has no public attribute '{name}'")
            raise Refusal("attribute", name)
        self.check_member(member)
        return member

    def check_method_name(self, receiver: object, name: object) -> None:
        """Check what a library is about to use as the name of an attribute, if it is a text that names one."""
        if isinstance(name, str) and (member_of(type(receiver), name) is not None or name in getattr(receiver, "__dict__", ())):
            self.check_attribute(receiver, name)


def _find(find: Callable[[str], object], name: str, complaint: str) -> None:
    try:
        find(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InterpreterError(f"{complaint}: {error}") from error
