package datetime

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/object"
)

type timeDelta struct {
	object.Header
	span
}

const timeDeltaSize = 24

func (*timeDelta) Type() *object.Type { return TimeDeltaType }

func asSpan(v value) (span, bool) {
	if delta, ok := v.Unwrap().Object().(*timeDelta); ok {
		return delta.span, true
	}
	return span{}, false
}

func spanIn(self value) span { return object.Self[*timeDelta](self).span }

func constantDelta(days, micros int64) value { return object.Ref(&timeDelta{span: span{days, micros}}) }

type timeDeltaClass struct{}

func (timeDeltaClass) Define(b *object.TypeBuilder) {
	b.New("days=, seconds=, microseconds=, milliseconds=, minutes=, hours=, weeks=", constructTimeDelta)
	b.Const("min", constantDelta(-maxDays, 0))
	b.Const("max", constantDelta(maxDays, microsPerDay-1))
	b.Const("resolution", constantDelta(0, 1))
	getter(b, "days", func(self value) int { return int(spanIn(self).days) })
	getter(b, "seconds", func(self value) int { return int(spanIn(self).micros / microsPerSecond) })
	getter(b, "microseconds", func(self value) int { return int(spanIn(self).micros % microsPerSecond) })
	method(b, "total_seconds", func(t *thread, self value) (value, error) { return spanIn(self).seconds(t) })
	method(b, "__reduce__", func(t *thread, self value) (value, error) { return reduction(t, self, spanIn(self).parts()...), nil })
	b.Repr = func(t *thread, self value) (value, error) { return t.NewStr(spanIn(self).repr(self.TypeName())), nil }
	b.Str = func(t *thread, self value) (value, error) { return t.NewStr(spanIn(self).String()), nil }
	b.Hash = func(t *thread, self value) (int64, error) { return spanIn(self).hash(t) }
	b.Bool = func(_ *thread, self value) (bool, error) { return spanIn(self) != span{}, nil }
	b.Compare = func(_ *thread, self, other value, op object.CompareOp) (value, error) {
		if s, ok := asSpan(other); ok {
			return object.Ordered(op, spanIn(self).compare(s)), nil
		}
		return object.NotImplemented, nil
	}
	defineDeltaArithmetic(b)
}

func defineDeltaArithmetic(b *object.TypeBuilder) {
	b.Pos = func(t *thread, self value) (value, error) { return spanIn(self).checked(t) }
	b.Neg = func(t *thread, self value) (value, error) { return spanIn(self).negated().checked(t) }
	b.Abs = func(t *thread, self value) (value, error) {
		if s := spanIn(self); s.days < 0 {
			return s.negated().checked(t)
		}
		return spanIn(self).checked(t)
	}
	b.Binary(object.OpAdd, onSpans(func(t *thread, x, y span) (value, error) { return x.plus(y).checked(t) }))
	b.Binary(object.OpSub, onSpans(func(t *thread, x, y span) (value, error) { return x.minus(y).checked(t) }))
	b.Binary(object.OpMod, onSpans(remainder))
	b.Binary(object.OpDivMod, onSpans(func(t *thread, x, y span) (value, error) {
		rest, err := remainder(t, x, y)
		if err != nil {
			return object.Nil, err
		}
		quotient, err := t.Binary(object.OpFloorDiv, x.totalValue(t), y.totalValue(t))
		return t.NewTuple(quotient, rest), err
	}))
	b.Binary(object.OpMul, multiplyDelta)
	b.Binary(object.OpTrueDiv, divideDelta(object.OpTrueDiv))
	b.Binary(object.OpFloorDiv, divideDelta(object.OpFloorDiv))
}

func onSpans(fn func(t *thread, x, y span) (value, error)) object.BinaryFunc {
	return func(t *thread, a, b value) (value, error) {
		x, isSpan := asSpan(a)
		if y, ok := asSpan(b); ok && isSpan {
			return fn(t, x, y)
		}
		return object.NotImplemented, nil
	}
}

func remainder(t *thread, x, y span) (value, error) {
	micros, err := t.Binary(object.OpMod, x.totalValue(t), y.totalValue(t))
	return fromMicros(t, micros, err)
}

func exactRatio(t *thread, f float64) (*big.Rat, error) {
	switch {
	case math.IsNaN(f):
		return nil, t.ValueErrorf("cannot convert NaN to integer ratio")
	case math.IsInf(f, 0):
		return nil, t.Errorf(object.OverflowError, "cannot convert Infinity to integer ratio")
	}
	return new(big.Rat).SetFloat64(f), t.Tick(100)
}

func multiplyDelta(t *thread, a, factor value) (value, error) {
	s, ok := asSpan(a)
	if !ok {
		s, factor = spanIn(factor), a
	}
	if factor.IsInteger() {
		micros, err := t.Binary(object.OpMul, s.totalValue(t), factor.Unwrap())
		return fromMicros(t, micros, err)
	}
	f, ok := factor.AsFloat()
	if !ok {
		return object.NotImplemented, nil
	}
	ratio, err := exactRatio(t, f)
	if err != nil {
		return object.Nil, err
	}
	return s.scaled(t, ratio.Num(), ratio.Denom())
}

func divideDelta(op object.BinaryOp) object.BinaryFunc {
	return func(t *thread, a, divisor value) (value, error) {
		s, ok := asSpan(a)
		other, bySpan := asSpan(divisor)
		f, byFloat := divisor.AsFloat()
		switch {
		case !ok:
		case bySpan:
			return t.Binary(op, s.totalValue(t), other.totalValue(t))
		case divisor.IsInteger() && op == object.OpFloorDiv:
			micros, err := t.Binary(op, s.totalValue(t), divisor.Unwrap())
			return fromMicros(t, micros, err)
		case divisor.IsInteger():
			return s.scaled(t, big.NewInt(1), divisor.AsBigInt())
		case byFloat && op == object.OpTrueDiv:
			ratio, err := exactRatio(t, f)
			if err != nil {
				return object.Nil, err
			}
			return s.scaled(t, ratio.Denom(), ratio.Num())
		}
		return object.NotImplemented, nil
	}
}

// deltaUnits lists the constructor's arguments from the smallest unit up, the
// order in which their fractions are added.
var deltaUnits = [...]struct {
	name     string
	position int
	micros   int64
}{
	{"microseconds", 2, 1}, {"milliseconds", 3, 1000}, {"seconds", 1, microsPerSecond}, {"minutes", 4, microsPerMinute},
	{"hours", 5, microsPerHour}, {"days", 0, microsPerDay}, {"weeks", 6, 7 * microsPerDay},
}

// deltaSum adds up microseconds exactly, but for what floats leave below one.
type deltaSum struct {
	small    int64
	large    *big.Int
	leftover float64
}

func (sum *deltaSum) add(t *thread, amount value, name string, unit int64) error {
	if n, ok := amount.AsInt64(); ok && n < 1<<59/unit && n > -1<<59/unit {
		sum.small += n * unit
		return nil
	}
	count := amount.AsBigInt()
	switch f, isFloat := amount.AsFloat(); {
	case count != nil:
	case !isFloat:
		return t.TypeErrorf("unsupported type for timedelta %s component: %s", name, amount.TypeName())
	case math.IsNaN(f):
		return t.ValueErrorf("cannot convert float NaN to integer")
	case math.IsInf(f, 0):
		return t.Errorf(object.OverflowError, "cannot convert float infinity to integer")
	default:
		whole, fraction := math.Modf(f)
		micros, leftover := math.Modf(fraction * float64(unit))
		sum.small += int64(micros)
		sum.leftover += leftover
		return sum.add(t, t.NewBigInt(bigmath.FromFloat(whole)), name, unit)
	}
	product, err := bigmath.Mul(&t.Meter, count, big.NewInt(unit))
	if err == nil && sum.large != nil {
		product, err = bigmath.Add(&t.Meter, product, sum.large)
	}
	sum.large = product
	return err
}

func (sum *deltaSum) rounded(t *thread) value {
	odd := sum.small & 1
	if sum.large != nil {
		odd ^= int64(sum.large.Bit(0))
	}
	whole := math.Round(sum.leftover)
	if math.Abs(whole-sum.leftover) == 0.5 {
		whole = math.RoundToEven(sum.leftover+float64(odd)) - float64(odd)
	}
	if sum.small += int64(whole); sum.large == nil {
		return object.Int64(sum.small)
	}
	return t.NewBigInt(sum.large.Add(sum.large, big.NewInt(sum.small)))
}

func constructTimeDelta(t *thread, _ value, a []value) (value, error) {
	var sum deltaSum
	for _, unit := range &deltaUnits {
		if amount := a[unit.position]; !amount.IsNil() {
			if err := sum.add(t, amount, unit.name, unit.micros); err != nil {
				return object.Nil, err
			}
		}
	}
	return fromMicros(t, sum.rounded(t), nil)
}

func (s span) repr(class string) string {
	var fields []string
	for i, part := range s.parts() {
		if part.Int64() != 0 {
			fields = append(fields, fmt.Sprintf("%s=%d", [...]string{"days", "seconds", "microseconds"}[i], part.Int64()))
		}
	}
	if fields == nil {
		return class + "(0)"
	}
	return class + "(" + strings.Join(fields, ", ") + ")"
}

// String returns str of a timedelta.
func (s span) String() string {
	var text []byte
	switch s.days {
	case 0:
	case 1, -1:
		text = fmt.Appendf(text, "%d day, ", s.days)
	default:
		text = fmt.Appendf(text, "%d days, ", s.days)
	}
	clock := appendClock(nil, s.micros, autoPrecision(s.micros), ":")
	return string(text) + strings.TrimPrefix(string(clock), "0")
}
