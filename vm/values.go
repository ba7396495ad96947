package vm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"

	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/host/tool"
)

// The Python values that Go has no type for. All but Opaque cross in both directions.
type (
	// Dict is a dict, in order: a []Item. Get(key string) (any, bool) looks up a
	// string key, and encoding/json writes it as an object.
	Dict = hostvalue.Dict
	// Item is an entry of a Dict: struct{ Key, Value any }.
	Item = hostvalue.Item
	// Tuple is a tuple: a []any.
	Tuple = hostvalue.Tuple
	// Set is a set, in the order it iterates: a []any.
	Set = hostvalue.Set
	// FrozenSet is a frozenset: a []any.
	FrozenSet = hostvalue.FrozenSet
	// Decimal is a decimal.Decimal: a string.
	Decimal = hostvalue.Decimal
	// Date is a datetime.date: struct{ time.Time }.
	Date = hostvalue.Date
	// NaiveTime is a datetime.datetime without a zone: struct{ time.Time }. One
	// with a zone is a time.Time.
	NaiveTime = hostvalue.NaiveTime
	// TimeOfDay is a datetime.time: struct{ time.Time; Aware bool }.
	TimeOfDay = hostvalue.TimeOfDay
	// Opaque stands for a script's object that cannot be copied, such as a
	// function or an instance: struct{ Type, Repr, Str string; HasStr bool }.
	// HasStr is set if the object prints as Str, and not as Repr.
	Opaque = hostvalue.Opaque
	// Object is a host's object, which crosses by reference. Value() any returns what is in it.
	Object = hostvalue.Object
)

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
	// Answer, if set, makes a handle for an object that has a truth, a length or an
	// equality of its own. It is called as a tool is, each time that a script needs to know:
	//   - "str", "repr", "bool" and "len"
	//   - "hash": an int, or a value whose hash the object shares
	//   - "==", "!=", "<", "<=", ">" and ">=" with the operand: any value, or nil for
	//     NotImplemented. A container or an instance is an [Opaque] with only its Type
	//   - "isinstance" with the dotted name of a class, and "hasattr" with a name
	//
	// Any other use of the handle is a TypeError. It can have no fields or methods.
	Answer func(ctx context.Context, question string, operand any) (any, error)
}

// NewObject returns an object that shows a script only the members listed.
func NewObject(config ObjectConfig) (*Object, error) {
	methods, err := buildTools(config.Methods)
	if err != nil {
		return nil, err
	}
	members := make(map[string]any, len(config.Fields)+len(methods))
	maps.Copy(members, config.Fields)
	for _, method := range config.Methods {
		if _, taken := members[method.Name]; taken {
			return nil, fmt.Errorf("%s is both a field and a method", method.Name)
		}
		members[method.Name] = hostvalue.Method{Callable: methods[method.Name]}
	}
	class := cmp.Or(config.Class, "handle")
	var ask hostvalue.Asker
	if config.Answer != nil {
		if len(members) > 0 {
			return nil, errors.New("an object with Answer can have no fields or methods")
		}
		ask = tool.NewAsker(class, config.Answer)
	}
	return hostvalue.NewObject(class, cmp.Or(config.Repr, "<"+class+" object>"), config.Value, members, ask), nil
}

// Decode stores a value that came from a script in what target points at, as a
// tool's argument is stored in its parameter. Structs go by their json tags, and
// any field may be missing.
func Decode(value, target any) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return errors.New("the target must be a pointer, and not nil")
	}
	if mismatch := hostvalue.Assign(pointer.Elem(), value); mismatch != nil {
		return mismatch
	}
	return nil
}
