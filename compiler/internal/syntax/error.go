package syntax

// ErrorKind is the Python exception class of an Error.
type ErrorKind uint8

// The classes of syntax error.
const (
	SyntaxError ErrorKind = iota
	IndentationError
	TabError
)

// String returns the name of the class.
func (k ErrorKind) String() string {
	return [...]string{"SyntaxError", "IndentationError", "TabError"}[k]
}

// Error is a fault in the source. Its span refers to the normalised source, and
// may be empty.
type Error struct {
	Kind    ErrorKind
	Message string
	Span
}

// Error returns the class and the message, as Python prints them.
func (e *Error) Error() string { return e.Kind.String() + ": " + e.Message }
