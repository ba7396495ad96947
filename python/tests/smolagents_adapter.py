"""A pytest plugin that runs smolagents' own tests of its executor against CapyExecutor. docs/smolagents.md says how to use it.

Each module that smolagents would authorise is granted as a host module. The report counts the tests that reach the executor.
"""

import builtins

import pytest
from capy_executor import CapyExecutor
from smolagents import local_python_executor as theirs

# What the tests import when they authorise "*".
ANY = ["numpy", "os"]
REACHED = pytest.StashKey[dict]()


def is_capys_own(name, tool):
    is_harmless = tool is getattr(builtins, name, None) and f"builtins.{name}" not in theirs.DANGEROUS_FUNCTIONS
    return is_harmless or tool is theirs.BASE_PYTHON_TOOLS.get(name)


def adapters(note_use):
    class Executor(CapyExecutor):
        def __init__(self, additional_authorized_imports, *args, **kwargs):
            note_use()
            names = [*theirs.BASE_BUILTIN_MODULES, *additional_authorized_imports]
            granted = [name for name in names if name != "*"] + (ANY if "*" in names else [])
            flags = [f"--allow-dunder={name}" for name in theirs.ALLOWED_DUNDER_METHODS]
            super().__init__(names, *args, **kwargs, host_modules=granted, flags=flags)

    def evaluate_python_code(code, static_tools=None, custom_tools=None, state=None, authorized_imports=(), **options):
        state = {} if state is None else state
        with Executor(authorized_imports, **options) as executor:
            executor.send_tools({name: tool for name, tool in (static_tools or {}).items() if not is_capys_own(name, tool)})
            executor.send_variables({**(custom_tools or {}), **{name: value for name, value in state.items() if name[0] != "_"}})
            try:
                step = executor(code)
            finally:
                state.clear()
                state.update({name: executor.state[name] for name in executor.state})
                state["_print_outputs"] = theirs.PrintContainer().append(state["_print_outputs"])
        return step.output, step.is_final_answer

    return Executor, evaluate_python_code


@pytest.fixture(autouse=True)
def adapt(request, monkeypatch):
    reached = request.config.stash.setdefault(REACHED, {})
    executor, evaluate = adapters(lambda: reached.setdefault(request.node.nodeid))
    monkeypatch.setattr(request.module, "LocalPythonExecutor", executor)
    monkeypatch.setattr(request.module, "evaluate_python_code", evaluate)


def pytest_terminal_summary(terminalreporter, config):
    reached = config.stash.get(REACHED, {})
    passed = [report for report in terminalreporter.stats.get("passed", []) if report.nodeid in reached]
    terminalreporter.write_line(f"{len(passed)} of the {len(reached)} tests that reach the executor pass")
