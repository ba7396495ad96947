"""The functions that would start or signal a process. Calling one ends the run."""

from collections.abc import Callable
from typing import NoReturn

import _files


def _denied(name: str) -> Callable[..., NoReturn]:
    def function(*args: object, **kwargs: object) -> NoReturn:
        _files.deny(name)

    function.__name__ = function.__qualname__ = name
    return function


system, popen, fork, forkpty = map(_denied, ["system", "popen", "fork", "forkpty"])
kill, killpg, abort = map(_denied, ["kill", "killpg", "abort"])
posix_spawn, posix_spawnp = map(_denied, ["posix_spawn", "posix_spawnp"])
execl, execle, execlp, execlpe = (_denied("execl" + ending) for ending in ["", "e", "p", "pe"])
execv, execve, execvp, execvpe = (_denied("execv" + ending) for ending in ["", "e", "p", "pe"])
spawnl, spawnle, spawnlp, spawnlpe = (_denied("spawnl" + ending) for ending in ["", "e", "p", "pe"])
spawnv, spawnve, spawnvp, spawnvpe = (_denied("spawnv" + ending) for ending in ["", "e", "p", "pe"])
