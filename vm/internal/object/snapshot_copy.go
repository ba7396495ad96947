package object

import (
	"math"
	"reflect"

	"github.com/tinylib/msgp/msgp"
)

// CopyDescribed returns a held copy of an object whose description is only scalars and links.
// Each link leads to what copyPart makes of the original's.
func (t *Thread) CopyDescribed(original Described, copyPart func(Value) (Value, error)) (_ Value, err error) {
	defer catchHalt(&err)
	s := &Snapshot{T: t}
	l, err := s.list(ref(original))
	for i := 0; i < len(l.parts) && err == nil; i++ {
		if p := &l.parts[i]; !p.value.IsNil() {
			p.value, err = copyPart(p.value)
			t.Hold(p.value)
		}
	}
	if err != nil {
		return Nil, err
	}
	made := reflect.New(reflect.TypeOf(original).Elem()).Interface().(Described)
	made.header().kind = original.header().kind
	// A length must not be more than the bytes that are left, so each link is given one.
	for s.data = l.scalars; len(s.data) < len(l.scalars)+len(l.parts); {
		s.data = msgp.AppendNil(s.data)
	}
	s.r = &reader{current: -1, budget: math.MaxInt64, copied: append(l.parts, part{})}
	made.Describe(s)
	s.data = nil
	s.complete()
	return t.New(made), nil
}
