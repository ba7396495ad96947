package object

import (
	"bufio"
	"io"
	"strings"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/meter"
)

// Config is what all runs of one runtime share. It is immutable.
type Config struct {
	Policy *capability.Policy
	Limits capability.Limits
	// FindModule returns the built-in module of a dotted name, or nil.
	FindModule func(name string) *ModuleDef
	// WithholdsBuiltins is set when the policy withholds more than the default,
	// so that a withheld builtin can arrive as a value.
	WithholdsBuiltins bool
}

// Host is what the embedding program supplies to one run. Every field is optional.
type Host struct {
	Stdout, Stderr io.Writer
	Stdin          io.Reader
	// Now is the clock that scripts see.
	Now func() time.Time
	// Seed starts every random generator that a script does not seed, when HasSeed is set.
	Seed    int64
	HasSeed bool
	// OnImport receives each module that an import statement is granted, and
	// OnImportDenied each refusal, which the script may go on to catch.
	OnImport       func(module string)
	OnImportDenied func(*capability.Denial)
	// Mounts are the host's trees, and OnOpen receives the path and mode of each file that is about to be opened.
	Mounts []capability.Mount
	OnOpen func(path, mode string)
	// ToolCalls is what the host's tools, which all runs share, keep about this step.
	ToolCalls any
	// Shared is what the host shares of its own, or nil. OnOperation receives each use of one of its objects.
	Shared      HostModules
	OnOperation func(bridge.Event)
	// Kit makes and reads the values that cross to the host.
	Kit bridge.Kit
	// Codec stores the host's objects while a state is saved or restored.
	Codec bridge.Codec
	// Journal is set while a step may pause. Whatever else comes from outside must be recorded in it.
	Journal *journal.Journal
}

// Engine is the dispatch loop, as the object model sees it.
type Engine interface {
	Libraries
	// CallFunction runs a Python function, with self in front unless it is Nil.
	CallFunction(fn, self Value, args []Value, keywords []*Str) (Value, error)
	// CallWithFew is CallFunction for up to three arguments, of which those left out are Nil.
	CallWithFew(fn, first, second, third Value) (Value, error)
	// CallEach appends what a Python function gives for the items of source to results. It may stop early.
	CallEach(fn Value, source *SequenceIterator, results *List) error
	// Resume returns the next item of a generator, or Nil at its end.
	Resume(generator Value) (Value, error)
	// Walk reports the globals and every running frame.
	Walk(w *Walker)
	// InvalidateCaches forgets what was learnt about classes and modules.
	InvalidateCaches()
	// Handled returns the exception that an except clause is handling, or nil.
	Handled() *Exception
	// ImplicitSuper returns the class and receiver for super() without arguments.
	ImplicitSuper() (class, self Value, err error)
	// Locals returns the caller's local names as a mapping.
	Locals() (Value, error)
	// Global returns the caller's global or builtin of this name, or Nil. It
	// serves to resolve names in annotations.
	Global(name *Str) Value
	// IsTesting reports whether the running code is a test's, or a library that it called. IsJudging reports whether
	// it is checking an answer with a method that is not the test's own; method may be Nil.
	// They are asked only while there is a Referee.
	IsTesting() bool
	IsJudging(method Value) bool
	// RecursionLimit returns the call depth at which RecursionError is raised,
	// and SetRecursionLimit changes it. The host's cap applies whatever it is.
	RecursionLimit() int
	SetRecursionLimit(depth int) error
}

// Thread is the state of one run, or of one executor across its steps. Every
// operation on values is a method of it.
type Thread struct {
	meter.Meter
	held  []Value
	guard uint8 // the header flags that send a call through CheckCall
	epoch uint8
	// isAskingClass is set while ClaimedClass waits for an answer.
	isAskingClass bool
	// isRestoring is set while objects are incomplete, and so cannot be walked.
	isRestoring bool
	leaves      leafBlocks
	// classChanges counts the changes to classes that can spoil an AttrSite.
	classChanges uint64

	Lifetimes Lifetimes

	Engine Engine
	Config *Config
	Host   Host
	// Referee is set while a test runs after a program.
	Referee *Referee
	// Stdout and Stderr are the file objects that a script put in place of the
	// host's streams, or Nil. Stdin likewise.
	Stdout, Stderr, Stdin Value

	// StartedThreads counts the threading.Thread objects that are running, one inside another's start.
	StartedThreads int
	// Unimported lists the modules that the step asked for and did not get.
	Unimported []string

	gaps      []string
	modules   []*Module
	states    []Object
	stdin     *bufio.Reader
	spare     []byte // the buffer of the last Builder, for the next
	numbers   *numberState
	chars     *[charCacheSize]cachedChar
	specs     *[8]recentSpec
	cursor    strCursor
	probePair inlineTuple[[2]Value]
	serials   uint32
	serialOf  map[*Header]uint32
	recycler  recycler
	pools     pools
}

// Init readies t for a fresh run, keeping only its empty buffers.
func (t *Thread) Init(config *Config, engine Engine) {
	// Growing a buffer is charged, so every run must start with the same.
	const firstHeld = 32
	if cap(t.held) != firstHeld {
		t.held = make([]Value, 0, firstHeld)
	}
	clear(t.held[:firstHeld])
	if cap(t.spare) < spareSize {
		t.spare = make([]byte, 0, spareSize)
	}
	// Go clears a struct in place, where it would build and copy a literal that reads the old one.
	held, spare, specs := t.held[:0], t.spare, t.specs
	*t = Thread{}
	t.held, t.spare, t.specs, t.Config, t.Engine, t.guard = held, spare, specs, config, engine, flagDunder
	if config.WithholdsBuiltins {
		t.guard |= flagBuiltin
	}
	t.Meter.Init(&config.Limits, t)
}

// SetHost supplies the streams, clock and seed of the next step.
func (t *Thread) SetHost(host Host) { t.Host, t.stdin = host, nil }

// SetStdin replaces the host's input, and drops what has been read ahead.
func (t *Thread) SetStdin(input io.Reader) { t.Host.Stdin, t.stdin = input, nil }

// Mark is a position in the values and scratch memory that builtins hold.
type Mark struct {
	held    int
	scratch int64
}

// Mark returns the position to which Release goes back.
func (t *Thread) Mark() Mark { return Mark{len(t.held), t.ScratchMark()} }

// Release lets go of everything held since mark. A builtin needs it only in a
// long loop that makes garbage; its caller releases the rest.
func (t *Thread) Release(mark Mark) {
	t.held = t.held[:mark.held]
	t.ReleaseScratch(mark.scratch)
}

// Hold counts v as live until the running builtin returns.
func (t *Thread) Hold(v Value) Value {
	t.held = append(t.held, v)
	return v
}

// HoldSlots returns n held slots, which the caller must fill. They stay valid,
// but are only counted as they were at the next Hold or call.
func (t *Thread) HoldSlots(n int) []Value {
	start := len(t.held)
	if start+n > cap(t.held) {
		t.growHeld(n)
	}
	t.held = t.held[:start+n]
	return t.held[start : start+n : start+n]
}

// SpareSlots is HoldSlots where that takes no call. It returns nil otherwise, and for no slots.
func (t *Thread) SpareSlots(n int) []Value {
	start := len(t.held)
	if n == 0 || start+n > cap(t.held) {
		return nil
	}
	t.held = t.held[:start+n]
	return t.held[start : start+n : start+n]
}

func (t *Thread) growHeld(n int) {
	grown := make([]Value, len(t.held), 2*cap(t.held)+n+16)
	t.Charge(cap(grown) * ValueSize)
	copy(grown, t.held)
	t.held = grown
}

// typicalObjectSize is charged for an object until a walk learns its real size.
const typicalObjectSize = 96

// New charges for a new object of a fixed size, holds it and returns it. Any
// buffer that it owns needs a Reserve of its own.
func (t *Thread) New(o Object) Value {
	t.Charge(typicalObjectSize)
	return t.Hold(Ref(o))
}

// State returns the run's one object of type T, made on first use. Modules keep
// whatever they change in one, since they are shared between runs.
func State[T Object](t *Thread, create func() T) T {
	if found, ok := FindState[T](t); ok {
		return found
	}
	state := create()
	t.Charge(typicalObjectSize)
	t.states = append(t.states, state)
	return state
}

// StepEnder is a module's state that has something to put in order after each step, however that has ended.
type StepEnder interface {
	EndStep(t *Thread)
}

// EndStep tells each state that is a [StepEnder].
func (t *Thread) EndStep() {
	for _, state := range t.states {
		if ender, ok := state.(StepEnder); ok {
			ender.EndStep(t)
		}
	}
}

// FindState is State for one that may not have been made.
func FindState[T Object](t *Thread) (found T, ok bool) {
	for _, state := range t.states {
		if found, ok = state.(T); ok {
			break
		}
	}
	return found, ok
}

// Now returns the time on the clock that scripts see.
func (t *Thread) Now() time.Time {
	if t.Host.Now != nil {
		return t.Host.Now()
	}
	return time.Now()
}

// Sleep waits for d, unless the step has done so before it paused.
func (t *Thread) Sleep(d time.Duration) error {
	if t.Host.Journal.IsReplaying() {
		return t.Poll()
	}
	return t.Wait(d, nil)
}

// HostStdin returns the host's standard input, which is empty if there is none.
// A failed read must be returned as it is: it may be a limit.
func (t *Thread) HostStdin() *bufio.Reader {
	if t.stdin == nil {
		source := t.Host.Stdin
		if source == nil {
			source = strings.NewReader("")
		}
		t.stdin = bufio.NewReader(source)
	}
	return t.stdin
}

// Print writes text to sys.stdout, whatever that is at the moment.
func (t *Thread) Print(text string) error { return t.printTo(t.Stdout, t.Host.Stdout, text) }

// PrintError is Print for sys.stderr.
func (t *Thread) PrintError(text string) error { return t.printTo(t.Stderr, t.Host.Stderr, text) }

func (t *Thread) printTo(replacement Value, stream io.Writer, text string) error {
	if replacement.IsNil() {
		return t.WriteHost(stream, text)
	}
	if replacement.IsNone() {
		return nil
	}
	_, err := t.CallMethod(replacement, nameWrite, t.NewStr(text))
	return err
}

// WriteHost writes text to one of the host's streams, which may be nil.
func (t *Thread) WriteHost(stream io.Writer, text string) error {
	const piece = 1 << 20
	for len(text) > 0 && stream != nil {
		end := len(text)
		if end > piece {
			for end = piece; text[end]&0xC0 == 0x80; end-- {
			}
		}
		if err := t.Tick(8 + end/4); err != nil {
			return err
		}
		if _, err := io.WriteString(stream, text[:end]); err != nil {
			if aborted := t.Aborted(); aborted != nil {
				return aborted
			}
			return t.Errorf(OSError, "%v", err)
		}
		text = text[end:]
	}
	return nil
}

// Deny ends the run with the denial of an act.
func (t *Thread) Deny(act capability.Act, name string) error {
	return t.Abort(t.Config.Policy.Refuse(act, name))
}
