package object

import (
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/opcodes"
)

func catalogExceptions(c *Catalog) {
	c.Kind("exception", &Exception{})
	c.Kind("traceback", &Trace{})
	c.Kind("traceback place", &place{})
	c.Kind("source", &Source{})
	c.Kind("final answer", &FinalAnswer{})
	c.Classes("", TracebackType)
	c.Classes("traceback ", FrameType, placeCodeType)
}

// Describe gives the class, the attributes and the traceback.
func (e *Exception) Describe(s *Snapshot) {
	Pointer(s, "__class__", &e.class, Fixed)
	s.Require(e.class.IsSubtype(BaseException))
	Pointer(s, "args", &e.Args, Required)
	s.Attrs(&e.Attrs)
	Pointer(s, "__cause__", &e.Cause, Optional)
	Pointer(s, "__context__", &e.Context, Optional)
	Pointer(s, "__traceback__", &e.Trace, Optional)
	s.Flags(&e.SuppressContext, &e.Raised)
	s.Optional("name", &e.Name)
	s.Optional("obj", &e.Subject)
	if !e.class.IsSubtype(BaseExceptionGroup) {
		s.Values("<field>", &e.Fields, Optional)
	} else {
		s.Values("<field>", &e.Fields, Optional|Fixed)
		s.Check(func() bool {
			return len(e.Members()) > 0 && !slices.ContainsFunc(e.Members(), func(v Value) bool { return v.AsException() == nil })
		})
	}
	e.describeObstacle(s)
}

func (e *Exception) describeObstacle(s *Snapshot) {
	gap, denial := e.Gap(), e.Denial()
	if s.Flag(gap != "") {
		s.Texts(&gap)
	}
	if s.Flag(denial != nil) {
		if s.r != nil {
			denial = &capability.Denial{Stage: capability.StageRun}
		}
		s.Texts((*string)(&denial.Kind), &denial.Name, &denial.Message, &denial.Hint)
	}
	if s.r != nil && (gap != "" || denial != nil) {
		e.Obstacle = &Obstacle{Denial: denial, Gap: gap}
	}
}

// Describe gives the answer, which a generator's finally block may be holding up.
func (answer *FinalAnswer) Describe(s *Snapshot) {
	s.Value("answer", &answer.Answer)
	Pointer(s, "__traceback__", &answer.Trace, Optional)
}

// Source is the text of a step, which its functions and tracebacks share.
type Source struct {
	Header
	// Program has only the filename and the text.
	Program opcodes.Program
}

type sourceKey struct{ filename, text string }

// Type returns object, since no script sees a source.
func (*Source) Type() *Type { return ObjectType }

// Walk counts the text.
func (source *Source) Walk(w *Walker) {
	w.Bytes(len(source.Program.Filename) + len(source.Program.Source))
}

// Describe gives the filename and the text.
func (source *Source) Describe(s *Snapshot) {
	s.Texts(&source.Program.Filename, &source.Program.Source)
}

// Source describes the source of a program, which is nil when restoring. The result is empty until the stage Loading.
func (s *Snapshot) Source(program *opcodes.Program) (source *Source) {
	if s.listing != nil {
		s.Texts(&program.Source)
		return nil
	}
	if s.w != nil {
		key := sourceKey{program.Filename, program.Source}
		if source = s.sources[key]; source == nil {
			source = &Source{Program: opcodes.Program{Filename: key.filename, Source: key.text}}
			s.sources[key] = source
		}
		s.step(len(key.text) >> 8)
	}
	Pointer(s, "", &source, Inner)
	return source
}

// KeptLocals is the owner of a frame of a traceback, when that keeps the frame's variables from being finalised.
type KeptLocals struct {
	Header
	// Owner accounts for the program.
	Owner  Value
	Values []Value
}

// Type returns object, since no script sees it.
func (*KeptLocals) Type() *Type { return ObjectType }

// Walk visits the variables in the order in which CPython frees them.
func (k *KeptLocals) Walk(w *Walker) {
	w.Bytes(len(k.Values) * ValueSize)
	w.Backward(k.Values)
	w.Value(k.Owner)
}

// IsLike is false, since no import leaves a traceback that matters.
func (*Trace) IsLike(Object) bool { return false }

// Describe gives what is needed to print the frame, and none of its code.
func (trace *Trace) Describe(s *Snapshot) {
	var locals []Value
	if kept, ok := trace.Owner.Object().(*KeptLocals); ok {
		locals = kept.Values
	}
	source := s.Source(trace.Program)
	if s.Values("<local>", &locals, Optional); s.r != nil {
		s.Reserve(256)
		trace.Program, trace.Code, trace.Owner = &source.Program, &opcodes.Code{}, ref(&KeptLocals{Owner: ref(source), Values: locals})
	}
	s.Texts(&trace.Code.Name, &trace.Code.QualifiedName)
	Numbers(s, &trace.Span.Start, &trace.Span.End)
	Pointer(s, "tb_next", &trace.Next, Optional|Fixed)
}

func (p *place) Describe(s *Snapshot) {
	OneOf(s, &p.class, FrameType, placeCodeType)
	Pointer(s, "<traceback>", &p.trace, Fixed)
}
