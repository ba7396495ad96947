package interp

import (
	"math"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/object"
)

// These are parts of the dispatch loop, which Go must inline into it.
//
// Go inlines a function up to a cost of 80, but a function literal that is called
// once up to 800, and the body of neither counts in the size of the caller. So a
// longer part is a literal that a function returns, called as part()(r, in). It must
// make no call that is not inlined in turn. CI checks the calls that execute is left with.
//
// A part that is named a case reports whether it did the instruction's work, and has
// changed nothing if it did not. Testing that takes three machine instructions, so
// the very commonest cases stay in execute.

// comparisonTruths has three bits for each rich comparison: its result when the
// left operand is less, equal and greater.
const comparisonTruths uint = 0b001<<(3*opcodes.Less) | 0b011<<(3*opcodes.LessEqual) | 0b010<<(3*opcodes.Equal) |
	0b101<<(3*opcodes.NotEqual) | 0b100<<(3*opcodes.Greater) | 0b110<<(3*opcodes.GreaterEqual)

func compareInts(operator uint8, x, y int64) bool {
	order := uint(1)
	if x < y {
		order = 0
	} else if x > y {
		order = 2
	}
	return comparisonTruths>>(3*uint(operator)+order)&1 != 0
}

// floorDivide and modulo need a positive y.
func floorDivide(x, y int64) value { return object.Int64(int64(uint64(x^x>>63)/uint64(y)) ^ x>>63) }

func modulo(x, y int64) value {
	remainder := x % y
	return object.Int64(remainder + remainder>>63&y)
}

func unaryCase() func(r slots, in *instr, x value) bool {
	return func(r slots, in *instr, x value) bool {
		switch operator := opcodes.UnaryOp(in.sub); {
		case operator == opcodes.Negative && x.IsInt() && x.Int64() != math.MinInt64:
			r.setA(in, object.Int64(-x.Int64()))
		case operator == opcodes.Negative && x.IsFloat():
			r.setA(in, object.Float(-x.Float()))
		case operator == opcodes.Invert && x.IsInt():
			r.setA(in, object.Int64(^x.Int64()))
		case operator == opcodes.Not && (x.IsBool() || x.IsInt()):
			r.setA(in, object.Bool(x.Int64() == 0))
		default:
			return false
		}
		return true
	}
}

// mixedCase adds, subtracts or multiplies an int and a float, or adds a bool to an int.
func mixedCase() func(r slots, in *instr, x, y value) bool {
	return func(r slots, in *instr, x, y value) bool {
		a, b := x.Float(), y.Float()
		switch {
		case x.IsFloat() && y.IsInt():
			b = float64(y.Int64())
		case !x.IsInt():
			return false
		case y.IsFloat():
			a = float64(x.Int64())
		case y.IsBool() && in.op == opAdd && x.Int64() != math.MaxInt64:
			r.setA(in, object.Int64(x.Int64()+y.Int64()))
			return true
		default:
			return false
		}
		switch in.op {
		case opAdd:
			a += b
		case opSubtract:
			a -= b
		default:
			a *= b
		}
		r.setA(in, object.Float(a))
		return true
	}
}

// orderCase orders numbers that floats hold exactly, and strs that are short or soon differ.
func orderCase() func(x, y value) (order int64, sure bool) {
	return func(x, y value) (int64, bool) {
		const short = 16
		if areBoth(object.KindStr, x, y) {
			a, b := asStr(x).String(), asStr(y).String()
			for i := 0; i < len(a) && i < len(b); i++ {
				if a[i] != b[i] || i == short {
					return int64(a[i]) - int64(b[i]), a[i] != b[i]
				}
			}
			return int64(len(a) - len(b)), true
		}
		a, isExactA := x.ExactFloat()
		b, isExactB := y.ExactFloat()
		if a < b {
			return -1, isExactA && isExactB
		} else if a > b {
			return 1, isExactA && isExactB
		}
		return 0, isExactA && isExactB && a == b
	}
}

// loadAttrCase reads an instance's slot, or a value that an instance's class, a class or a module has.
func loadAttrCase() func(r slots, in *instr, x value, entry *cacheEntry) bool {
	return func(r slots, in *instr, x value, entry *cacheEntry) bool {
		for shape := object.QuickShape()(x); entry != nil && entry.shape != shape; {
			entry = entry.next
		}
		var found value
		if entry == nil {
			return false
		} else if entry.Access == object.AccessSlot {
			found = *asInstance(x).Slot(entry.Index)
		} else if entry.Access == object.AccessValue {
			found = entry.Value
		}
		if found.IsNil() {
			return false
		}
		r.setA(in, found)
		return true
	}
}

func appendCharCase() func(x, y value) bool {
	return func(x, y value) bool {
		return x.BoundKind() == object.KindStr && y.BoundKind() == object.KindStr &&
			len(asStr(y).String()) == 1 && asStr(x).ExtendByASCII(asStr(y).String()[0])
	}
}

func storePackedCase() func(list value, i int64, item *value) bool {
	return func(list value, i int64, item *value) bool {
		if packed := list.AsPacked(); packed != nil {
			if at, exists := packed.Position(i); exists && packed.Fits(*item) {
				packed.Set(at, *item)
				return true
			}
		}
		return false
	}
}

func loadItemCase() func(r slots, in *instr, x value, i int64) bool {
	return func(r slots, in *instr, x value, i int64) bool {
		switch x.BoundKind() {
		case object.KindList:
			items := asList(x).Items
			if i += i >> 63 & int64(len(items)); uint64(i) < uint64(len(items)) {
				r.setA(in, items[i])
				return true
			} else if packed := x.AsPacked(); packed != nil {
				if at, exists := packed.Position(i); exists {
					r.setA(in, packed.At(at))
					return true
				}
			}
		case object.KindTuple:
			tuple := asTuple(x)
			if i += i >> 63 & int64(tuple.Len()); uint64(i) < uint64(tuple.Len()) {
				r.setA(in, tuple.At(int(i)))
				return true
			}
		case object.KindStr:
			text := asStr(x).String()
			if i += i >> 63 & int64(len(text)); uint64(i) < uint64(len(text)) && asStr(x).IsASCII() {
				r.setA(in, object.ASCIIChar(text[i]))
				return true
			}
		}
		return false
	}
}

// hasRoom reports whether x is a list that push can add to.
func hasRoom(x value) bool {
	return x.BoundKind() == object.KindList && len(asList(x).Items) < cap(asList(x).Items)
}

func push(list *object.List, item value) {
	list.Items = list.Items[:len(list.Items)+1]
	list.Items[len(list.Items)-1] = item
}

func appendPackedCase() func(x value, item *value) bool {
	return func(x value, item *value) bool {
		if packed := x.AsPacked(); x.BoundKind() == object.KindList && packed != nil && packed.Fits(*item) && packed.HasRoom() {
			packed.Push(*item)
			return true
		}
		return false
	}
}

func unpackCase() func(f *frame, r slots, in *instr) bool {
	return func(f *frame, r slots, in *instr) bool {
		if x := r.b(in); x.BoundKind() == object.KindTuple && asTuple(x).Len() == int(in.e) {
			for i, to := range f.unit.operandsOf(in) {
				*r.at(to) = asTuple(x).At(i)
			}
			return true
		} else if x.BoundKind() == object.KindList && len(asList(x).Items) == int(in.e) && in.e > 0 { // a packed list seems empty
			for i, to := range f.unit.operandsOf(in) {
				*r.at(to) = asList(x).Items[i]
			}
			return true
		}
		return false
	}
}

// extremeCase is min or max of ints.
func extremeCase() func(f *frame, in *instr, operands []int32, which object.Shortcut) bool {
	return func(f *frame, in *instr, operands []int32, which object.Shortcut) bool {
		least, most := int64(math.MaxInt64), int64(math.MinInt64)
		for _, operand := range operands {
			x := *f.operand(operand)
			if !x.IsInt() {
				return false
			}
			least, most = min(least, x.Int64()), max(most, x.Int64())
		}
		if which == object.ShortcutMax {
			least = most
		}
		f.slots.setA(in, object.Int64(least))
		return true
	}
}

// keepSpare keeps the iterator of a loop that is left early, if nothing else saw it.
func keepSpare() func(m *Machine, x value) {
	return func(m *Machine, x value) {
		if x.BoundKind() == object.KindRangeIterator && asRange(x).TakePrivate() {
			m.spareRanges.put(asRange(x))
		} else if x.BoundKind() == object.KindSequenceIterator && asSequenceIterator(x).TakePrivate() {
			m.spareSequences.put(asSequenceIterator(x))
		} else if x.BoundKind() == object.KindStrIterator && (*object.StrIterator)(x.Pointer()).TakePrivate() {
			m.spareStrs.put((*object.StrIterator)(x.Pointer()))
		}
	}
}

// feedCase does a consumer's step for an item that it need not be woken for.
func feedCase() func(m *Machine, kind consumer, item value) bool {
	return func(m *Machine, kind consumer, item value) bool {
		switch kind {
		case sumConsumer:
			total, fits := checked.Add(m.gathered.Int64(), item.Int64())
			if !fits || !item.IsInt() && !item.IsBool() {
				return false
			}
			m.gathered.SetInt64(total)
		case anyConsumer, allConsumer:
			return item.IsBool() && (item.Int64() != 0) == (kind == allConsumer)
		case floatSumConsumer:
			if !item.IsFloat() {
				return false
			}
			m.floatSum.Add(item.Float())
		case minConsumer, maxConsumer:
			switch best := m.gathered; {
			case item.IsInt() && (best.IsNil() || best.IsInt()):
				if best.IsNil() || (item.Int64() < best.Int64()) == (kind == minConsumer) {
					m.gathered.SetInt64(item.Int64())
				}
			case !item.IsFloat() || !best.IsNil() && !best.IsFloat():
				return false
			case best.IsNil() || kind == minConsumer && item.Float() < best.Float() || kind == maxConsumer && item.Float() > best.Float():
				m.gathered = item
			}
		default:
			if !hasRoom(m.gathered) || kind == setConsumer && (item.BoundKind() < object.KindInt || item.BoundKind() > object.KindStr) {
				return false
			}
			push(asList(m.gathered), item)
		}
		return true
	}
}

// callOperands returns the arguments of a call, after its receiver if it has one.
func callOperands() func(f *frame, in *instr) []int32 {
	return func(f *frame, in *instr) []int32 {
		operands := f.unit.operandsOf(in)
		if in.sub&subMethod != 0 && *f.operand(operands[0]) == missing {
			return operands[1:]
		}
		return operands
	}
}

// enterFunction starts a call in child, which must have room. It returns the instruction before the first.
func enterFunction() func(f *frame, in *instr, function *Function, c *code, child *frame, operands []int32) (*frame, *instr, slots) {
	return func(f *frame, in *instr, function *Function, c *code, child *frame, operands []int32) (*frame, *instr, slots) {
		to := f.top
		child.exit, child.room = exitToCall, f.room-c.frameBytes
		f.pc, child.function, child.unit, child.slots, child.top = in, function, function.unit, to, to.skip(c.frameBytes)
		// From here on the frames are read again, which leaves registers for the loops.
		offset := int32(0)
		for _, operand := range operands {
			*to.at(offset) = *f.operand(operand)
			offset += slotSize
		}
		f = f.child
		r, c := f.slots, f.function.code
		for ; offset < c.localBytes; offset += slotSize {
			var initial value
			if absent := c.direct - offset/slotSize; absent > 0 {
				initial = f.function.defaults[len(f.function.defaults)-int(absent)]
			}
			*r.at(offset) = initial
		}
		return f, c.entry.previous(), r
	}
}

// resumeGenerator puts g in f's child, which must exist, and returns where it goes on.
func resumeGenerator() func(m *Machine, f *frame, g *Generator) (*frame, *instr, slots) {
	return func(m *Machine, f *frame, g *Generator) (*frame, *instr, slots) {
		child := f.child
		m.Fuel += int64(g.pc.e)
		g.state, child.room = running, f.room
		child.generator, child.function, child.unit = g, g.function, g.function.unit
		child.slots, child.top = g.slots, f.top
		if g.handled != nil {
			m.setHandled(child, g.handled)
			g.handled = nil
		}
		return child, g.pc, g.slots
	}
}

// suspend leaves f's generator at in, a yield.
func (m *Machine) suspend(f *frame, in *instr) {
	g := f.generator
	m.Fuel -= int64(in.e)
	g.pc, g.state = in, suspended
	if f.handled != nil {
		g.handled, f.handled = f.handled, nil
	}
}

func (r slots) copyFrom(offset int32, values []value) {
	for i, v := range values {
		*r.at(offset + int32(i)*slotSize) = v
	}
}

// startLoopCase gives a loop over a list or a str a spare iterator.
func startLoopCase() func(m *Machine, r slots, in *instr, x value) bool {
	return func(m *Machine, r slots, in *instr, x value) bool {
		if x.BoundKind() == object.KindList && m.spareSequences.count > 0 {
			it := m.spareSequences.pop()
			r.setA(in, it.StartOnList(x))
			it.MarkPrivate()
			return true
		} else if x.BoundKind() == object.KindStr && m.spareStrs.count > 0 {
			it := m.spareStrs.pop()
			r.setA(in, it.Start(asStr(x)))
			it.MarkPrivate()
			return true
		}
		return false
	}
}

// rangeCase is a range for one loop, with a step of 1 or -1.
func rangeCase() func(m *Machine, f *frame, in *instr, operands []int32) bool {
	return func(m *Machine, f *frame, in *instr, operands []int32) bool {
		if uint(len(operands)-1) > 2 || m.spareRanges.count == 0 {
			return false
		}
		start, stop, step := object.Int(0), *f.operand(operands[0]), int64(1)
		if len(operands) > 1 {
			start, stop = stop, *f.operand(operands[1])
		}
		low, high := start.Int64(), stop.Int64()
		if len(operands) > 2 {
			if step, low, high = -1, high, low; *f.operand(operands[2]) != object.Int(-1) {
				return false
			}
		}
		if !start.IsInt() || !stop.IsInt() {
			return false
		}
		it := m.spareRanges.pop()
		f.slots.setA(in, it.Start(start.Int64(), step, uint64(max(low, high)-low)))
		it.MarkPrivate()
		return true
	}
}

// searchCase looks for a character in a short str, or for that or an int in a short list or tuple of its like.
func searchCase() func(container, item value) (found, sure bool) {
	return func(container, item value) (found, sure bool) {
		const short = 16
		var items []value
		switch container.BoundKind() {
		case object.KindStr:
			text := asStr(container).String()
			if item.BoundKind() != object.KindStr || len(asStr(item).String()) != 1 || len(text) > short {
				return false, false
			}
			for i := range len(text) {
				if text[i] == asStr(item).String()[0] {
					return true, true
				}
			}
			return false, true
		case object.KindList:
			items = asList(container).Items
		case object.KindTuple:
			items = asTuple(container).Items()
		}
		if len(items) == 0 || len(items) > short { // a packed list seems empty
			return false, false
		} else if item.BoundKind() == object.KindStr && len(asStr(item).String()) == 1 {
			for _, other := range items {
				if other.BoundKind() != object.KindStr || len(asStr(other).String()) == 1 && asStr(other).String()[0] == asStr(item).String()[0] {
					return true, other.BoundKind() == object.KindStr
				}
			}
			return false, true
		} else if !item.IsInt() {
			return false, false
		}
		for _, other := range items {
			if other == item || !other.IsInt() {
				return true, other.IsInt()
			}
		}
		return false, true
	}
}

// divideCase is the true division of machine numbers that floats hold exactly.
func divideCase() func(r slots, in *instr, x, y value) bool {
	return func(r slots, in *instr, x, y value) bool {
		const exact = 1 << 53
		dividend, divisor := x.Float(), y.Float()
		if x.IsInt() && uint64(x.Int64()+exact) <= 2*exact {
			dividend = float64(x.Int64())
		} else if !x.IsFloat() {
			return false
		}
		if y.IsInt() && uint64(y.Int64()+exact) <= 2*exact {
			divisor = float64(y.Int64())
		} else if !y.IsFloat() {
			return false
		}
		if divisor != 0 {
			r.setA(in, object.Float(dividend/divisor))
		}
		return divisor != 0
	}
}
