"""Checks on the texts that pandas and sympy evaluate, or take for the names of methods.

Nearly any function of sympy takes a text for an expression, and texts can be built in many ways. So each is checked where
the library is about to evaluate it, by a wrapper that does nothing unless a script's operation is running in this thread.
"""

import ast
import builtins
import dis
import functools
import types
from collections import ChainMap
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any

from ._gate import POWERFUL, Gate, Refusal, Unsupported
from ._names import loaded

Function = Callable[..., Any]

# The gate of the operation that is running.
RUNNING: ContextVar[Gate | None] = ContextVar("capy_gate", default=None)
# How private names start, and those that lead to frames and code.
CLOSED = ("_", "ag_", "co_", "cr_", "f_", "gi_", "tb_")


def _check_attribute(gate: Gate, name: str) -> None:
    if name.startswith(CLOSED) or name in gate.refused_words or name in POWERFUL:
        raise Refusal("attribute", name)


def _check_code(gate: Gate, code: types.CodeType, names: Mapping[str, Any]) -> None:
    for instruction in dis.get_instructions(code):
        name = instruction.argval
        if isinstance(name, types.CodeType):
            _check_code(gate, name, names)
        elif instruction.opcode not in dis.hasname:
            continue
        elif not instruction.opname.endswith(("_NAME", "_GLOBAL")):
            _check_attribute(gate, name)
        elif instruction.opname == "IMPORT_NAME" or isinstance(names.get(name), types.ModuleType):
            raise Refusal("module", name)
        elif name in names and not name.startswith("__"):
            gate.check(names[name])
        elif name in gate.refused_words or name.startswith("__"):
            raise Refusal("function", name)


def _parsed(gate: Gate, original: Function, code: str | types.CodeType, local_dict: Any, global_dict: Any) -> Any:
    compiled = compile(code.strip(), "<string>", "eval") if isinstance(code, str) else code
    _check_code(gate, compiled, ChainMap(local_dict, global_dict, vars(builtins)))
    return original(code, local_dict, global_dict)


def _lambdified(gate: Gate, original: Function, *args: Any, **kwargs: Any) -> Any:
    source = original(*args, **kwargs)
    _check_code(gate, compile(source, "<string>", "exec"), vars(builtins))
    return source


def _queried(gate: Gate, original: Function, visitor: object, node: ast.Attribute | ast.Name, **kwargs: Any) -> Any:
    if isinstance(node, ast.Attribute):
        _check_attribute(gate, node.attr)
    elif node.id.startswith("__pd_eval_local_"):  # pandas would look in the host's frames
        raise Unsupported("@name in an expression for pandas")
    return original(visitor, node, **kwargs)


def _applied(gate: Gate, original: Function, applier: object, subject: object, name: str, *args: Any, **kwargs: Any) -> Any:
    gate.check_method_name(subject, name)
    gate.check_method_name(loaded("numpy"), name)  # where pandas looks next
    gate.check_member(loaded(f"numpy.{name}"))
    return original(applier, subject, name, *args, **kwargs)


def _grouped(gate: Gate, original: Function, groups: object, /, *args: Any, **kwargs: Any) -> Any:
    gate.check_method_name(groups, args[0] if args else kwargs.get("func"))
    return original(groups, *args, **kwargs)


GUARDS: tuple[tuple[str, str, Function], ...] = (
    ("sympy.parsing.sympy_parser", "eval_expr", _parsed),
    ("sympy.utilities.lambdify._EvaluatorPrinter", "doprint", _lambdified),
    ("pandas.core.computation.expr.BaseExprVisitor", "visit_Attribute", _queried),
    ("pandas.core.computation.expr.BaseExprVisitor", "visit_Name", _queried),
    ("pandas.core.apply.Apply", "_apply_str", _applied),
    ("pandas.core.apply.Apply", "_try_aggregate_string_function", _applied),  # its name before pandas 2.1
    ("pandas.core.groupby.groupby.GroupBy", "apply", _grouped),
    ("pandas.core.groupby.generic.SeriesGroupBy", "agg", _grouped),
    ("pandas.core.groupby.generic.SeriesGroupBy", "aggregate", _grouped),
)


def install_guards() -> None:
    """Wrap the evaluators of the libraries that are loaded, once."""
    for owner_name, name, guard in GUARDS:
        owner = loaded(owner_name)
        original = getattr(owner, name, None)
        if original is not None and not hasattr(original, "capy_guard"):
            setattr(owner, name, _guarded(original, guard))


def _guarded(original: Function, guard: Function) -> Function:
    @functools.wraps(original)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        gate = RUNNING.get()
        return guard(gate, original, *args, **kwargs) if gate else original(*args, **kwargs)

    wrapper.__dict__["capy_guard"] = guard
    return wrapper
