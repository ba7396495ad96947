package vm

import (
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/algo/capture"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/traceback"
)

// explain turns what ended a step into the error that the host gets.
func (s *session) explain(err error) error {
	switch e := err.(type) {
	case *object.Exception:
		if e.Denial() != nil { // audited when the import was refused
			denial := *e.Denial()
			describeDenial(&denial, e.Trace)
			return &denial
		}
		exception := s.describeException(e)
		if aborted := s.machine.Aborted(); aborted != nil {
			return s.explain(aborted)
		}
		if gap := e.Gap(); gap != "" {
			exception.Hint = "This is a gap of capy's, not a mistake in the program: capy lacks " + gap + ". Do without it."
			exception.Kind, exception.Name = bridge.UnsupportedError, gap
		}
		return s.explain(exception)
	case *bridge.Fault:
		return s.runtime.kit.Error(e)
	case *object.FinalAnswer:
		return s.explain(&bridge.Fault{Kind: bridge.Exception, Type: "RuntimeError", Message: "final_answer was called after the run had ended"})
	case *capability.Denial:
		describeDenial(e, nil)
		s.auditDenial(e)
		for _, other := range e.Others {
			s.auditDenial(other)
		}
	case *capability.LimitError:
		describeLimit(e, nil)
	}
	return err
}

func (s *session) describeException(e *object.Exception) *bridge.Fault {
	t := &s.machine.Thread
	t.Hold(e.Value())
	described := &bridge.Fault{Kind: bridge.Exception, Type: traceback.ClipName(e.Type().Name()), Cause: s.calls.Cause(e)}
	described.Line, described.Column = position(e.Trace)
	described.Message, _ = capture.Cut(t.Message(e), t.Limits().MaxOutput)
	described.Hint = traceback.ClipName(traceback.Hint(t, e))
	described.Traceback = traceback.Format(t, e)
	return described
}

// internalError reports that bytecode which should be valid did not load.
func internalError(err error) error {
	return &bridge.Fault{Kind: bridge.InternalError, Message: err.Error()}
}

// explainStop adds to a denial or a limit the frames that it stopped.
func (s *session) explainStop(err error, code *opcodes.Program) error {
	switch e := err.(type) {
	case *capability.Denial:
		trace := s.machine.StopTrace()
		if e.Stage == capability.StageCompile {
			trace = traceAt(code.Filename, code.Source, e)
		}
		describeDenial(e, trace)
	case *capability.LimitError:
		describeLimit(e, s.machine.StopTrace())
	}
	return err
}

func (s *session) explainCompile(err error, source bridge.Source) error {
	switch e := err.(type) {
	case *bridge.Fault:
		e.Traceback = traceback.Format(&s.machine.Thread, syntaxException(&s.machine.Thread, e))
	case *capability.Denial:
		describeDenial(e, traceAt(source.Filename, source.Text, e))
	case *capability.LimitError:
		e.Stage = capability.StageCompile
	}
	return err
}

// describeDenial gives a denial its place and traceback, unless it has them.
func describeDenial(d *capability.Denial, trace *object.Trace) {
	if d.Line == 0 {
		d.Line, d.Column = position(trace)
	}
	if d.Traceback == "" {
		d.Traceback = traceback.FormatFrames(trace) + "Denied: " + d.Message + "\n"
	}
}

func describeLimit(e *capability.LimitError, trace *object.Trace) {
	if e.Traceback == "" {
		e.Line, e.Column = position(trace)
		e.Traceback = traceback.FormatFrames(trace) + "Stopped: " + e.Message + "\n"
	}
}

// position returns the line and column of the innermost frame, or zeros.
func position(trace *object.Trace) (line, column int) {
	for trace != nil && trace.Next != nil {
		trace = trace.Next
	}
	if trace == nil || trace.Program.Source == "" {
		return 0, 0
	}
	return trace.Program.Position(trace.Span.Start)
}

// traceAt returns a frame that points at a denial that was found before anything ran.
func traceAt(filename, source string, d *capability.Denial) *object.Trace {
	if d.Line == 0 {
		return nil
	}
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(source, "\uFEFF"))
	start := 0
	for range d.Line - 1 {
		start += strings.IndexByte(source[start:], '\n') + 1
	}
	for range d.Column - 1 {
		_, size := wtf8.Decode(source[start:])
		start += size
	}
	_, size := wtf8.Decode(source[start:])
	rest, _, _ := strings.Cut(source[start:], "\n")
	if at := strings.Index(rest, d.Name); at >= 0 {
		size = at + len(d.Name)
	}
	return &object.Trace{
		Program: &opcodes.Program{Filename: filename, Source: source},
		Code:    &opcodes.Code{Name: "<module>"},
		Span:    opcodes.Span{Start: int32(start), End: int32(start + size)},
	}
}

// syntaxException returns a fault in source as a script would catch it.
func syntaxException(t *object.Thread, e *bridge.Fault) *object.Exception {
	class := object.SyntaxError
	switch e.Type {
	case "IndentationError":
		class = object.IndentationError
	case "TabError":
		class = object.TabError
	}
	str := func(text string) object.Value { return t.Hold(t.NewStr(wtf8.Repair(text))) }
	fields := []object.Value{
		str(e.Message), str(e.Filename), object.Int(e.Line), object.Int(e.Column), str(e.Text + "\n"),
		object.Int(e.EndLine), object.Int(e.EndColumn),
	}
	exception := t.NewException(class, fields[0], t.NewTuple(fields[1:]...))
	exception.Fields = fields
	return exception
}
