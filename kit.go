package capy

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/capy/capy/compiler"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/opcodes"
)

// kit lets the VM, which cannot import this package, make and read its types, and compile.
type kit struct{}

func (kit) Make(v bridge.Value) any {
	switch v.Kind {
	case bridge.Tuple:
		return Tuple(v.Items)
	case bridge.Set:
		return Set(v.Items)
	case bridge.FrozenSet:
		return FrozenSet(v.Items)
	case bridge.Dict:
		return dictOf(v.Pairs)
	case bridge.Decimal:
		return Decimal(v.Text)
	case bridge.Date:
		return Date{v.Time}
	case bridge.NaiveTime:
		return NaiveTime{v.Time}
	case bridge.TimeOfDay:
		return TimeOfDay{v.Time, v.Aware}
	}
	o := v.Opaque // an Object is never made, only handed back
	opaque := Opaque{Type: o.Type, Repr: o.Repr, Str: o.Str, HasStr: o.HasStr}
	if o.Fields != nil {
		opaque.Fields = new(dictOf(*o.Fields))
	}
	return opaque
}

func (kit) Read(v any) (read bridge.Value) {
	switch v := v.(type) {
	case Tuple:
		read.Kind, read.Items = bridge.Tuple, v
	case Set:
		read.Kind, read.Items = bridge.Set, v
	case FrozenSet:
		read.Kind, read.Items = bridge.FrozenSet, v
	case Dict:
		read.Kind, read.Pairs = bridge.Dict, v.pairs()
	case Decimal:
		read.Kind, read.Text = bridge.Decimal, string(v)
	case Date:
		read.Kind, read.Time = bridge.Date, v.Time
	case NaiveTime:
		read.Kind, read.Time = bridge.NaiveTime, v.Time
	case TimeOfDay:
		read.Kind, read.Time, read.Aware = bridge.TimeOfDay, v.Time, v.Aware
	case Opaque:
		read.Kind, read.Opaque = bridge.Opaque, bridge.OpaqueText{Type: v.Type, Repr: v.Repr, Str: v.Str, HasStr: v.HasStr}
		if v.Fields != nil {
			read.Opaque.Fields = new(v.Fields.pairs())
		}
	case Object:
		read.Kind = bridge.Object
	case *Object:
		if read.Kind = bridge.Object; v != nil {
			read.Object = &v.inside
		}
	}
	return read
}

// dictOf and pairs view one slice as the other. Go converts a pointer to an entry, and so
// checks that the two types are laid out alike, but it has no such conversion for a slice.
func dictOf(pairs bridge.Pairs) Dict {
	return unsafe.Slice((*Item)(unsafe.SliceData(pairs)), len(pairs))
}

func (d Dict) pairs() bridge.Pairs { return unsafe.Slice((*bridge.Pair)(unsafe.SliceData(d)), len(d)) }

func (kit) Arguments(a bridge.Arguments) any { return argumentsOf(a) }

func argumentsOf(a bridge.Arguments) Arguments { return Arguments{a.Positional, dictOf(a.Keywords)} }

func toolsOf(tools []Tool) (converted []bridge.Tool) {
	for _, tool := range tools {
		converted = append(converted, bridge.Tool(tool))
	}
	return converted
}

func (kit) Error(f *bridge.Fault) error {
	switch f.Kind {
	case bridge.SyntaxError:
		return &SyntaxError{f.Type, f.Message, f.Filename, f.Line, f.Column, f.EndLine, f.EndColumn, f.Text, f.Traceback}
	case bridge.InputError:
		return &InputError{Name: f.Name, Message: f.Message}
	case bridge.UnsavableError:
		return &UnsavableError{Variable: f.Name, Path: f.Text, Type: f.Type, Reason: f.Message, Cause: f.Cause}
	case bridge.StateError:
		return &StateError{Reason: f.Message, Cause: f.Cause}
	case bridge.PauseError:
		return &PauseError{Reason: f.Message, Cause: f.Cause}
	case bridge.InternalError:
		return &InternalError{Message: f.Message, Stack: f.Text}
	}
	exception := &Exception{f.Type, f.Message, f.Hint, f.Line, f.Column, f.Traceback, f.Cause}
	if f.Kind == bridge.UnsupportedError {
		return &UnsupportedError{Name: f.Name, Exception: exception}
	}
	return exception
}

func (kit) Classify(err error) (class, message string) {
	if e, ok := errors.AsType[*Exception](err); ok && e != nil {
		return e.Type, e.Message
	}
	return "", fmt.Sprint(err) // fmt survives an Error method that panics
}

func (kit) Compile(source bridge.Source) (*opcodes.Program, error) {
	code, err := compiler.CompileWith(source.Text, compilerOptions(&source), nil, source.Memory)
	return code, faultOf(err)
}

func compilerOptions(source *bridge.Source) compiler.Options {
	return compiler.Options{
		Filename: source.Filename, Policy: source.Policy, Mode: source.Mode, Poll: source.Poll,
		MaxSource: source.Limits.MaxSource, MaxMemory: source.Limits.MaxMemory,
		TopLevelAwait: source.TopLevelAwait, AwaitableTools: source.AwaitableTools,
	}
}

// faultOf returns an error of the compiler's as the VM takes it.
func faultOf(err error) error {
	e, ok := err.(*compiler.SyntaxError)
	if !ok {
		return err
	}
	return &bridge.Fault{
		Kind: bridge.SyntaxError, Type: e.Type, Message: e.Message, Filename: e.Filename, Text: e.Text,
		Line: e.Line, Column: e.Column, EndLine: e.EndLine, EndColumn: e.EndColumn,
	}
}
