package random

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

// draw evaluates a formula with Python's errors. It keeps the first one, after
// which its methods do nothing and their results mean nothing.
type draw struct {
	object.Steps
	source
}

func (d *draw) result(v object.Value) (object.Value, error) { return v, d.Err }

func (d *draw) whole(x float64) (object.Value, error) {
	if d.Err != nil {
		return object.Nil, d.Err
	}
	return d.t.FloatToInt(x)
}

// next is random().
func (d *draw) next() (r float64) {
	if d.Err == nil {
		r, d.Err = d.float()
	}
	return r
}

func (d *draw) pick(count object.Value) (r object.Value) {
	if d.Err == nil {
		r, d.Err = d.below(count)
	}
	return r
}

func (d *draw) integer(v object.Value) object.Value {
	if d.Err == nil && !v.IsInt() {
		v, d.Err = d.t.Index(v)
	}
	return v
}

func (d *draw) apply(op object.BinaryOp, a, b object.Value) (v object.Value) {
	switch {
	case d.Err != nil:
	case a.IsInt() && b.IsInt():
		v, d.Err = d.t.IntBinary(op, a, b)
	case a.IsFloat() && (b.IsFloat() || b.IsInt()), a.IsInt() && b.IsFloat():
		v, d.Err = d.t.FloatBinary(op, a, b)
	default:
		v, d.Err = d.t.Binary(op, a, b)
	}
	return v
}

func (d *draw) div(x, y float64) float64 {
	return d.ToFloat(d.apply(object.OpTrueDiv, object.Float(x), object.Float(y)))
}

func (d *draw) pow(x, y float64) float64 {
	return d.ToFloat(d.apply(object.OpPow, object.Float(x), object.Float(y)))
}

func (d *draw) outOfDomain(domain string, x float64) {
	d.OK(d.t.ValueErrorf("expected a %s input, got %s", domain, d.t.Describe(object.Float(x))))
}

func (d *draw) log(x float64) float64 {
	if x <= 0 {
		d.outOfDomain("positive", x)
	}
	return floatmath.Log(x)
}

func (d *draw) sqrt(x float64) float64 {
	if x < 0 {
		d.outOfDomain("nonnegative", x)
	}
	return math.Sqrt(x)
}

func (d *draw) exp(x float64) float64 {
	y := floatmath.Exp(x)
	if math.IsInf(y, 0) && floatmath.IsFinite(x) {
		d.OK(d.t.Errorf(object.OverflowError, "math range error"))
	}
	return y
}

// mul returns x*y, rounded before it is used: Go may otherwise fuse it with a sum.
func mul(x, y float64) float64 { return float64(x * y) }
