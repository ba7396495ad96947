package object

import (
	"errors"
	"math"
	"math/bits"

	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/algo/numfmt"
)

// floatTextCost is the operations in converting a float to or from text.
const floatTextCost = 16

type floatClass struct{}

func (floatClass) Define(b *TypeBuilder) {
	b.Traits(MatchSelf)
	b.Convert = quickFloat
	b.New("x=, /", func(t *Thread, _ Value, a []Value) (Value, error) { return t.FloatOf(a[0].Or(Float(0))) })
	b.Repr, b.Format = floatText(numfmt.AppendFloatRepr), formatNumber
	b.Hash = func(t *Thread, self Value) (int64, error) {
		if f := floatIn(self); f == f {
			return t.HashFloat(f), nil
		}
		return t.IdentityHash(self), nil
	}
	b.Compare = func(_ *Thread, self, other Value, op CompareOp) (Value, error) {
		return compareFloat(floatIn(self), other, op), nil
	}
	b.Bool = func(_ *Thread, self Value) (bool, error) { return floatIn(self) != 0, nil }
	defineFloatOperators(b)
	defineFloatAsReal(b)
	b.Method("hex", "", WithoutArguments(floatText(numfmt.AppendFloatHex)))
	b.ClassMethod("fromhex", "string, /", floatFromHex)
	b.ClassMethod("from_number", "number, /", func(t *Thread, class Value, a []Value) (Value, error) {
		f, err := t.ToFloat(a[0])
		if err != nil {
			return Nil, err
		}
		return t.asSubclass(class, FloatType, Float(f))
	})
	b.ClassMethod("__getformat__", "typestr, /", floatGetFormat)
	b.Method("__getnewargs__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return t.NewTuple(self.Unwrap()), nil
	})
}

func defineFloatOperators(b *TypeBuilder) {
	for _, op := range [...]BinaryOp{OpAdd, OpSub, OpMul, OpTrueDiv, OpFloorDiv, OpMod, OpDivMod, OpPow} {
		b.Binary(op, func(t *Thread, x, y Value) (Value, error) { return t.FloatBinary(op, x, y) })
	}
	b.PowMod = func(t *Thread, _, _, _ Value) (Value, error) {
		return Nil, t.TypeErrorf("pow() 3rd argument not allowed unless all arguments are integers")
	}
	b.Pos, b.Float, b.Int = floatItself, floatItself, floatToWhole(math.Trunc)
	b.Neg = func(_ *Thread, self Value) (Value, error) { return Float(-floatIn(self)), nil }
	b.Abs = func(_ *Thread, self Value) (Value, error) { return Float(math.Abs(floatIn(self))), nil }
}

func defineFloatAsReal(b *TypeBuilder) {
	b.Getter("real", floatItself)
	b.Getter("imag", alwaysValue(Float(0)))
	b.Method("conjugate", "", WithoutArguments(floatItself))
	b.Method("__trunc__", "", WithoutArguments(floatToWhole(math.Trunc)))
	b.Method("__floor__", "", WithoutArguments(floatToWhole(math.Floor)))
	b.Method("__ceil__", "", WithoutArguments(floatToWhole(math.Ceil)))
	b.Method("__round__", "ndigits=, /", func(t *Thread, self Value, a []Value) (Value, error) {
		return t.RoundFloat(floatIn(self), a[0])
	})
	b.Method("as_integer_ratio", "", floatRatio)
	b.Method("is_integer", "", func(_ *Thread, self Value, _ []Value) (Value, error) {
		f := floatIn(self)
		return Bool(floatmath.IsFinite(f) && f == math.Trunc(f)), nil
	})
}

func floatIn(self Value) float64 { return self.Unwrap().Float() }

func floatItself(_ *Thread, self Value) (Value, error) { return self.Unwrap(), nil }

func floatToWhole(round func(float64) float64) UnaryFunc {
	return func(t *Thread, self Value) (Value, error) { return t.FloatToInt(round(floatIn(self))) }
}

func floatText(write func([]byte, float64) []byte) UnaryFunc {
	return func(t *Thread, self Value) (Value, error) {
		return t.numberText(write(make([]byte, 0, 24), floatIn(self)), t.Tick(floatTextCost))
	}
}

// hasRealValue reports whether ToFloat has a method of v to call.
func hasRealValue(v Value) bool { return v.Type().Slots().Float != nil || v.HasIndex() }

// FloatOf returns float(v).
func (t *Thread) FloatOf(v Value) (Value, error) {
	if v.IsFloat() {
		return v, nil
	}
	if v.Unwrap().IsFloat() { // ToFloat would pass over a subclass's __float__
		result, err := t.nested(v.Type().Slots().Float, v)
		if err == nil {
			err = t.checkConverted(result, FloatType, v.TypeName()+".__float__")
		}
		return result.Unwrap(), err
	}
	if hasRealValue(v) {
		f, err := t.ToFloat(v)
		return Float(f), err
	}
	text, ok, err := t.numeral(v)
	if err != nil {
		return Nil, err
	}
	if !ok {
		return Nil, t.TypeErrorf("float() argument must be a string or a real number, not '%s'", v.TypeName())
	}
	t.Spend(floatTextCost + len(text))
	f, err := numfmt.ParseFloat(&t.Meter, text)
	if err != nil {
		return Nil, t.conversionError(err, v, "float")
	}
	return t.newFloat(f), nil
}

// conversionError is the exception for text that package numfmt did not parse.
func (t *Thread) conversionError(err error, text Value, class string) error {
	if !errors.Is(err, numfmt.ErrSyntax) {
		return t.NumberError(err)
	}
	quoted, err := t.Repr(text)
	if err != nil {
		return err
	}
	return t.ValueErrorf("could not convert string to %s: %s", class, quoted.text)
}

// RoundFloat returns round(f, ndigits). ndigits may be Nil.
func (t *Thread) RoundFloat(f float64, ndigits Value) (Value, error) {
	if ndigits.IsAbsent() {
		return t.FloatToInt(math.RoundToEven(f))
	}
	places, err := t.ToClampedInt(ndigits)
	if err != nil {
		return Nil, err
	}
	rounded := floatmath.Round(f, places)
	if floatmath.IsFinite(f) && !floatmath.IsFinite(rounded) {
		return Nil, t.Errorf(OverflowError, "rounded value too large to represent")
	}
	return Float(rounded), t.Tick(floatTextCost)
}

func floatRatio(t *Thread, self Value, _ []Value) (Value, error) {
	f := floatIn(self)
	switch {
	case f != f:
		return Nil, t.ValueErrorf("cannot convert NaN to integer ratio")
	case math.IsInf(f, 0):
		return Nil, t.Errorf(OverflowError, "cannot convert Infinity to integer ratio")
	case f == math.Trunc(f):
		whole, err := t.FloatToInt(f)
		return t.NewTuple(whole, Int(1)), err
	}
	fraction, exponent := math.Frexp(f)
	mantissa := int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(mantissa))
	denominator, err := t.IntBinary(OpLShift, Int(1), Int(53-exponent-zeros))
	if err != nil {
		return Nil, err
	}
	return t.NewTuple(Int64(mantissa>>zeros), denominator), nil
}

func floatFromHex(t *Thread, class Value, a []Value) (Value, error) {
	text := a[0].AsStr()
	if text == nil {
		return Nil, t.TypeErrorf("bad argument type for built-in operation")
	}
	t.Spend(floatTextCost + len(text.text))
	f, err := numfmt.ParseHexFloat(&t.Meter, text.text)
	if err != nil {
		return Nil, t.NumberError(err)
	}
	return t.asSubclass(class, FloatType, t.newFloat(f))
}

func floatGetFormat(t *Thread, _ Value, a []Value) (Value, error) {
	name, err := t.StrArg(a[0], "__getformat__() argument")
	if err != nil {
		return Nil, err
	}
	if name.text != "double" && name.text != "float" {
		return Nil, t.ValueErrorf("__getformat__() argument 1 must be 'double' or 'float'")
	}
	return t.NewStr("IEEE, little-endian"), nil
}
