package copymod

import (
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// copiedByParts has the builtin iterators that CPython copies by their parts.
const copiedByParts = " list_iterator list_reverseiterator tuple_iterator str_iterator str_ascii_iterator bytes_iterator bytearray_iterator" +
	" range_iterator longrange_iterator iterator reversed enumerate zip map filter "

// copyIterator copies one of the builtin iterators, and returns Nil for anything else.
func copyIterator(t *thread, v value, copyPart func(value) (value, error)) (value, error) {
	class := v.Type()
	original, ok := v.Object().(object.Described)
	switch {
	case !ok || !class.IsShared() || class.ModuleName() != "builtins" || class.Slots().Next == nil:
		return object.Nil, nil
	case strings.Contains(copiedByParts, " "+class.Name()+" "):
		return t.CopyDescribed(original, copyPart)
	case v.Kind() != object.KindDictIterator && class.Name() != "set_iterator":
		return object.Nil, nil
	}
	// The copy of one over a dict or a set goes over a list of what was left.
	twin, err := t.CopyDescribed(original, func(part value) (value, error) { return part, nil })
	if err != nil {
		return object.Nil, err
	}
	left, err := t.Collect(twin)
	if err != nil {
		return object.Nil, err
	}
	items, err := copyPart(left.Value())
	if err != nil {
		return object.Nil, err
	}
	return t.Iter(t.Hold(items))
}
