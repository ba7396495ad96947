"""The identity of the running thread, for packages that ask for it here."""

from threading import get_ident

__all__ = ["get_ident"]
