package hostvalue

import (
	"math"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// localFunc does a special method for an object that has a value, or returns Nil to leave it to the host.
type localFunc func(t *object.Thread, r *reference, args []object.Value) (object.Value, error)

// localMethod returns nil for a method that the host always does.
func localMethod(kind string) localFunc {
	word := strings.Trim(kind, "_")
	if op := slices.Index(strings.Fields(comparisonWords), word); op >= 0 {
		return arithmetic(false, func(t *object.Thread, a, b object.Value) (object.Value, error) {
			return t.Compare(object.CompareOp(op), a, b)
		})
	}
	switch plain := strings.TrimPrefix(word, "r"); plain {
	case "add", "sub", "mul", "truediv", "floordiv", "mod":
		op := object.BinaryOp(slices.Index(strings.Fields(operatorWords), plain))
		compute := arithmetic(plain != word, func(t *object.Thread, a, b object.Value) (object.Value, error) { return t.Binary(op, a, b) })
		return func(t *object.Thread, r *reference, args []object.Value) (object.Value, error) {
			// A sequence is repeated here, so that its items stay the same objects.
			if op == object.OpMul && r.value.IsInteger() && len(args) == 1 && args[0].Type().Slots().Repeat != nil {
				return object.NotImplemented, nil
			}
			return compute(t, r, args)
		}
	case "hash":
		return func(t *object.Thread, r *reference, _ []object.Value) (object.Value, error) {
			hash, err := t.Hash(r.value)
			return object.Int64(hash), err
		}
	case "bool", "int", "float", "index", "format":
		name := object.Intern(kind)
		return func(t *object.Thread, r *reference, args []object.Value) (object.Value, error) {
			// Without a spec, format is str, which is the host's own.
			if !r.value.IsImmediate() || len(args) == 1 && (args[0].AsStr() == nil || args[0].AsStr().Len() == 0) {
				return object.Nil, nil
			}
			return t.CallSpecial(r.value, name, args...)
		}
	}
	return nil
}

// arithmetic leaves to the host whatever numbers of a fixed width may do otherwise than Python's: an overflow, an underflow, a NaN, an error.
func arithmetic(isReflected bool, compute object.BinaryFunc) localFunc {
	return func(t *object.Thread, r *reference, args []object.Value) (object.Value, error) {
		if len(args) != 1 {
			return object.Nil, nil
		}
		a, b := exactNumber(r.self), exactNumber(args[0])
		if a.IsNil() || b.IsNil() {
			return object.Nil, nil
		} else if isReflected {
			a, b = b, a
		}
		result, err := compute(t, a, b)
		kind := live.Float
		switch {
		case err != nil:
			return object.Nil, t.Aborted()
		case result.IsBool():
			kind = live.Bool
		case exactNumber(result).IsNil():
			return object.Nil, nil
		case result.IsInt():
			kind = live.Int
		}
		class := tableOf(t).numbers[kind]
		if class == nil {
			return object.Nil, nil
		}
		made, err := newReference(t, class, referenceKey{class: hostClassOf(class).Class}, result)
		if err != nil {
			return object.Nil, err
		}
		return made.self, nil
	}
}

// exactNumber returns an int that a float can hold, a float whose products and quotients neither overflow nor underflow, or else Nil.
func exactNumber(v object.Value) object.Value {
	const maxExact, least, most = 1 << 53, 1e-150, 1e150
	if r := referenceOf(v); r != nil && !r.value.IsNil() && (r.class.Kind == live.Int || r.class.Kind == live.Float) {
		v = r.value
	}
	if v.IsInt() && -maxExact <= v.Int64() && v.Int64() <= maxExact ||
		v.IsFloat() && (v.Float() == 0 || least <= math.Abs(v.Float()) && math.Abs(v.Float()) <= most) {
		return v
	}
	return object.Nil
}
