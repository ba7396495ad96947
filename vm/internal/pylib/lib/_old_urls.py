"""The deprecated functions of urllib.parse."""

import re
from warnings import warn


def _deprecate(name: str, advice: str = ", use urllib.parse.urlparse() instead") -> None:
    warn(f"urllib.parse.{name}() is deprecated as of 3.8{advice}", DeprecationWarning, 3)


def _at_first(text: str, mark: str) -> tuple[str, str | None]:
    head, found, tail = text.partition(mark)
    return head, tail if found else None


def _at_last(text: str, mark: str) -> tuple[str, str | None]:
    head, found, tail = text.rpartition(mark)
    return (head, tail) if found else (text, None)


def splitattr(url: str) -> tuple[str, list[str]]:
    _deprecate("splitattr")
    path, *attributes = url.split(";")
    return path, attributes


def splithost(url: str) -> tuple[str | None, str]:
    _deprecate("splithost")
    if not (start := re.match("//([^/?#]*)", url)):
        return None, url
    rest = url[start.end() :]
    return start[1], "/" + rest if rest.startswith(("?", "#")) else rest


def splitnport(host: str, defport: int = -1) -> tuple[str, int | None]:
    _deprecate("splitnport")
    name, port = _at_last(host, ":")
    if not port:
        return name, defport
    return name, int(port) if port.isascii() and port.isdigit() else None


def splitpasswd(user: str) -> tuple[str, str | None]:
    _deprecate("splitpasswd")
    return _at_first(user, ":")


def splitport(host: str) -> tuple[str, str | None]:
    _deprecate("splitport")
    name, port = _at_last(host, ":")
    return (host, None) if port and port.strip("0123456789") else (name, port or None)


def splitquery(url: str) -> tuple[str, str | None]:
    _deprecate("splitquery")
    return _at_last(url, "?")


def splittag(url: str) -> tuple[str, str | None]:
    _deprecate("splittag")
    return _at_last(url, "#")


def splittype(url: str) -> tuple[str | None, str]:
    _deprecate("splittype")
    scheme, rest = _at_first(url, ":")
    return (scheme.lower(), rest) if scheme and rest is not None and "/" not in scheme else (None, url)


def splituser(host: str) -> tuple[str | None, str]:
    _deprecate("splituser")
    user, name = _at_last(host, "@")
    return (None, host) if name is None else (user, name)


def splitvalue(attr: str) -> tuple[str, str | None]:
    _deprecate("splitvalue", ", use urllib.parse.parse_qsl() instead")
    return _at_first(attr, "=")


def to_bytes(url: object) -> object:
    _deprecate("to_bytes", "")
    if isinstance(url, str) and not url.isascii():
        raise UnicodeError(f"URL {url!r} contains non-ASCII characters")
    return url
