package capy

import (
	"cmp"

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
}

// NewObject returns an object that shows a script only the members listed.
func NewObject(config ObjectConfig) (*Object, error) {
	class := cmp.Or(config.Class, "handle")
	described := bridge.HostObject{Class: class, Repr: cmp.Or(config.Repr, "<"+class+" object>"), Value: config.Value, Members: config.Fields}
	object := new(Object)
	inside, err := vm.NewObject(kit{}, object, described, toolsOf(config.Methods))
	if err != nil {
		return nil, err
	}
	object.inside = inside
	return object, nil
}
