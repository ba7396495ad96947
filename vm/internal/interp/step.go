package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// step runs an instruction that the dispatch loop has no direct call for. Like
// every function that the loop calls, it returns the next instruction of
// m.frame, which it may have changed.
//
//go:noinline
func (m *Machine) step(f *frame, in *instr) (*instr, error) {
	var result value
	var err error
	switch in.op {
	case opCheck, opLoadCell:
		return nil, m.unbound(f, in.b)
	case opStoreCell:
		return nil, m.malformed("the local is not a cell")
	case opLoadGlobal:
		return m.loadGlobal(f, in)
	case opStoreGlobal:
		return m.storeGlobal(f, in)
	case opStoreAttr:
		return m.storeAttr(f, in)
	case opSuperMethod:
		return m.superMethod(f, in)
	case opLoadSlice:
		return m.loadSlice(f, in)
	case opCallKeywords:
		return m.call(f, in)
	case opReturn:
		return m.leave(f, in)
	case opFinish:
		return m.finishGenerator(f, in), nil
	case opDelegate:
		return m.startDelegate(f, in)
	case opSend:
		return m.send(f, in)
	case opEndFor:
		return in.next(), m.closeOwned(*f.slots.at(in.b))
	case opUnpack:
		return m.unpack(f, in)
	case opListAppend, opSetAdd, opDictSet:
		return in.next(), m.addToDisplay(f, in)
	case opCount:
		f.unit.program.counters[in.c].runs++
		return in.next(), nil
	case opStack:
		if public := opcodes.Op(in.sub); opcodes.GetAIter <= public && public <= opcodes.WithExit {
			return in.next(), m.handleErrors(f, public, in.c, f.slots.view(in.a, in.e))
		}
		return m.onStack(f, in)
	case opUnary:
		result, err = m.unary(opcodes.UnaryOp(in.sub), *f.slots.at(in.b))
	case opBuildList:
		list := m.AllocList(int(in.e))
		f.fill(list.Items, in)
		result = list.Value()
	case opBuildDict:
		result, err = m.buildDict(f, in)
	case opBuildString:
		result, err = m.buildString(f, in)
	case opFormat:
		result, err = m.format(f, in)
	}
	return f.finish(in, result, err)
}

func (f *frame) fill(items []value, in *instr) {
	for i, operand := range f.operands(in) {
		items[i] = *f.operand(operand)
	}
}

//go:noinline
func (m *Machine) buildTuple(f *frame, in *instr) *instr {
	if operands := f.operands(in); len(operands) == 2 {
		first, second := *f.operand(operands[0]), *f.operand(operands[1])
		if next := m.lookUpPair(f, in, first, second); next != nil {
			return next
		}
		*f.slots.at(in.a) = m.NewPair(first, second)
		return in.next()
	}
	tuple := m.AllocTuple(int(in.e))
	f.fill(tuple.Items(), in)
	*f.slots.at(in.a) = tuple.Value()
	return in.next()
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

func (m *Machine) buildDict(f *frame, in *instr) (value, error) {
	d := m.AllocDict(int(in.e) / 2)
	for operands := f.operands(in); len(operands) >= 2; operands = operands[2:] {
		if key, item := *f.operand(operands[0]), *f.operand(operands[1]); in.sub == subNewKeys {
			d.AddNew(key, item)
		} else if err := d.Set(&m.Thread, key, item); err != nil {
			return object.Nil, err
		}
	}
	return d.Value(), nil
}

func (m *Machine) buildString(f *frame, in *instr) (value, error) {
	operands, size, length := f.operands(in), 0, 0
	for _, operand := range operands {
		part := *f.operand(operand)
		if part.BoundKind() != object.KindStr {
			return object.Nil, m.malformed("a part of a string is not exactly a str")
		}
		size, length = size+len(asStr(part).String()), length+asStr(part).Len()
	}
	s, buffer, err := m.ReserveStr(size, length)
	if err != nil {
		return object.Nil, err
	}
	for _, operand := range operands {
		if text := asStr(*f.operand(operand)).String(); len(text) == 1 {
			buffer[0], buffer = text[0], buffer[1:]
		} else {
			buffer = buffer[copy(buffer, text):]
		}
	}
	return s.Value(), nil
}

func (m *Machine) format(f *frame, in *instr) (value, error) {
	v, spec := *f.operand(in.b), object.EmptyStr.ExactStr()
	if in.sub&opcodes.FormatWithSpec != 0 {
		if spec = f.operand(in.c).AsStr(); spec == nil {
			return object.Nil, m.malformed("the format spec is not a str")
		}
	}
	if in.sub == 0 && v.BoundKind() == object.KindStr {
		return v, nil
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
		return object.Nil, err
	}
	return text.Value(), nil
}

func (m *Machine) addToDisplay(f *frame, in *instr) error {
	switch display, item := *f.slots.at(in.c), *f.operand(in.b); {
	case in.op == opListAppend && display.Kind() == object.KindList:
		return asList(display).Append(&m.Thread, item)
	case in.op == opSetAdd && display.Type() == object.SetType:
		return display.AsSet().Add(&m.Thread, item)
	case in.op == opDictSet && display.Kind() == object.KindDict:
		return asDict(display).Set(&m.Thread, item, *f.operand(in.a))
	}
	return m.malformed("the display is of another type")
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
