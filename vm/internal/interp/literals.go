package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// A literal is a display of constants and of other literals, such as [[1, 2], {"a": 3}]. The loader
// folds it into one opLiteral, and describes it by a node in the table of operands: its form, a
// count, and so many parts. A part is a constant, or else the index of another node.
//
// A literal that is only compared, as in result == [1, 2], is matched against its description and
// never made. That is given up at the first object whose == could run script code or keep an operand.

// The forms of a node.
const (
	listLiteral   = iota
	copiedLiteral // a list of the items of its one part, a tuple
	tupleLiteral
	dictLiteral      // keys and values in turn; the keys are different ints or strs
	namedDictLiteral // likewise, and the keys are all strs
)

// These bound what one instruction makes before it is charged, and the recursion that it takes.
const maxLiteralItems, maxLiteralDepth = 1024, 8

// literal translates a display of the top count entries, if they are all constants or literals.
// An opLiteral has its number of items in e, and its depth in d.
func (tr *translator) literal(form int32, count int) bool {
	first, from := len(tr.stack)-count, len(tr.out)
	in := instr{op: opLiteral, c: int32(len(tr.operands)), d: 1, e: int32(count)}
	for entry := len(tr.stack) - 1; entry >= first; entry-- {
		if tr.stack[entry] < 0 {
			continue
		}
		from--
		inner := &tr.out[from]
		if from < tr.lastFence || inner.op != opLiteral || inner.a != tr.slot(entry) || inner.a != tr.stack[entry] {
			return false
		}
		in.d, in.e = max(in.d, inner.d+1), in.e+inner.e
	}
	if !object.FastPaths || in.d > maxLiteralDepth || in.e > maxLiteralItems {
		return false
	}
	tr.operands = append(tr.operands, form, int32(count))
	inner := tr.out[from:]
	for _, part := range tr.stack[first:] {
		if part >= 0 {
			part, inner = inner[0].c, inner[1:]
		}
		tr.operands = append(tr.operands, part)
	}
	tr.out, tr.stack = tr.out[:from], tr.stack[:first]
	tr.beginInstruction()
	tr.produce(in)
	return true
}

// copiedList translates the three instructions that make a list of many constants.
func (tr *translator) copiedList() bool {
	index, isConstant := tr.peek(1, opcodes.LoadConst)
	depth, extends := tr.peek(2, opcodes.ListExtend)
	if !object.FastPaths || !isConstant || !extends || depth != 1 {
		return false
	}
	c := &tr.program.public.Consts[index]
	if c.Kind != opcodes.ConstTuple || len(c.Items) > maxLiteralItems {
		return false
	}
	tr.pc += 2
	tr.produce(instr{op: opLiteral, c: int32(len(tr.operands)), d: 1, e: int32(len(c.Items))})
	tr.operands = append(tr.operands, copiedLiteral, 1, ^(int32(index) * slotSize))
	return true
}

// literalAt returns the form and the parts of a node.
func (u *unit) literalAt(node int32) (form int32, parts []int32) {
	return u.operands[node], u.operands[node+2:][:u.operands[node+1]]
}

// mayUseUnmade reports whether an operation can do without a literal that comes just before it.
func mayUseUnmade(use op) bool {
	switch use {
	case opJumpEqual, opCompare, opAdd, opMultiply, opMultiplyInt, opStoreSlice:
		return true
	}
	return false
}

// loadLiteral runs opLiteral.
func (m *Machine) loadLiteral(f *frame, in *instr) (*instr, error) {
	if in.flag {
		if next, err := m.useLiteral(f, in); next != nil || err != nil {
			return next, err
		}
	} else if form, parts := f.unit.literalAt(in.c); form == copiedLiteral {
		return m.learn(f, in, (*Machine).copyConstants)
	} else if form == listLiteral && len(parts) == 0 {
		return m.learn(f, in, (*Machine).makeEmptyList)
	}
	return f.finish(in, m.makeLiteral(f.unit, in.c), nil)
}

func (m *Machine) copyConstants(f *frame, in *instr) (*instr, error) {
	return f.finish(in, m.ListOf(asTuple(*f.unit.consts.at(^*element(f.unit.operands, in.c+2))).Items()), nil)
}

func (m *Machine) makeEmptyList(f *frame, in *instr) (*instr, error) {
	return f.finish(in, m.NewOwnList().Value(), nil)
}

// useLiteral runs what follows a literal without making it. It returns nil, and no error, if it cannot.
func (m *Machine) useLiteral(f *frame, in *instr) (*instr, error) {
	if use := in.next(); (use.op == opJumpEqual || use.op == opCompare) && use.c == in.a && in.a >= f.function.code.localBytes {
		operator := opcodes.CompareOp(use.sub)
		if operator != opcodes.Equal && operator != opcodes.NotEqual {
			return nil, nil
		}
		verdict := m.matchLiteral(f.unit, f.slots.b(use), in.c)
		truth := (verdict == alike) == (operator == opcodes.Equal)
		if verdict == unknown {
			return nil, nil
		} else if use.op == opCompare {
			return f.finish(use, object.Bool(truth), nil)
		}
		return m.decide(use, truth, nil)
	}
	switch form, parts := f.unit.literalAt(in.c); {
	case form == copiedLiteral && m.isOnlyRead(f, in, int(in.e)):
		return m.lendCopy(f, in, asTuple(*f.operand(parts[0])).Items())
	case form == listLiteral && m.isOnlyRead(f, in, len(parts)):
		list := m.takeSpareList()
		for _, part := range parts {
			list.Items = append(list.Items, m.makePart(f.unit, part))
		}
		return m.lend(f, in, list)
	}
	return nil, nil
}

// makeLiteral charges after the fact, so nothing that it has made needs holding.
func (m *Machine) makeLiteral(u *unit, node int32) value {
	form, parts := u.literalAt(node)
	var made value
	var items []value
	switch {
	case form == copiedLiteral:
		return m.ListOf(asTuple(*u.consts.at(^parts[0])).Items())
	case form >= dictLiteral:
		return m.makeDictLiteral(u, parts, form == namedDictLiteral)
	case form == tupleLiteral:
		tuple := m.AllocTuple(len(parts))
		made, items = tuple.Value(), tuple.Items()
	case len(parts) == 0:
		return m.NewOwnList().Value()
	default:
		list := m.AllocList(len(parts))
		made, items = list.Value(), list.Items
	}
	for i, part := range parts {
		items[i] = m.makePart(u, part)
	}
	return made
}

func (m *Machine) makePart(u *unit, part int32) value {
	if part < 0 {
		return *u.consts.at(^part)
	}
	return m.makeLiteral(u, part)
}

func (m *Machine) makeDictLiteral(u *unit, parts []int32, hasNames bool) value {
	count := len(parts) / 2
	if count == 0 {
		return m.AllocDict(roomToGrow).Value()
	}
	d := m.AllocDict(count)
	for ; len(parts) > 0; parts = parts[2:] {
		if key, item := *u.consts.at(^parts[0]), m.makePart(u, parts[1]); hasNames {
			d.AddNew(key, item)
		} else {
			_ = d.Set(&m.Thread, key, item) // only a limit can fail, which the meter remembers
		}
	}
	if !hasNames {
		d.SizedFor(&m.Thread, count)
	}
	return d.Value()
}

// likeness is what == gives, as far as that is known without running script code.
type likeness uint8

const (
	unknown likeness = iota
	alike
	unlike
)

func likenessOf(isEqual bool) likeness {
	if isEqual {
		return alike
	}
	return unlike
}

// isPlainData reports whether values of a kind compare by their builtin type's own ==.
func isPlainData(kind object.Kind) bool { return object.KindInt <= kind && kind <= object.KindSet }

var literalKinds = [...]object.Kind{
	listLiteral: object.KindList, copiedLiteral: object.KindList, tupleLiteral: object.KindTuple,
	dictLiteral: object.KindDict, namedDictLiteral: object.KindDict,
}

// matchLiteral compares x with a part, in the order that == would.
func (m *Machine) matchLiteral(u *unit, x value, part int32) likeness {
	if part < 0 {
		return m.matchConstant(x, *u.consts.at(^part), true)
	}
	form, parts := u.literalAt(part)
	kind := x.BoundKind()
	if !isPlainData(kind) || x.IsPackedList() {
		return unknown
	} else if kind != literalKinds[form] {
		return unlike
	}
	m.Spend(len(parts))
	var items []value
	switch kind {
	case object.KindDict:
		return m.matchDict(u, asDict(x), parts)
	case object.KindTuple:
		// Tuples of different lengths still have their items compared.
		if items = asTuple(x).Items(); len(items) != len(parts) {
			return unknown
		}
	default:
		if items = asList(x).Items; form == copiedLiteral {
			return m.matchConstants(items, asTuple(*u.consts.at(^parts[0])).Items(), true)
		} else if len(items) != len(parts) {
			return unlike
		}
	}
	for i, part := range parts {
		if verdict := m.matchLiteral(u, items[i], part); verdict != alike {
			return verdict
		}
	}
	return alike
}

// matchDict knows of no difference but that of size, since == would go by the order of d's keys.
func (m *Machine) matchDict(u *unit, d *object.Dict, parts []int32) likeness {
	if 2*d.Len() != len(parts) {
		return unlike
	}
	for ; len(parts) > 0; parts = parts[2:] {
		if item, sure := d.Peek(*u.consts.at(^parts[0])); !sure || item == nil || m.matchLiteral(u, *item, parts[1]) != alike {
			return unknown
		}
	}
	return alike
}

func (m *Machine) matchConstants(items, constants []value, entersTuples bool) likeness {
	if len(items) != len(constants) {
		return unlike
	}
	m.Spend(len(items) >> 1)
	for i, item := range items {
		if item != constants[i] {
			if verdict := m.matchConstant(item, constants[i], entersTuples); verdict != alike {
				return verdict
			}
		}
	}
	return alike
}

func (m *Machine) matchConstant(x, constant value, entersTuples bool) likeness {
	const maxTupleItems = 32
	switch kind, wanted := x.BoundKind(), constant.BoundKind(); {
	case x == constant:
		return alike
	case !isPlainData(kind) || !isPlainData(wanted):
	case kind == object.KindStr && wanted == kind:
		m.Spend(len(asStr(constant).String()) >> 5)
		return likenessOf(asStr(x).String() == asStr(constant).String())
	case min(kind, wanted) <= object.KindStr:
		isEqual, _ := m.Equal(x, constant) // only a limit can fail, which the meter remembers
		return likenessOf(isEqual)
	case entersTuples && kind == object.KindTuple && wanted == kind:
		if items := asTuple(x).Items(); len(items) == asTuple(constant).Len() && len(items) <= maxTupleItems {
			return m.matchConstants(items, asTuple(constant).Items(), false)
		}
	}
	return unknown
}
