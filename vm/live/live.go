// Package live declares the terms on which a host shows a script its own classes and objects.
//
// A tool or an input gives an [Instance] of a [Class]. If the class has no [Host], the instance is
// only data, with fields. Otherwise the host keeps the object, and each use that the script makes
// of it is an [Operation] for the host to do. docs/live.md is the guide.
package live

import (
	"context"
	"strings"
)

// Sharing is what a host shares with scripts, beside tools and inputs.
type Sharing struct {
	// Modules are the host's own, which scripts may import under any policy, in place of any of
	// capy's. A key is written as in Rules.Imports: "a.*" also stands for all that is below a.
	Modules map[string]Host
	// Exceptions are classes that scripts can name without an import, and that capy.Raise can name.
	// The bases of each must be builtin, or earlier in the list.
	Exceptions []*Class
	// KeepTypes hands the host a [Typed] for each value that one can describe. Otherwise
	// a Counter is a Dict and a Fraction is Opaque.
	KeepTypes bool
}

// Host does what scripts ask of its objects. It is trusted as a tool is.
type Host interface {
	// Do returns the outcome of an operation, as a tool does, and on a goroutine of its own.
	// The error may also be a [*Refusal] or an [Unsupported].
	Do(ctx context.Context, op *Operation) (any, error)
	// Release says that a run has dropped the object of an [Instance].Ref, which it had been
	// given so many times. It is called on the run's goroutine, and must not block.
	Release(ref any, times int)
}

// Codec is what a capy.Codec must also be, to store the classes that have a [Host] and the instances that have a Ref.
type Codec interface {
	// EncodeLive gets an instance's Class and Ref, or for a class itself an Instance with no Ref.
	EncodeLive(ctx context.Context, instance Instance) ([]byte, error)
	// DecodeLive gives them back, and the Ref counts as given once. It may leave out the Ref, and give a class
	// with no Host: the script then keeps a record's fields as data. What it is given may be forged.
	DecodeLive(ctx context.Context, data []byte) (Instance, error)
}

// Attentive is a [Host] whose Do returns as soon as its context ends, and that only uses Script from inside Do's own goroutine.
// Do is then called on the goroutine of the run, which is faster, and a panic in it is an internal error.
type Attentive interface {
	Host
	HeedsContext()
}

// Class describes a class of the host's. It must not change once it is used. One that has a Host is known by its address, and any other by its description.
type Class struct {
	// Module and Name are its __module__ and __qualname__.
	Module, Name string
	Kind         Kind
	// Bases are those of an exception. Any other class has at most one, the builtin class of its instances' Value.
	Bases []*Class
	// Fields names an instance's fields, for the kinds that have any. Frozen forbids assigning to them.
	Fields []string
	Frozen bool
	// Special lists the special methods that Host does, such as "__len__". Those that capy does not know are ignored.
	Special []string
	// Host is nil for a class that is only data.
	Host Host
}

// Kind says how much of an instance the script has, and so what the host is not asked.
type Kind string

// The kinds of class.
const (
	// Object is the default. The host is asked for every attribute.
	Object Kind = ""
	// A Record has a copy of its fields, which the script reads and assigns to.
	Record Kind = "record"
	// A Dataclass is a Record that is a dataclass to the script, and prints and compares as one.
	Dataclass Kind = "dataclass"
	// A NamedTuple has its fields as its Value, a capy.Tuple.
	NamedTuple Kind = "namedtuple"
	// An Exception is the class of an [Error]. If capy has an exception of the same module and name, it is that one.
	Exception Kind = "exception"
	// Bool, Int and Float are an Object whose Value is a bool, an int64 or a float64, as numpy's scalars are.
	// capy does their plain arithmetic and comparisons itself, and gives the result the latest class of its kind.
	Bool  Kind = "bool"
	Int   Kind = "int"
	Float Kind = "float"
	// Own is a class of capy's, which [Builtin] names.
	Own Kind = "own"
)

// Builtin returns capy's own class of a dotted name, such as "json.JSONDecodeError" or "float".
func Builtin(name string) *Class {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		return &Class{Module: name[:dot], Name: name[dot+1:], Kind: Own}
	}
	return &Class{Module: "builtins", Name: name, Kind: Own}
}

// Instance is an object of a host's class, on its way to a script or back.
type Instance struct {
	Class *Class
	// Ref is how the host knows the object. It must be comparable, and equal ones are one object to the
	// script. It is nil for an object that Value or Fields describe in full.
	Ref any
	// Value, if set, is the number, text, time or tuple that the object is, and hashes as.
	// It comes back only for an object without a Ref.
	Value any
	// Fields are in the order of the class's. They come back if there is no Ref, or if the script has changed them.
	Fields []any
	// Changed names the fields that the script has changed. On the way to a script it names those that a tool has assigned since,
	// which replace the script's even if they are as they were before. Any other field replaces a change only if it is new.
	Changed []string
}

// Typed is a value of one of Python's standard classes, as the call that makes it:
// Typed{"fractions.Fraction", []any{1, 3}}. docs/live.md lists those that capy gives.
type Typed struct {
	Class string
	Args  []any
}

// Error is an exception, with more than capy.Raise can say. It is also a value.
type Error struct {
	Class *Class
	// Message is its str. Args are its args, and are only the message if nil.
	Message    string
	Args       []any
	Attributes map[string]any
	// Lent is set for an exception of the script's, which gets the same one back.
	Lent *Lent
}

func (e *Error) Error() string { return e.Message }

// Refusal ends the run with a denial, which the script cannot catch.
type Refusal struct {
	// What is "module", "function" or "attribute".
	What, Name string
}

func (r *Refusal) Error() string { return "the host refuses the " + r.What + " " + r.Name }

// Unsupported names something that would work if the script ran in the host, and cannot from outside.
type Unsupported string

func (u Unsupported) Error() string { return string(u) + " is not supported" }
