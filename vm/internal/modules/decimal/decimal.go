package decimal

import (
	"math"
	"math/big"
	"strings"

	"github.com/capy/capy/vm/internal/algo/decmath"
	"github.com/capy/capy/vm/internal/algo/numfmt"
	"github.com/capy/capy/vm/internal/object"
)

// Type is decimal.Decimal.
var Type = object.NewType("decimal.Decimal", decimalClass{})

type decimal struct {
	object.Header
	number number
}

const decimalSize = 48

func (*decimal) Type() *object.Type      { return Type }
func (d *decimal) Walk(w *object.Walker) { w.Bytes(d.number.Size()) }

// New returns a Decimal.
func New(t *object.Thread, x decmath.Number) object.Value {
	t.Charge(decimalSize)
	return object.Ref(&decimal{number: x})
}

// AsNumber returns the number in a Decimal or an instance of a subclass.
func AsNumber(v object.Value) (decmath.Number, bool) {
	if d, ok := object.As[*decimal](v); ok {
		return d.number, true
	}
	return number{}, false
}

// Rational is the Go object of a number that compares exactly with a Decimal.
type Rational interface {
	// Ratio returns the numerator and the positive denominator, which must not be changed.
	Ratio() (numerator, denominator *big.Int)
}

func numberIn(self value) number { return object.Self[*decimal](self).number }

type decimalClass struct{}

func (decimalClass) Define(b *object.TypeBuilder) {
	method := func(name string, fn object.UnaryFunc) {
		b.Method(name, "", func(t *thread, self value, _ []value) (value, error) { return fn(t, self) })
	}
	identity := func(_ *thread, self value) (value, error) { return self, nil }
	b.New("value=, context=", construct)
	b.ClassMethod("from_float", "f, /", func(t *thread, class value, a []value) (value, error) {
		x, err := fromFloat(t, a[0])
		return asInstanceOf(t, class, x, err)
	})
	b.ClassMethod("from_number", "number, /", func(t *thread, class value, a []value) (value, error) {
		x, err := fromNumber(t, &context{}, a[0])
		return asInstanceOf(t, class, x, err)
	})
	defineOperators(b)
	defineDecimalOperations(b)
	b.Repr, b.Format, b.Hash, b.Compare, b.Float, b.Int = repr, format, hash, compare, toFloat, toInt(decmath.RoundDown)
	b.Bool = func(_ *thread, self value) (bool, error) { return !numberIn(self).IsZero(), nil }
	b.Getter("real", identity)
	b.Getter("imag", func(t *thread, _ value) (value, error) { return New(t, number{}), nil })
	method("conjugate", identity)
	method("canonical", identity)
	method("__copy__", identity)
	b.Method("__deepcopy__", "memo, /", func(_ *thread, self value, _ []value) (value, error) { return self, nil })
	method("radix", func(t *thread, _ value) (value, error) { return New(t, decmath.FromInt64(10)), nil })
	method("as_tuple", asTuple)
	method("as_integer_ratio", asIntegerRatio)
	method("adjusted", func(t *thread, self value) (value, error) {
		c := exactly(t)
		adjusted := c.Adjusted(numberIn(self))
		return object.Int64(adjusted), c.Err
	})
	method("__trunc__", toInt(decmath.RoundDown))
	method("__floor__", toInt(decmath.RoundFloor))
	method("__ceil__", toInt(decmath.RoundCeiling))
	b.Method("__round__", "ndigits=, /", round)
	method("__complex__", func(t *thread, self value) (value, error) {
		f, err := toFloat(t, self)
		return t.NewComplex(complex(f.Float(), 0)), err
	})
	method("__reduce__", func(t *thread, self value) (value, error) {
		text, err := asText(false).operate(t, self)
		return t.NewTuple(self.Type().Value(), t.NewTuple(text)), err
	})
}

func repr(t *thread, self value) (value, error) {
	letter := currentContext(t).exponentLetter()
	c := exactly(t)
	text := append(c.AppendString([]byte("Decimal('"), numberIn(self), letter, false), "')"...)
	return t.NewStr(object.ViewString(text)), c.Err
}

// checkFinite returns the error for converting a special value to target.
func checkFinite(t *thread, x number, target string) error {
	switch {
	case x.IsNaN():
		return t.ValueErrorf("cannot convert NaN to %s", target)
	case x.Form == decmath.Infinite:
		return t.Errorf(object.OverflowError, "cannot convert Infinity to %s", target)
	}
	return nil
}

func toInt(mode decmath.Rounding) object.UnaryFunc {
	return func(t *thread, self value) (value, error) {
		if err := checkFinite(t, numberIn(self), "integer"); err != nil {
			return object.Nil, err
		}
		c := exactly(t)
		n := c.Integer(numberIn(self), mode)
		return t.NewBigInt(n), c.Err
	}
}

func toFloat(t *thread, self value) (value, error) {
	if numberIn(self).Form == decmath.SignalingNaN {
		return object.Nil, t.ValueErrorf("cannot convert signaling NaN to float")
	}
	c := exactly(t)
	f := c.Float(numberIn(self))
	return object.Float(f), c.Err
}

func asIntegerRatio(t *thread, self value) (value, error) {
	if err := checkFinite(t, numberIn(self), "integer ratio"); err != nil {
		return object.Nil, err
	}
	c := exactly(t)
	numerator, denominator := c.Ratio(numberIn(self))
	return t.NewTuple(t.NewBigInt(numerator), t.NewBigInt(denominator)), c.Err
}

func round(t *thread, self value, a []value) (value, error) {
	if a[0].IsNil() {
		return toInt(decmath.RoundHalfEven)(t, self)
	}
	if !a[0].IsInteger() {
		return object.Nil, t.TypeErrorf("optional arg must be an integer")
	}
	places, err := t.ToInt(a[0])
	if err != nil {
		return object.Nil, err
	}
	ctx := currentContext(t)
	c := ctx.start(t)
	return ctx.result(t, c, c.Quantize(numberIn(self), number{Exponent: -int64(places)}))
}

func hash(t *thread, self value) (int64, error) {
	switch x := numberIn(self); x.Form {
	case decmath.SignalingNaN:
		return 0, t.TypeErrorf("Cannot hash a signaling NaN value")
	case decmath.QuietNaN:
		return t.IdentityHash(self), nil
	case decmath.Infinite:
		return t.HashFloat(math.Inf(-int(object.Bool(x.Negative).Int64()))), nil
	}
	c := exactly(t)
	h := c.Hash(numberIn(self))
	return h, c.Err
}

func compare(t *thread, self, other value, op object.CompareOp) (value, error) {
	isEquality := op == object.OpEq || op == object.OpNe
	if z, ok := object.As[*object.Complex](other); ok && isEquality && imag(z.Number) == 0 {
		other = object.Float(real(z.Number))
	}
	ctx := currentContext(t)
	x, c := numberIn(self), exactly(t)
	y, ok := operand(other)
	if f, isFloat := other.AsFloat(); isFloat {
		if ctx.flags |= decmath.FloatOperation; !isEquality {
			c.Status = decmath.FloatOperation
		}
		y = c.FromFloat(f)
	} else if !ok {
		rational, ok := object.As[Rational](other)
		if !ok {
			return object.NotImplemented, nil
		}
		numerator, denominator := rational.Ratio()
		if y = decmath.FromBigInt(numerator); x.Form == decmath.Finite {
			x = c.Product(x, decmath.FromBigInt(denominator))
		}
	}
	result := object.Bool(op == object.OpNe)
	if !x.IsNaN() && !y.IsNaN() {
		t.Spend(min(x.Size(), y.Size()) / 32)
		result = object.Ordered(op, c.Order(x, y))
	} else if !isEquality || max(x.Form, y.Form) == decmath.SignalingNaN {
		c.Status |= decmath.InvalidOperation
	}
	return result, ctx.finish(t, c)
}

// HasAlignmentAndZero reports whether a format spec has both an alignment and
// the 0 option, which Decimal and Fraction refuse.
func HasAlignmentAndZero(text string, spec *numfmt.Spec) bool {
	at := strings.LastIndexByte(text, spec.Align)
	return at >= 0 && strings.HasPrefix(strings.TrimLeft(text[at+1:], "+- z#"), "0")
}

func format(t *thread, self value, text *object.Str) (value, error) {
	if err := t.Tick(text.Len() / 4); err != nil {
		return object.Nil, err
	}
	ctx, x := currentContext(t), numberIn(self)
	spec, err := numfmt.ParseSpec(text.String(), "Decimal", rune("gG"[ctx.capitals]), '>')
	if err != nil || !spec.IsFloatType() && spec.Type|0x20 != 'n' || HasAlignmentAndZero(text.String(), &spec) {
		return object.Nil, t.ValueErrorf("invalid format string")
	}
	if spec.Type|0x20 == 'n' {
		spec.Type += 'g' - 'n'
	}
	if x.Form != decmath.Finite && spec.Align == '=' && !strings.Contains(text.String(), "=") {
		spec.Fill, spec.Align = ' ', '>'
	}
	// Zeros that are an explicit fill are not grouped, as they are for a float.
	spec.PlainFill = strings.Contains(text.String(), "=")
	c := ctx.start(t)
	body, shown := c.Format(x, byte(spec.Type), min(int64(spec.Precision), decmath.MaxPrecision), spec.Alternate)
	if c.Err != nil {
		return object.Nil, c.Err
	}
	out, err := numfmt.AppendNumber(&t.Meter, nil, shown.Negative && (!spec.NoNegZero || !shown.IsZero()), "", body, &spec)
	return t.NewStr(object.ViewString(out)), err
}
