package interp

import "github.com/capy/capy/vm/internal/object"

// spares keeps the objects of finished loops, with statements and generator
// expressions, which nothing else saw, so that starting one allocates nothing.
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
		m.Charge(object.SequenceIteratorSize) // the largest that is taken
		return new(T)
	}
	return s.pop()
}

// pop returns nil if there is none.
func (s *spares[T]) pop() *T {
	if s.count == 0 {
		return nil
	}
	s.count--
	return s.items[s.count]
}

type spareObjects struct {
	spareRanges      spares[object.RangeIterator]
	spareSequences   spares[object.SequenceIterator]
	spareStrs        spares[object.StrIterator]
	spareEnumerators spares[object.Enumerator]
	spareExits       spares[exitMethod]
	spareFunctions   spares[Function]
	spareGenerators  spares[Generator]
	spareLists       spares[object.List]
	spareSlice       *object.Slice
}

// dropSpares lets go of all that spare objects still refer to.
func (m *Machine) dropSpares() { m.spareObjects = spareObjects{} }

// privateIterator returns an iterator for one loop over a list, a tuple or a str, and otherwise Nil.
func (m *Machine) privateIterator(source value) (iterator value) {
	switch source.BoundKind() {
	case object.KindList, object.KindTuple:
		it := m.spareSequences.take(m)
		iterator = it.Start(source)
		it.MarkPrivate()
	case object.KindStr:
		it := m.spareStrs.take(m)
		iterator = it.Start(asStr(source))
		it.MarkPrivate()
	}
	return iterator
}

// endLoop keeps the iterator of a loop that is over, if nothing else saw it.
func (m *Machine) endLoop(iterator value) {
	if iterator.BoundKind() == object.KindEnumerator && asEnumerator(iterator).TakePrivate() {
		m.spareEnumerators.put(asEnumerator(iterator))
		iterator = asEnumerator(iterator).Source()
	}
	keepSpare()(m, iterator)
}

// loopEnumerate returns enumerate(operands) for one loop over a list, a tuple or a str, and otherwise Nil.
func (m *Machine) loopEnumerate(f *frame, operands []int32) value {
	start := object.Int(0)
	if len(operands) == 2 {
		start = *f.operand(operands[1])
	}
	if len(operands) == 0 || len(operands) > 2 || !start.IsInt() {
		return object.Nil
	}
	source := m.privateIterator(*f.operand(operands[0]))
	if source.IsNil() {
		return object.Nil
	}
	e := m.spareEnumerators.take(m)
	iterator := e.Start(source, start)
	e.MarkPrivate()
	return iterator
}

// loopView returns the iterator of a dict's view without making that, or Nil if method gives no view.
func (m *Machine) loopView(method *object.Builtin, dict value) value {
	part := object.DictItems
	switch method.CallName() {
	case "items":
	case "keys":
		part = object.DictKeys
	case "values":
		part = object.DictValues
	default:
		return object.Nil
	}
	return object.Ref(m.NewDictIterator(dict.PlainDict(), part, false))
}

func (m *Machine) getIter(f *frame, in *instr) (*instr, error) {
	source := *f.slots.at(in.b)
	if object.FastPaths && in.sub == subLoopOwned {
		if iterator := m.privateIterator(source); !iterator.IsNil() {
			return f.finish(in, iterator, nil)
		}
	}
	iterator, err := m.Iter(source)
	return f.finish(in, iterator, err)
}

// loopOverDisplay starts a loop over a display that it alone would see, without making that.
func (m *Machine) loopOverDisplay(f *frame, in *instr) (*instr, error) {
	iterator, items := m.loopOverCopy(int(in.e))
	f.fill(items, f.operands(in))
	return f.finish(in, iterator, nil)
}

// loopOverCopy returns an iterator for one loop over a few items, which the caller must set at once.
func (m *Machine) loopOverCopy(count int) (iterator value, items []value) {
	it := m.spareSequences.take(m)
	iterator, items = it.StartOnCopy(&m.Thread, count)
	it.MarkPrivate()
	return iterator, items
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
	if _, givesPairs := iterator.Object().(object.PairIterator); givesPairs && in.flag {
		return m.learn(f, in, (*Machine).stepPairs)
	} else if _, isNative := iterator.Object().(object.Iterator); object.FastPaths && isNative && iterator.BoundKind() != object.KindGenerator {
		return m.learn(f, in, (*Machine).stepNative)
	}
	item, err := m.Next(iterator)
	return m.step(f, in, item, err)
}

// step goes round a loop with item, or ends it for Nil.
func (m *Machine) step(f *frame, in *instr, item value, err error) (*instr, error) {
	if item.IsNil() || err != nil {
		m.endLoop(f.slots.b(in))
		return in.next(), err
	}
	*f.slots.at(in.c) = item
	m.Fuel -= int64(in.d)
	return in.target(), nil
}

// stepNative is for an iterator that is written in Go. What that holds is released with the instruction.
func (m *Machine) stepNative(f *frame, in *instr) (*instr, error) {
	iterator := f.slots.b(in)
	native, isNative := iterator.Object().(object.Iterator)
	if !isNative || iterator.BoundKind() == object.KindGenerator {
		return m.unlearn(f, in)
	}
	if err := m.Enter(); err != nil {
		return nil, err
	}
	m.Fuel -= 2
	item, err := native.Next(&m.Thread)
	if m.Leave(); err != nil && object.Catch(err, object.StopIteration) != nil {
		item, err = object.Nil, nil
	}
	return m.step(f, in, item, err)
}

// stepPairs is for a loop that unpacks two halves.
func (m *Machine) stepPairs(f *frame, in *instr) (*instr, error) {
	iterator := f.slots.b(in)
	pairs, givesPairs := iterator.Object().(object.PairIterator)
	if !givesPairs {
		return m.unlearn(f, in)
	}
	first, second, isPair, err := pairs.NextPair(&m.Thread)
	if !isPair && err == nil {
		first, err = m.Next(iterator)
	}
	if !isPair || first.IsNil() || err != nil {
		return m.step(f, in, first, err)
	}
	targets := f.operands(in.target())
	*f.slots.at(targets[0]) = first
	*f.slots.at(targets[1]) = second
	m.Fuel -= int64(in.d)
	return in.target().next(), nil
}

func (m *Machine) endFor(f *frame, in *instr) (*instr, error) {
	m.endLoop(*f.slots.at(in.b))
	return in.next(), m.closeOwned(*f.slots.at(in.b))
}
