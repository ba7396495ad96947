package random

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

// draw evaluates a formula with Python's errors. It keeps the first one, after
// which its methods do nothing and their results mean nothing.
type draw struct {
	source
	err error
}

func (d *draw) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *draw) result(v object.Value) (object.Value, error) { return v, d.err }

func (d *draw) whole(x float64) (object.Value, error) {
	if d.err != nil {
		return object.Nil, d.err
	}
	return d.t.FloatToInt(x)
}

// next is random().
func (d *draw) next() (r float64) {
	if d.err == nil {
		r, d.err = d.float()
	}
	return r
}

func (d *draw) pick(count object.Value) (r object.Value) {
	if d.err == nil {
		r, d.err = d.below(count)
	}
	return r
}

func (d *draw) integer(v object.Value) object.Value {
	if d.err == nil && !v.IsInt() {
		v, d.err = d.t.Index(v)
	}
	return v
}

func (d *draw) number(v object.Value) (x float64) {
	if d.err == nil {
		x, d.err = d.t.ToFloat(v)
	}
	return x
}

func (d *draw) apply(op object.BinaryOp, a, b object.Value) (v object.Value) {
	switch {
	case d.err != nil:
	case a.IsInt() && b.IsInt():
		v, d.err = d.t.IntBinary(op, a, b)
	case a.IsFloat() && (b.IsFloat() || b.IsInt()), a.IsInt() && b.IsFloat():
		v, d.err = d.t.FloatBinary(op, a, b)
	default:
		v, d.err = d.t.Binary(op, a, b)
	}
	return v
}

func (d *draw) div(x, y float64) float64 {
	return d.number(d.apply(object.OpTrueDiv, object.Float(x), object.Float(y)))
}

func (d *draw) pow(x, y float64) float64 {
	return d.number(d.apply(object.OpPow, object.Float(x), object.Float(y)))
}

func (d *draw) outOfDomain(domain string, x float64) {
	d.fail(d.t.ValueErrorf("expected a %s input, got %s", domain, d.t.Describe(object.Float(x))))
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
		d.fail(d.t.Errorf(object.OverflowError, "math range error"))
	}
	return y
}

// mul returns x*y, rounded before it is used: Go may otherwise fuse it with a sum.
func mul(x, y float64) float64 { return float64(x * y) }
