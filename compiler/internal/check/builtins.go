package check

// builtinNames tells a withheld builtin from an input or a tool when a policy
// withholds every name. Each name has a space on both sides.
const builtinNames = " " +
	"ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError " +
	"BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError " +
	"ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception " +
	"ExceptionGroup FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError " +
	"ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError " +
	"KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError NotImplemented " +
	"NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError " +
	"PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning " +
	"StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError " +
	"TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError " +
	"UnicodeWarning UserWarning ValueError Warning ZeroDivisionError __import__ abs aiter all anext any ascii bin " +
	"bool breakpoint bytearray bytes callable chr classmethod compile complex delattr dict dir divmod enumerate " +
	"eval exec exit filter float format frozenset getattr globals hasattr hash help hex id input int isinstance " +
	"issubclass iter len list locals map max memoryview min next object oct open ord pow print property quit range " +
	"repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip "
