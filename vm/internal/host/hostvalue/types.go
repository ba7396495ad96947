// Package hostvalue copies values between a host's Go and the VM. [Import] takes
// almost any Go value. An [Exporter] gives one of a few general types, and [Assign]
// stores one of those in a typed Go variable.
package hostvalue

import (
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"time"

	"github.com/capy/capy/internal/jsontext"
)

// The Python values that Go has no type for.
type (
	// Tuple is a tuple.
	Tuple []any
	// Set is a set, in the order it iterates.
	Set []any
	// FrozenSet is a frozenset.
	FrozenSet []any
	// Decimal is a decimal.Decimal, as its text.
	Decimal string
	// Date is a datetime.date. Only the year, month and day count.
	Date struct{ time.Time }
	// NaiveTime is a datetime.datetime without a zone. The location does not count.
	NaiveTime struct{ time.Time }
	// TimeOfDay is a datetime.time. The date does not count, nor the location unless Aware.
	TimeOfDay struct {
		time.Time
		Aware bool
	}
	// Opaque stands for a script's object that cannot be copied.
	Opaque struct {
		Type, Repr string
		// Str is how the object prints, if HasStr says that it does not print as Repr.
		Str    string
		HasStr bool
	}
)

// Dict is a dict, in order.
type Dict []Item

// Item is one entry of a Dict.
type Item struct{ Key, Value any }

// Get returns the value of a string key, and whether there is one.
func (d Dict) Get(key string) (any, bool) {
	for _, item := range d {
		if item.Key == key {
			return item.Value, true
		}
	}
	return nil, false
}

// MarshalJSON writes an object with the keys in order. They must be strings.
func (d Dict) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, item := range d {
		key, ok := item.Key.(string)
		if !ok {
			return nil, fmt.Errorf("a key must be str, not %s", typeName(item.Key))
		}
		value, err := json.Marshal(item.Value)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(jsontext.AppendString(text, key), ':'), value...)
	}
	return append(text, '}'), nil
}

// typeName returns the Python name of the type of an exported value.
func typeName(v any) string {
	switch v := v.(type) {
	case nil:
		return "None"
	case Opaque:
		return v.Type
	case *Object:
		return v.class
	}
	return describeType(reflect.TypeOf(v))
}

// describeType returns the Python name for what a Go type holds.
func describeType(t reflect.Type) string {
	if name := specialName(reflect.Zero(t).Interface()); name != "" {
		return name
	}
	switch zero := reflect.Zero(t); {
	case zero.CanInt(), zero.CanUint():
		return "int"
	case zero.CanFloat():
		return "float"
	case zero.CanComplex():
		return "complex"
	case isBytes(t):
		return "bytes"
	}
	switch t.Kind() {
	case reflect.String:
		return "str"
	case reflect.Slice, reflect.Array:
		return "list"
	case reflect.Map, reflect.Struct:
		return "dict"
	}
	return t.String()
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

func specialName(zero any) string {
	switch zero.(type) {
	case *big.Int, big.Int:
		return "int"
	case Tuple:
		return "tuple"
	case Set:
		return "set"
	case FrozenSet:
		return "frozenset"
	case Dict:
		return "dict"
	case Decimal:
		return "Decimal"
	case time.Time, NaiveTime:
		return "datetime"
	case Date:
		return "date"
	case TimeOfDay:
		return "time"
	case time.Duration:
		return "timedelta"
	case *Object, Object:
		return "a host object"
	}
	return ""
}
