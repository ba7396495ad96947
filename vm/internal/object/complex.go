package object

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/algo/numfmt"
)

var nameComplex = Intern("__complex__")

type complexClass struct{}

func (complexClass) Define(b *TypeBuilder) {
	b.New("real=, imag=", newComplex)
	b.Repr = func(t *Thread, self Value) (Value, error) {
		return t.numberText(numfmt.AppendComplexRepr(nil, complexIn(self)), t.Tick(2*floatTextCost))
	}
	b.Format, b.Hash, b.Compare = formatNumber, complexHash, complexCompare
	b.Bool = func(_ *Thread, self Value) (bool, error) { return complexIn(self) != 0, nil }
	for _, op := range [...]BinaryOp{OpAdd, OpSub, OpMul, OpTrueDiv, OpPow} {
		b.Binary(op, func(t *Thread, x, y Value) (Value, error) { return t.complexBinary(op, x, y) })
	}
	b.PowMod = func(t *Thread, _, _, _ Value) (Value, error) { return Nil, t.ValueErrorf("complex modulo") }
	b.Pos, b.Abs = complexItself, complexAbs
	b.Neg = func(t *Thread, self Value) (Value, error) { return t.NewComplex(-complexIn(self)), nil }
	b.Getter("real", func(_ *Thread, self Value) (Value, error) { return Float(real(complexIn(self))), nil })
	b.Getter("imag", func(_ *Thread, self Value) (Value, error) { return Float(imag(complexIn(self))), nil })
	b.Method("conjugate", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		z := complexIn(self)
		return t.NewComplex(complex(real(z), -imag(z))), nil
	})
	b.Method("__complex__", "", WithoutArguments(complexItself))
	b.Method("__getnewargs__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		z := complexIn(self)
		return t.NewTuple(Float(real(z)), Float(imag(z))), nil
	})
	b.ClassMethod("from_number", "number, /", func(t *Thread, class Value, a []Value) (Value, error) {
		if a[0].Type() == ComplexType {
			return t.asSubclass(class, ComplexType, a[0])
		}
		z, err := t.ToComplex(a[0])
		if err != nil {
			return Nil, err
		}
		return t.asSubclass(class, ComplexType, t.NewComplex(z))
	})
}

func complexIn(self Value) complex128 { return Self[*Complex](self).Number }

func complexItself(_ *Thread, self Value) (Value, error) { return self.Unwrap(), nil }

// ToComplex returns a number argument as a complex128. It does not parse text.
func (t *Thread) ToComplex(v Value) (complex128, error) {
	if z, ok := As[*Complex](v); ok {
		return z.Number, nil
	}
	z, _, err := t.convertComplex(v)
	return z, err
}

// convertComplex calls v's __complex__ if it has one, and else takes v as real.
func (t *Thread) convertComplex(v Value) (z complex128, isComplex bool, err error) {
	if !v.IsImmediate() {
		result, err := t.CallSpecial(v, nameComplex)
		if err != nil {
			return 0, false, err
		}
		if made, ok := As[*Complex](result); ok {
			return made.Number, true, t.checkConverted(result, ComplexType, nameComplex.text)
		}
		if !result.IsNil() {
			return 0, false, t.TypeErrorf("__complex__ returned non-complex (type %s)", result.TypeName())
		}
	}
	f, err := t.ToFloat(v)
	return complex(f, 0), false, err
}

func hasComplexValue(v Value) bool { return hasRealValue(v) || !v.Type().Lookup(nameComplex).IsNil() }

func newComplex(t *Thread, _ Value, a []Value) (Value, error) {
	first, second := a[0].Or(Int(0)), a[1]
	switch {
	case second.IsNil() && first.AsStr() != nil:
		return t.parseComplex(first)
	case second.IsNil() && !hasComplexValue(first):
		return Nil, t.TypeErrorf("complex() argument must be a string or a number, not %s", first.TypeName())
	case !hasComplexValue(first):
		return Nil, t.TypeErrorf("complex() argument 'real' must be a real number, not %s", first.TypeName())
	case !second.IsNil() && !hasRealValue(second) && !second.Is(ComplexType):
		return Nil, t.TypeErrorf("complex() argument 'imag' must be a real number, not %s", second.TypeName())
	}
	if second.IsNil() && first.Type() == ComplexType {
		return first, nil
	}
	z, isComplex, err := t.convertComplex(first)
	for i, part := range [...]Value{first, second} {
		if err == nil && !second.IsNil() && !hasRealValue(part) {
			err = t.Deprecate("complex() argument '" + [...]string{"real", "imag"}[i] + "' must be a real number, not " + part.TypeName())
		}
	}
	if err != nil || second.IsNil() {
		return t.NewComplex(z), err
	}
	x, y := real(z), 0.0
	if w, ok := As[*Complex](second); ok {
		x, y = x-imag(w.Number), real(w.Number)
	} else if y, err = t.ToFloat(second); err != nil {
		return Nil, err
	}
	if isComplex {
		y += imag(z)
	}
	return t.NewComplex(complex(x, y)), nil
}

func (t *Thread) parseComplex(v Value) (Value, error) {
	text, _, err := t.numeral(v)
	if err != nil {
		return Nil, err
	}
	t.Spend(2*floatTextCost + len(text))
	z, err := numfmt.ParseComplex(&t.Meter, text)
	if err != nil {
		return Nil, t.conversionError(err, v, "complex")
	}
	return t.NewComplex(z), nil
}

func complexHash(t *Thread, self Value) (int64, error) {
	const imagFactor = 1000003
	z := complexIn(self)
	if hash := t.HashFloat(real(z)) + imagFactor*t.HashFloat(imag(z)); hash != -1 {
		return hash, nil
	}
	return -2, nil
}

func complexCompare(_ *Thread, self, other Value, op CompareOp) (Value, error) {
	if op != OpEq && op != OpNe {
		return NotImplemented, nil
	}
	z := complexIn(self)
	if w, ok := As[*Complex](other); ok {
		return Bool((z == w.Number) == (op == OpEq)), nil
	}
	result := compareFloat(real(z), other, op)
	if result != NotImplemented && imag(z) != 0 {
		return Bool(op == OpNe), nil
	}
	return result, nil
}

func complexAbs(t *Thread, self Value) (Value, error) {
	z := complexIn(self)
	size := floatmath.Hypot(real(z), imag(z))
	if math.IsInf(size, 0) && floatmath.BothFinite(z) {
		return Nil, t.Errorf(OverflowError, "absolute value too large")
	}
	return Float(size), nil
}

// complexOperand is a number in complex arithmetic. A real one has no imaginary
// part at all, which keeps the other's signed zeros and infinities intact.
type complexOperand struct {
	z      complex128
	isReal bool
}

func (t *Thread) complexOperand(v Value) (complexOperand, bool, error) {
	if z, ok := v.Unwrap().Object().(*Complex); ok {
		return complexOperand{z: z.Number}, true, nil
	}
	f, ok, err := t.realOperand(v)
	return complexOperand{complex(f, 0), true}, ok, err
}

func (t *Thread) complexBinary(op BinaryOp, a, b Value) (Value, error) {
	x, ok, err := t.complexOperand(a)
	if !ok {
		return NotImplemented, err
	}
	y, ok, err := t.complexOperand(b)
	switch {
	case !ok:
		return NotImplemented, err
	case op == OpAdd:
		return t.NewComplex(x.plus(y)), nil
	case op == OpSub:
		return t.NewComplex(x.plus(complexOperand{-y.z, y.isReal})), nil
	case op == OpMul:
		return t.NewComplex(x.times(y)), nil
	case op == OpPow:
		return t.complexPow(x.z, y.z)
	case y.z == 0:
		return Nil, t.divisionByZero()
	}
	return t.NewComplex(x.over(y)), nil
}

func (x complexOperand) plus(y complexOperand) complex128 {
	switch {
	case x.isReal:
		return complex(real(x.z)+real(y.z), imag(y.z))
	case y.isReal:
		return complex(real(x.z)+real(y.z), imag(x.z))
	}
	return x.z + y.z
}

func (x complexOperand) times(y complexOperand) complex128 {
	switch {
	case x.isReal:
		return floatmath.Scale(y.z, real(x.z))
	case y.isReal:
		return floatmath.Scale(x.z, real(y.z))
	}
	return floatmath.ComplexMul(x.z, y.z)
}

func (x complexOperand) over(y complexOperand) complex128 {
	switch {
	case x.isReal:
		return floatmath.RealOverComplex(real(x.z), y.z)
	case y.isReal:
		return complex(real(x.z)/real(y.z), imag(x.z)/real(y.z))
	}
	return floatmath.ComplexDiv(x.z, y.z)
}

func (t *Thread) complexPow(z, w complex128) (Value, error) {
	power, ok := floatmath.ComplexPow(z, w)
	switch {
	case !ok:
		return Nil, t.Errorf(ZeroDivisionError, "zero to a negative or complex power")
	case floatmath.IsInfinite(power):
		return Nil, t.Errorf(OverflowError, "complex exponentiation")
	}
	return t.NewComplex(power), t.Tick(16)
}
