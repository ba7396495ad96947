package decimal

import (
	"github.com/capy/capy/vm/internal/algo/decmath"
	"github.com/capy/capy/vm/internal/object"
)

// operands holds the arguments of an operation, of which there are up to three.
type operands = [3]number

// operation is a function of decimals that is a method of Decimal, of Context, or of both.
type operation struct {
	arity int
	run   func(t *thread, ctx *context, c *calc, x operands) value
}

func unary(fn func(c *calc, x number) number) operation {
	return operation{1, func(t *thread, _ *context, c *calc, x operands) value { return New(t, fn(c, x[0])) }}
}

func binary(fn func(c *calc, x, y number) number) operation {
	return operation{2, func(t *thread, _ *context, c *calc, x operands) value { return New(t, fn(c, x[0], x[1])) }}
}

func ternary(fn func(c *calc, x, y, z number) number) operation {
	return operation{3, func(t *thread, _ *context, c *calc, x operands) value { return New(t, fn(c, x[0], x[1], x[2])) }}
}

func predicate(fn func(c *calc, x number) bool) operation {
	return operation{1, func(_ *thread, _ *context, c *calc, x operands) value { return object.Bool(fn(c, x[0])) }}
}

func hasForm(form decmath.Form) operation {
	return predicate(func(_ *calc, x number) bool { return x.Form == form })
}

func asText(engineering bool) operation {
	return operation{1, func(t *thread, ctx *context, c *calc, x operands) value {
		return t.NewStr(object.ViewString(c.AppendString(nil, x[0], ctx.exponentLetter(), engineering)))
	}}
}

func divMod() operation {
	return operation{2, func(t *thread, _ *context, c *calc, x operands) value {
		quotient, remainder := c.DivMod(x[0], x[1])
		return t.NewTuple(New(t, quotient), New(t, remainder))
	}}
}

// apply converts args and runs the operation, with ctx's rounding unless another is given.
func (op operation) apply(t *thread, ctx *context, rounding value, args ...value) (value, error) {
	var x operands
	for i, arg := range args[:op.arity] {
		var ok bool
		if x[i], ok = operand(arg); !ok {
			return object.Nil, errConversion(t, arg)
		}
	}
	c := ctx.start(t)
	if !rounding.IsAbsent() {
		if err := readRounding(t, rounding, &c.Rounding); err != nil {
			return object.Nil, err
		}
	}
	result := op.run(t, ctx, c, x)
	return result, ctx.finish(t, c)
}

// extras is what a method of Decimal takes after its operands.
type extras uint8

const (
	nothingMore extras = iota
	aContext
	roundingAndContext
	contextOnly // the operation is no method of Decimal
)

// eachOperation lists the operations by name.
func eachOperation(add func(name string, more extras, op operation)) {
	eachArithmetic(add)
	add("copy_abs", nothingMore, unary(func(_ *calc, x number) number { return x.WithSign(false) }))
	add("copy_negate", nothingMore, unary(func(_ *calc, x number) number { return x.WithSign(!x.Negative) }))
	add("copy_sign", aContext, binary(func(_ *calc, x, y number) number { return x.WithSign(y.Negative) }))
	add("copy_decimal", contextOnly, unary(func(_ *calc, x number) number { return x }))
	add("is_canonical", nothingMore, predicate(func(*calc, number) bool { return true }))
	add("is_finite", nothingMore, hasForm(decmath.Finite))
	add("is_infinite", nothingMore, hasForm(decmath.Infinite))
	add("is_qnan", nothingMore, hasForm(decmath.QuietNaN))
	add("is_snan", nothingMore, hasForm(decmath.SignalingNaN))
	add("is_nan", nothingMore, predicate(func(_ *calc, x number) bool { return x.IsNaN() }))
	add("is_signed", nothingMore, predicate(func(_ *calc, x number) bool { return x.Negative }))
	add("is_zero", nothingMore, predicate(func(_ *calc, x number) bool { return x.IsZero() }))
	add("is_subnormal", aContext, predicate((*calc).IsSubnormal))
	add("is_normal", aContext, predicate(func(c *calc, x number) bool { return c.Class(x)[1:] == "Normal" }))
	add("number_class", aContext, operation{1, func(t *thread, _ *context, c *calc, x operands) value { return t.NewStr(c.Class(x[0])) }})
	add("same_quantum", aContext, operation{2, func(_ *thread, _ *context, _ *calc, x operands) value {
		return object.Bool(x[0].IsNaN() && x[1].IsNaN() || x[0].Form == x[1].Form && x[0].Exponent == x[1].Exponent)
	}})
	add("to_eng_string", aContext, asText(true))
	add("to_sci_string", contextOnly, asText(false))
}

func eachArithmetic(add func(name string, more extras, op operation)) {
	add("abs", contextOnly, unary((*calc).Abs))
	add("minus", contextOnly, unary((*calc).Minus))
	add("plus", contextOnly, unary((*calc).Plus))
	add("add", contextOnly, binary((*calc).Add))
	add("subtract", contextOnly, binary((*calc).Subtract))
	add("multiply", contextOnly, binary((*calc).Multiply))
	add("divide", contextOnly, binary((*calc).Divide))
	add("divide_int", contextOnly, binary((*calc).DivideInteger))
	add("remainder", contextOnly, binary((*calc).Remainder))
	add("divmod", contextOnly, divMod())
	add("exp", aContext, unary((*calc).Exp))
	add("ln", aContext, unary((*calc).Ln))
	add("log10", aContext, unary((*calc).Log10))
	add("logb", aContext, unary((*calc).Logb))
	add("sqrt", aContext, unary((*calc).Sqrt))
	add("normalize", aContext, unary((*calc).Normalize))
	add("next_minus", aContext, unary((*calc).NextMinus))
	add("next_plus", aContext, unary((*calc).NextPlus))
	add("next_toward", aContext, binary((*calc).NextToward))
	add("logical_invert", aContext, unary((*calc).Invert))
	add("logical_and", aContext, binary((*calc).And))
	add("logical_or", aContext, binary((*calc).Or))
	add("logical_xor", aContext, binary((*calc).Xor))
	add("compare", aContext, binary((*calc).Compare))
	add("compare_signal", aContext, binary((*calc).CompareSignal))
	add("compare_total", aContext, binary((*calc).CompareTotal))
	add("compare_total_mag", aContext, binary((*calc).CompareTotalMag))
	add("max", aContext, binary((*calc).Max))
	add("max_mag", aContext, binary((*calc).MaxMag))
	add("min", aContext, binary((*calc).Min))
	add("min_mag", aContext, binary((*calc).MinMag))
	add("remainder_near", aContext, binary((*calc).RemainderNear))
	add("rotate", aContext, binary((*calc).Rotate))
	add("scaleb", aContext, binary((*calc).ScaleB))
	add("shift", aContext, binary((*calc).Shift))
	add("fma", aContext, ternary((*calc).FMA))
	add("quantize", roundingAndContext, binary((*calc).Quantize))
	add("to_integral", roundingAndContext, unary((*calc).ToIntegral))
	add("to_integral_value", roundingAndContext, unary((*calc).ToIntegral))
	add("to_integral_exact", roundingAndContext, unary((*calc).ToIntegralExact))
}

func defineDecimalOperations(b *object.TypeBuilder) {
	eachOperation(func(name string, more extras, op operation) {
		if more == contextOnly {
			return
		}
		others := [...]string{"", "other, ", "other, third, "}[op.arity-1]
		if name == "quantize" {
			others = "exp, "
		}
		b.Method(name, others+[...]string{"", "context=", "rounding=, context="}[more], func(t *thread, self value, a []value) (value, error) {
			args := [3]value{self}
			copy(args[1:], a[:op.arity-1])
			var options [2]value
			copy(options[2-more:], a[op.arity-1:])
			ctx, err := optionalContext(t, options[1])
			if err != nil {
				return object.Nil, err
			}
			return op.apply(t, ctx, options[0], args[:]...)
		})
	})
}

func defineContextOperations(b *object.TypeBuilder) {
	eachOperation(func(name string, _ extras, op operation) {
		b.Method(name, "x, y, z, "[:3*op.arity]+"/", func(t *thread, self value, a []value) (value, error) {
			return op.apply(t, object.Self[*context](self), object.Nil, a...)
		})
	})
	power, powerMod := binary((*calc).Power), ternary((*calc).PowerMod)
	b.Method("power", "a, b, modulo=", func(t *thread, self value, a []value) (value, error) {
		if a[2].IsAbsent() {
			return power.apply(t, object.Self[*context](self), object.Nil, a...)
		}
		return powerMod.apply(t, object.Self[*context](self), object.Nil, a...)
	})
	b.Method("canonical", "x, /", func(t *thread, _ value, a []value) (value, error) {
		if !a[0].Is(Type) {
			return object.Nil, t.TypeErrorf("argument must be a Decimal")
		}
		return a[0], nil
	})
	b.Method("create_decimal", "num=, /", func(t *thread, self value, a []value) (value, error) {
		return create(t, object.Self[*context](self), a[0].Or(object.Int(0)))
	})
	b.Method("create_decimal_from_float", "f, /", func(t *thread, self value, a []value) (value, error) {
		ctx := object.Self[*context](self)
		x, err := fromFloat(t, a[0])
		if err != nil {
			return object.Nil, err
		}
		c := ctx.start(t)
		return ctx.result(t, c, c.Finish(x))
	})
}

func defineOperators(b *object.TypeBuilder) {
	set := func(operator object.BinaryOp, op operation) {
		b.Binary(operator, func(t *thread, x, y value) (value, error) { return op.operate(t, x, y) })
	}
	set(object.OpAdd, binary((*calc).Add))
	set(object.OpSub, binary((*calc).Subtract))
	set(object.OpMul, binary((*calc).Multiply))
	set(object.OpTrueDiv, binary((*calc).Divide))
	set(object.OpFloorDiv, binary((*calc).DivideInteger))
	set(object.OpMod, binary((*calc).Remainder))
	set(object.OpPow, binary((*calc).Power))
	set(object.OpDivMod, divMod())
	powerMod := ternary((*calc).PowerMod)
	b.PowMod = func(t *thread, x, y, modulus value) (value, error) { return powerMod.operate(t, x, y, modulus) }
	prefix := func(op operation) object.UnaryFunc {
		return func(t *thread, self value) (value, error) { return op.operate(t, self) }
	}
	b.Neg, b.Pos, b.Abs = prefix(unary((*calc).Minus)), prefix(unary((*calc).Plus)), prefix(unary((*calc).Abs))
	b.Str = prefix(asText(false))
}

// operate is apply for an operator, which leaves other types their turn.
func (op operation) operate(t *thread, args ...value) (value, error) {
	var x operands
	for i, arg := range args {
		var ok bool
		if x[i], ok = operand(arg); !ok {
			return object.NotImplemented, nil
		}
	}
	ctx := currentContext(t)
	c := ctx.start(t)
	result := op.run(t, ctx, c, x)
	return result, ctx.finish(t, c)
}
