package hostvalue

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/capy/capy/vm/internal/meter"
)

// Mismatch says why a value does not suit a Go variable.
type Mismatch struct {
	// Path leads to the part at fault, as in "['rows'][2]".
	Path    string
	Problem string
	// OutOfRange is set when the type was right but the value was not.
	OutOfRange bool
}

func (m *Mismatch) Error() string { return "value" + m.Path + " " + m.Problem }

func wrongType(dst reflect.Value, src any) *Mismatch {
	return &Mismatch{Problem: "must be " + describeType(dst.Type()) + ", not " + typeName(src)}
}

func wrongValue(format string, args ...any) *Mismatch {
	return &Mismatch{Problem: fmt.Sprintf(format, args...), OutOfRange: true}
}

// at puts a subscript in front of the path of m, which may be nil.
func (m *Mismatch) at(key any) *Mismatch {
	if m == nil {
		return nil
	}
	if name, ok := key.(string); ok {
		key = "'" + name + "'"
	}
	m.Path = fmt.Sprintf("[%v]%s", key, m.Path)
	return m
}

// Assign stores an exported value in dst, which must be settable, or says why not.
func Assign(dst reflect.Value, src any) *Mismatch {
	return assigner{fields: fieldCache{}}.assign(dst, src)
}

// AssignArgument is Assign that needs all the required fields of each struct. It gives up if m ends the run.
func AssignArgument(m *meter.Meter, dst reflect.Value, src any) *Mismatch {
	return assigner{meter: m, fields: fieldCache{}, needsFields: true}.assign(dst, src)
}

type assigner struct {
	meter       *meter.Meter
	fields      fieldCache
	needsFields bool
}

// assignCost is the operations that reflection takes for one value.
const assignCost = 32

func (a assigner) assign(dst reflect.Value, src any) *Mismatch {
	kind := dst.Kind()
	switch {
	case a.meter != nil && a.meter.Tick(assignCost) != nil:
		return wrongValue("was not reached")
	case src == nil && (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map):
		dst.SetZero()
		return nil
	case setDirectly(dst, src) || setDirectly(dst, underlying(src)):
		return nil
	case kind == reflect.Pointer:
		return a.assign(allocate(dst), src)
	}
	if handled, mismatch := assignSpecial(dst, src); handled {
		return mismatch
	}
	items, isCollection := itemsOf(src)
	dict, isDict := src.(Dict)
	switch {
	case isCollection && (kind == reflect.Slice || kind == reflect.Array):
		return a.sequence(dst, items)
	case isDict && kind == reflect.Map:
		return a.mapping(dst, dict)
	case isDict && IsRecord(dst.Type()):
		return a.record(dst, dict)
	}
	return assignScalar(dst, src)
}

func setDirectly(dst reflect.Value, src any) bool {
	suits := src != nil && reflect.TypeOf(src).AssignableTo(dst.Type())
	if suits {
		dst.Set(reflect.ValueOf(src))
	}
	return suits
}

// underlying returns the plain Go value inside one of ours, or nil.
func underlying(src any) any {
	switch src := src.(type) {
	case *Object:
		return src.value
	case NaiveTime:
		return src.Time
	case Date:
		return src.Time
	}
	return nil
}

// assignSpecial handles the types whose kind does not say what they hold.
func assignSpecial(dst reflect.Value, src any) (handled bool, mismatch *Mismatch) {
	var err error
	text, isText := src.(string)
	switch target := dst.Addr().Interface().(type) {
	case *big.Int:
		n := integerOf(src)
		if n == nil {
			return true, wrongType(dst, src)
		}
		target.Set(n)
	case *time.Duration, *Dict:
		return true, wrongType(dst, src)
	case encoding.TextUnmarshaler:
		if !isText {
			return false, nil
		}
		err = target.UnmarshalText([]byte(text))
	case json.Unmarshaler:
		var data []byte
		if data, err = json.Marshal(src); err == nil {
			err = target.UnmarshalJSON(data)
		}
	default:
		return false, nil
	}
	if err != nil {
		return true, wrongValue("is invalid: %v", err)
	}
	return true, nil
}

func itemsOf(src any) ([]any, bool) {
	switch src := src.(type) {
	case []any:
		return src, true
	case Tuple:
		return src, true
	case Set:
		return src, true
	case FrozenSet:
		return src, true
	}
	return nil, false
}

func integerOf(src any) *big.Int {
	if n, ok := src.(int64); ok {
		return big.NewInt(n)
	}
	n, _ := src.(*big.Int)
	return n
}

func floatOf(src any) (float64, bool) {
	if n := integerOf(src); n != nil {
		f, _ := n.Float64()
		return f, !math.IsInf(f, 0)
	}
	f, ok := src.(float64)
	return f, ok
}

func assignScalar(dst reflect.Value, src any) *Mismatch {
	if dst.CanInt() || dst.CanUint() {
		return assignInteger(dst, src)
	}
	f, isReal := floatOf(src)
	switch from := reflect.ValueOf(src); {
	case isReal && dst.CanFloat():
		dst.SetFloat(f)
	case isReal && dst.CanComplex():
		dst.SetComplex(complex(f, 0))
	case from.CanComplex() && dst.CanComplex(),
		from.Kind() == dst.Kind() && (from.Kind() == reflect.Bool || from.Kind() == reflect.String):
		dst.Set(from.Convert(dst.Type()))
	default:
		return wrongType(dst, src)
	}
	return nil
}

func assignInteger(dst reflect.Value, src any) *Mismatch {
	switch n := integerOf(src); {
	case n == nil:
		return wrongType(dst, src)
	case dst.CanInt() && n.IsInt64() && !dst.OverflowInt(n.Int64()):
		dst.SetInt(n.Int64())
	case dst.CanUint() && n.IsUint64() && !dst.OverflowUint(n.Uint64()):
		dst.SetUint(n.Uint64())
	default:
		return wrongValue("is out of range for %s", dst.Kind())
	}
	return nil
}

func (a assigner) sequence(dst reflect.Value, items []any) *Mismatch {
	if dst.Kind() == reflect.Slice {
		dst.Set(reflect.MakeSlice(dst.Type(), len(items), len(items)))
	} else if dst.Len() != len(items) {
		return wrongValue("must have %d items, not %d", dst.Len(), len(items))
	}
	for i, item := range items {
		if mismatch := a.assign(dst.Index(i), item); mismatch != nil {
			return mismatch.at(i)
		}
	}
	return nil
}

func (a assigner) mapping(dst reflect.Value, dict Dict) *Mismatch {
	dst.Set(reflect.MakeMapWithSize(dst.Type(), len(dict)))
	for _, item := range dict {
		key, value := reflect.New(dst.Type().Key()).Elem(), reflect.New(dst.Type().Elem()).Elem()
		if a.assign(key, item.Key) != nil || !key.Comparable() {
			return &Mismatch{Problem: "cannot have this key of type " + typeName(item.Key)}
		}
		if mismatch := a.assign(value, item.Value); mismatch != nil {
			return mismatch.at(item.Key)
		}
		dst.SetMapIndex(key, value)
	}
	return nil
}

func (a assigner) record(dst reflect.Value, dict Dict) *Mismatch {
	fields := a.fields.of(dst.Type())
	for _, item := range dict {
		i := slices.IndexFunc(fields, func(f Field) bool { return item.Key == f.Name })
		if i < 0 {
			return wrongValue("is not a known key").at(item.Key)
		}
		if mismatch := a.assign(fields[i].In(dst), item.Value); mismatch != nil {
			return mismatch.at(item.Key)
		}
	}
	for _, f := range fields {
		if _, isGiven := dict.Get(f.Name); a.needsFields && !isGiven && !f.IsOptional() {
			return &Mismatch{Problem: "is missing the required key '" + f.Name + "'"}
		}
	}
	return nil
}
