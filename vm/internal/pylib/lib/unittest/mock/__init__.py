"""Stand-ins that record how they are used, and patches that put them in place."""

from unittest.mock._autospec import create_autospec
from unittest.mock._awaitable import AsyncMock
from unittest.mock._calls import ANY, DEFAULT, call, sentinel
from unittest.mock._core import InvalidSpecError, Mock, NonCallableMock, seal
from unittest.mock._files import mock_open
from unittest.mock._magic import MagicMock, NonCallableMagicMock, PropertyMock, ThreadingMock
from unittest.mock._patch import patch

__all__ = [
    "ANY", "DEFAULT", "FILTER_DIR", "AsyncMock", "InvalidSpecError", "MagicMock", "Mock", "NonCallableMagicMock",
    "NonCallableMock", "PropertyMock", "ThreadingMock", "call", "create_autospec", "mock_open", "patch", "seal",
    "sentinel",
]  # fmt: skip

FILTER_DIR = True
