package bridge

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"

	"github.com/capy/capy/internal/signature"
)

// Signed, as a tool's Func, is a function that takes Arguments, with the signature that each call
// is bound to first. It gets them all as keywords, under their Python names.
type Signed struct {
	Func      any
	Signature signature.Function
	// OnlyDescribes hands Func each call as it was made, whether or not that fits the signature.
	OnlyDescribes bool
}

// Typer gives the Python types for Go's.
type Typer struct {
	Kit Kit
	// IsResult says that the values go to a script, rather than come from one.
	IsResult bool

	// open holds the types that are being described, which may contain themselves.
	open    map[reflect.Type]bool
	records map[reflect.Type]*signature.Record
}

// TypeOf returns the type of what a Go type holds. name is for a struct that has none.
func (ty *Typer) TypeOf(t reflect.Type, name string) *signature.Type {
	if ty.open == nil {
		ty.open, ty.records = map[reflect.Type]bool{}, map[reflect.Type]*signature.Record{}
	}
	if special := ty.special(t); special != nil {
		return special
	} else if t.Kind() == reflect.Struct {
		return ty.record(t, name)
	} else if ty.open[t] {
		return signature.Named(signature.Any)
	}
	// A struct ends the recursion by itself, so only the types since the last one are open.
	ty.open[t] = true
	defer delete(ty.open, t)
	described := signature.Named(describeType(ty.Kit, t))
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return signature.UnionOf(ty.TypeOf(t.Elem(), name), signature.Named(signature.None))
	case IsBytes(t):
		described.Tolerates = []string{signature.None, "list", "tuple", "set"}
	case kind == reflect.Slice, kind == reflect.Array:
		described.Of, described.Tolerates = []*signature.Type{ty.TypeOf(t.Elem(), name)}, []string{signature.None}
	case kind == reflect.Map:
		described.Of, described.Tolerates = []*signature.Type{ty.TypeOf(t.Key(), name), ty.TypeOf(t.Elem(), name)}, []string{signature.None}
	case kind == reflect.Bool:
		described.Name = "bool"
	case kind == reflect.Interface, kind == reflect.Chan, kind == reflect.Func, kind == reflect.UnsafePointer:
		described.Name = signature.Any
	}
	return described
}

// special returns the type for one whose kind does not say what it holds, and otherwise nil.
func (ty *Typer) special(t reflect.Type) *signature.Type {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface {
		return nil
	}
	anything, name := signature.Named(signature.Any), SpecialName(ty.Kit, t)
	text, data := reflect.TypeFor[encoding.TextUnmarshaler](), reflect.TypeFor[json.Unmarshaler]()
	if ty.IsResult {
		text, data = reflect.TypeFor[encoding.TextMarshaler](), reflect.TypeFor[json.Marshaler]()
	}
	described := &signature.Type{Name: name, Tolerates: []string{signature.Any}}
	switch pointer := reflect.PointerTo(t); {
	case name == string(Dict):
		described.Of = []*signature.Type{anything, anything}
	case name == string(Tuple):
		described.Of = []*signature.Type{anything, signature.Named(signature.Ellipsis)}
	case name == string(Set), name == string(FrozenSet):
		described.Of = []*signature.Type{anything}
	case name != "" && !signature.IsName(name):
		return anything
	case name != "":
	case pointer.Implements(data) && (ty.IsResult || !pointer.Implements(text)):
		return anything
	case pointer.Implements(text):
		described.Name = "str"
	default:
		return nil
	}
	return described
}

func (ty *Typer) record(t reflect.Type, name string) *signature.Type {
	r := ty.records[t]
	if r == nil {
		r = &signature.Record{Identity: t, Name: cmp.Or(t.Name(), name), IsClosed: true}
		open := ty.open
		ty.records[t], ty.open = r, map[reflect.Type]bool{}
		fields := Fields(ty.Kit, t)
		r.Fields = make([]signature.Parameter, len(fields))
		for i, f := range fields {
			r.Fields[i] = ty.ParameterOf(f)
		}
		ty.open = open
	}
	if len(r.Fields) == 0 { // it can only be meant for a host's object
		return signature.Named(signature.Any)
	}
	return &signature.Type{Name: signature.TypedDict, Record: r}
}

// ParameterOf returns a field as a parameter, without a Name.
func (ty *Typer) ParameterOf(f Field) signature.Parameter {
	return signature.Parameter{Key: f.Name, Doc: f.Doc, Type: ty.TypeOf(f.Type, f.Name), IsOptional: f.IsOptional()}
}
