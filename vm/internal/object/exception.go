package object

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/opcodes"
)

// Exception is an instance of any exception class, and the only Go error that
// a script can catch. Any other error ends the run and must be passed on as it is.
type Exception struct {
	Header
	Attrs
	class           *Type
	Args            *Tuple
	Cause, Context  *Exception
	SuppressContext bool
	// Raised is set once the dispatch loop has seen the exception and set its context.
	Raised bool
	// Trace starts at the outermost frame that the exception has passed through.
	Trace *Trace
	// Name and Subject are the name and obj of an AttributeError, NameError or
	// ImportError. For a KeyError, Subject is the mapping. They serve suggestions.
	Name, Subject Value
	// Fields holds the other attributes that some builtin classes add.
	Fields []Value
	// Obstacle is set if the cause is a denial or a gap. It is kept apart so that the rest fits exceptionSize.
	Obstacle *Obstacle
}

// Obstacle is what stood in a program's way. It does not change once it is made.
type Obstacle struct {
	// Denial is set on the ImportError of a refused import.
	Denial *capability.Denial
	// Gap names what capy lacks, or is empty.
	Gap string
}

// Denial returns the refusal of an import that e stands for, or nil.
func (e *Exception) Denial() *capability.Denial {
	if e.Obstacle == nil {
		return nil
	}
	return e.Obstacle.Denial
}

// Gap names what capy lacks, if that is why e was raised.
func (e *Exception) Gap() string {
	if e.Obstacle == nil {
		return ""
	}
	return e.Obstacle.Gap
}

// Trace is one frame of a traceback. It is also the traceback object, which shows only its place.
type Trace struct {
	Header
	Next    *Trace // towards where the exception was raised
	Program *opcodes.Program
	Code    *opcodes.Code
	Span    opcodes.Span
	// Owner is the object that accounts for Program, or Nil.
	Owner Value
}

// TracebackType is the class of Trace.
var TracebackType = NewType("traceback", tracebackClass{})

type tracebackClass struct{}

func (tracebackClass) Define(b *TypeBuilder) {
	opaqueClass{}.Define(b)
	b.Getter("tb_next", func(_ *Thread, self Value) (Value, error) {
		if next := Self[*Trace](self).Next; next != nil {
			return Ref(next), nil
		}
		return None, nil
	})
	b.Getter("tb_lineno", func(t *Thread, self Value) (Value, error) { return Self[*Trace](self).line(t) })
	b.Getter("tb_frame", func(t *Thread, self Value) (Value, error) {
		return t.New(&place{class: FrameType, trace: Self[*Trace](self)}), nil
	})
}

// Type returns traceback.
func (*Trace) Type() *Type { return TracebackType }

// Walk visits the frame's variables before the next frame, which decides the order of finalisers.
func (trace *Trace) Walk(w *Walker) {
	w.Value(trace.Owner)
	Visit(w, trace.Next)
}

// ReportsAll makes it an [Accountable].
func (*Trace) ReportsAll() bool { return true }

// Type returns the exception's class.
func (e *Exception) Type() *Type { return e.class }

// Walk visits all that the exception carries.
func (e *Exception) Walk(w *Walker) {
	w.Bytes(len(e.Fields) * ValueSize)
	e.WalkAttrs(w)
	Visit(w, e.class)
	Visit(w, e.Args)
	Visit(w, e.Cause)
	Visit(w, e.Context)
	Visit(w, e.Trace)
	w.Value(e.Name)
	w.Value(e.Subject)
	w.Values(e.Fields)
}

// ReportsAll makes it an [Accountable].
func (*Exception) ReportsAll() bool { return true }

const exceptionSize = 128

// Value returns e as a Value.
func (e *Exception) Value() Value { return ref(e) }

// Error names the class. The message may take script code: see [Thread.Message].
func (e *Exception) Error() string { return e.class.name }

// AsException returns v if it is an exception, or nil.
func (v Value) AsException() *Exception {
	e, _ := v.Object().(*Exception)
	return e
}

// Catch returns err if it is an exception of class, as an except clause would, or nil.
func Catch(err error, class *Type) *Exception {
	if e, ok := err.(*Exception); ok && e.class.IsSubtype(class) {
		return e
	}
	return nil
}

// NewException returns an exception with these args, without running __init__.
func (t *Thread) NewException(class *Type, args ...Value) *Exception {
	t.Charge(exceptionSize)
	t.Spend(8)
	e := &Exception{class: class, Args: t.TupleOf(args).ExactTuple()}
	if class.HasFinalizer() {
		t.Track(e.Value())
	}
	return e
}

// Instantiate calls an exception class, as raise does.
func (t *Thread) Instantiate(class Value, args ...Value) (*Exception, error) {
	made, err := t.Call(class, args...)
	if err != nil {
		return nil, err
	}
	if made.AsException() == nil {
		return nil, t.TypeErrorf("calling %s should have returned an instance of BaseException, not %s",
			t.Describe(class), t.Describe(made.Type().Value()))
	}
	return made.AsException(), nil
}

func (t *Thread) newError(class *Type, message string) *Exception {
	return t.NewException(class, t.NewStr(message))
}

// Errorf returns an exception with a formatted message. Put Python strings in
// with %s, or with [Thread.Describe] for their repr; never with %q.
func (t *Thread) Errorf(class *Type, format string, args ...any) error {
	size := 0
	for _, arg := range args {
		switch text := arg.(type) {
		case string:
			size += len(text)
		case *Str:
			size += len(text.text)
		}
	}
	if size > hugeText {
		// Formatting makes two copies before the str does.
		if err := t.Reserve(2 * size); err != nil {
			return err
		}
	}
	var room [128]byte
	if message, ok := appendPlainly(room[:0], format, args); ok {
		return t.newError(class, ViewString(message))
	}
	return t.newError(class, fmt.Sprintf(format, args...))
}

// appendPlainly is fmt.Appendf, at a fraction of its cost, where each verb is %s
// for a short string or %d for an int. Scripts raise and catch errors in loops.
func appendPlainly(message []byte, format string, args []any) (_ []byte, ok bool) {
	for _, arg := range args {
		before, after, _ := strings.Cut(format, "%")
		message = append(message, before...)
		if text, ok := arg.(string); ok && len(text) <= maxInlineText && strings.HasPrefix(after, "s") {
			message = append(message, text...)
		} else if n, ok := arg.(int); ok && strings.HasPrefix(after, "d") {
			message = strconv.AppendInt(message, int64(n), 10)
		} else {
			return nil, false
		}
		format = after[1:]
	}
	return append(message, format...), !strings.Contains(format, "%")
}

// TypeErrorf is Errorf for TypeError.
func (t *Thread) TypeErrorf(format string, args ...any) error {
	return t.Errorf(TypeError, format, args...)
}

// ValueErrorf is Errorf for ValueError.
func (t *Thread) ValueErrorf(format string, args ...any) error {
	return t.Errorf(ValueError, format, args...)
}

// MissingKey returns the KeyError for a key that mapping lacks. mapping may be Nil.
func (t *Thread) MissingKey(mapping, key Value) error {
	e := t.NewException(KeyError, key)
	e.Subject = mapping
	return e
}

// Message returns str(e), or a stand-in if that fails.
func (t *Thread) Message(e *Exception) string {
	s, err := t.ToStr(e.Value())
	if err != nil {
		return "<exception str() failed>"
	}
	return s.text
}

// StopValue returns the value of a StopIteration.
func (e *Exception) StopValue() Value {
	if len(e.Fields) > 0 && !e.Fields[0].IsNil() {
		return e.Fields[0]
	}
	if e.Args.Len() > 0 {
		return e.Args.At(0)
	}
	return None
}

// From sets e's cause, as "raise e from cause" does, and returns e. cause may be nil.
func (e *Exception) From(cause *Exception) *Exception {
	e.Cause, e.SuppressContext = cause, true
	return e
}

// TooLarge returns the MemoryError for a size that nothing could allocate.
func (t *Thread) TooLarge() error { return t.NewException(MemoryError) }

// FinalAnswer unwinds a run that called final_answer. Only finally and with see
// it: to Go code it is one more error to pass on.
type FinalAnswer struct {
	Header
	Answer Value
	// Trace starts at the outermost frame that the answer has passed through.
	Trace *Trace
}

var finalAnswerType = NewOpaqueType("final_answer")

// Type returns a class that no script can name.
func (*FinalAnswer) Type() *Type { return finalAnswerType }

func (*FinalAnswer) Error() string { return "final answer" }
