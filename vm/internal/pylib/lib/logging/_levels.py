"""Levels and their names."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = 0, 10, 20, 30, 40, 50
WARN, FATAL = WARNING, CRITICAL

_nameToLevel = {"CRITICAL": 50, "FATAL": 50, "ERROR": 40, "WARN": 30, "WARNING": 30, "INFO": 20, "DEBUG": 10, "NOTSET": 0}
_levelToName = {number: name for name, number in _nameToLevel.items() if name not in ("FATAL", "WARN")}


def addLevelName(level: int, levelName: str) -> None:
    """Give a level a name."""
    _nameToLevel[levelName], _levelToName[level] = level, levelName


def getLevelName(level: Any) -> Any:
    """Return the name of a level, or the level of a name."""
    if level in _levelToName:
        return _levelToName[level]
    return _nameToLevel.get(level, f"Level {level}")


def getLevelNamesMapping() -> dict[str, int]:
    """Return a new dict of each name's level."""
    return dict(_nameToLevel)


def level_number(level: int | str) -> int:
    if isinstance(level, int):
        return level
    if not isinstance(level, str):
        raise TypeError(f"Level not an integer or a valid string: {level!r}")
    if level in _nameToLevel:
        return _nameToLevel[level]
    raise ValueError(f"Unknown level: {level!r}")
