"""Of ast, capy has only literal_eval: its syntax trees are not Python objects."""

from ast._literals import literal_eval

__all__ = ["literal_eval"]
