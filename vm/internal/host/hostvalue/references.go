package hostvalue

import (
	"reflect"

	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// table is all that a run has of its host's classes and objects, and all that it has lent.
type table struct {
	object.Header
	classes map[*live.Class]*object.Type
	// named has those among classes that have no host, by name.
	named map[string][]*live.Class
	// numbers has the latest class of each kind of number.
	numbers map[live.Kind]*object.Type
	// references does not keep its objects alive. Each leaves when a search finds it unreachable.
	references map[referenceKey]*reference
	lent       map[int64]object.Value
	lentIDs    map[object.Value]int64
	lastID     int64
	// uses counts the operations on the host's objects, and changes those that may have changed any.
	uses, changes int64
	// calls counts the calls of tools, any of which may have changed any record.
	calls int64
}

type referenceKey struct {
	class *live.Class
	ref   any
}

const entrySize = 64

func tableOf(t *object.Thread) *table {
	return object.State(t, newTable)
}

func newTable() *table {
	return &table{
		classes: map[*live.Class]*object.Type{}, numbers: map[live.Kind]*object.Type{}, references: map[referenceKey]*reference{},
		named: map[string][]*live.Class{}, lent: map[int64]object.Value{}, lentIDs: map[object.Value]int64{},
	}
}

func (*table) Type() *object.Type { return object.ObjectType }

func (tb *table) Walk(w *object.Walker) {
	w.Bytes(entrySize * (len(tb.classes) + len(tb.references) + 2*len(tb.lent)))
	for _, class := range tb.classes {
		object.Visit(w, class)
	}
	for _, v := range tb.lent {
		w.Value(v)
	}
}

// ReleaseAll tells the host that a run which is over has dropped all its objects.
func ReleaseAll(t *object.Thread) {
	if tb, ok := object.FindState[*table](t); ok {
		for _, r := range tb.references {
			r.Drop(t)
		}
	}
}

// NoteCall notes that a tool has run.
func NoteCall(t *object.Thread) {
	if tb, ok := object.FindState[*table](t); ok {
		tb.calls++
	}
}

// reference ties an instance of a host's class to the host's object. It is an attribute of the instance.
type reference struct {
	object.Header
	self object.Value
	referenceKey
	// times counts how often the host has sent the object.
	times int
	value object.Value
	// sent is what the fields of a record held when they came, as flatten gives it.
	sent []object.Value
	// isStale is set for a record that the host has had since, and may have changed.
	isStale bool
	// calls is the table's count when the fields last came.
	calls int64
	// members has what is remembered of a module, and is nil for any other object.
	members *object.Dict
	ahead   *readAhead
}

var nameReference = object.Intern("__host__")

func (*reference) Type() *object.Type { return object.ObjectType }

func (r *reference) Walk(w *object.Walker) {
	w.Fields()
	w.Bytes(len(r.sent) * object.ValueSize)
	w.Values(r.sent)
}

// Drop makes a reference an [object.Dropper].
func (r *reference) Drop(t *object.Thread) {
	if tb := tableOf(t); tb.references[r.referenceKey] == r {
		if delete(tb.references, r.referenceKey); r.class.Host != nil {
			r.class.Host.Release(r.ref, r.times)
		}
	}
}

// referenceOf returns nil for any value but an instance that came from the host.
func referenceOf(v object.Value) *reference {
	if v.AsInstance() == nil {
		return nil
	}
	r, _ := v.OwnAttr(nameReference).Object().(*reference)
	return r
}

// live converts a value of one of package live's types, and returns Nil for any other.
func (in importer) live(v any) (object.Value, error) {
	switch v := v.(type) {
	case live.Instance:
		return in.instance(v)
	case *live.Class:
		class, err := classFor(in.t, v)
		if err != nil {
			return object.Nil, err
		}
		return class.Value(), nil
	case live.Typed:
		return in.typed(v)
	case *live.Error:
		return in.exception(v)
	case *live.Lent:
		return borrowed(in.t, v)
	case live.Argument:
		return in.argument(v)
	case live.NotImplemented:
		return object.NotImplemented, nil
	case live.Method:
		return isMethod, nil
	}
	return object.Nil, nil
}

const referenceSize = 192

func (in importer) instance(v live.Instance) (object.Value, error) {
	t := in.t
	class, err := classFor(t, v.Class)
	switch {
	case err != nil:
		return object.Nil, err
	case !class.Has(object.StandsIn):
		return object.Nil, t.TypeErrorf("a live.Instance cannot be of the class %s", class.Name())
	case v.Ref != nil && !reflect.TypeOf(v.Ref).Comparable():
		return object.Nil, t.TypeErrorf("the Ref of a %s is not comparable", class.Name())
	case v.Fields != nil && len(v.Fields) != len(v.Class.Fields):
		return object.Nil, t.TypeErrorf("a %s has %d fields, not %d", class.Name(), len(v.Class.Fields), len(v.Fields))
	}
	tb, key := tableOf(t), referenceKey{v.Class, v.Ref}
	r := tb.references[key]
	if r == nil {
		value := object.Nil
		if v.Value != nil {
			if value, err = in.value(v.Value); err != nil {
				return object.Nil, err
			}
		}
		if r, err = newReference(t, class, key, value); err != nil {
			return object.Nil, err
		}
	}
	r.times++
	if t.Hold(r.self); v.Fields != nil {
		err = in.setFields(r, v)
	}
	return r.self, err
}

// newReference makes an instance of a host's class. value may be Nil.
func newReference(t *object.Thread, class *object.Type, key referenceKey, value object.Value) (*reference, error) {
	r := &reference{referenceKey: key, value: value}
	switch base := ownClassOf(class); {
	case base == object.ObjectType:
		r.self = t.NewInstance(class).Value()
	case value.IsNil() || !value.Is(base):
		return nil, t.TypeErrorf("the Value of a %s must be %s", class.Name(), base.Name())
	default:
		r.self = t.Wrap(class, value)
	}
	t.Charge(referenceSize)
	if err := t.SetOwnAttr(t.Hold(r.self), nameReference, object.Ref(r)); err != nil || key.ref == nil {
		return r, err
	}
	if key.class.Module == "builtins" && key.class.Name == "module" {
		r.members = t.AllocDict(0)
	}
	tableOf(t).references[key] = r
	t.Track(object.Ref(r))
	t.SearchSoon() // the object may be large, and take the place of another
	return r, nil
}

// instance exports an instance of a host's class.
func (e *Exporter) instance(v object.Value) (any, error) {
	t, class, r := e.Thread, hostClassOf(v.Type()), referenceOf(v)
	if class == nil {
		return e.opaque(v)
	}
	if r == nil { // the script made it, as with _replace
		r = &reference{self: v}
		if v.Unwrap() != v {
			r.value = v.Unwrap()
		}
	}
	if e.lends && r.ahead != nil && r.ahead.hasItems() {
		return e.lend(v) // the host's iterator is past those
	}
	exported := live.Instance{Class: class.Class, Ref: r.ref}
	if isAlike(r.class, class.Class) { // the host gets back the address that it gave
		exported.Class = r.class
	}
	var err error
	exported.Changed, err = e.changedFields(r)
	switch {
	case err != nil:
	case r.ref == nil && !r.value.IsNil():
		exported.Value, err = e.Export(r.value)
	case (r.ref == nil || exported.Changed != nil) && len(class.fields) > 0:
		exported.Fields, err = e.record(v, class.fields)
	}
	if !e.lends && r.ref != nil {
		r.isStale = r.isStale || r.sent != nil && e.Collects
		tableOf(t).changes++
	}
	if err != nil {
		return nil, err
	}
	return exported, e.count(itemSize)
}
