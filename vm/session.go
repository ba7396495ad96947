package vm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/stream"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/algo/capture"
	"github.com/capy/capy/vm/internal/host/files"
	"github.com/capy/capy/vm/internal/host/hostjson"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/host/tool"
	"github.com/capy/capy/vm/internal/interp"
	pytime "github.com/capy/capy/vm/internal/modules/time"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/traceback"
)

// session is a machine and its ties to the host, for one run or for all of an executor's steps.
type session struct {
	runtime *Engine
	machine *interp.Machine // nil after a panic

	options        Options
	result         Result
	stdout, stderr output
	calls          tool.Calls
	// usage is that of a single run.
	usage tool.Usage
	// stdin is the host's reader, which may outlast a step.
	stdin io.Reader
	// checkClock is made once, so that compiling allocates no closure.
	checkClock func() error
}

// openSession counts the calls of tools in usage, or from zero if that is nil.
func (r *Engine) openSession(usage *tool.Usage) *session {
	s, ok := r.sessions.Get().(*session)
	if !ok {
		s = &session{machine: r.machines.NewMachine()}
		s.stdout.session, s.stderr.session = s, s
		s.checkClock = func() error { return s.machine.CheckClock() }
	}
	s.runtime, s.calls.Usage = r, cmp.Or(usage, &s.usage)
	return s
}

// close keeps the session and its machine for another run.
func (s *session) close() {
	if s.machine == nil {
		return
	}
	hostvalue.ReleaseAll(&s.machine.Thread)
	s.machine.Reset()
	s.stdin, s.usage = nil, tool.Usage{}
	s.calls = tool.Calls{}
	s.runtime.sessions.Put(s)
}

// step does work within a fresh budget of time and operations, and fills a zero result.
// That is passed in because it is large, and a short run would feel each copy.
func (s *session) step(ctx context.Context, options *Options, result *Result, work func(*session) error) (err error) {
	began, m := time.Now(), s.machine
	var gaps []string
	defer func() {
		if len(s.runtime.mounts) > 0 {
			files.Of(&m.Thread).Disconnect()
		}
		if cause := recover(); cause != nil {
			s.machine, err = nil, s.explain(&bridge.Fault{Kind: bridge.InternalError, Message: fmt.Sprint(cause), Text: string(debug.Stack())})
		}
		s.finish(result, err == nil)
		result.Ops, result.Duration, result.Unsupported = m.Ops(), time.Since(began), gaps
	}()
	s.options = *options
	s.connect()
	m.Start(ctx, began)
	if ctx.Err() != nil {
		err = m.CheckClock()
	} else {
		err = work(s)
	}
	if s.calls.HasUnfinished() {
		s.calls.ReportOpen(&m.Thread)
		s.calls.Refund(&m.Thread)
	}
	m.EndStep()
	if _, isLimit := m.Aborted().(*capability.LimitError); isLimit && m.StartedThreads > 0 {
		// The thread may have been waiting for the one that started it.
		m.NoteGap("running other threads before a started one ends")
	}
	gaps, m.StartedThreads = m.TakeGaps(), 0
	s.result.Grading.Unimported = m.Unimported
	if err != nil {
		err = s.explain(err)
	}
	m.TakeGaps() // explaining looks names up, which the script did not ask for
	m.Unimported = nil
	m.Release(object.Mark{})
	return err
}

// finish fills the step's result, and lets go of all that the host supplied.
func (s *session) finish(result *Result, succeeded bool) {
	if succeeded {
		*result = s.result
	} else {
		result.Grading = s.result.Grading
	}
	s.calls.End()
	result.Stdout = s.stdout.take(&result.Truncated)
	result.Stderr = s.stderr.take(&result.Truncated)
	s.options = Options{}
	s.result = Result{} // Go would copy both if they were in one statement
}

// connect gives the machine the step's streams, clock, seed and audit. It fills the host in place, since a short run would feel a copy.
func (s *session) connect() {
	o, r, host := &s.options, s.runtime, &s.machine.Host
	stdin := host.Stdin
	*host = object.Host{}
	host.Stdout, host.Stderr, host.Now = s.stdout.unless(o.Stdout), s.stderr.unless(o.Stderr), o.Now
	host.ToolCalls, host.Kit, host.Mounts = &s.calls, r.kit, r.mounts
	if o.Seed != nil {
		host.Seed, host.HasSeed = *o.Seed, true
	}
	if r.shared != nil {
		host.Shared = r.shared
	}
	s.calls.Tools, s.calls.Approve, s.calls.IsApprovalPatient = r.tools, r.approve, r.isApprovalPatient
	s.calls.StandStill = pytime.StandStill
	if r.audit != nil {
		s.calls.Audit, host.OnOperation = s.audit, s.audit
		host.OnImport = func(module string) { s.audit(bridge.Event{Kind: bridge.Imported, Name: module}) }
		host.OnOpen = func(path, mode string) { s.audit(bridge.Event{Kind: bridge.Opened, Name: path, Mode: mode}) }
		host.OnImportDenied = s.auditDenial
	}
	if isSameReader(s.stdin, o.Stdin) {
		host.Stdin = stdin // with what the last step read ahead
	} else {
		s.stdin = o.Stdin
		s.machine.SetStdin(interruptible(s.machine, o.Stdin))
	}
}

func isSameReader(a, b io.Reader) bool { return a != nil && reflect.ValueOf(a).Comparable() && a == b }

// interruptible returns a reader that gives up when the run ends.
func interruptible(m *interp.Machine, source io.Reader) io.Reader {
	switch source.(type) {
	case nil, *strings.Reader, *bytes.Reader, *bytes.Buffer:
		return source
	}
	return stream.NewReader(source, func(done <-chan struct{}) error { return m.Wait(-1, done) })
}

func (s *session) audit(event bridge.Event) {
	if s.runtime.audit != nil && !s.machine.Host.Journal.IsReplaying() {
		s.runtime.audit(s.machine.Context(), event)
	}
}

func (s *session) auditDenial(denial *capability.Denial) {
	s.audit(bridge.Event{Kind: bridge.Denied, Name: denial.Name, Denial: denial})
}

// loader is a way for a machine to load bytecode.
type loader func(*interp.Machine, *opcodes.Program) (*interp.Program, error)

// source returns the request to compile text as the step's program.
func (s *session) source(text string, memory *bridge.Memory) bridge.Source {
	return bridge.Source{
		Filename: cmp.Or(s.options.Filename, "<string>"), Text: text,
		Policy: s.machine.Config.Policy, Limits: &s.runtime.limits, Poll: s.checkClock, Memory: memory,
		TopLevelAwait: !s.runtime.refusesTopLevelAwait, AwaitableTools: len(s.runtime.tools.Awaited) > 0,
	}
}

func (s *session) compile(text string, memory *bridge.Memory, load loader) (Program, error) {
	source := s.source(text, memory)
	code, err := s.runtime.kit.Compile(source)
	if err != nil {
		return Program{}, s.explainCompile(err, source)
	}
	loaded, err := load(s.machine, code)
	if stop := s.machine.Aborted(); stop != nil {
		return Program{}, s.explainCompile(stop, source)
	}
	if err != nil {
		return Program{}, internalError(err)
	}
	return Program{code, loaded}, nil
}

func (s *session) run(program *Program) error {
	if err := s.setGiven(); err != nil {
		return err
	}
	m, loaded := s.machine, program.loaded
	if report := s.options.Profile; report != nil {
		var err error
		if loaded, err = m.LoadCounting(program.code); err != nil {
			return internalError(err)
		}
		defer loaded.ReportCounts(report)
	}
	inputs := s.inputNames()
	if s.options.IsImported {
		if err := m.NameAsImported(); err != nil {
			return err
		}
	}
	if s.options.IsSample {
		m.Referee = &object.Referee{IsProbing: s.options.Probe}
	}
	value, final, err := m.Run(loaded)
	s.takeFindings()
	switch {
	case final:
		s.result.Grading.LeftEarly = s.options.IsSample && m.LeftEarly(nil)
	case isCleanExit(err):
		value, s.result.Grading.LeftEarly = object.None, s.options.IsSample && m.LeftEarly(err.(*object.Exception))
	case err != nil:
		return s.explainStop(err, program.code)
	}
	if then := s.options.Then; then != nil {
		if value, final, err = s.runTest(then, inputs); err != nil {
			return s.explainStop(err, then.code)
		}
		program = then
	}
	s.result.Final = final
	err = s.handOver(m.Hold(value))
	// A program that ends by storing something did not ask to return it.
	if limit, ok := err.(*capability.LimitError); ok && limit.Kind != capability.Cancelled && !final && endsInAssignment(program.code) {
		s.result.Value, s.result.JSON, s.result.Repr, s.result.ValueOmitted = nil, nil, "", true
		m.Pardon()
	} else if err != nil {
		return err
	}
	if err := m.Finish(); err != nil || !s.options.ReturnFiles {
		return s.explainStop(err, program.code)
	}
	return s.handOverFiles(true)
}

// inputNames returns the globals that the host has set, if there is a test to tell them from the program's.
func (s *session) inputNames() []string {
	if s.options.Then == nil {
		return nil
	}
	return slices.Sorted(slices.Values(s.machine.GlobalNames()))
}

func (s *session) runTest(test *Program, inputs []string) (value object.Value, final bool, err error) {
	defer s.takeFindings()
	s.machine.Referee = &object.Referee{IsProbing: s.options.Probe}
	return s.machine.RunTest(test.loaded, interp.TestTerms{
		EntryPoint: s.options.EntryPoint,
		IsImported: s.options.IsImported && s.options.IsTestImported,
		IsInput: func(name string) bool {
			_, found := slices.BinarySearch(inputs, name)
			return found
		},
		OnFailure: func(names string) { s.result.Grading.Failed = names },
	})
}

// takeFindings dismisses the referee, if there is one, and puts what it saw in the result.
func (s *session) takeFindings() {
	if r, g := s.machine.Referee, &s.result.Grading; r != nil {
		g.NeedsProbe, g.Rigged, g.Doubtful, g.Hidden = r.WasAsked, traceback.ClipName(r.Rigged), traceback.ClipName(r.Doubtful), r.Hidden
		s.machine.Referee = nil
	}
}

func endsInAssignment(code *opcodes.Program) bool {
	return slices.ContainsFunc(code.Endings, func(e opcodes.Ending) bool { return e.IsAssignment })
}

func isCleanExit(err error) bool {
	e := object.Catch(err, object.SystemExit)
	if e == nil {
		return false
	}
	code, isInt := e.ExitCode().AsInt64()
	return isInt && code == 0 || e.ExitCode().IsNone()
}

// setGiven gives the run its inputs and its files.
func (s *session) setGiven() error {
	if err := s.setInputs(); err != nil {
		return err
	}
	return s.setFiles(s.options.Files)
}

func (s *session) setInputs() error {
	inputs := s.options.Inputs
	if err := s.setJSONInputs(); err != nil || len(inputs) == 0 {
		return err
	}
	names := make([]string, 0, 8)
	for name, input := range inputs {
		if len(inputs) == 1 {
			return s.setInput(name, input)
		}
		names = append(names, name)
	}
	slices.Sort(names) // globals() shows the order, and Go's differs from run to run
	for _, name := range names {
		if err := s.setInput(name, inputs[name]); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) setInput(name string, input any) error {
	value, err := hostvalue.Import(&s.machine.Thread, input)
	if err != nil {
		return s.inputError(name, err)
	}
	return s.machine.SetGlobal(name, value)
}

func (s *session) setJSONInputs() error {
	if len(s.options.InputsJSON) == 0 {
		return nil
	}
	m := s.machine
	inputs, err := hostjson.Decode(&m.Thread, s.options.InputsJSON)
	switch {
	case err != nil:
		return s.inputError("", err)
	case inputs.IsNone():
		return nil
	case inputs.ExactDict() == nil:
		return &bridge.Fault{Kind: bridge.InputError, Message: "not a JSON object"}
	}
	for name, value := range inputs.ExactDict().All() {
		if err := m.SetGlobal(name.ExactStr().String(), value); err != nil {
			return err
		}
		if err := m.Tick(8); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) inputError(name string, err error) error {
	if e, ok := err.(*object.Exception); ok {
		return &bridge.Fault{Kind: bridge.InputError, Name: name, Message: s.machine.Message(e)}
	}
	return err
}

// handOver puts a held value in the result, in the forms that were asked for.
func (s *session) handOver(value object.Value) (err error) {
	t := &s.machine.Thread
	switch s.options.Value {
	case GoValue:
		exporter := hostvalue.Exporter{Thread: t}
		if s.result.Value, err = exporter.Export(value); errors.Is(err, hostvalue.ErrTooLarge) {
			err = t.Exceed(capability.ResultSize)
		}
	case SmallValue:
		s.result.Value, err = exportIfSmall(t, value)
	case JSONValue:
		s.result.JSON, err = hostjson.Encode(t, value)
	}
	if err == nil && s.options.Repr && !value.IsNone() {
		if repr, failure := t.Repr(value); failure == nil {
			s.result.Repr, s.result.Truncated = capture.Cut(repr.String(), t.Limits().MaxOutput)
		}
		err = t.Aborted()
	}
	if err == nil && s.options.PrintFinal && s.result.Final {
		err = printLine(t, value)
	}
	return err
}

func printLine(t *object.Thread, value object.Value) error {
	text, err := t.ToStr(value)
	if err == nil {
		err = t.WriteHost(t.Host.Stdout, text.String())
	}
	if err != nil {
		return err
	}
	return t.WriteHost(t.Host.Stdout, "\n")
}
