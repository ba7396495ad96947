package object

// The builtin exception classes.
var (
	BaseException             = NewType("BaseException", baseExceptionClass{})
	BaseExceptionGroup        = NewType("BaseExceptionGroup", exceptionGroupClass{}, BaseException)
	ExceptionGroup            = NewExceptionType("ExceptionGroup", BaseExceptionGroup, ExceptionType)
	ExceptionType             = NewExceptionType("Exception", BaseException)
	ArithmeticError           = NewExceptionType("ArithmeticError", ExceptionType)
	FloatingPointError        = NewExceptionType("FloatingPointError", ArithmeticError)
	OverflowError             = NewExceptionType("OverflowError", ArithmeticError)
	ZeroDivisionError         = NewExceptionType("ZeroDivisionError", ArithmeticError)
	AssertionError            = NewExceptionType("AssertionError", ExceptionType)
	AttributeError            = NewType("AttributeError", attributeErrorClass{}, ExceptionType)
	BufferError               = NewExceptionType("BufferError", ExceptionType)
	EOFError                  = NewExceptionType("EOFError", ExceptionType)
	ImportError               = NewType("ImportError", importErrorClass{}, ExceptionType)
	ModuleNotFoundError       = NewExceptionType("ModuleNotFoundError", ImportError)
	LookupError               = NewExceptionType("LookupError", ExceptionType)
	IndexError                = NewExceptionType("IndexError", LookupError)
	KeyError                  = NewType("KeyError", keyErrorClass{}, LookupError)
	MemoryError               = NewExceptionType("MemoryError", ExceptionType)
	NameError                 = NewType("NameError", nameErrorClass{}, ExceptionType)
	UnboundLocalError         = NewExceptionType("UnboundLocalError", NameError)
	OSError                   = NewType("OSError", osErrorClass{}, ExceptionType)
	BlockingIOError           = NewExceptionType("BlockingIOError", OSError)
	ChildProcessError         = NewExceptionType("ChildProcessError", OSError)
	ConnectionError           = NewExceptionType("ConnectionError", OSError)
	BrokenPipeError           = NewExceptionType("BrokenPipeError", ConnectionError)
	ConnectionAbortedError    = NewExceptionType("ConnectionAbortedError", ConnectionError)
	ConnectionRefusedError    = NewExceptionType("ConnectionRefusedError", ConnectionError)
	ConnectionResetError      = NewExceptionType("ConnectionResetError", ConnectionError)
	FileExistsError           = NewExceptionType("FileExistsError", OSError)
	FileNotFoundError         = NewExceptionType("FileNotFoundError", OSError)
	InterruptedError          = NewExceptionType("InterruptedError", OSError)
	IsADirectoryError         = NewExceptionType("IsADirectoryError", OSError)
	NotADirectoryError        = NewExceptionType("NotADirectoryError", OSError)
	PermissionError           = NewExceptionType("PermissionError", OSError)
	ProcessLookupError        = NewExceptionType("ProcessLookupError", OSError)
	TimeoutError              = NewExceptionType("TimeoutError", OSError)
	ReferenceError            = NewExceptionType("ReferenceError", ExceptionType)
	RuntimeError              = NewExceptionType("RuntimeError", ExceptionType)
	NotImplementedError       = NewExceptionType("NotImplementedError", RuntimeError)
	PythonFinalizationError   = NewExceptionType("PythonFinalizationError", RuntimeError)
	RecursionError            = NewExceptionType("RecursionError", RuntimeError)
	StopAsyncIteration        = NewExceptionType("StopAsyncIteration", ExceptionType)
	StopIteration             = NewType("StopIteration", stopIterationClass{}, ExceptionType)
	SyntaxError               = NewType("SyntaxError", syntaxErrorClass{}, ExceptionType)
	IndentationError          = NewExceptionType("IndentationError", SyntaxError)
	TabError                  = NewExceptionType("TabError", IndentationError)
	SystemError               = NewExceptionType("SystemError", ExceptionType)
	TypeError                 = NewExceptionType("TypeError", ExceptionType)
	ValueError                = NewExceptionType("ValueError", ExceptionType)
	UnicodeError              = NewExceptionType("UnicodeError", ValueError)
	UnicodeDecodeError        = NewType("UnicodeDecodeError", unicodeErrorClass{"decode"}, UnicodeError)
	UnicodeEncodeError        = NewType("UnicodeEncodeError", unicodeErrorClass{"encode"}, UnicodeError)
	UnicodeTranslateError     = NewType("UnicodeTranslateError", unicodeErrorClass{"translate"}, UnicodeError)
	WarningType               = NewExceptionType("Warning", ExceptionType)
	BytesWarning              = NewExceptionType("BytesWarning", WarningType)
	DeprecationWarning        = NewExceptionType("DeprecationWarning", WarningType)
	EncodingWarning           = NewExceptionType("EncodingWarning", WarningType)
	FutureWarning             = NewExceptionType("FutureWarning", WarningType)
	ImportWarning             = NewExceptionType("ImportWarning", WarningType)
	PendingDeprecationWarning = NewExceptionType("PendingDeprecationWarning", WarningType)
	ResourceWarning           = NewExceptionType("ResourceWarning", WarningType)
	RuntimeWarning            = NewExceptionType("RuntimeWarning", WarningType)
	SyntaxWarning             = NewExceptionType("SyntaxWarning", WarningType)
	UnicodeWarning            = NewExceptionType("UnicodeWarning", WarningType)
	UserWarning               = NewExceptionType("UserWarning", WarningType)
	GeneratorExit             = NewExceptionType("GeneratorExit", BaseException)
	KeyboardInterrupt         = NewExceptionType("KeyboardInterrupt", BaseException)
	SystemExit                = NewType("SystemExit", systemExitClass{}, BaseException)
)

// BuiltinExceptions returns the exception classes of the builtins namespace.
// IOError and EnvironmentError, other names for OSError, are not among them.
func BuiltinExceptions() []*Type {
	return []*Type{
		BaseException, BaseExceptionGroup, ExceptionGroup, ExceptionType, ArithmeticError, FloatingPointError,
		OverflowError, ZeroDivisionError, AssertionError, AttributeError, BufferError, EOFError, ImportError,
		ModuleNotFoundError, LookupError, IndexError, KeyError, MemoryError, NameError, UnboundLocalError, OSError,
		BlockingIOError, ChildProcessError, ConnectionError, BrokenPipeError, ConnectionAbortedError,
		ConnectionRefusedError, ConnectionResetError, FileExistsError, FileNotFoundError, InterruptedError,
		IsADirectoryError, NotADirectoryError, PermissionError, ProcessLookupError, TimeoutError, ReferenceError,
		RuntimeError, NotImplementedError, PythonFinalizationError, RecursionError, StopAsyncIteration, StopIteration,
		SyntaxError, IndentationError, TabError, SystemError, TypeError, ValueError, UnicodeError, UnicodeDecodeError,
		UnicodeEncodeError, UnicodeTranslateError, WarningType, BytesWarning, DeprecationWarning, EncodingWarning,
		FutureWarning, ImportWarning, PendingDeprecationWarning, ResourceWarning, RuntimeWarning, SyntaxWarning,
		UnicodeWarning, UserWarning, GeneratorExit, KeyboardInterrupt, SystemExit,
	}
}

type plainExceptionClass struct{}

func (plainExceptionClass) Define(*TypeBuilder) {}

// NewExceptionType declares an exception class that adds nothing to its bases.
func NewExceptionType(name string, bases ...*Type) *Type {
	return NewType(name, plainExceptionClass{}, bases...)
}
