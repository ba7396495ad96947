package collections

import (
	"math"
	"math/bits"

	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("collections.deque", &deque{})
	c.Kind("collections.deque iterator", &dequeIterator{})
	c.Kind("collections.ordered iterator", &orderedIterator{})
	c.Kind("collections.elements", &elements{})
	c.Kind("collections.namedtuple", &layout{})
	c.Recipe(namedTupleMember, func(t *object.Thread, name string, _ *object.Type, captured []object.Value) object.Value {
		return object.Capturing(func(t *object.Thread, l *layout) object.Value { return l.member(t, name) })(t, name, nil, captured)
	})
	c.Classes("collections.", dequeIteratorType, dequeReverseIteratorType, orderedIteratorType, elementsType)
	c.Classes("collections.", orderedViewTypes[:]...)
}

func (d *deque) Describe(s *object.Snapshot) {
	object.Within(s, &d.maxLen, unbounded, math.MaxInt)
	if size := s.Length(d.size); s.IsRestoring() {
		s.Require(d.maxLen == unbounded || size <= d.maxLen)
		room := max(1<<bits.Len(uint(size)), minRing)
		s.Reserve(room * object.ValueSize)
		d.ring, d.head, d.size = make([]object.Value, room), 0, size
	}
	for i := range d.size {
		s.Value("<item>", d.at(i))
	}
}

// describeVersion gives whether an iterator's container has changed under it.
func describeVersion(s *object.Snapshot, version *uint32, current func() uint32) {
	isStale := s.Flag(!s.IsRestoring() && *version != current())
	s.Then(object.Remaking, func() {
		if *version = current(); isStale {
			*version--
		}
	})
}

func (it *dequeIterator) Describe(s *object.Snapshot) {
	object.Pointer(s, "<deque>", &it.deque, object.Fixed)
	s.Counts(&it.left)
	s.Flags(&it.reverse)
	describeVersion(s, &it.version, func() uint32 { return it.deque.version })
	s.Check(func() bool { return it.left <= it.deque.size || it.version != it.deque.version })
}

func (it *orderedIterator) Describe(s *object.Snapshot) {
	object.Pointer(s, "<dict>", &it.dict, object.Fixed)
	object.Pointer(s, "", &it.inner, object.Fixed)
	s.Counts(&it.left)
	describeVersion(s, &it.version, it.dict.Version)
}

func (e *elements) Describe(s *object.Snapshot) {
	s.Link("<iterator>", &e.items, object.Fixed)
	s.Optional("<key>", &e.key)
	object.Numbers(s, &e.left)
}

func (l *layout) Describe(s *object.Snapshot) {
	object.Pointer(s, "<class>", &l.class, object.Required)
	s.Value("__new__", &l.constructor)
	s.Link("_fields", &l.fields, object.Fixed)
	s.Require(l.fields.ExactTuple() != nil && l.class.IsSubtype(object.TupleType))
	s.Then(object.Loading, func() {
		l.positions = s.T.AllocDict(0)
		for i, name := range l.names() {
			s.Require(name.AsStr() != nil)
			l.positions.SetStr(s.T, name.AsStr(), object.Int(i))
		}
	})
}
