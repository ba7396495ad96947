package vm

import (
	"errors"

	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/object"
)

// maxSmallObjects is how many objects a SmallValue may have.
const maxSmallObjects = 1000

// exportIfSmall returns a copy of a little plain data, which runs no script code, or nil for any other value.
func exportIfSmall(t *object.Thread, value object.Value) (any, error) {
	if room := maxSmallObjects; !isSmall(t, value, &room) {
		return nil, nil
	}
	exporter := hostvalue.Exporter{Thread: t}
	copied, err := exporter.Export(value)
	if errors.Is(err, hostvalue.ErrTooLarge) {
		return nil, nil
	}
	return copied, err
}

func isSmall(t *object.Thread, v object.Value, room *int) bool {
	if *room--; *room < 0 {
		return false
	}
	switch v.Type() {
	case object.NoneType, object.BoolType, object.IntType, object.FloatType, object.StrType, object.BytesType:
		return true
	case object.DictType:
		for key, item := range v.ExactDict().All() {
			if !isSmall(t, key, room) || !isSmall(t, item, room) {
				return false
			}
		}
		return true
	case object.ListType, object.TupleType:
		return t.Iterate(v, func(item object.Value) error {
			if !isSmall(t, item, room) {
				return hostvalue.ErrTooLarge
			}
			return nil
		}) == nil
	}
	return false
}
