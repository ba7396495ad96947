package datetime

import (
	"fmt"

	"github.com/capy/capy/vm/internal/object"
)

// Clock is the fields that a time and a datetime share.
type Clock struct {
	Hour, Minute, Second, Microsecond, Fold int
	// Zone is a tzinfo or None. Nil counts as None.
	Zone object.Value
}

// packedClock is a valid Clock.
type packedClock struct {
	micros int64
	zone   value
	fold   uint8
}

func (p packedClock) clock() Clock {
	second := int(p.micros / microsPerSecond)
	return Clock{second / 3600, second / 60 % 60, second % 60, int(p.micros % microsPerSecond), int(p.fold), p.zone}
}

func clockIn(self value) Clock {
	c, _ := AsClock(self)
	return c
}

func (c Clock) micros() int64 {
	return int64((c.Hour*60+c.Minute)*60+c.Second)*microsPerSecond + int64(c.Microsecond)
}

func (c Clock) pack(t *thread) (packedClock, error) {
	for i, n := range [...]int{c.Hour, c.Minute, c.Second, c.Microsecond} {
		if most := [...]int{23, 59, 59, 999999}[i]; n < 0 || n > most {
			name := [...]string{"hour", "minute", "second", "microsecond"}[i]
			return packedClock{}, t.ValueErrorf("%s must be in 0..%d, not %d", name, most, n)
		}
	}
	if c.Fold != 0 && c.Fold != 1 {
		return packedClock{}, t.ValueErrorf("fold must be either 0 or 1, not %d", c.Fold)
	}
	return packedClock{c.micros(), c.Zone.Or(object.None), uint8(c.Fold)}, checkZone(t, c.Zone)
}

// clockParameters are the arguments that read takes.
const clockParameters = "hour=, minute=, second=, microsecond=, tzinfo=, *, fold="

// read overwrites the fields whose arguments were given.
func (c *Clock) read(t *thread, a []value) error {
	if err := readInts(t, a, &c.Hour, &c.Minute, &c.Second, &c.Microsecond); err != nil {
		return err
	}
	c.Zone = a[4].Or(c.Zone)
	return readInts(t, a[5:], &c.Fold)
}

var foldKeyword = []*object.Str{object.Intern("fold")}

// construct calls a subclass with args and then the clock's fields.
func (c Clock) construct(t *thread, class *object.Type, args ...value) (value, error) {
	args = append(args, object.Int(c.Hour), object.Int(c.Minute), object.Int(c.Second), object.Int(c.Microsecond), c.Zone.Or(object.None))
	if c.Fold == 0 {
		return t.Call(class.Value(), args...)
	}
	return t.Invoke(class.Value(), append(args, object.Int(c.Fold)), foldKeyword)
}

// reprFields returns the positional part of a repr.
func (c Clock) reprFields() string {
	text := fmt.Sprintf("%d, %d", c.Hour, c.Minute)
	switch {
	case c.Microsecond != 0:
		return fmt.Sprintf("%s, %d, %d", text, c.Second, c.Microsecond)
	case c.Second != 0:
		return fmt.Sprintf("%s, %d", text, c.Second)
	}
	return text
}

func (c Clock) reprFold() string { return [...]string{"", ", fold=1"}[c.Fold] }

func (c Clock) repr(t *thread, before, after string) (value, error) {
	out := t.NewBuilder()
	out.Add(before)
	if !c.Zone.IsNone() {
		out.Add(", tzinfo=")
		if err := out.AddRepr(c.Zone); err != nil {
			return object.Nil, err
		}
	}
	out.Add(after)
	return out.Str()
}

func checkStateZone(t *thread, zone value) error {
	if !zone.IsAbsent() && !zone.Is(TZInfoType) {
		return t.TypeErrorf("bad tzinfo state arg")
	}
	return nil
}

func clockFromState(state string, zone value) Clock {
	microsecond := int(state[3])<<16 | int(state[4])<<8 | int(state[5])
	return Clock{int(state[0] & 0x7F), int(state[1]), int(state[2]), microsecond, int(state[0] >> 7), zone}
}

// reduceClock is __reduce_ex__. The fold is the top bit of a time's hour or a datetime's month.
func reduceClock(t *thread, self value, protocol int) value {
	c, foldAt := clockIn(self), 0
	var state []byte
	if d, ok := AsDate(self); ok {
		state, foldAt = pack(d).state(), 2
	}
	state = append(state, byte(c.Hour), byte(c.Minute), byte(c.Second), byte(c.Microsecond>>16), byte(c.Microsecond>>8), byte(c.Microsecond))
	if protocol > 3 {
		state[foldAt] |= byte(c.Fold << 7)
	}
	if c.Zone.IsNone() {
		return reduction(t, self, t.NewBytes(string(state)))
	}
	return reduction(t, self, t.NewBytes(string(state)), c.Zone)
}

// defineClock adds what time and datetime have in common.
func defineClock(b *object.TypeBuilder) {
	b.Const("resolution", constantDelta(0, 1))
	getter(b, "hour", func(self value) int { return clockIn(self).Hour })
	getter(b, "minute", func(self value) int { return clockIn(self).Minute })
	getter(b, "second", func(self value) int { return clockIn(self).Second })
	getter(b, "microsecond", func(self value) int { return clockIn(self).Microsecond })
	getter(b, "fold", func(self value) int { return clockIn(self).Fold })
	b.Getter("tzinfo", func(_ *thread, self value) (value, error) { return clockIn(self).Zone, nil })
	method(b, "utcoffset", func(t *thread, self value) (value, error) { return askOffset(t, self, nameUTCOffset) })
	method(b, "dst", func(t *thread, self value) (value, error) { return askOffset(t, self, nameDST) })
	method(b, "tzname", zoneName)
	method(b, "__reduce__", func(t *thread, self value) (value, error) { return reduceClock(t, self, 2), nil })
	b.Method("__reduce_ex__", "protocol, /", func(t *thread, self value, a []value) (value, error) {
		protocol, err := t.ToInt(a[0])
		return reduceClock(t, self, protocol), err
	})
}

// position places a time or datetime on a line, ignoring its zone.
func position(self value) (at span, zone value) {
	if dt, ok := self.Unwrap().Object().(*dateTime); ok {
		return span{int64(dt.unpack().Ordinal()), dt.micros}, dt.zone
	}
	p := object.Self[*timeOfDay](self)
	return span{micros: p.micros}, p.zone
}

// distance returns x - y for two times or two datetimes. ok is false if only one is aware.
func distance(t *thread, x, y value) (s span, ok bool, err error) {
	atX, zoneX := position(x)
	atY, zoneY := position(y)
	if zoneX == zoneY {
		return atX.minus(atY), true, nil
	}
	offsetX, awareX, err := utcOffset(t, x)
	if err != nil {
		return s, false, err
	}
	offsetY, awareY, err := utcOffset(t, y)
	return atX.minus(offsetX).minus(atY.minus(offsetY)), awareX == awareY, err
}

// compareClocks compares two times or two datetimes, which plural names.
func compareClocks(t *thread, x, y value, op object.CompareOp, plural string) (value, error) {
	s, ok, err := distance(t, x, y)
	isEquality := op == object.OpEq || op == object.OpNe
	switch {
	case err != nil:
		return object.Nil, err
	case !ok && !isEquality:
		return object.Nil, t.TypeErrorf("can't compare offset-naive and offset-aware %s", plural)
	case ok && isEquality && s == span{} && clockIn(x).Zone != clockIn(y).Zone:
		// Across zones, a time whose offset depends on its fold equals nothing.
		if ok, err = ignoresFold(t, x); ok {
			ok, err = ignoresFold(t, y)
		}
	}
	if !ok {
		return object.Bool(op == object.OpNe), err
	}
	return object.Ordered(op, s.compare(span{})), err
}

// offsetWithFold returns the offset that self would have with another fold.
func offsetWithFold(t *thread, self value, fold int) (span, error) {
	if dt, ok := object.As[*dateTime](self); ok && int(dt.fold) != fold {
		self = t.Wrap(self.Type(), t.New(&dateTime{packedDate: dt.packedDate, packedClock: packedClock{dt.micros, dt.zone, uint8(fold)}}))
	}
	offset, _, err := utcOffset(t, self)
	return offset, err
}

func ignoresFold(t *thread, self value) (bool, error) {
	first, err := offsetWithFold(t, self, 0)
	if err != nil {
		return false, err
	}
	second, err := offsetWithFold(t, self, 1)
	return first == second && err == nil, err
}

func hashClock(t *thread, self value) (int64, error) {
	offset, err := offsetWithFold(t, self, 0)
	if err != nil {
		return 0, err
	}
	at, _ := position(self)
	return at.minus(offset).hash(t)
}
