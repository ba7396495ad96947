package math

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

func defineSums(b *object.ModuleBuilder) {
	b.Function("fsum", "seq, /", fsum)
	b.Function("prod", "iterable, /, *, start=", prod)
	b.Function("sumprod", "p, q, /", sumprod)
	b.Function("hypot", "*coordinates", hypot)
	b.Function("dist", "p, q, /", dist)
}

// exactSum is Shewchuk's expansion: floats whose bits do not overlap, the smallest first.
type exactSum []float64

// add fails if the sum overflows.
func (s exactSum) add(x float64) (exactSum, bool) {
	kept := s[:0]
	for _, y := range s {
		if math.Abs(x) < math.Abs(y) {
			x, y = y, x
		}
		sum := x + y
		if lost := y - (sum - x); lost != 0 {
			kept = append(kept, lost)
		}
		x = sum
	}
	if x != 0 {
		kept = append(kept, x)
	}
	return kept, floatmath.IsFinite(x)
}

func (s exactSum) rounded() float64 {
	var sum, lost float64
	for len(s) > 0 && lost == 0 {
		next := s[len(s)-1]
		before := sum
		sum, s = sum+next, s[:len(s)-1]
		lost = next - (sum - before)
	}
	// What looks like a tie is none if smaller parts lie on the same side.
	if len(s) > 0 && lost < 0 == (s[len(s)-1] < 0) {
		if beyond := sum + (lost + lost); beyond-sum == lost+lost {
			return beyond
		}
	}
	return sum
}

func fsum(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	sum := make(exactSum, 0, 16)
	var special, infinities float64
	err := t.Iterate(a[0], func(item object.Value) error {
		x, err := t.ToFloat(item)
		if err != nil {
			return err
		}
		if math.IsInf(x, 0) {
			infinities += x
		}
		var ok bool
		if !floatmath.IsFinite(x) {
			special, sum = special+x, sum[:0]
		} else if sum, ok = sum.add(x); !ok {
			return t.Errorf(object.OverflowError, "intermediate overflow in fsum")
		}
		return t.Tick(len(sum))
	})
	switch {
	case err != nil:
		return object.Nil, err
	case math.IsNaN(infinities):
		return object.Nil, t.ValueErrorf("-inf + inf in fsum")
	case special != 0:
		return object.Float(special), nil
	}
	return object.Float(sum.rounded()), nil
}

func prod(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	product := t.NewList(a[1].Or(object.Int(1))).Items // a list keeps it counted
	err := t.Iterate(a[0], func(item object.Value) error {
		next, err := t.Binary(object.OpMul, product[0], item)
		product[0] = next.Or(object.None)
		return err
	})
	return product[0], err
}

// dotProduct adds up products. After any run of ints, it keeps a run of floats
// to three times their precision (Ogita, Rump and Oishi's method).
type dotProduct struct {
	total           *object.Value
	stage           stage
	high, low, tiny float64
}

type stage int

const (
	leadingInts stage = iota
	floats
	anything
)

func (d *dotProduct) add(t *object.Thread, x, y object.Value) error {
	bothInts := x.IsInt() && y.IsInt()
	if d.stage != anything && d.addFloats(t, x, y) {
		d.stage = floats
		return nil
	}
	if d.stage != leadingInts || !bothInts {
		if err := d.endFloats(t); err != nil {
			return err
		}
	}
	product, err := t.Binary(object.OpMul, x, y)
	if err != nil {
		return err
	}
	return d.accumulate(t, product)
}

func (d *dotProduct) accumulate(t *object.Thread, term object.Value) error {
	sum, err := t.Binary(object.OpAdd, *d.total, term)
	*d.total = sum.Or(object.None)
	return err
}

func isPlainReal(v object.Value) bool {
	return v.IsFloat() || v.IsInt() || v.IsBool() || v.Kind() == object.KindBigInt
}

// addFloats reports whether x and y have a finite float product, which it added.
func (d *dotProduct) addFloats(t *object.Thread, x, y object.Value) bool {
	var v [2]float64
	if !x.IsFloat() && !y.IsFloat() || !isPlainReal(x) || !isPlainReal(y) || toFloats(t, v[:], []object.Value{x, y}) != nil {
		return false
	}
	product, productError := floatmath.TwoProduct(v[0], v[1])
	high, highError := floatmath.TwoSum(d.high, product)
	if !floatmath.IsFinite(high) {
		return false
	}
	low, firstError := floatmath.TwoSum(d.low, productError)
	low, secondError := floatmath.TwoSum(low, highError)
	d.high, d.low, d.tiny = high, low, d.tiny+firstError+secondError
	return true
}

func (d *dotProduct) endFloats(t *object.Thread) error {
	hadFloats := d.stage == floats
	if d.stage = anything; !hadFloats {
		return nil
	}
	sum, lost := floatmath.TwoSum(d.low, d.high)
	return d.accumulate(t, object.Float(d.tiny+lost+sum))
}

func sumprod(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	first, err := t.Iter(a[0])
	if err != nil {
		return object.Nil, err
	}
	t.Hold(first)
	second, err := t.Iter(a[1])
	if err != nil {
		return object.Nil, err
	}
	t.Hold(second)
	d := dotProduct{total: &t.NewList(object.Int(0)).Items[0]}
	for mark := t.Mark(); err == nil; t.Release(mark) {
		var x, y object.Value
		if x, err = t.Next(first); err == nil {
			t.Hold(x)
			y, err = t.Next(second)
		}
		switch {
		case err != nil:
		case x.IsNil() != y.IsNil():
			err = t.ValueErrorf("Inputs are not the same length")
		case x.IsNil():
			err = d.endFloats(t)
			return *d.total, err
		default:
			err = d.add(t, x, y)
		}
	}
	return object.Nil, err
}

// coordinates converts values, into buf if it has room.
func coordinates(t *object.Thread, buf []float64, values []object.Value) ([]float64, error) {
	if len(values) > len(buf) {
		if err := t.Scratch(checked.Size(len(values), 8)); err != nil {
			return nil, err
		}
		buf = make([]float64, len(values))
	}
	return buf[:len(values)], toFloats(t, buf[:len(values)], values)
}

func hypot(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	var buf [4]float64
	point, err := coordinates(t, buf[:], a)
	if err != nil {
		return object.Nil, err
	}
	return object.Float(floatmath.Norm(point...)), nil
}

func dist(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	p, err := t.Items(a[0])
	if err != nil {
		return object.Nil, err
	}
	q, err := t.Items(a[1])
	if err != nil {
		return object.Nil, err
	}
	if len(p) != len(q) {
		return object.Nil, t.ValueErrorf("both points must have the same number of dimensions")
	}
	var buf [2][4]float64
	from, err := coordinates(t, buf[0][:], p)
	if err != nil {
		return object.Nil, err
	}
	to, err := coordinates(t, buf[1][:], q)
	if err != nil {
		return object.Nil, err
	}
	for i := range to {
		to[i] -= from[i]
	}
	return object.Float(floatmath.Norm(to...)), nil
}
