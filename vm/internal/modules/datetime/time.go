package datetime

import "github.com/capy/capy/vm/internal/object"

type timeOfDay struct {
	object.Header
	packedClock
}

const clockSize = 48

func (*timeOfDay) Type() *object.Type { return TimeType }

// makeTime returns an instance of class, through its constructor if it is a subclass.
func makeTime(t *thread, class *object.Type, c Clock) (value, error) {
	if class != TimeType {
		return c.construct(t, class)
	}
	packed, err := c.pack(t)
	if err != nil {
		return object.Nil, err
	}
	t.Charge(clockSize)
	return object.Ref(&timeOfDay{packedClock: packed}), nil
}

type timeClass struct{}

func (timeClass) Define(b *object.TypeBuilder) {
	b.New(clockParameters, func(t *thread, _ value, a []value) (value, error) {
		if state, ok := pickledState(a[0], 6); ok && a[2].IsNil() {
			if err := checkStateZone(t, a[1]); err != nil {
				return object.Nil, err
			}
			return NewTime(t, clockFromState(state, a[1]))
		}
		return replaceTime(t, TimeType, Clock{}, a)
	})
	b.Const("min", object.Ref(&timeOfDay{packedClock: packedClock{zone: object.None}}))
	b.Const("max", object.Ref(&timeOfDay{packedClock: packedClock{micros: microsPerDay - 1, zone: object.None}}))
	defineClock(b)
	defineFormatting(b)
	defineReplace(b, clockParameters, func(t *thread, self value, a []value) (value, error) {
		return replaceTime(t, self.Type(), clockIn(self), a)
	})
	b.ClassMethod("fromisoformat", "string, /", timeFromISO)
	b.ClassMethod("strptime", "string, format, /", func(t *thread, class value, a []value) (value, error) {
		_, c, err := strptimeWithClock(t, a)
		if err != nil {
			return object.Nil, err
		}
		return makeTime(t, class.AsType(), c)
	})
	b.Method("isoformat", "timespec=", func(t *thread, self value, a []value) (value, error) {
		return isoClock(t, make([]byte, 0, 32), self, a[0], "isoformat() argument 1")
	})
	b.Repr = func(t *thread, self value) (value, error) {
		c := clockIn(self)
		return c.repr(t, self.TypeName()+"("+c.reprFields(), c.reprFold()+")")
	}
	b.Hash = hashClock
	b.Compare = func(t *thread, self, other value, op object.CompareOp) (value, error) {
		if _, ok := object.As[*timeOfDay](other); !ok {
			return object.NotImplemented, nil
		}
		return compareClocks(t, self, other, op, "times")
	}
}

func replaceTime(t *thread, class *object.Type, c Clock, a []value) (value, error) {
	if err := c.read(t, a); err != nil {
		return object.Nil, err
	}
	return makeTime(t, class, c)
}
