package object

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/numfmt"
)

// QuickFunc is the commonest case of a builtin that takes up to three
// arguments, a method's receiver included. Absent ones are Nil, and x never is.
// It must check every type, take a short fixed time, hold nothing and run no script
// code. It returns Nil, having done nothing, to leave a call to the builtin itself.
type QuickFunc = func(t *Thread, x, y, z Value) Value

// QuickCallable is a callable object with the like of a QuickFunc, for one argument.
type QuickCallable interface {
	CallQuickly(arg Value) Value
}

// callQuickly tries the QuickFunc behind fn, which has passed the policy, on one or two arguments.
func (t *Thread) callQuickly(fn Value, args []Value) Value {
	var second Value
	if !FastPaths || len(args) == 0 || len(args) > 2 {
		return Nil
	} else if len(args) == 2 {
		second = args[1]
	}
	switch fn.p.kind {
	case KindBuiltin:
		if quick := fn.AsBuiltin().Quick; quick != nil {
			return quick(t, args[0], second, Nil)
		}
	case KindMethod:
		if b := fn.AsMethod().Func.AsBuiltin(); b != nil && b.Quick != nil {
			return b.Quick(t, fn.AsMethod().Self, args[0], second)
		}
	case KindType:
		if convert := fn.AsType().Slots().Convert; convert != nil {
			return convert(t, args[0], second, Nil)
		}
	case KindOther:
		if callable, ok := fn.Object().(QuickCallable); ok && second.IsNil() {
			return callable.CallQuickly(args[0])
		}
	}
	return Nil
}

// LenCase gives len(x) for the exact builtin containers, or -1. It is a function
// literal so that the dispatch loop can inline it.
func LenCase() func(x Value) int {
	return func(x Value) int {
		if kind := x.p.kind; kind == KindList {
			return (*List)(x.Pointer()).Len()
		} else if kind == KindStr {
			return (*Str)(x.Pointer()).length
		} else if kind == KindTuple {
			return (*Tuple)(x.Pointer()).Len()
		} else if kind == KindDict {
			return (*Dict)(x.Pointer()).Len()
		} else if kind == KindSet {
			return (*Set)(x.Pointer()).Len()
		}
		return -1
	}
}

// TruthCase gives bool(x) where that takes no call, as LenCase does len(x).
func TruthCase() func(x Value) (truth, sure bool) {
	return func(x Value) (bool, bool) {
		switch x.p.kind {
		case KindNone:
			return false, true
		case KindList:
			return (*List)(x.Pointer()).Len() != 0, true
		case KindStr:
			return (*Str)(x.Pointer()).length != 0, true
		case KindInstance:
			slots := (*Instance)(x.Pointer()).shape.class.slots.Load()
			return true, slots != nil && slots.Bool == nil && slots.Len == nil
		case KindDict:
			return (*Dict)(x.Pointer()).live != 0, true
		case KindSet:
			return (*Set)(x.Pointer()).live != 0, true
		case KindTuple:
			return x.p.aux != 0, true
		}
		return x.Float() != 0, x.IsFloat()
	}
}

// QuickLen is the QuickFunc of len.
func QuickLen(_ *Thread, x, y, _ Value) Value {
	if n := LenCase()(x); n >= 0 && y.IsNil() {
		return Int(n)
	}
	return Nil
}

// QuickIsInstance is the QuickFunc of isinstance.
func QuickIsInstance(_ *Thread, x, classes, z Value) Value {
	const maxAncestors = 16
	own := x.Type()
	if !z.IsNil() || len(own.mro) > maxAncestors {
		return Nil
	}
	candidates := []Value{classes}
	if tuple := classes.ExactTuple(); tuple != nil && tuple.Len() <= maxPlainItems {
		candidates = tuple.Items()
	}
	for _, candidate := range candidates {
		class := candidate.AsType()
		if class == nil || class.meta != nil && class != own {
			return Nil
		}
		if own.IsSubtype(class) {
			return True
		}
	}
	if own.hasCustomClass() {
		return Nil
	}
	return False
}

func quickDictGet(_ *Thread, self, key, fallback Value) Value {
	if d := self.ExactDict(); d != nil && !key.IsNil() {
		if place, sure := d.Peek(key); sure && place != nil {
			return *place
		} else if sure {
			return fallback.Or(None)
		}
	}
	return Nil
}

func quickDictSetDefault(t *Thread, self, key, fallback Value) Value {
	if d := self.ExactDict(); d != nil && !key.IsNil() {
		if entry, hash, sure := d.peek(key); sure && entry != nil {
			return entry.value
		} else if sure && !d.isFull() {
			t.Spend(2)
			d.insert(key, hash, fallback.Or(None))
			return fallback.Or(None)
		}
	}
	return Nil
}

func quickSetAdd(_ *Thread, self, key, extra Value) Value {
	if s := (*Set)(self.pointerIf(KindSet)); s != nil && !s.frozen && !key.IsNil() && extra.IsNil() && s.addPlain(key) {
		return None
	}
	return Nil
}

// quickListPop leaves it to pop itself to shrink a list that is mostly empty.
func quickListPop(_ *Thread, self, index, _ Value) Value {
	const neverShrunk = 64
	l := (*List)(self.pointerIf(KindList))
	if l == nil || !index.IsNil() || len(l.Items) == 0 || cap(l.Items) > neverShrunk && len(l.Items) <= cap(l.Items)/2 {
		return Nil
	}
	last := len(l.Items) - 1
	item := l.Items[last]
	l.Items[last], l.Items = Nil, l.Items[:last]
	return item
}

// tabulateChars gives b, a str method without arguments, its result for each ASCII character.
func (b *Builtin) tabulateChars(method func(c byte) Value) {
	b.OnChar = new([128]Value)
	for c := range b.OnChar {
		b.OnChar[c] = method(byte(c))
	}
}

func quickInt(_ *Thread, x, y, _ Value) Value {
	switch {
	case !y.IsNil():
	case x.p.kind == KindStr:
		if n, ok := numfmt.ParseDigits((*Str)(x.Pointer()).text); ok {
			return Int64(n)
		}
	case x.IsInt() || x.IsBool():
		return Int64(x.Int64())
	case x.IsFloat() && math.Abs(x.Float()) < 1<<63:
		return Int64(int64(x.Float()))
	}
	return Nil
}

func quickFloat(_ *Thread, x, y, _ Value) Value {
	if x.IsInt() && y.IsNil() {
		return Float(float64(x.Int64()))
	}
	return Nil
}

func quickStr(t *Thread, x, y, _ Value) Value {
	switch {
	case !y.IsNil():
	case x.IsInt():
		return t.IntText(x.Int64())
	case x.p.kind == KindStr:
		return x
	}
	return Nil
}

// QuickAbs is the QuickFunc of abs.
func QuickAbs(_ *Thread, x, y, _ Value) Value {
	if !y.IsNil() {
		return Nil
	}
	return AbsCase()(x)
}

// AbsCase gives abs(x) for a machine number, or Nil, as LenCase does len(x).
func AbsCase() func(x Value) Value {
	return func(x Value) Value {
		if x.IsInt() && x.Int64() != math.MinInt64 {
			return Int64(max(x.Int64(), -x.Int64()))
		} else if x.IsFloat() {
			return Float(math.Abs(x.Float()))
		}
		return Nil
	}
}

// QuickArithmetic returns the QuickFunc of a function that is an operator.
func QuickArithmetic(op BinaryOp) QuickFunc {
	return func(_ *Thread, x, y, z Value) Value {
		if !x.IsInt() || !y.IsInt() || !z.IsNil() {
			return Nil
		}
		return smallBinary(op, x.Int64(), y.Int64())
	}
}
