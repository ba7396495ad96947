"""Generates programs, runs them, and writes each with its output as a line of JSON.

Usage: oracle.py calls|programs SEED COUNT
"""

import contextlib
import gc
import io
import json
import os
import resource
import signal
import sys
import time
import warnings

import calls
import programs

# A wrong-typed argument can be endless, and CPython then has no answer to compare with.
PATIENCE_SECONDS = 10


def output_of(source: str) -> str:
    """Runs source as a main module."""
    names: dict[str, object] = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(source, names)  # noqa: S102 - running our own generated program is the job
        del names  # the end of a run closes the generators that its globals still hold
        gc.collect()
        return printed.getvalue()


def write_sample(source: str) -> None:
    """Runs source in a process of its own, since a loop in C heeds only a fatal signal."""
    child = os.fork()
    if child == 0:
        signal.alarm(PATIENCE_SECONDS)
        output = output_of(source)
        signal.alarm(0)
        # Running out of memory is an exception in CPython, and a limit in capy.
        if "caught MemoryError" not in output and "=> MemoryError" not in output:
            print(json.dumps({"source": source, "output": output}), flush=True)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == -signal.SIGALRM:
        print("skipped a sample that CPython did not finish", file=sys.stderr)
    elif status != 0:
        sys.exit(f"CPython ended with status {status}")


def main() -> None:
    generate = {"calls": calls.generate, "programs": programs.generate}[sys.argv[1]]
    os.environ["TZ"] = "UTC"
    time.tzset()
    warnings.simplefilter("ignore")
    sys.unraisablehook = lambda _: None
    gc.disable()
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    for source in generate(int(sys.argv[2]), int(sys.argv[3])):
        write_sample(source)


if __name__ == "__main__":
    main()
