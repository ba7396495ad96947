package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

func (m *Machine) buildTuple(f *frame, in *instr) (*instr, error) {
	if next := m.returnUnpacked(f, in); next != nil {
		return next, nil
	}
	operands := f.operands(in)
	var few [fewValues]value
	switch {
	case object.FastPaths && len(operands) == 2:
		first, second := *f.operand(operands[0]), *f.operand(operands[1])
		if next := m.lookUpPair(f, in, first, second); next != nil {
			return next, nil
		}
		return f.finish(in, m.NewPair(first, second), nil)
	case len(operands) <= len(few):
		return f.finish(in, m.TupleOf(f.fill(few[:], operands)), nil)
	}
	tuple := m.AllocTuple(len(operands))
	f.fill(tuple.Items(), operands)
	return f.finish(in, tuple.Value(), nil)
}

// buildClasses gives the same tuple again for the same classes, as a constant would.
func (m *Machine) buildClasses(f *frame, in *instr) (*instr, error) {
	entry, areSame := f.unit.sites[in.d], true
	for i, operand := range f.operands(in) {
		item := *f.operand(operand)
		if item.BoundKind() != object.KindType {
			return m.buildTuple(f, in)
		}
		areSame = areSame && entry != nil && asTuple(entry.Value).At(i) == item
	}
	if entry == nil || !areSame {
		if entry == nil {
			entry = m.remember(f, in, nil, object.Plan{})
		}
		tuple := m.AllocTuple(int(in.e))
		f.fill(tuple.Items(), f.operands(in))
		entry.Value = tuple.Value()
	}
	return f.finish(in, entry.Value, nil)
}

func (m *Machine) buildList(f *frame, in *instr) (*instr, error) {
	if m.isOnlyRead(f, in, int(in.e)) {
		list := m.takeSpareList()
		list.Items = f.fill(list.Items, f.operands(in))
		return m.lend(f, in, list)
	}
	list := m.AllocList(int(in.e + in.d))
	list.Items = f.fill(list.Items, f.operands(in))
	return f.finish(in, list.Value(), nil)
}

// lookUpPair runs the (x, y) in table or table[x, y] that follows, without
// making the tuple. It returns nil if something else follows.
func (m *Machine) lookUpPair(f *frame, in *instr, first, second value) *instr {
	use := in.next()
	switch {
	case in.a < f.function.code.localBytes:
	case use.op == opJumpIn && use.b == in.a:
		if item, sure := m.PeekPair(*f.operand(use.c), first, second); sure && item.IsNil() == use.flag {
			return use.next()
		} else if sure {
			m.Fuel -= int64(use.d)
			return use.target()
		}
	case use.op == opLoadItem && use.c == in.a && f.slots.at(use.b).BoundKind() == object.KindDict:
		if item, sure := m.PeekPair(*f.slots.at(use.b), first, second); sure && !item.IsNil() {
			*f.slots.at(use.a) = item
			return use.next()
		}
	}
	return nil
}

func (m *Machine) buildDict(f *frame, in *instr) (*instr, error) {
	d := m.AllocDict(int(in.e/2 + in.d))
	for operands := f.operands(in); len(operands) >= 2; operands = operands[2:] {
		if key, item := *f.operand(operands[0]), *f.operand(operands[1]); in.sub == subNewKeys {
			d.AddNew(key, item)
		} else if err := d.Set(&m.Thread, key, item); err != nil {
			return nil, err
		}
	}
	if in.sub != subNewKeys {
		d.SizedFor(&m.Thread, int(in.e/2))
	}
	return f.finish(in, d.Value(), nil)
}

func (m *Machine) postponeDict(f *frame, in *instr) (*instr, error) {
	return f.finish(in, missing, nil)
}

// dictFor returns the dict in a slot that source is to be merged into, which opPendingDict may have postponed.
func (m *Machine) dictFor(slot *value, source value) *object.Dict {
	if *slot == missing {
		room := 0
		if d := source.ExactDict(); d != nil {
			room = d.RoomForCopy(1)
		}
		*slot = m.AllocDict(room).Value()
	}
	return slot.ExactDict()
}

func (m *Machine) updateDict(f *frame, in *instr) (*instr, error) {
	source := *f.slots.at(in.a)
	d := m.dictFor(f.slots.at(in.a-in.c*slotSize), source)
	if d == nil {
		return nil, m.malformed("the display is of another type")
	}
	isMapping, err := m.UpdateFromMapping(d, source)
	if !isMapping {
		return nil, m.TypeErrorf("'%s' object is not a mapping", source.TypeName())
	}
	return in.next(), err
}

func (m *Machine) buildString(f *frame, in *instr) (*instr, error) {
	operands, size, length := f.operands(in), 0, 0
	for _, operand := range operands {
		part := *f.operand(operand)
		if part.BoundKind() != object.KindStr {
			return nil, m.malformed("a part of a string is not exactly a str")
		}
		size, length = size+len(asStr(part).String()), length+asStr(part).Len()
	}
	s, buffer, err := m.ReserveStr(size, length)
	if err != nil {
		return nil, err
	}
	at := 0
	for _, operand := range operands {
		text := asStr(*f.operand(operand)).String()
		if len(text) == 1 {
			buffer[at] = text[0]
		} else {
			copy(buffer[at:], text)
		}
		at += len(text)
	}
	return f.finish(in, s.Value(), nil)
}

func (m *Machine) format(f *frame, in *instr) (*instr, error) {
	v, spec := *f.operand(in.b), object.EmptyStr.ExactStr()
	if in.sub&opcodes.FormatWithSpec != 0 {
		if spec = f.operand(in.c).AsStr(); spec == nil {
			return nil, m.malformed("the format spec is not a str")
		}
	}
	if object.FastPaths && in.sub == 0 && v.IsInt() {
		return f.finish(in, m.IntText(v.Int64()), nil)
	}
	var text *object.Str
	var err error
	switch opcodes.Conversion(in.sub &^ opcodes.FormatWithSpec) {
	case opcodes.ConvertStr:
		text, err = m.ToStr(v)
	case opcodes.ConvertRepr:
		text, err = m.Repr(v)
	case opcodes.ConvertASCII:
		text, err = m.ASCII(v)
	}
	if text != nil {
		v = m.Hold(text.Value())
	}
	if err == nil {
		text, err = m.Format(v, spec)
	}
	if err != nil {
		return nil, err
	}
	return f.finish(in, text.Value(), nil)
}

func (m *Machine) addToDisplay(f *frame, in *instr) (*instr, error) {
	switch display, item := *f.slots.at(in.c), *f.operand(in.b); {
	case in.op == opListAppend && display.Kind() == object.KindList && in.flag:
		return in.next(), m.AppendFromLoop(display, item, *f.slots.at(in.next().b))
	case in.op == opListAppend && display.Kind() == object.KindList:
		return in.next(), m.AppendTo(display, item)
	case in.op == opSetAdd && display.IsExactSet():
		return in.next(), display.AsSet().Add(&m.Thread, item)
	case in.op == opDictSet && display.Kind() == object.KindDict:
		return in.next(), asDict(display).Set(&m.Thread, item, *f.operand(in.a))
	}
	return nil, m.malformed("the display is of another type")
}

func (m *Machine) unpack(f *frame, in *instr) (*instr, error) {
	items, err := m.Unpack(*f.slots.at(in.b), int(in.e))
	if err != nil {
		return nil, err
	}
	for i, target := range f.operands(in) {
		*f.slots.at(target) = items[i]
	}
	return in.next(), nil
}
