package capy

import (
	"time"

	"github.com/capy/capy/internal/bridge"
)

// Event is something that a run did, for [Config.Audit].
type Event struct {
	// Kind says what happened.
	Kind EventKind
	// Name is the tool, the module, the file's absolute path, or what was refused.
	Name string
	// Mode is set for Opened: "read", "write", or "update" for both.
	// For Operated it is the operation's kind, and Name is the object's class, with any attribute.
	Mode string
	// Arguments are those of a tool call, and must not be changed. Each that a
	// parameter takes is in Keywords, under its name.
	Arguments Arguments
	// Object is set for ToolCalled if the call is of a method of that object.
	Object *Object
	// Denial is set for Denied. A refused import is reported even if the script catches it.
	Denial *Denial
	// Call numbers the tool calls of a run or an executor from 1. It pairs ToolCalled with ToolReturned.
	Call int64
	// Result, Err and Duration are set for ToolReturned: what the tool returned, which must not be changed,
	// and how long it took. Err is context.Canceled or context.DeadlineExceeded if the script stopped waiting,
	// and a [*Denial] if the host refused a call that had paused.
	Result   any
	Err      error
	Duration time.Duration
}

// EventKind is the kind of an [Event].
type EventKind string

// The kinds of event.
const (
	ToolCalled   EventKind = bridge.ToolCalled   // a script is about to call a tool
	ToolReturned EventKind = bridge.ToolReturned // a call that was made has ended, in any way
	Imported     EventKind = bridge.Imported     // an import was granted
	Opened       EventKind = bridge.Opened       // a script is about to open a file, which may fail
	Operated     EventKind = bridge.Operated     // a script is about to use a live object
	Denied       EventKind = bridge.Denied       // the policy refused something
)
