"""Paths as on Linux, whatever the host is."""

import os
import stat as modes
from collections.abc import Iterable
from typing import Any

import _files

from . import _environment, _status
from ._names import fsdecode as _text
from ._names import spelt_like as _like

sep, altsep, curdir, pardir, extsep, pathsep = "/", None, ".", "..", ".", ":"
defpath, devnull = "/bin:/usr/bin", "/dev/null"
supports_unicode_filenames = False

_HOME = "/work"
_MAX_LINKS = 40


def _texts(paths: Iterable[Any]) -> list[str]:
    given = [_files.fspath(path) for path in paths]
    if len({isinstance(path, str) for path in given}) > 1:
        raise TypeError("Can't mix strings and bytes in path components")
    return [_text(path) for path in given]


def _steps(text: str) -> list[str]:
    return [step for step in text.split("/") if step not in ("", ".")]


def _cut(path: Any, at: int) -> tuple[Any, Any]:
    text = _text(path)
    return _like(path, text[:at]), _like(path, text[at:])


def normcase(s: Any) -> Any:
    return _files.fspath(s)


def isabs(s: Any) -> bool:
    return _text(s).startswith("/")


def join(a: Any, *p: Any) -> Any:
    whole = _files.fspath(a)
    slash = "/" if isinstance(whole, str) else b"/"
    for part in p:
        if not hasattr(type(part), "__fspath__") and not isinstance(part, (str, bytes)):
            raise TypeError(f"join() argument must be str, bytes, or os.PathLike object, not {type(part).__name__!r}")
        piece = _files.fspath(part)
        if isinstance(piece, str) != isinstance(whole, str):
            _texts([whole, piece])
        if piece[:1] == slash or not whole:
            whole = piece
        else:
            whole = whole.removesuffix(slash) + slash + piece
    return whole


def split(p: Any) -> tuple[Any, Any]:
    before, slash, last = _text(p).rpartition("/")
    return _like(p, before.rstrip("/") or before + slash), _like(p, last)


def basename(p: Any) -> Any:
    return _split(p)[1]


def dirname(p: Any) -> Any:
    return _split(p)[0]


def splitext(p: Any) -> tuple[Any, Any]:
    text = _text(p)
    _, dot, ending = text.rpartition("/")[2].lstrip(".").rpartition(".")
    return _cut(p, len(text) - len(dot + ending) if dot else len(text))


def splitdrive(p: Any) -> tuple[Any, Any]:
    return _cut(p, 0)


def splitroot(p: Any) -> tuple[Any, Any, Any]:
    text = _text(p)
    slashes = len(text) - len(text.lstrip("/"))
    return _like(p, ""), *_cut(p, slashes if slashes <= 2 else 1)


def normpath(path: Any) -> Any:
    _, root, rest = _splitroot(_text(path))
    kept: list[str] = []
    for step in _steps(rest):
        if step == ".." and kept and kept[-1] != "..":
            del kept[-1]
        elif step != ".." or not root:
            kept.append(step)
    return _like(path, root + "/".join(kept) or ".")


def abspath(path: Any) -> Any:
    return normpath(path if _isabs(path) else join(_like(path, os.getcwd()), path))


def realpath(filename: Any, *, strict: bool = False) -> Any:
    pending, reached, links = _steps(_join(os.getcwd(), _text(filename)))[::-1], "", 0
    while pending:
        step = pending.pop()
        if step == "..":
            reached = reached.rpartition("/")[0]
            continue
        try:
            target = _files.readlink(f"{reached}/{step}") if links < _MAX_LINKS else None
        except OSError:
            target = None
        if target is None:
            reached += "/" + step
            if strict:
                _files.status(reached, True)
        else:
            links += 1
            pending += reversed(_steps(target))
            reached = "" if _isabs(target) else reached
    return _like(filename, reached or "/")


def _shared_length(sequences: list[Any]) -> int:
    count = 0
    for first, *others in zip(*sequences, strict=False):
        if any(other != first for other in others):
            break
        count += 1
    return count


def relpath(path: Any, start: Any = None) -> Any:
    if not _files.fspath(path):
        raise ValueError("no path specified")
    goal, origin = (_steps(abspath(text)) for text in _texts([path, _like(path, ".") if start is None else start]))
    shared = _shared_length([goal, origin])
    return _like(path, "/".join([".."] * (len(origin) - shared) + goal[shared:]) or ".")


def commonprefix(m: Any) -> Any:
    given = [item if isinstance(item, (list, tuple)) else _files.fspath(item) for item in m]
    return given[0][: _shared_length(given)] if given else ""


def commonpath(paths: Iterable[Any]) -> Any:
    given = list(paths)
    if not given:
        raise ValueError("commonpath() arg is an empty sequence")
    texts = _texts(given)
    if len(set(map(_isabs, texts))) > 1:
        raise ValueError("Can't mix absolute and relative paths")
    return _like(given[0], "/" * _isabs(texts[0]) + "/".join(commonprefix([_steps(text) for text in texts])))


def expanduser(path: Any) -> Any:
    first, slash, rest = _text(path).partition("/")
    if first != "~":
        return _files.fspath(path)
    return _like(path, _environment.environ.get("HOME", _HOME).rstrip("/") + slash + rest or "/")


def expandvars(path: Any) -> Any:
    import re

    def value(found: re.Match[str]) -> str:
        return _environment.environ.get(found[1] or found[2], found[0])

    return _like(path, re.sub(r"(?a)\$(?:\{([^}]+)\}|(\w+))", value, _text(path)))


def exists(path: Any) -> bool:
    return _status.seems_kind(path, bool)


def lexists(path: Any) -> bool:
    return _status.seems_kind(path, bool, follow=False)


def isfile(path: Any) -> bool:
    return _status.seems_kind(path, modes.S_ISREG)


def isdir(s: Any) -> bool:
    return _status.seems_kind(s, modes.S_ISDIR)


def islink(path: Any) -> bool:
    return _status.seems_kind(path, modes.S_ISLNK, follow=False)


def isjunction(path: Any) -> bool:
    _files.fspath(path)
    return False


def ismount(path: Any) -> bool:
    if not _status.is_kind(path, modes.S_ISDIR, follow=False):
        return False
    inner, outer = _status.stat(path), _status.stat(_text(path) + "/..")
    return inner.st_dev != outer.st_dev or samestat(inner, outer)


def getsize(filename: Any) -> int:
    return os.stat(filename).st_size


def getatime(filename: Any) -> float:
    return os.stat(filename).st_atime


def getmtime(filename: Any) -> float:
    return os.stat(filename).st_mtime


def getctime(filename: Any) -> float:
    return os.stat(filename).st_ctime


def samestat(s1: _status.stat_result, s2: _status.stat_result) -> bool:
    return (s1.st_dev, s1.st_ino) == (s2.st_dev, s2.st_ino)


def samefile(f1: Any, f2: Any) -> bool:
    return samestat(os.stat(f1), os.stat(f2))


def sameopenfile(fp1: int, fp2: int) -> bool:
    return samestat(os.fstat(fp1), os.fstat(fp2))


_isabs, _isdir, _join, _split, _splitroot = isabs, isdir, join, split, splitroot
