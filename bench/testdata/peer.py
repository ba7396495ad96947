"""Runs each JSON string on stdin as a program, with exec or with smolagents, and answers with a JSON line."""

import contextlib
import importlib
import io
import json
import sys


def run_exec(source: str) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(source, {"__name__": "__main__"})
    return printed.getvalue()


def run_smolagents(source: str) -> str:
    module = importlib.import_module("smolagents.local_python_executor")
    executor = module.LocalPythonExecutor(["dataclasses", "enum", "functools", "heapq", "json"])
    executor.send_tools({})
    return str(executor(source).logs)


def main() -> None:
    run = {"exec": run_exec, "smolagents": run_smolagents}[sys.argv[1]]
    for line in sys.stdin.buffer:
        try:
            reply = {"stdout": run(json.loads(line))}
        except Exception as error:
            reply = {"error": repr(error)[-300:]}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
