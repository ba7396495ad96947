package capy

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/jsontext"
)

// Tuple is a Python tuple. A list is a plain []any.
type Tuple []any

// Set is a Python set, in the order in which it iterates.
type Set []any

// FrozenSet is a Python frozenset, in the order in which it iterates.
type FrozenSet []any

// Decimal is a decimal.Decimal, as its text, such as "1.10".
type Decimal string

// Date is a datetime.date. Only the year, month and day count.
type Date struct{ time.Time }

// NaiveTime is a datetime.datetime without a zone, so its location does not count.
// A datetime with a zone is a plain [time.Time].
type NaiveTime struct{ time.Time }

// TimeOfDay is a datetime.time. Its date does not count.
type TimeOfDay struct {
	time.Time
	// Aware is set if the time has a zone. Otherwise its location does not count either.
	Aware bool
}

// Opaque stands for a script's object that cannot be copied, such as a function or an
// instance of the script's own class. It cannot be passed back to a script.
type Opaque struct {
	// Type is the name of the object's class, and Repr is its repr.
	Type, Repr string
	// Str is how the object prints, if HasStr says that it does not print as Repr.
	Str    string
	HasStr bool
	// Fields has the attributes of an instance that do not start with an underscore. [Decode] reads them as a dict's.
	// It is nil if there are none, if they are too large, and where the instance is inside itself.
	Fields *Dict
}

// Dict is a Python dict. It is a slice, because a dict keeps its order and can have
// keys, such as tuples, that a Go map cannot. [Decode] turns one into a map or a struct.
type Dict []Item

// Item is one entry of a [Dict].
type Item struct{ Key, Value any }

// Get returns the value of a string key, and whether there is one. It searches from the start.
func (d Dict) Get(key string) (any, bool) { return d.pairs().Get(key) }

// MarshalJSON writes an object with the keys in order. They must be strings.
func (d Dict) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, item := range d {
		key, ok := item.Key.(string)
		if !ok {
			return nil, fmt.Errorf("a key must be str, not %s", bridge.TypeName(kit{}, item.Key))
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

// Decode stores a value that came from a script in what target points at, as a
// tool's argument is stored in its parameter. Structs go by their json tags, and
// any field may be missing. The error says which part of the value does not fit.
func Decode(value, target any) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return errors.New("the target must be a pointer, and not nil")
	}
	if mismatch := bridge.Assign(kit{}, nil, pointer.Elem(), value); mismatch != nil {
		return mismatch
	}
	return nil
}
