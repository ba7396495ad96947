package interp

import "github.com/capy/capy/vm/internal/object"

// spares keeps the objects of finished for and with statements, which nothing
// else saw, so that starting one allocates nothing.
type spares[T any] struct {
	items [8]*T
	count uint
}

func (s *spares[T]) put(iterator *T) {
	if s.count < uint(len(s.items)) {
		s.items[s.count] = iterator
		s.count++
	}
}

func (s *spares[T]) take(m *Machine) *T {
	if s.count == 0 {
		m.Charge(object.SequenceIteratorSize) // the largest that has spares
		return new(T)
	}
	s.count--
	return s.items[s.count]
}

// dropSpares lets go of the sequences that spare iterators still refer to.
func (m *Machine) dropSpares() {
	m.spareRanges, m.spareSequences = spares[object.RangeIterator]{}, spares[object.SequenceIterator]{}
	m.spareExits = spares[exitMethod]{}
}

func (m *Machine) getIter(f *frame, in *instr) (*instr, error) {
	source := *f.slots.at(in.b)
	if kind := source.BoundKind(); object.FastPaths && in.sub == subLoopOwned && (kind == object.KindList || kind == object.KindTuple) {
		it := m.spareSequences.take(m)
		*f.slots.at(in.a) = it.Start(source)
		it.MarkPrivate()
		return in.next(), nil
	}
	iterator, err := m.Iter(source)
	return f.finish(in, iterator, err)
}

// loopOverDisplay starts a loop over a display that it alone would see, without making that.
func (m *Machine) loopOverDisplay(f *frame, in *instr) (*instr, error) {
	it := m.spareSequences.take(m)
	iterator, items := it.StartOnCopy(&m.Thread, int(in.e))
	f.fill(items, f.operands(in))
	it.MarkPrivate()
	return f.finish(in, iterator, nil)
}

// loopRange returns the iterator of range(operands) without making the range, or Nil.
func (m *Machine) loopRange(f *frame, operands []int32) value {
	bounds := [3]int64{0, 0, 1}
	if len(operands) == 0 || len(operands) > len(bounds) {
		return object.Nil
	}
	for i, operand := range operands {
		v := *f.operand(operand)
		if bounds[i] = v.Int64(); !v.IsInt() {
			return object.Nil
		}
	}
	start, stop, step := bounds[0], bounds[1], bounds[2]
	if len(operands) == 1 {
		start, stop = 0, start
	}
	if step == 0 {
		return object.Nil
	}
	it := m.spareRanges.take(m)
	iterator := it.Start(start, step, object.RangeCount(start, stop, step))
	it.MarkPrivate()
	return iterator
}

// unpacksPair reports whether a loop's item is only unpacked in two, so that a source of pairs need make no tuple.
func unpacksPair(step, body *instr, localBytes int32) bool {
	return object.FastPaths && body.op == opUnpack && body.e == 2 && body.b == step.c && step.c >= localBytes
}

// forLoop runs the steps that the dispatch loop does not.
func (m *Machine) forLoop(f *frame, in *instr) (*instr, error) {
	iterator := *f.slots.at(in.b)
	if f.lacksFrameFor(iterator) {
		return m.retryWithFrame(in)
	}
	if in.flag {
		if pairs, ok := iterator.Object().(object.PairIterator); ok {
			first, second, isPair, err := pairs.NextPair(&m.Thread)
			if err != nil || isPair && first.IsNil() {
				return in.next(), err
			}
			if isPair {
				targets := f.operands(in.target())
				*f.slots.at(targets[0]) = first
				*f.slots.at(targets[1]) = second
				m.Fuel -= int64(in.d)
				return in.target().next(), nil
			}
		}
	}
	var item value
	var err error
	if object.FastPaths && iterator.BoundKind() == object.KindStrIterator {
		item, err = (*object.StrIterator)(iterator.Pointer()).Next(&m.Thread)
	} else {
		item, err = m.Next(iterator)
	}
	if item.IsNil() {
		return in.next(), err
	}
	*f.slots.at(in.c) = item
	m.Fuel -= int64(in.d)
	return in.target(), nil
}

func (m *Machine) endFor(f *frame, in *instr) (*instr, error) {
	return in.next(), m.closeOwned(*f.slots.at(in.b))
}
