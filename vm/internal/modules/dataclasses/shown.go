package dataclasses

import "github.com/capy/capy/vm/internal/object"

// ShownFields returns the fields in the repr of a dataclass. It reports false
// unless that repr is one that the decorator made.
func ShownFields(class *object.Type) (names []*object.Str, ok bool) {
	l := layoutOf(class)
	if l == nil || !l.options[withRepr] {
		return nil, false
	}
	if repr := class.Lookup(object.Intern("__repr__")).AsBuiltin(); repr == nil || repr.IsShared() {
		return nil, false
	}
	for _, c := range l.stored {
		if c.repr {
			names = append(names, c.name)
		}
	}
	return names, true
}
