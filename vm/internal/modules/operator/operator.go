// Package operator is the operator module: the operators as functions.
package operator

import (
	"cmp"

	"github.com/capy/capy/vm/internal/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

// Module is operator.
var Module = object.NewModule("operator", func(b *object.ModuleBuilder) {
	defineArithmetic(b)
	defineComparisons(b)
	defineSequences(b)
	b.Types(attrGetterType, itemGetterType, methodCallerType)
	b.RawFunction("call", func(t *thread, _ value, args []value, keywords []*object.Str) (value, error) {
		if len(args) == len(keywords) {
			return object.Nil, t.TypeErrorf("call expected at least 1 argument, got 0")
		}
		return t.Invoke(args[0], args[1:], keywords)
	})
	for _, name := range []string{
		"lt", "le", "eq", "ne", "ge", "gt", "not_", "abs", "add", "and_", "call", "floordiv", "index", "inv", "invert", "lshift",
		"mod", "mul", "matmul", "neg", "or_", "pos", "pow", "rshift", "sub", "truediv", "xor", "concat", "contains", "delitem",
		"getitem", "setitem", "iadd", "iand", "iconcat", "ifloordiv", "ilshift", "imod", "imul", "imatmul", "ior", "ipow",
		"irshift", "isub", "itruediv", "ixor",
	} {
		b.Variable("__"+bare(name)+"__", func(t *thread) (value, error) {
			return t.Config.FindModule("operator").Shared(object.Intern(name)), nil
		}, nil)
	}
})

// bare drops the underscore that keeps a name from being a keyword.
func bare(name string) string {
	if last := len(name) - 1; name[last] == '_' {
		return name[:last]
	}
	return name
}

func defineUnary(b *object.ModuleBuilder, name string, fn object.UnaryFunc) *object.Builtin {
	return b.Function(name, "a, /", func(t *thread, _ value, a []value) (value, error) { return fn(t, a[0]) })
}

func defineBinary(b *object.ModuleBuilder, name string, fn object.Func) *object.Builtin {
	return b.Function(name, "a, b, /", fn)
}

func defineArithmetic(b *object.ModuleBuilder) {
	for op, name := range [...]string{
		object.OpAdd: "add", object.OpSub: "sub", object.OpMul: "mul", object.OpMatMul: "matmul", object.OpTrueDiv: "truediv",
		object.OpFloorDiv: "floordiv", object.OpMod: "mod", object.OpPow: "pow", object.OpLShift: "lshift",
		object.OpRShift: "rshift", object.OpAnd: "and_", object.OpOr: "or_", object.OpXor: "xor",
	} {
		op := object.BinaryOp(op)
		defineBinary(b, name, func(t *thread, _ value, a []value) (value, error) { return t.Binary(op, a[0], a[1]) }).Quick = object.QuickArithmetic(op)
		defineBinary(b, "i"+bare(name), func(t *thread, _ value, a []value) (value, error) { return t.InPlace(op, a[0], a[1]) })
	}
	defineUnary(b, "abs", (*thread).Abs).Quick = object.QuickAbs
	defineUnary(b, "neg", (*thread).Negate)
	defineUnary(b, "pos", (*thread).Positive)
	defineUnary(b, "inv", (*thread).Invert)
	defineUnary(b, "invert", (*thread).Invert)
	defineUnary(b, "index", (*thread).Index)
}

func defineComparisons(b *object.ModuleBuilder) {
	for op, name := range [...]string{
		object.OpLt: "lt", object.OpLe: "le", object.OpEq: "eq", object.OpNe: "ne", object.OpGt: "gt", object.OpGe: "ge",
	} {
		op := object.CompareOp(op)
		defineBinary(b, name, func(t *thread, _ value, a []value) (value, error) { return t.Compare(op, a[0], a[1]) }).Quick = func(_ *thread, x, y, z value) value {
			if !x.IsInt() || !y.IsInt() || !z.IsNil() {
				return object.Nil
			}
			return object.Ordered(op, cmp.Compare(x.Int64(), y.Int64()))
		}
	}
	for _, pair := range []struct {
		truth, is, isNone string
		sense             bool
	}{{"truth", "is_", "is_none", true}, {"not_", "is_not", "is_not_none", false}} {
		defineUnary(b, pair.truth, func(t *thread, v value) (value, error) {
			truth, err := t.Truth(v)
			return object.Bool(truth == pair.sense), err
		})
		defineBinary(b, pair.is, func(_ *thread, _ value, a []value) (value, error) {
			return object.Bool((a[0] == a[1]) == pair.sense), nil
		})
		defineUnary(b, pair.isNone, func(_ *thread, v value) (value, error) { return object.Bool(v.IsNone() == pair.sense), nil })
	}
}

func defineSequences(b *object.ModuleBuilder) {
	defineBinary(b, "getitem", func(t *thread, _ value, a []value) (value, error) { return t.GetItem(a[0], a[1]) })
	defineBinary(b, "delitem", func(t *thread, _ value, a []value) (value, error) { return object.None, t.DelItem(a[0], a[1]) })
	b.Function("setitem", "a, b, c, /", func(t *thread, _ value, a []value) (value, error) {
		return object.None, t.SetItem(a[0], a[1], a[2])
	})
	defineBinary(b, "contains", func(t *thread, _ value, a []value) (value, error) {
		found, err := t.Contains(a[0], a[1])
		return object.Bool(found), err
	})
	defineBinary(b, "concat", concatenation((*thread).Binary))
	defineBinary(b, "iconcat", concatenation((*thread).InPlace))
	defineBinary(b, "countOf", countOf)
	defineBinary(b, "indexOf", indexOf)
	b.Function("length_hint", "obj, default=, /", lengthHint)
}

func concatenation(add func(*thread, object.BinaryOp, value, value) (value, error)) object.Func {
	return func(t *thread, _ value, a []value) (value, error) {
		if a[0].Type().Slots().GetItem == nil || a[0].AsDict() != nil {
			return object.Nil, t.TypeErrorf("'%s' object can't be concatenated", a[0].TypeName())
		}
		return add(t, object.OpAdd, a[0], a[1])
	}
}

// search calls found with the index of each item that equals wanted, until it returns false.
func search(t *thread, iterable, wanted value, found func(index int) bool) error {
	if !iterable.IsIterable() {
		return t.TypeErrorf("argument of type '%s' is not iterable", iterable.TypeName())
	}
	iterator, err := t.Iter(iterable)
	if err != nil {
		return err
	}
	t.Hold(iterator)
	for index := 0; ; index++ {
		item, err := t.Next(iterator)
		if item.IsNil() || err != nil {
			return err
		}
		if equal, err := t.Equal(item, wanted); err != nil || equal && !found(index) {
			return err
		}
	}
}

func countOf(t *thread, _ value, a []value) (value, error) {
	count := 0
	err := search(t, a[0], a[1], func(int) bool { count++; return true })
	return object.Int(count), err
}

func indexOf(t *thread, _ value, a []value) (first value, err error) {
	err = search(t, a[0], a[1], func(index int) bool { first = object.Int(index); return false })
	if err == nil && first.IsNil() {
		err = t.ValueErrorf("sequence.index(x): x not in sequence")
	}
	return first, err
}

func lengthHint(t *thread, _ value, a []value) (value, error) {
	fallback, err := t.ToIntOr(a[1], 0)
	if err != nil {
		return object.Nil, err
	}
	length, err := t.LengthHint(a[0], fallback)
	return object.Int(length), err
}
