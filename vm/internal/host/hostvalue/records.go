package hostvalue

import (
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
)

// A record has a copy of its fields. It goes back to the host as the host's own object, unless the
// script has changed the copy, at any depth. To tell, it keeps a list of all that the fields held.

// setFields gives a record the fields that the host has sent, unless that would undo a change of the script's.
// It keeps each container that has the same items, since the script may refer to it.
func (in importer) setFields(r *reference, fields []any) error {
	t, s := in.t, in.t.Steps()
	values, err := in.items(fields)
	if err != nil {
		return err
	}
	if isChanged, err := r.isItselfChanged(t); isChanged || err != nil {
		return err
	}
	for i, name := range hostClassOf(r.self.Type()).fields {
		isSame := false
		if old := r.self.OwnAttr(name); !old.IsNil() && isContainer(old) && old.Type() == values[i].Type() {
			isSame, _ = t.Equal(old, values[i]) // what cannot be compared is replaced
		}
		if !isSame {
			s.OK(t.SetOwnAttr(r.self, name, values[i]))
		}
	}
	if s.Err != nil || r.ref == nil {
		return s.Err
	}
	r.isStale = false
	r.sent, err = flatten(t, r.self)
	t.Charge(len(r.sent) * object.ValueSize)
	return err
}

func isContainer(v object.Value) bool {
	class := v.Type()
	return class.IsShared() && class.Slots().Iter != nil && class.Slots().Len != nil &&
		class != object.StrType && class != object.BytesType && class != object.RangeType
}

// flatten lists all that a record's fields hold, as far as other objects of the host's.
func flatten(t *object.Thread, record object.Value) ([]object.Value, error) {
	f := flattener{t: t}
	err := f.addFields(record)
	return f.flat, err
}

type flattener struct {
	t    *object.Thread
	flat []object.Value
	seen map[object.Value]bool
}

func (f *flattener) addFields(record object.Value) (err error) {
	names := hostClassOf(record.Type()).fields
	f.flat = slices.Grow(f.flat, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		err = f.add(record.OwnAttr(names[i]).Or(object.None))
	}
	return err
}

func (f *flattener) add(v object.Value) error {
	t, r := f.t, referenceOf(v)
	f.flat = append(f.flat, v)
	isRecord := r != nil && r.ref == nil && r.value.IsNil()
	if !isRecord && !isContainer(v.Unwrap()) || f.seen[v] {
		return t.Tick(2)
	}
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	if f.seen == nil {
		f.seen = map[object.Value]bool{}
	}
	if f.seen[v] = true; isRecord {
		return f.addFields(v)
	}
	if r != nil {
		v = v.Unwrap()
	}
	err := t.Iterate(v, func(item object.Value) (err error) {
		if v.AsDict() != nil {
			f.flat = append(f.flat, item)
			if item, err = t.GetItem(v, item); err != nil {
				return err
			}
		}
		return f.add(item)
	})
	f.flat = append(f.flat, object.Ellipsis) // its end
	return err
}

func (r *reference) isItselfChanged(t *object.Thread) (bool, error) {
	if r.sent == nil {
		return false, nil
	}
	now, err := flatten(t, r.self)
	return !slices.Equal(now, r.sent), err
}

// changeMemo has the records that were looked at, and whether each has changed.
type changeMemo map[*reference]bool

// isChanged reports whether the script has changed a record, or one that it leads to.
func (memo changeMemo) isChanged(t *object.Thread, r *reference) (bool, error) {
	if isChanged, isKnown := memo[r]; isKnown || r == nil || r.sent == nil {
		return isChanged, nil
	}
	if err := t.Enter(); err != nil {
		return false, err
	}
	defer t.Leave()
	memo[r] = false // for a cycle
	isChanged, err := r.isItselfChanged(t)
	for i := 0; i < len(r.sent) && !isChanged && err == nil; i++ {
		isChanged, err = memo.isChanged(t, referenceOf(r.sent[i]))
	}
	memo[r] = isChanged
	return isChanged, err
}

// record exports the fields of a record, or none where it is inside itself.
func (e *Exporter) record(v object.Value, names []*object.Str) (fields []any, err error) {
	if _, isInside := e.records[v]; isInside {
		return nil, nil
	} else if e.depth >= capability.MaxResultDepth {
		return nil, ErrTooLarge
	} else if e.records == nil {
		e.records = map[object.Value]struct{}{}
	}
	e.depth, e.records[v] = e.depth+1, struct{}{}
	fields = make([]any, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		fields[i], err = e.Export(v.OwnAttr(names[i]).Or(object.None))
	}
	e.depth--
	delete(e.records, v)
	return fields, err
}
