package capy

import (
	"cmp"
	"context"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm"
)

// Object is a host's object, which crosses to a script by reference and comes back as the
// same pointer. It is immutable, so any number of runs may share it. [NewObject] makes one.
type Object struct{ inside bridge.HostObject }

// Value returns what the host put in the object.
func (o *Object) Value() any { return o.inside.Value }

// String returns the object's repr.
func (o *Object) String() string { return o.inside.Repr }

// ObjectConfig describes an [Object]. One with no fields and no methods is a
// handle: a script can only hold it, print it, compare it and pass it on.
type ObjectConfig struct {
	// Class is the name of the object's type. The default is "handle".
	Class string
	// Repr is how the object prints. The default is "<Class object>".
	Repr string
	// Value is out of the script's reach. A tool's parameter of its type receives it.
	Value any
	// Fields are read-only attributes, copied on each read.
	Fields map[string]any
	// Methods are called as tools are.
	Methods []Tool
	// Answer, if set, makes a handle for an object that has a truth, a length or an
	// equality of its own. It is called as a tool is, each time that a script needs to know:
	//   - "str", "repr", "bool" and "len"
	//   - "hash": an int, or a value whose hash the object shares
	//   - "==", "!=", "<", "<=", ">" and ">=" with the operand: any value, or nil for
	//     NotImplemented. A container or an instance is an [Opaque] with only its Type
	//   - "isinstance" with the dotted name of a class, and "hasattr" with a name
	//
	// Any other use of the handle is a TypeError. It can have no fields or methods.
	Answer func(ctx context.Context, question string, operand any) (any, error)
}

// NewObject returns an object that shows a script only the members listed.
func NewObject(config ObjectConfig) (*Object, error) {
	class := cmp.Or(config.Class, "handle")
	described := bridge.HostObject{Class: class, Repr: cmp.Or(config.Repr, "<"+class+" object>"), Value: config.Value, Members: config.Fields}
	inside, err := vm.NewObject(kit{}, described, toolsOf(config.Methods), config.Answer)
	if err != nil {
		return nil, err
	}
	return &Object{inside}, nil
}
