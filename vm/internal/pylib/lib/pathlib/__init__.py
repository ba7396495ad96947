"""Paths as objects. They are those of Linux, whatever the host is."""

from ._concrete import Path, PosixPath, UnsupportedOperation, WindowsPath
from ._pure import PurePath, PurePosixPath, PureWindowsPath

__all__ = ["Path", "PosixPath", "PurePath", "PurePosixPath", "PureWindowsPath", "UnsupportedOperation", "WindowsPath"]
