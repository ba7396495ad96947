"""Generates programs, runs them, and writes each with its output as a line of JSON.

Usage: oracle.py calls|programs SEED COUNT
"""

import contextlib
import faulthandler
import gc
import io
import json
import os
import resource
import sys
import time
import warnings

import calls
import programs

# A grammar that lets CPython run away is a fault, which this turns from a hang into a traceback.
PATIENCE_SECONDS = 60


def output_of(source: str) -> str:
    """Runs source as a main module."""
    names: dict[str, object] = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(source, names)  # noqa: S102 - running our own generated program is the job
        text = printed.getvalue()
        # Unfinished generators must not print into the next program's output.
        names.clear()
        gc.collect(1)
    return text


def main() -> None:
    generate = {"calls": calls.generate, "programs": programs.generate}[sys.argv[1]]
    os.environ["TZ"] = "UTC"
    time.tzset()
    warnings.simplefilter("ignore")
    sys.unraisablehook = lambda _: None
    gc.disable()
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    for source in generate(int(sys.argv[2]), int(sys.argv[3])):
        faulthandler.dump_traceback_later(PATIENCE_SECONDS, exit=True)
        output = output_of(source)
        # Running out of memory is an exception in CPython, and a limit in capy.
        if "caught MemoryError" not in output:
            print(json.dumps({"source": source, "output": output}))


if __name__ == "__main__":
    main()
