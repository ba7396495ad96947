"""The operating system, as far as a run has one: its files, and an environment of its own.

Tests replace functions such as os.stat with mocks, and their verdicts depend on what else then calls the mock. So this
package, pathlib, glob, shutil and tempfile call a function by its public name where CPython is seen to, and otherwise
by a private one, which no script can replace.
"""

from typing import Any

import _capy
import _files
from _descriptors import O_APPEND, O_CLOEXEC, O_CREAT, O_DIRECTORY, O_EXCL, O_NOFOLLOW, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY
from _files import chdir, fspath, getcwd

from . import _status, path
from ._changes import chmod, link, makedirs, mkdir, readlink, remove, removedirs, rename, renames, rmdir, symlink, utime, walk
from ._environment import environ
from ._io import close, fdopen, fsync, ftruncate, isatty, lseek, open, read, truncate, write
from ._names import PathLike, fsdecode, fsencode
from ._processes import (
    abort,
    execl,
    execle,
    execlp,
    execlpe,
    execv,
    execve,
    execvp,
    execvpe,
    fork,
    forkpty,
    kill,
    killpg,
    popen,
    posix_spawn,
    posix_spawnp,
    spawnl,
    spawnle,
    spawnlp,
    spawnlpe,
    spawnv,
    spawnve,
    spawnvp,
    spawnvpe,
    system,
)
from ._status import DirEntry, fstat, listdir, lstat, scandir, stat, stat_result
from .path import altsep, curdir, defpath, devnull, extsep, pardir, pathsep, sep

__all__ = [
    "F_OK", "O_APPEND", "O_CLOEXEC", "O_CREAT", "O_DIRECTORY", "O_EXCL", "O_NOFOLLOW", "O_RDONLY", "O_RDWR", "O_TRUNC",
    "O_WRONLY", "R_OK", "SEEK_CUR", "SEEK_END", "SEEK_SET", "W_OK", "X_OK", "DirEntry", "PathLike", "abort", "access",
    "altsep", "chdir", "chmod", "close", "cpu_count", "curdir", "defpath", "devnull", "environ", "error", "execl", "execle",
    "execlp", "execlpe", "execv", "execve", "execvp", "execvpe", "extsep", "fdopen", "fork", "forkpty", "fsdecode",
    "fsencode", "fspath", "fstat", "fsync", "ftruncate", "getcwd", "getcwdb", "getegid", "getenv", "geteuid", "getgid",
    "getpid", "getuid", "isatty", "kill", "killpg", "linesep", "link", "listdir", "lseek", "lstat", "makedirs", "mkdir",
    "name", "open", "pardir", "path", "pathsep", "popen", "posix_spawn", "posix_spawnp", "process_cpu_count", "read",
    "readlink", "remove", "removedirs", "rename", "renames", "replace", "rmdir", "scandir", "sep", "spawnl", "spawnle",
    "spawnlp", "spawnlpe", "spawnv", "spawnve", "spawnvp", "spawnvpe", "stat", "stat_result", "strerror", "symlink", "system",
    "truncate", "unlink", "urandom", "utime", "walk", "write",
]  # fmt: skip

name, linesep, error = "posix", "\n", OSError
F_OK = 0
X_OK = 1
W_OK = 2
R_OK = 4
SEEK_SET, SEEK_CUR, SEEK_END = range(3)
unlink, replace = remove, rename


def access(path: Any, mode: int, *, dir_fd: int | None = None, effective_ids: bool = False, follow_symlinks: bool = True) -> bool:
    _status.refuse_dir_fd(dir_fd)
    return _files.allows(path, mode) or not follow_symlinks and _is_link(path)


def getcwdb() -> bytes:
    return fsencode(getcwd())


def getenv(key: str, default: Any = None) -> Any:
    return environ.get(key, default)


def strerror(code: int, /) -> str:
    return _files.strerror(code) or _capy.unsupported(f"os.strerror({code})")


def urandom(size: int, /) -> bytes:
    import random

    if size < 0:
        raise ValueError("negative argument not allowed")
    return random.SystemRandom().randbytes(size)


def getpid() -> int:
    return 1


def getuid() -> int:
    return _status.USER


def cpu_count() -> int:
    return 1


geteuid = getgid = getegid = getuid
process_cpu_count = cpu_count
_is_link = path.islink
