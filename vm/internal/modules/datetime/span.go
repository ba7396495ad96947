package datetime

import (
	"cmp"
	"math/big"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/object"
)

const (
	microsPerSecond = 1_000_000
	microsPerMinute = 60 * microsPerSecond
	microsPerHour   = 60 * microsPerMinute
	microsPerDay    = 24 * microsPerHour
	maxDays         = 999_999_999
)

// span is a length of time: any number of days, and less than a day more.
type span struct{ days, micros int64 }

func spanOf(days, micros int64) span {
	carry, micros := civil.DivMod(micros, microsPerDay)
	return span{days + carry, micros}
}

func (s span) plus(other span) span  { return spanOf(s.days+other.days, s.micros+other.micros) }
func (s span) minus(other span) span { return spanOf(s.days-other.days, s.micros-other.micros) }
func (s span) negated() span         { return span{}.minus(s) }

func (s span) compare(other span) int {
	return cmp.Or(cmp.Compare(s.days, other.days), cmp.Compare(s.micros, other.micros))
}

// isSmall reports whether total fits in an int64.
func (s span) isSmall() bool { return max(s.days, -s.days) < 100_000_000 }

// total returns the microseconds of a small span.
func (s span) total() int64 { return s.days*microsPerDay + s.micros }

func (s span) bigTotal() *big.Int {
	n := big.NewInt(s.days)
	return n.Add(n.Mul(n, big.NewInt(microsPerDay)), big.NewInt(s.micros))
}

// totalValue returns the microseconds as a Python int.
func (s span) totalValue(t *thread) value {
	if s.isSmall() {
		return object.Int64(s.total())
	}
	return t.NewBigInt(s.bigTotal())
}

func (s span) seconds(t *thread) (value, error) {
	return t.Binary(object.OpTrueDiv, s.totalValue(t), object.Int(microsPerSecond))
}

func (s span) hash(t *thread) (int64, error) { return t.HashItems(s.parts()) }

// parts returns days, seconds and microseconds.
func (s span) parts() []value {
	return []value{object.Int64(s.days), object.Int64(s.micros / microsPerSecond), object.Int64(s.micros % microsPerSecond)}
}

// value returns a timedelta for a span that is known to be in range.
func (s span) value(t *thread) value {
	t.Charge(timeDeltaSize)
	return object.Ref(&timeDelta{span: s})
}

// checked returns a timedelta, or an OverflowError.
func (s span) checked(t *thread) (value, error) {
	switch {
	case s.days != int64(int32(s.days)):
		return object.Nil, errTooLong(t)
	case s.days > maxDays || s.days < -maxDays:
		return object.Nil, t.Errorf(object.OverflowError, "days=%d; must have magnitude <= 999999999", s.days)
	}
	return s.value(t), nil
}

func errTooLong(t *thread) error {
	return t.Errorf(object.OverflowError, "Python int too large to convert to C int")
}

// fromMicros returns the timedelta for the int that an operation gave, or its error.
func fromMicros(t *thread, micros value, err error) (value, error) {
	if err != nil {
		return object.Nil, err
	}
	if n, ok := micros.AsInt64(); ok {
		return spanOf(0, n).checked(t)
	}
	days, rest, err := bigmath.DivMod(&t.Meter, micros.AsBigInt(), big.NewInt(microsPerDay))
	if err != nil {
		return object.Nil, err
	}
	if !days.IsInt64() {
		return object.Nil, errTooLong(t)
	}
	return span{days.Int64(), rest.Int64()}.checked(t)
}

// scaled returns s * numerator / denominator, rounded half to even.
func (s span) scaled(t *thread, numerator, denominator *big.Int) (value, error) {
	if denominator.Sign() == 0 {
		return object.Nil, t.Errorf(object.ZeroDivisionError, "division by zero")
	}
	quotient, remainder, err := bigmath.DivMod(&t.Meter, new(big.Int).Mul(s.bigTotal(), numerator), denominator)
	if err != nil {
		return object.Nil, err
	}
	if order := remainder.Lsh(remainder, 1).CmpAbs(denominator); order > 0 || order == 0 && quotient.Bit(0) == 1 {
		quotient.Add(quotient, big.NewInt(1))
	}
	return fromMicros(t, t.NewBigInt(quotient), nil)
}
