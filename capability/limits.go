package capability

import (
	"fmt"
	"time"
)

// Limits bounds one run. A zero field lifts that limit, except MaxDepth, where
// zero means the default. Start from [DefaultLimits].
type Limits struct {
	// Timeout is wall-clock time, tools and sleeps included.
	Timeout time.Duration
	// MaxOps counts instructions, and work inside builtins by its size.
	MaxOps int64
	// MaxMemory is live memory in bytes.
	MaxMemory int64
	// MaxDepth caps the call depth, whatever the script sets its recursion limit to.
	// That limit starts at 1,000, and passing it is a RecursionError as in CPython.
	MaxDepth int
	// MaxOutput is the number of characters of captured output that are kept,
	// half from its head and half from its tail. The run goes on past it.
	MaxOutput int
	// MaxResult is the size in bytes past which a run's value is not handed over.
	MaxResult int64
	// MaxSource is the size of the source in bytes.
	MaxSource int
}

// MaxResultDepth is the deepest nesting of a value that crosses to the host.
const MaxResultDepth = 200

// MaxUnsupported is the most things that one result lists as unsupported.
const MaxUnsupported = 20

// DefaultLimits returns the limits that apply when the host sets none.
func DefaultLimits() Limits {
	return Limits{
		Timeout:   30 * time.Second,
		MaxOps:    10_000_000_000,
		MaxMemory: 256 << 20,
		MaxDepth:  1_000_000,
		MaxOutput: 1 << 20,
		MaxResult: 16 << 20,
		MaxSource: 4 << 20,
	}
}

// LimitKind names the limit that ended a run.
type LimitKind string

// The limits that can end a run.
const (
	Timeout    LimitKind = "Timeout"
	Operations LimitKind = "Operations"
	Memory     LimitKind = "Memory"
	Depth      LimitKind = "Depth"
	SourceSize LimitKind = "SourceSize"
	ResultSize LimitKind = "ResultSize"
	Cancelled  LimitKind = "Cancelled"
)

// LimitError reports that a limit ended a run. The script cannot catch it.
type LimitError struct {
	Kind    LimitKind
	Message string
	Hint    string
	// Line and Column are 1-based, and zero when no statement was running.
	Line, Column int
	Traceback    string
	Stage        Stage
	// Cause, for Cancelled, is the context's error. It also wraps any cause that the context was given.
	Cause error
}

func (e *LimitError) Error() string { return e.Message }

// Unwrap lets errors.Is find the error of a cancelled context.
func (e *LimitError) Unwrap() error { return e.Cause }

// Exceeded returns the error for passing the limit of the given kind.
func (l Limits) Exceeded(kind LimitKind) *LimitError {
	e := &LimitError{Kind: kind, Stage: StageRun}
	switch kind {
	case Timeout:
		e.Message = fmt.Sprintf("Code execution exceeded the maximum execution time of %g seconds", l.Timeout.Seconds())
		e.Hint = "Look for a loop that never ends or a long wait, or split the work into smaller steps."
	case Operations:
		e.Message = fmt.Sprintf("Reached the max number of operations of %d", l.MaxOps)
		e.Hint = "Look for a loop that never ends, or use a cheaper algorithm."
	case Memory:
		e.Message = "Live memory exceeded the limit of " + byteSize(l.MaxMemory)
		e.Hint = "Process the data piece by piece, and del large values that are no longer needed."
	case Depth:
		e.Message = fmt.Sprintf("Calls were nested deeper than the limit of %d", l.MaxDepth)
		e.Hint = "Look for recursion that never ends, or use a loop with a list as its stack."
	case SourceSize:
		e.Message = "The source is larger than the limit of " + byteSize(int64(l.MaxSource))
		e.Hint = "Pass large data as an input instead of writing it in the source."
		e.Stage = StageCompile
	case ResultSize:
		e.Message = fmt.Sprintf("The result is larger than %s or nested deeper than %d levels", byteSize(l.MaxResult), MaxResultDepth)
		e.Hint = "End with a smaller value, such as a summary or a slice."
	case Cancelled:
		e.Message = "The run was cancelled"
	}
	return e
}

func byteSize(n int64) string {
	switch {
	case n <= 0:
		return "what can be allocated"
	case n%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", n>>20)
	case n%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", n>>10)
	}
	return fmt.Sprintf("%d bytes", n)
}
