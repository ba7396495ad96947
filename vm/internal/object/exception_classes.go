package object

// The builtin exception classes.
var (
	BaseException       = NewType("BaseException", baseExceptionClass{})
	GeneratorExit       = NewExceptionType("GeneratorExit", BaseException)
	SystemExit          = NewExceptionType("SystemExit", BaseException)
	ExceptionType       = NewExceptionType("Exception", BaseException)
	ArithmeticError     = NewExceptionType("ArithmeticError", ExceptionType)
	OverflowError       = NewExceptionType("OverflowError", ArithmeticError)
	ZeroDivisionError   = NewExceptionType("ZeroDivisionError", ArithmeticError)
	AssertionError      = NewExceptionType("AssertionError", ExceptionType)
	AttributeError      = NewExceptionType("AttributeError", ExceptionType)
	BufferError         = NewExceptionType("BufferError", ExceptionType)
	EOFError            = NewExceptionType("EOFError", ExceptionType)
	ImportError         = NewExceptionType("ImportError", ExceptionType)
	ModuleNotFoundError = NewExceptionType("ModuleNotFoundError", ImportError)
	LookupError         = NewExceptionType("LookupError", ExceptionType)
	IndexError          = NewExceptionType("IndexError", LookupError)
	KeyError            = NewExceptionType("KeyError", LookupError)
	MemoryError         = NewExceptionType("MemoryError", ExceptionType)
	NameError           = NewExceptionType("NameError", ExceptionType)
	UnboundLocalError   = NewExceptionType("UnboundLocalError", NameError)
	OSError             = NewExceptionType("OSError", ExceptionType)
	TimeoutError        = NewExceptionType("TimeoutError", OSError)
	RuntimeError        = NewExceptionType("RuntimeError", ExceptionType)
	NotImplementedError = NewExceptionType("NotImplementedError", RuntimeError)
	RecursionError      = NewExceptionType("RecursionError", RuntimeError)
	StopAsyncIteration  = NewExceptionType("StopAsyncIteration", ExceptionType)
	StopIteration       = NewExceptionType("StopIteration", ExceptionType)
	SyntaxError         = NewExceptionType("SyntaxError", ExceptionType)
	SystemError         = NewExceptionType("SystemError", ExceptionType)
	TypeError           = NewExceptionType("TypeError", ExceptionType)
	ValueError          = NewExceptionType("ValueError", ExceptionType)
	UnicodeError        = NewExceptionType("UnicodeError", ValueError)
	UnicodeDecodeError  = NewExceptionType("UnicodeDecodeError", UnicodeError)
	UnicodeEncodeError  = NewExceptionType("UnicodeEncodeError", UnicodeError)
)

type plainExceptionClass struct{}

func (plainExceptionClass) Define(*TypeBuilder) {}

// NewExceptionType declares an exception class that adds nothing to its bases.
func NewExceptionType(name string, bases ...*Type) *Type {
	return NewType(name, plainExceptionClass{}, bases...)
}

type baseExceptionClass struct{}

func (baseExceptionClass) Define(*TypeBuilder) {}
