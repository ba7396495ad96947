// Package decmath is the General Decimal Arithmetic of Python's decimal module,
// under a meter. It knows nothing of Python objects.
package decmath

import (
	"math/big"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/meter"
)

// Form tells finite numbers from the special values.
type Form uint8

// The forms.
const (
	Finite Form = iota
	Infinite
	QuietNaN
	SignalingNaN
)

// Number is a coefficient times a power of ten, or a special value. The
// coefficient of a NaN is its payload. The zero Number is 0.
type Number struct {
	coefficient nat
	Exponent    int64
	Negative    bool
	Form        Form
}

// FromInt64 returns n exactly.
func FromInt64(n int64) Number {
	if n < 0 {
		return Number{coefficient: nat{small: -uint64(n)}, Negative: true}
	}
	return Number{coefficient: nat{small: uint64(n)}}
}

// FromBigInt returns n exactly. n must not change afterwards.
func FromBigInt(n *big.Int) Number {
	return Number{coefficient: natOf(bigmath.Abs(n)), Negative: n.Sign() < 0}
}

// Size returns the bytes that x keeps alive, besides itself.
func (x Number) Size() int {
	if x.coefficient.large == nil {
		return 0
	}
	return bigmath.Size(x.coefficient.large)
}

// IsNaN reports whether x is a NaN of either kind.
func (x Number) IsNaN() bool { return x.Form >= QuietNaN }

// IsZero reports whether x is a zero of any sign and exponent.
func (x Number) IsZero() bool { return x.Form == Finite && x.coefficient.isZero() }

// WithSign returns x with another sign.
func (x Number) WithSign(negative bool) Number {
	x.Negative = negative
	return x
}

func (x Number) sign() int {
	switch {
	case x.IsZero():
		return 0
	case x.Negative:
		return -1
	}
	return 1
}

func infinity(negative bool) Number { return Number{Negative: negative, Form: Infinite} }

// Rounding is a rounding mode.
type Rounding uint8

// The rounding modes.
const (
	RoundHalfEven Rounding = iota
	RoundHalfUp
	RoundHalfDown
	RoundUp
	RoundDown
	RoundCeiling
	RoundFloor
	Round05Up
)

// Flags is a set of exceptional conditions.
type Flags uint16

// The conditions. The last three are kinds of InvalidOperation, without its bit.
const (
	InvalidOperation Flags = 1 << iota
	FloatOperation
	DivisionByZero
	Overflow
	Underflow
	Subnormal
	Inexact
	Rounded
	Clamped
	ConversionSyntax
	DivisionImpossible
	DivisionUndefined

	// AnyInvalid is all that signals InvalidOperation.
	AnyInvalid = InvalidOperation | ConversionSyntax | DivisionImpossible | DivisionUndefined
)

// The limits of a Context.
const (
	MaxPrecision = 999_999_999_999_999_999
	MaxEmax      = MaxPrecision
	MinEmin      = -MaxEmax
	MinEtiny     = MinEmin - MaxPrecision + 1
)

// Context is what decides a result's digits.
type Context struct {
	Precision, Emin, Emax int64
	Clamp                 int64 // 0 or 1
	Rounding              Rounding
}

// Unlimited returns the widest context.
func Unlimited() Context { return Context{Precision: MaxPrecision, Emin: MinEmin, Emax: MaxEmax} }

// Etiny returns the least exponent.
func (c *Context) Etiny() int64 { return c.Emin - c.Precision + 1 }

// Etop returns the greatest exponent of a coefficient of full length.
func (c *Context) Etop() int64 { return c.Emax - c.Precision + 1 }

// Calc does arithmetic in a context and gathers the conditions that arise.
// Once the meter has refused something, Err is set and all results are void.
type Calc struct {
	Context
	Meter  *meter.Meter
	Status Flags
	Err    error
}

// within runs an operation in another context, and returns its conditions
// instead of recording them.
func (c *Calc) within(context Context, operation func() Number) (Number, Flags) {
	outer, status := c.Context, c.Status
	c.Context, c.Status = context, 0
	result := operation()
	c.Context, c.Status, status = outer, status, c.Status
	return result, status
}

func (c *Calc) fail(condition Flags) Number {
	c.Status |= condition
	return Number{Form: QuietNaN}
}

// propagate returns the result for operands of which one is a NaN.
func (c *Calc) propagate(x, y Number) Number {
	if y.Form > x.Form {
		x = y
	}
	if x.Form == SignalingNaN {
		c.Status |= InvalidOperation
		x.Form = QuietNaN
	}
	return c.Finish(x)
}

// Adjusted returns the exponent of the first digit, or 0 for a special value.
func (c *Calc) Adjusted(x Number) int64 {
	if x.Form != Finite {
		return 0
	}
	return x.Exponent + c.digits(x.coefficient) - 1
}
