"""A tool's arguments and result as JSON Schemas, from which capy writes what help(tool) shows."""

import inspect
import json
from collections.abc import Mapping
from typing import Any

from ._classes import Message

JSON_TYPES = (
    ("str", "string"),
    ("int", "integer"),
    ("float", "number"),
    ("bool", "boolean"),
    ("list", "array"),
    ("dict", "object"),
)


def _annotated(annotation: object) -> Message:
    name = annotation if isinstance(annotation, str) else getattr(annotation, "__name__", "")
    return next(({"type": kind} for python, kind in JSON_TYPES if name == python), {})


def _declared(schema: Mapping[str, Any]) -> Message:
    """To smolagents an object is any value."""
    return {key: value for key, value in schema.items() if (key, value) != ("type", "object") or "properties" in schema}


def _schemas(tool: Any) -> Message:
    inputs = getattr(tool, "inputs", None)
    if isinstance(inputs, dict):  # a tool of smolagents', or a managed agent
        parameters = inspect.signature(tool.forward).parameters if hasattr(tool, "forward") else {}
        properties = {name: _declared(schema) for name, schema in inputs.items()}
        required = [name for name, schema in inputs.items() if not schema.get("nullable")]
        output = getattr(tool, "output_schema", None) or _declared({"type": getattr(tool, "output_type", "any")})
    else:
        signature = inspect.signature(tool)
        parameters = signature.parameters
        if any(p.kind is not p.POSITIONAL_OR_KEYWORD for p in parameters.values()):  # a schema cannot say that
            return {}
        properties = {name: _annotated(p.annotation) for name, p in parameters.items()}
        required = [name for name, p in parameters.items() if p.default is p.empty]
        output = _annotated(signature.return_annotation)
    for name, parameter in parameters.items():
        if name in properties and type(parameter.default) in (str, int, float, bool):
            properties[name]["default"] = parameter.default
    return {"input_schema": {"properties": properties, "required": required}, "output_schema": output}


def schemas_of(tool: object) -> Message:
    """Return the members of `add_tools` that describe a tool, or none if it cannot be described."""
    try:
        schemas: Message = json.loads(json.dumps(_schemas(tool), allow_nan=False))
    except (TypeError, ValueError, AttributeError):
        return {}
    return schemas
