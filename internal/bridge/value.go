package bridge

import "time"

// Value is the content of one of package capy's value types. Kind says which fields count.
type Value struct {
	Kind   Kind
	Items  []any     // of a Tuple, a Set or a FrozenSet
	Pairs  Pairs     // of a Dict
	Text   string    // of a Decimal
	Time   time.Time // of a Date, a NaiveTime or a TimeOfDay
	Aware  bool      // of a TimeOfDay
	Opaque OpaqueText
	// Object is nil for a capy.Object that is not behind a pointer.
	Object *HostObject
}

// Kind is one of package capy's value types, under the name that errors give it.
type Kind string

// The kinds of value.
const (
	Tuple     Kind = "tuple"
	Set       Kind = "set"
	FrozenSet Kind = "frozenset"
	Dict      Kind = "dict"
	Decimal   Kind = "Decimal"
	Date      Kind = "date"
	NaiveTime Kind = "datetime"
	TimeOfDay Kind = "time"
	Opaque    Kind = "an opaque object"
	Object    Kind = "a host object"
)

// Pair converts to capy.Item.
type Pair struct{ Key, Value any }

// Pairs are the entries of a dict, in order.
type Pairs []Pair

// Get returns the value of a string key, and whether there is one.
func (pairs Pairs) Get(key string) (any, bool) {
	for _, pair := range pairs {
		if pair.Key == key {
			return pair.Value, true
		}
	}
	return nil, false
}

// OpaqueText is a capy.Opaque.
type OpaqueText struct {
	Type, Repr, Str string
	HasStr          bool
	Fields          *Pairs
}

// HostObject is the inside of a capy.Object. It is immutable.
type HostObject struct {
	Class, Repr string
	Value       any
	Members     map[string]any
}
