package interp

import (
	"sync"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

// Options describes a runtime.
type Options struct {
	Policy *capability.Policy
	Limits capability.Limits
	// Tools holds frozen callables. One is static if the policy says so.
	Tools map[string]object.Value
	// AwaitedTools holds, for each tool that may be awaited, the callable that gives a coroutine.
	AwaitedTools map[object.Value]object.Value
	// RunTopLevel runs top-level code that is a coroutine, and Ready makes a coroutine that gives a value.
	RunTopLevel, Ready object.UnaryFunc
	// Compile serves a granted eval, exec or compile. It returns a Python
	// SyntaxError, a denial or a limit.
	Compile    func(t *object.Thread, source, filename string, mode opcodes.Mode) (*opcodes.Program, error)
	FindModule func(string) *object.ModuleDef
	Builtins   *object.ModuleDef
	// FindSource, if set, returns the module of a name that is written in Python, or nil.
	// CompileSource compiles one under no policy, and fails as Compile does.
	FindSource    func(name string) *Source
	CompileSource func(t *object.Thread, source *Source) (*opcodes.Program, error)
	// Files is the private module on which the libraries for files are built.
	Files *object.ModuleDef
	// CheckExpression compiles an expression under no policy, only for its error.
	CheckExpression func(t *object.Thread, source, filename string) error
}

// Runtime is what any number of machines share. It is immutable.
type Runtime struct {
	options     Options
	config      object.Config
	mathNames   bool
	staticTools []*object.Str
	// twins holds the machines into which saving has repeated imports.
	twins    sync.Pool
	handlers *handlerTable
	// visibleBuiltins serves the suggestions of a NameError.
	visibleBuiltins func() []value
	allowedBuiltins func() []*object.Str
	consumers       func() *[consumerCount]value
}

// NewRuntime returns the runtime that options describes.
func NewRuntime(options Options) *Runtime {
	if options.Limits.MaxDepth <= 0 {
		options.Limits.MaxDepth = capability.DefaultLimits().MaxDepth
	}
	rules := options.Policy.Rules()
	rt := &Runtime{options: options, handlers: newHandlers(), mathNames: rules.MathNames, config: object.Config{
		Policy: options.Policy, Limits: options.Limits, FindModule: options.FindModule,
		WithholdsBuiltins: len(rules.DenyBuiltins) > 0,
	}}
	for _, name := range rules.StaticTools {
		rt.staticTools = append(rt.staticTools, object.Intern(name))
	}
	rt.visibleBuiltins = sync.OnceValue(rt.listBuiltins)
	rt.allowedBuiltins = sync.OnceValue(rt.listAllowedBuiltins)
	rt.consumers = sync.OnceValue(rt.listConsumers)
	return rt
}

// Machine runs programs one after another in one global namespace.
type Machine struct {
	object.Thread
	// frame is the running frame. The dispatch loop stores it before any call.
	frame *frame
	// mark is what was held when Go code entered the dispatch loop.
	mark object.Mark
	// result carries a generator's return value out of the dispatch loop.
	result value
	// isReraising is set while a handler's error is one that its frame caught, so
	// that the traceback does not list that frame twice.
	isReraising bool

	// handling starts a list of frames, innermost first, that ends at root. Each one
	// that is handling an exception is in it, so raising need not search the stack.
	handling *frame

	handlers *handlerTable
	runtime  *Runtime
	root     frame
	chunks   [][]value
	// largestEntered is the most bytes that CallFunction has given a frame.
	largestEntered int32
	recursion
	globals namespace
	filled  []**cacheEntry

	spareObjects
	// gathered is what the innermost consumer has so far: a number, or a list that it holds.
	gathered value
	// floatSum is what floatSumConsumer has so far.
	floatSum floatmath.CompensatedSum
	// repetition is the innermost one.
	repetition repetition

	answer      *object.FinalAnswer
	answerTrace *object.Trace
	stopTrace   *object.Trace
	// test is set while test code runs after a program.
	test *testRun
	// assertions remembers where some codes have theirs, while a sample is graded.
	assertions map[*opcodes.Code][]opcodes.Span

	libraries []*library
	// importing counts the libraries whose bodies are running.
	importing    int
	classPatches []classPatch
	builtins     *builtinsModule // once it is imported
	isImported   bool            // see NameAsImported

	asyncHooks AsyncHooks
	finalizer  finalizer

	// lender is the translator in whose memory LoadOnce put a program, or nil.
	lender      *translator
	isSingleUse bool

	// areFramesLinked is set while firstFrames are a chain from root.
	areFramesLinked bool

	// A short run allocates none of these.
	firstFrames  [framesKept]frame
	firstEntries [4]cacheEntry
	entriesUsed  int
	inputNames   [16]*object.Str
	firstUnit    struct {
		unit
		globalRoom [12]*global
		siteRoom   [12]*cacheEntry
	}
}

// NewMachine returns a machine with fresh state.
func (rt *Runtime) NewMachine() *Machine {
	m := &Machine{runtime: rt, handlers: rt.handlers, chunks: [][]value{make([]value, firstChunkSlots)}}
	m.root.top, m.root.room = slotsOf(m.chunks[0]), chunkRoom(m.chunks[0])
	m.init()
	return m
}

func (m *Machine) init() {
	m.Init(&m.runtime.config, m)
	m.frame, m.handling, m.recursion = &m.root, &m.root, recursion{recursionLimit: object.FirstRecursionLimit}
	m.answer, m.stopTrace, m.asyncHooks = nil, nil, nil
	m.answerTrace, m.assertions = nil, nil
	m.largestEntered, m.finalizer, m.repetition = 0, finalizer{}, repetition{}
	m.libraries, m.importing, m.classPatches, m.builtins = nil, 0, nil, nil
	m.linkFrames()
}

// Reset forgets the machine's state and keeps its buffers for another run.
func (m *Machine) Reset() {
	m.InvalidateCaches()
	m.frame = &m.root
	m.dropUnusedFrames()
	m.dropSpares()
	m.globals.reset()
	m.forgetFirstUnit()
	m.entriesUsed = 0
	if m.lender != nil {
		m.lender.release()
		m.lender = nil
	}
	m.init()
}

func machineOf(t *object.Thread) *Machine { return t.Engine.(*Machine) }

// Run runs p's top-level code. final reports that final_answer gave the value,
// which stays counted until the next Run.
func (m *Machine) Run(p *Program) (result object.Value, final bool, err error) {
	if p, err = m.withCheckpoints(p); err != nil {
		return object.Nil, false, err
	}
	return m.run(m.link(p, &m.globals))
}

func (m *Machine) run(u *unit) (result object.Value, final bool, err error) {
	m.Release(object.Mark{})
	m.answer, m.stopTrace = nil, nil
	if err := m.checkDunderUses(u.program); err != nil {
		return object.Nil, false, err
	}
	m.rationSearches()
	main := &u.main
	if err := m.admit(main); err != nil {
		return object.Nil, false, err
	}
	var locals value
	if main.code.direct > 0 {
		locals = m.globals.asDict(m).Value()
	}
	stdin, stdout, stderr := m.Stdin, m.Stdout, m.Stderr
	if !stdin.IsNil() || !stdout.IsNil() || !stderr.IsNil() {
		copy(m.HoldSlots(3), []value{stdin, stdout, stderr})
	}
	m.AllowRecycling(true)
	result, err = m.CallFunction(main.Value(), locals, nil, nil)
	m.AllowRecycling(false)
	if main.code.isResumable && err == nil {
		result, err = m.runtime.options.RunTopLevel(&m.Thread, m.Hold(result))
	}
	if err == nil && m.test != nil {
		m.Hold(result)
		err = m.callUnreadTests()
	}
	if err == nil && m.Fuel < 0 {
		m.Hold(result)
		err = m.Poll()
	}
	if m.Aborted() != nil {
		m.Stdin, m.Stdout, m.Stderr = stdin, stdout, stderr // no __exit__ has put them back
		return object.Nil, false, m.Aborted()
	}
	if answer := m.answer; answer != nil && (err == nil || err == error(answer)) {
		result, final, err, m.answerTrace = answer.Answer, true, nil, answer.Trace
	}
	if exception, ok := err.(*object.Exception); ok {
		m.Hold(exception.Value())
	}
	m.answer = nil
	return m.Hold(result), final, err
}

// checkDunderUses applies this runtime's policy to what the compiler recorded.
func (m *Machine) checkDunderUses(p *Program) error {
	const maxReported = 100
	var first *capability.Denial
	for _, use := range p.public.DunderUses {
		if m.Config.Policy.AllowsAttribute(use.Name) {
			continue
		}
		denial := m.Config.Policy.Refuse(capability.UseDunderAttribute, use.Name)
		denial.Stage = capability.StageCompile
		denial.Line, denial.Column = p.public.Position(use.Span.Start)
		if first == nil {
			first = denial
		} else if first.Others = append(first.Others, denial); len(first.Others) == maxReported {
			break
		}
	}
	if first == nil {
		return nil
	}
	return m.Abort(first)
}

// StopTrace returns the frames that were running when a denial or a limit ended the run.
func (m *Machine) StopTrace() *object.Trace { return m.stopTrace }

// isAtRest reports, between two instructions, whether Walk would report all that the run can still
// use. It would not while Go code waits for a call, except that which runs the program itself, and a
// consumer that is being fed, which keeps only numbers and what it holds.
func (m *Machine) isAtRest() bool {
	if m.waitingLevels > 0 || m.test != nil || m.asyncHooks != nil || len(m.libraries) > 0 {
		return false
	}
	depth := 1
	for f := m.frame; f.parent != &m.root; f = f.parent {
		if f.exit != exitToGo {
			continue
		} else if !f.function.code.isResumable || f.generator.consumer == noConsumer {
			return false
		}
		depth++
	}
	return m.NativeDepth() == depth
}

// Walk reports the globals and the running frames. It also drops whatever is
// still referred to but can no longer be used, so that it is not kept uncounted.
func (m *Machine) Walk(w *object.Walker) {
	if w.KeepsCaches() {
		m.walkCaches(w)
	} else {
		m.InvalidateCaches()
	}
	m.dropUnusedFrames()
	m.dropSpares()
	m.globals.dropEmptySlots(&m.Thread)
	w.Root(&m.globals)
	if m.test != nil {
		m.test.walk(w)
	}
	m.walkClassPatches(w)
	object.Visit(w, m.answer)
	w.Value(m.result)
	m.walkGoStacks(w)
	for _, chunk := range m.chunks {
		w.Bytes(len(chunk) * object.ValueSize)
	}
	for f := m.frame; f != &m.root; f = f.parent {
		f.walk(w)
	}
}
