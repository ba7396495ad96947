package interp

import (
	"math"

	"github.com/capy/capy/vm/internal/object"
)

// loadItem runs the subscripts that the dispatch loop does not.
//
//go:noinline
func (m *Machine) loadItem(f *frame, in *instr) (*instr, error) {
	container, key := *f.slots.at(in.b), object.Int64(int64(in.c))
	if in.op != opLoadItemInt {
		key = *f.operand(in.c)
	}
	switch kind := container.BoundKind(); {
	case !object.FastPaths:
	case kind == object.KindDict:
		item, err := asDict(container).Get(&m.Thread, key)
		if item.IsNil() && err == nil {
			err = m.MissingKey(container, key)
		}
		return f.finish(in, item, err)
	case kind == object.KindStr:
		if i, ok := object.FitIndex(int(key.Int64()), asStr(container).Len()); ok && key.IsInt() {
			return f.finish(in, m.CharAt(asStr(container), i), nil)
		}
	case kind == object.KindInstance:
		if d := container.PlainDict(); d != nil && in.op != opLoadItem { // the dispatch loop has tried that one
			if place, sure := d.Peek(key); sure && place != nil {
				return f.finish(in, *place, nil)
			}
		} else if method := m.ItemOverload(container); canOverload(method) {
			return m.enterOverload(method, container, key, exitToCall)
		}
	case kind == object.KindOther:
		if data, ok := container.ExactBuffer(); ok && key.IsInt() && uint64(key.Int64()) < uint64(len(data)) {
			return f.finish(in, object.Int(int(data[key.Int64()])), nil)
		}
	}
	item, err := m.GetItem(container, key)
	return f.finish(in, item, err)
}

// loadKey is loadItem for a constant key. It notes where a dict has that, since
// the next dict that comes this way is likely to be a record of the same kind.
func (m *Machine) loadKey(f *frame, in *instr) (*instr, error) {
	d := f.slots.at(in.b).ExactDict()
	if d == nil {
		return m.loadItem(f, in)
	}
	at := d.PeekPosition(*f.operand(in.c))
	if at < 0 {
		return m.loadItem(f, in)
	}
	entry := f.unit.sites[in.d]
	if entry == nil {
		entry = m.remember(f, in, nil, object.Plan{})
	}
	key, item := d.EntryAt(at)
	entry.Index, entry.Value = int32(at), key
	return f.finish(in, item, nil)
}

func (m *Machine) storeItem(f *frame, in *instr) (*instr, error) {
	container, key, item := *f.slots.at(in.b), *f.slots.at(in.c), *f.slots.at(in.a)
	if d := container.PlainDict(); object.FastPaths && d != nil {
		return in.next(), d.Set(&m.Thread, key, item)
	}
	if array, ok := container.Object().(*object.ByteArray); object.FastPaths && ok && key.IsInt() && item.IsInt() &&
		uint64(key.Int64()) < uint64(len(array.Content)) && uint64(item.Int64()) <= math.MaxUint8 {
		array.Content[key.Int64()] = byte(item.Int64())
		return in.next(), nil
	}
	return in.next(), m.SetItem(container, key, item)
}

func (m *Machine) loadSlice(f *frame, in *instr) (*instr, error) {
	switch sequence := f.operand(f.operands(in)[0]); {
	case object.FastPaths && sequence.BoundKind() == object.KindStr:
		return m.learn(f, in, (*Machine).sliceStr)
	case object.FastPaths && sequence.BoundKind() == object.KindList:
		return m.learn(f, in, (*Machine).sliceList)
	}
	return m.sliceAny(f, in)
}

func (m *Machine) sliceStr(f *frame, in *instr) (*instr, error) {
	operands := (*[4]int32)(f.operands(in))
	text := *f.operand(operands[0])
	if text.BoundKind() != object.KindStr {
		return m.unlearn(f, in)
	}
	if part := m.QuickSlice(asStr(text), *f.operand(operands[1]), *f.operand(operands[2]), *f.operand(operands[3])); !part.IsNil() {
		return f.finish(in, part, nil)
	}
	return m.sliceAny(f, in)
}

func (m *Machine) sliceList(f *frame, in *instr) (*instr, error) {
	operands := (*[4]int32)(f.operands(in))
	list, start, stop := *f.operand(operands[0]), *f.operand(operands[1]), *f.operand(operands[2])
	if list.BoundKind() != object.KindList {
		return m.unlearn(f, in)
	}
	if !list.IsPackedList() && f.operand(operands[3]).IsNone() && isPlainBound(start) && isPlainBound(stop) {
		if next, err := m.useSlice(f, in, asList(list).Items, start, stop); next != nil || err != nil {
			return next, err
		}
	}
	return m.sliceAny(f, in)
}

func (m *Machine) sliceAny(f *frame, in *instr) (*instr, error) {
	operands := f.operands(in)
	sequence, start, stop, step := *f.operand(operands[0]), *f.operand(operands[1]), *f.operand(operands[2]), *f.operand(operands[3])
	result, done, err := m.SliceOf(sequence, start, stop, step)
	if !done && err == nil {
		result, err = m.GetItem(sequence, m.New(&object.Slice{Start: start, Stop: stop, Step: step}))
	}
	return f.finish(in, result, err)
}

func isPlainBound(bound value) bool { return bound.IsInt() || bound.IsNone() }

// storeSlice runs opStoreSlice. A list reads plain bounds before it does anything else, so one slice object serves them all.
func (m *Machine) storeSlice(f *frame, in *instr) (*instr, error) {
	operands := f.operands(in)
	source, sequence := *f.operand(operands[0]), *f.operand(operands[1])
	parts := object.Slice{Start: *f.operand(operands[2]), Stop: *f.operand(operands[3]), Step: *f.operand(operands[4])}
	if sequence.BoundKind() != object.KindList || !isPlainBound(parts.Start) || !isPlainBound(parts.Stop) || !isPlainBound(parts.Step) {
		return in.next(), m.SetItem(sequence, m.New(new(parts)), source)
	}
	if m.spareSlice == nil {
		m.spareSlice = m.New(new(object.Slice)).AsSlice()
	}
	*m.spareSlice = parts
	return in.next(), m.SetItem(sequence, object.Ref(m.spareSlice), source)
}

// projects reports whether code only returns an item of its one parameter, as a sort's key often does.
func projects(c *code, body []instr) bool {
	return object.FastPaths && c.direct == 1 && len(body) >= 2 && body[0].op == opLoadItemInt && body[0].b == 0 &&
		body[1].op == opReturn && body[1].b == body[0].a
}

// project calls code that projects without a frame. It returns Nil unless x is a list or a tuple that has the item.
func (m *Machine) project(c *code, x value) value {
	items, _ := x.UnpackedItems()
	at, exists := object.FitIndex(int(c.entry.c), len(items))
	if !exists {
		return object.Nil
	}
	m.Fuel -= int64(c.entry.next().e)
	return items[at]
}
