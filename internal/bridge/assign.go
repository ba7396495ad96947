package bridge

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/capy/capy/vm/live"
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

func (a assigner) wrongType(dst reflect.Value, src any) *Mismatch {
	return &Mismatch{Problem: "must be " + describeType(a.kit, dst.Type()) + ", not " + TypeName(a.kit, src)}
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

// Assign stores a value that came from a script in dst, which must be settable, or says why not.
// A tool's argument comes with the run's meter. It then needs all the required fields of each
// struct, and Assign gives up if the meter ends the run. Otherwise meter is nil.
func Assign(kit Kit, meter Meter, dst reflect.Value, src any) *Mismatch {
	return assigner{kit: kit, meter: meter}.assign(dst, src)
}

// Meter charges a run for operations.
type Meter interface{ Tick(ops int) error }

type assigner struct {
	kit    Kit
	meter  Meter
	fields FieldCache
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
	case setDirectly(dst, src):
		return nil
	}
	read := a.kit.Read(src)
	instance, _ := src.(live.Instance)
	switch {
	case instance.Fields == nil && setDirectly(dst, instance.Ref),
		read.Object != nil && setDirectly(dst, read.Object.Value),
		(read.Kind == NaiveTime || read.Kind == Date) && setDirectly(dst, read.Time):
		return nil
	case kind == reflect.Pointer:
		return a.assign(allocate(dst), src)
	case kind == reflect.Slice && SpecialName(a.kit, dst.Type()) == string(Dict):
		return a.wrongType(dst, src)
	}
	if handled, mismatch := a.assignSpecial(dst, src); handled {
		return mismatch
	}
	if content := a.contentOf(dst, src, read); content != nil {
		return a.assign(dst, content)
	}
	items, isCollection := src.([]any)
	if read.Kind == Tuple || read.Kind == Set || read.Kind == FrozenSet {
		items, isCollection = read.Items, true
	}
	if a.fields == nil && (isCollection || read.Kind == Dict) { // made late, since most arguments are scalars
		a.fields = FieldCache{}
	}
	switch {
	case isCollection && (kind == reflect.Slice || kind == reflect.Array):
		return a.sequence(dst, items)
	case read.Kind == Dict && kind == reflect.Map:
		return a.mapping(dst, read.Pairs)
	case read.Kind == Dict && IsRecord(a.kit, dst.Type()):
		return a.record(dst, read.Pairs)
	}
	return a.assignScalar(dst, src)
}

// contentOf returns the part of an object that a variable of another type can take, or nil.
func (a assigner) contentOf(dst reflect.Value, src any, read Value) any {
	wantsFields := dst.Kind() == reflect.Map || IsRecord(a.kit, dst.Type())
	if read.Opaque.Fields != nil && wantsFields {
		return a.kit.Make(Value{Kind: Dict, Pairs: *read.Opaque.Fields})
	}
	if _, readsText := dst.Addr().Interface().(encoding.TextUnmarshaler); readsText && read.Opaque.HasStr {
		return read.Opaque.Str // as of a Fraction or a UUID
	}
	switch src := src.(type) {
	case live.Typed:
		for _, arg := range slices.Backward(src.Args) {
			if _, isList := arg.([]any); isList || a.kit.Read(arg).Kind == Dict {
				return arg
			}
		}
	case live.Instance:
		if src.Fields != nil && wantsFields {
			pairs := make(Pairs, len(src.Fields))
			for i, field := range src.Fields {
				pairs[i] = Pair{src.Class.Fields[i], field}
			}
			return a.kit.Make(Value{Kind: Dict, Pairs: pairs})
		}
		return src.Value
	}
	return nil
}

func setDirectly(dst reflect.Value, src any) bool {
	suits := src != nil && reflect.TypeOf(src).AssignableTo(dst.Type())
	if suits {
		dst.Set(reflect.ValueOf(src))
	}
	return suits
}

// assignSpecial handles the types whose kind does not say what they hold.
func (a assigner) assignSpecial(dst reflect.Value, src any) (handled bool, mismatch *Mismatch) {
	var err error
	text, isText := src.(string)
	switch target := dst.Addr().Interface().(type) {
	case *big.Int:
		n := integerOf(src)
		if n == nil {
			return true, a.wrongType(dst, src)
		}
		target.Set(n)
	case *time.Duration:
		return true, a.wrongType(dst, src)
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

func (a assigner) assignScalar(dst reflect.Value, src any) *Mismatch {
	if dst.CanInt() || dst.CanUint() {
		return a.assignInteger(dst, src)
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
		return a.wrongType(dst, src)
	}
	return nil
}

func (a assigner) assignInteger(dst reflect.Value, src any) *Mismatch {
	switch n := integerOf(src); {
	case n == nil:
		return a.wrongType(dst, src)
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

func (a assigner) mapping(dst reflect.Value, dict Pairs) *Mismatch {
	dst.Set(reflect.MakeMapWithSize(dst.Type(), len(dict)))
	for _, item := range dict {
		key, value := reflect.New(dst.Type().Key()).Elem(), reflect.New(dst.Type().Elem()).Elem()
		if a.assign(key, item.Key) != nil || !key.Comparable() {
			return &Mismatch{Problem: "cannot have this key of type " + TypeName(a.kit, item.Key)}
		}
		if mismatch := a.assign(value, item.Value); mismatch != nil {
			return mismatch.at(item.Key)
		}
		dst.SetMapIndex(key, value)
	}
	return nil
}

func (a assigner) record(dst reflect.Value, dict Pairs) *Mismatch {
	fields := a.fields.of(a.kit, dst.Type())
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
		if _, isGiven := dict.Get(f.Name); a.meter != nil && !isGiven && !f.IsOptional() {
			return &Mismatch{Problem: "is missing the required key '" + f.Name + "'"}
		}
	}
	return nil
}
