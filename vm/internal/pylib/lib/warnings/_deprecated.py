"""The decorator that marks a function or a class as deprecated."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class deprecated:
    """Warn when the decorated function is called, or the decorated class is instantiated or subclassed."""

    def __init__(self, message: str, /, *, category: type[Warning] | None = DeprecationWarning, stacklevel: int = 1) -> None:
        self.message, self.category, self.stacklevel = message, category, stacklevel
        if not isinstance(message, str):
            raise TypeError(f"Expected an object of type str for 'message', not {type(message).__name__!r}")

    def __call__(self, target: Any, /) -> Any:
        if self.category is not None and not callable(target):
            raise TypeError(
                f"@deprecated decorator with non-None category must be applied to a class or callable, not {target!r}"
            )
        target.__deprecated__ = self.message
        if self.category is None:
            return target
        return self._watch_class(target) if isinstance(target, type) else self._watch_function(target)

    def _warn(self) -> None:
        from warnings import warn

        warn(self.message, self.category, self.stacklevel)

    def _watch_function(self, function: Any) -> Any:
        from functools import wraps

        @wraps(function)
        def warning_call(*args: object, **kwargs: object) -> object:
            self._warn()
            return function(*args, **kwargs)

        return warning_call

    def _watch_class(self, watched: Any) -> Any:
        create = watched.__new__
        own_hook = watched.__dict__.get("__init_subclass__")

        def warning_new(cls: Any, /, *args: object, **kwargs: object) -> object:
            if cls is watched:
                self._warn()
            if create is not object.__new__:
                return create(cls, *args, **kwargs)
            if (args or kwargs) and cls.__init__ is object.__init__:
                raise TypeError(f"{cls.__name__}() takes no arguments")
            return object.__new__(cls)

        def warning_hook(cls: Any, /, **kwargs: object) -> None:
            self._warn()
            if own_hook is None:
                super(watched, cls).__init_subclass__(**kwargs)
            else:
                own_hook.__get__(None, cls)(**kwargs)

        watched.__new__ = staticmethod(warning_new)
        watched.__init_subclass__ = classmethod(warning_hook)
        return watched
