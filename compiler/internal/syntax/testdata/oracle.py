"""Describe CPython's parse of each source on stdin, one JSON value a line.

Trees are written as dump_test.go writes ours.
"""

import ast
import itertools
import json
import struct
import sys
import warnings

FIELDS = {"decorator_list": "decorators", "is_async": "async"}
NAMED_BY_ARG = {"arg": "name"}
SKIPPED = {"ctx", "type_comment", "type_ignores"}
# Classes that we merge: our name, and the field that tells them apart.
CLASSES: dict[str, tuple[str, dict[str, object]]] = {
    "AsyncFunctionDef": ("functiondef", {"async": 1}),
    "AsyncFor": ("for", {"async": 1}),
    "AsyncWith": ("with", {"async": 1}),
    "TryStar": ("try", {"star": 1}),
    "Expr": ("exprstmt", {}),
    "match_case": ("matchcase", {}),
    "TypeVar": ("typeparam", {}),
    "TypeVarTuple": ("typeparam", {"kind": 1}),
    "ParamSpec": ("typeparam", {"kind": 2}),
}
OPERATORS = {
    cls: number
    for family in (ast.operator, ast.unaryop, ast.boolop, ast.cmpop)
    for number, cls in enumerate(family.__subclasses__())
}


def constant(value: object) -> str:
    match value:
        case str():
            return "s" + value.encode("utf-8", "surrogatepass").hex()
        case bytes():
            return "b" + value.hex()
        case float():
            return "f" + struct.pack(">d", value).hex()
        case complex():
            return "j" + struct.pack(">d", value.imag).hex()
        case int() if not isinstance(value, bool):
            return f"{value:x}"
    return repr(value)


def dump(node: object, starts: list[int]) -> str:
    if isinstance(node, list):
        return "[" + " ".join(dump(item, starts) or "-" for item in node) + "]" if node else ""
    if isinstance(node, str):
        return node
    if not isinstance(node, ast.AST):
        number = node if isinstance(node, int) else 0
        return str(int(number)) if number > 0 else ""
    if type(node) in OPERATORS:
        return dump(OPERATORS[type(node)], starts)
    name, extra = CLASSES.get(type(node).__name__, (type(node).__name__.lower(), {}))
    fields = vars(node)
    head = name
    if "lineno" in fields:
        start = starts[fields["lineno"] - 1] + fields["col_offset"]
        head += f"@{start}:{starts[fields['end_lineno'] - 1] + fields['end_col_offset']}"
    if isinstance(node, ast.Constant | ast.MatchSingleton):
        return f"({head} {constant(node.value)})"
    renamed = FIELDS | {"default_value": "default"} | (NAMED_BY_ARG if name == "arg" else {})
    own = {renamed.get(key, key).replace("_", ""): fields.get(key) for key in node._fields if key not in SKIPPED}
    parts = ((key, dump(value, starts)) for key, value in sorted((own | extra).items()))
    return "(" + head + "".join(f" {key}={text}" for key, text in parts if text) + ")"


def describe(source: str) -> dict[str, object]:
    try:
        tree = ast.parse(source)
    except SyntaxError as e:
        return {"Kind": type(e).__name__, "Message": e.msg, "Line": e.lineno, "Column": e.offset or 1}
    except ValueError as e:
        return {"Kind": "SyntaxError", "Message": str(e)}
    lengths = (len(line) + 1 for line in source.encode().split(b"\n"))
    return {"Tree": dump(tree.body, [0, *itertools.accumulate(lengths)])}


def main() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(20000)
    for line in sys.stdin.buffer:
        print(json.dumps(describe(json.loads(line))))


if __name__ == "__main__":
    main()
