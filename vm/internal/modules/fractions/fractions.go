// Package fractions is Python's fractions module.
package fractions

import (
	"math/big"

	"github.com/capy/capy/vm/internal/object"
)

type (
	value  = object.Value
	thread = object.Thread
)

// Module is the fractions module.
var Module = object.NewModule("fractions", func(b *object.ModuleBuilder) { b.Types(Type) })

// Type is fractions.Fraction.
var Type = object.NewType("fractions.Fraction", fractionClass{})

type fraction struct {
	object.Header
	ratio Ratio
}

const fractionSize = 48

func (*fraction) Type() *object.Type { return Type }

// Ratio lets a Decimal compare itself with the fraction.
func (f *fraction) Ratio() (numerator, denominator *big.Int) {
	return f.ratio.Num.AsBigInt(), f.ratio.Den.AsBigInt()
}

// Fraction returns a Fraction for a ratio in lowest terms, or the error kept so far.
func (c *Calc) Fraction(r Ratio) (object.Value, error) {
	c.T.Charge(fractionSize)
	return object.Ref(&fraction{ratio: r}), c.Err
}

// AsRatio returns the number in a Fraction or an integer.
func AsRatio(v object.Value) (Ratio, bool) {
	if n, ok := v.AsInt64(); ok {
		return Whole(object.Int64(n)), true
	}
	if f, ok := v.Unwrap().Object().(*fraction); ok {
		return f.ratio, true
	}
	return Whole(v.Unwrap()), v.IsInteger()
}

func ratioIn(self value) Ratio { return object.Self[*fraction](self).ratio }

// compute makes a method of a function of the receiver's ratio.
func compute(fn func(c *Calc, x Ratio) value) object.UnaryFunc {
	return func(t *thread, self value) (value, error) {
		c := &Calc{Steps: t.Steps()}
		result := fn(c, ratioIn(self))
		return result, c.Err
	}
}

type fractionClass struct{}

func (fractionClass) Define(b *object.TypeBuilder) {
	b.BareName()
	defineConstructors(b)
	defineOperators(b)
	method := func(name string, fn object.UnaryFunc) {
		b.Method(name, "def ", func(t *thread, self value, _ []value) (value, error) { return fn(t, self) })
	}
	readOnly(b, "numerator", func(_ *thread, self value) (value, error) { return ratioIn(self).Num, nil })
	readOnly(b, "denominator", func(_ *thread, self value) (value, error) { return ratioIn(self).Den, nil })
	readOnly(b, "real", (*thread).Positive)
	readOnly(b, "imag", func(*thread, value) (value, error) { return zero, nil })
	b.Float = compute((*Calc).Float)
	b.Int = compute(func(c *Calc, x Ratio) value { return c.Times(object.Int(x.Sign()), c.Over(c.abs(x.Num), x.Den)) })
	b.Bool = func(_ *thread, self value) (bool, error) { return ratioIn(self).Num != zero, nil }
	b.Hash = func(t *thread, self value) (int64, error) {
		c := &Calc{Steps: t.Steps()}
		hash := c.hash(ratioIn(self))
		return hash, c.Err
	}
	b.Repr, b.Str, b.Format = repr, str, format
	method("conjugate", (*thread).Positive)
	method("is_integer", compute(func(_ *Calc, x Ratio) value { return object.Bool(x.Den == one) }))
	method("as_integer_ratio", compute(func(c *Calc, x Ratio) value { return c.T.NewTuple(x.Num, x.Den) }))
	method("__trunc__", b.Int)
	method("__floor__", compute(func(c *Calc, x Ratio) value { return c.Over(x.Num, x.Den) }))
	method("__ceil__", compute(func(c *Calc, x Ratio) value { return c.negate(c.Over(c.negate(x.Num), x.Den)) }))
	method("__complex__", compute(func(c *Calc, x Ratio) value { return c.T.NewComplex(complex(c.Float(x).Float(), 0)) }))
	method("__reduce__", func(t *thread, self value) (value, error) {
		return t.NewTuple(self.Type().Value(), t.NewTuple(ratioIn(self).Num, ratioIn(self).Den)), nil
	})
	b.Method("__copy__", "def ", duplicate)
	b.Method("__deepcopy__", "def memo", duplicate)
	b.Method("__round__", "def ndigits=", round)
	b.Method("limit_denominator", "def max_denominator=", limitDenominator)
}

func readOnly(b *object.TypeBuilder, name string, get object.UnaryFunc) {
	b.Property(name, get, func(t *thread, self, _ value) error {
		return t.Errorf(object.AttributeError, "property '%s' of '%s' object has no setter", name, self.TypeName())
	})
}

func duplicate(t *thread, self value, _ []value) (value, error) {
	if self.Type() == Type {
		return self, nil
	}
	return t.Call(self.Type().Value(), ratioIn(self).Num, ratioIn(self).Den)
}

func round(t *thread, self value, a []value) (value, error) {
	c, x := &Calc{Steps: t.Steps()}, ratioIn(self)
	if a[0].IsAbsent() {
		n := c.rounded(x)
		return n, c.Err
	}
	places, err := t.ToInt(a[0])
	if err != nil {
		return object.Nil, err
	}
	x = c.shifted(Whole(c.rounded(c.shifted(x, places))), -places)
	return c.Fraction(c.Reduce(x.Num, x.Den))
}

func limitDenominator(t *thread, self value, a []value) (value, error) {
	c, x, limit := &Calc{Steps: t.Steps()}, ratioIn(self), a[0].Or(object.Int(1_000_000))
	if tooSmall, err := t.Less(limit, one); err != nil {
		return object.Nil, err
	} else if tooSmall {
		return object.Nil, t.ValueErrorf("max_denominator should be at least 1")
	}
	if tooFine, err := t.Less(limit, x.Den); err != nil || !tooFine {
		c.Err = err
		return c.Fraction(x)
	}
	return c.Fraction(c.closest(x, c.Keep(t.IntOf(limit))))
}
