package hostvalue

import (
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// A record has a copy of its fields. What the script changes, at any depth, stays in that copy, and goes
// to the host beside the reference. To tell what that is, it keeps a list of all that the fields held.

// setFields gives a record the fields that the host has sent. Of those that the script has changed, it replaces
// only the ones that the host has changed too. It keeps each container that has the same items, since the script may refer to it.
func (in importer) setFields(r *reference, from live.Instance) error {
	t, s := in.t, in.t.Steps()
	values, err := in.items(from.Fields)
	if err != nil {
		return err
	}
	sent, rest := make([]object.Value, 0, 2*len(values)), r.sent
	for i, name := range hostClassOf(r.self.Type()).fields {
		var before []object.Value
		before, rest = cutField(rest)
		old, value := r.self.OwnAttr(name), values[i]
		if !old.IsNil() && r.sent != nil && !slices.Contains(from.Changed, name.String()) {
			isKept, err := isOnlyChangedHere(t, before, old, value)
			if err != nil {
				return err
			} else if isKept {
				sent = append(append(sent, before...), endOfField)
				continue
			}
		}
		if !old.IsNil() && isContainer(old) && old.Type() == value.Type() {
			if isSame, _ := t.Equal(old, value); isSame { // what cannot be compared is replaced
				value = old
			}
		}
		if s.OK(t.SetOwnAttr(r.self, name, value)) && r.ref != nil {
			sent, s.Err = flatten(t, sent, value)
			sent = append(sent, endOfField)
		}
	}
	if s.Err == nil && r.ref != nil {
		r.sent, r.isStale, r.calls = sent, false, tableOf(t).calls
		t.Charge(len(sent) * object.ValueSize)
	}
	return s.Err
}

// isOnlyChangedHere reports whether the script's value of a field differs from what the field held before, and the host's does not.
func isOnlyChangedHere(t *object.Thread, before []object.Value, own, hosts object.Value) (bool, error) {
	flat, err := flatten(t, nil, own)
	if err != nil || slices.Equal(flat, before) {
		return false, err
	}
	flat, err = flatten(t, nil, hosts)
	return err == nil && slices.EqualFunc(flat, before, func(a, b object.Value) bool {
		r := referenceOf(a)
		switch {
		case a == b:
			return true
		case a.Type() != b.Type(), r != nil && r.ref != nil:
			return false
		case isContainer(a.Unwrap()), r != nil && r.value.IsNil(): // its items follow
			return true
		}
		isEqual, _ := t.Equal(a, b) // what cannot be compared has changed
		return isEqual
	}), err
}

// endOfField follows each field in a reference's sent. No script can get hold of it.
var endOfField = isMethod

func cutField(sent []object.Value) (field, rest []object.Value) {
	if i := slices.Index(sent, endOfField); i >= 0 {
		return sent[:i], sent[i+1:]
	}
	return sent, nil
}

func isContainer(v object.Value) bool {
	class := v.Type()
	return class.IsShared() && class.Slots().Iter != nil && class.Slots().Len != nil &&
		class != object.StrType && class != object.BytesType && class != object.RangeType
}

// flatten appends v and all that it holds, as far as other objects of the host's.
func flatten(t *object.Thread, flat []object.Value, v object.Value) ([]object.Value, error) {
	f := flattener{t: t, flat: flat}
	err := f.add(v)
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

// changeMemo has the records that were looked at, and the fields of each that have changed.
type changeMemo map[*reference][]string

// changedFields returns those that the script has changed, or that lead to a record that it has changed.
func (memo changeMemo) changedFields(t *object.Thread, r *reference) (changed []string, err error) {
	if known, isKnown := memo[r]; isKnown || r == nil || r.sent == nil {
		return known, nil
	}
	if err := t.Enter(); err != nil {
		return nil, err
	}
	defer t.Leave()
	memo[r] = nil // for a cycle
	class, rest := hostClassOf(r.self.Type()), r.sent
	for i, name := range class.fields {
		var before, now []object.Value
		before, rest = cutField(rest)
		now, err = flatten(t, nil, r.self.OwnAttr(name).Or(object.None))
		isChanged := !slices.Equal(now, before)
		for j := 0; j < len(before) && !isChanged && err == nil; j++ {
			var inner []string
			inner, err = memo.changedFields(t, referenceOf(before[j]))
			isChanged = inner != nil
		}
		if err != nil {
			return nil, err
		} else if isChanged {
			changed = append(changed, class.Fields[i])
		}
	}
	memo[r] = changed
	return changed, nil
}

// changedFields first fetches what a tool has done to a changed record, since that may replace a change.
func (e *Exporter) changedFields(r *reference) ([]string, error) {
	if r.sent == nil {
		return nil, nil
	} else if e.changed == nil {
		e.changed = changeMemo{}
	}
	changed, err := e.changed.changedFields(e.Thread, r)
	if changed == nil || !r.isStale || err != nil {
		return changed, err
	} else if err := refresh(e.Thread, r); err != nil {
		return nil, err
	}
	e.changed = changeMemo{}
	return e.changed.changedFields(e.Thread, r)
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
		fields[i], err = e.Export(e.Thread.Hold(v.OwnAttr(names[i]).Or(object.None)))
	}
	e.depth--
	delete(e.records, v)
	return fields, err
}
