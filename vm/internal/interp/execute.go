package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/object"
)

// needsLoop reports whether the dispatch loop has the only code for in. Its other
// cases are fast paths, which the twin leaves to their handlers.
func needsLoop(f *frame, in *instr) bool {
	switch in.op {
	case opMove, opConst, opSwap, opCheck, opUnbind, opCheckpoint, opLoadClosure, opLoadCell, opStoreCell,
		opJump, opJumpNone, opJumpIs, opJumpFound, opYield, opReturn:
		return true
	case opForLoop, opSend:
		return f.slots.b(in).BoundKind() == object.KindGenerator // a handler would resume it on the Go stack
	}
	return false
}

// execute runs m.frame from in until the frame that Go code entered returns or
// yields.
//
// Go keeps nothing in registers across a call. So each case either does its work
// without one, or falls out to its handler, after which settle loads everything
// afresh: no variable is live across a call, and the common cases spill nothing.
// What it calls is marked noinline, or profile-guided inlining would undo that.
// Go inlines almost nothing into a function of 5,000 syntax nodes, so a longer case
// goes in inlined.go, where its nodes do not count.
//
// Operations are charged by position, so code that does not jump pays nothing as it goes. Leaving
// a frame pays for every public instruction from the start of the code to that point, as if each
// had run once. Jumps correct that sum: a jump back pays for the instructions that will be
// repeated, and a jump forward is refunded those that it skips. Every loop has a jump back, so
// none can run without paying.
//
//nolint:gocyclo,funlen,maintidx // one function, so that dispatch is a jump table
func (m *Machine) execute(in *instr) (value, error) {
	var (
		f        = m.frame
		r        = f.slots
		err      error
		entry    *cacheEntry
		operands []int32
	)
	// At the top of the loop, in is the instruction before the one to run.
	for in = in.previous(); ; {
		in = in.next()
		if !object.FastPaths && !needsLoop(f, in) {
			goto slow
		}
		switch in.op {
		case opMove:
			r.setA(in, r.b(in))
			continue
		case opConst:
			r.setA(in, *f.unit.consts.at(^in.b))
			continue
		case opSwap:
			*r.at(in.a), *r.at(in.b) = r.b(in), *r.at(in.a)
			continue
		case opCheck:
			if !r.at(in.b).IsNil() {
				continue
			}
		case opUnbind:
			r.setA(in, value{})
			continue
		case opCheckpoint:
			if m.passes(f, in) {
				continue
			}
		case opLoadClosure:
			r.copyFrom(in.a, f.function.closure)
			continue
		case opLoadGlobal:
			if g := f.unit.global(in); g != nil && !g.value.IsNil() {
				r.setA(in, g.value)
				goto loadedCallee
			}
		case opStoreGlobal:
			if g := f.unit.global(in); g != nil && g.isBound {
				g.value = r.b(in)
				continue
			}
		case opLoadCell:
			if cell := r.b(in); !cell.IsNil() && cell.BoundKind() == object.KindCell {
				if content := (*object.Cell)(cell.Pointer()).Content; !content.IsNil() {
					r.setA(in, content)
					continue
				}
			}
		case opStoreCell:
			if cell := r.c(in); !cell.IsNil() && cell.BoundKind() == object.KindCell {
				(*object.Cell)(cell.Pointer()).Content = r.b(in)
				continue
			}

		case opAdd:
			x, y := r.b(in), r.c(in)
			if x.IsInt() && y.IsInt() {
				if sum := x.Int64() + y.Int64(); (sum^x.Int64())&(sum^y.Int64()) >= 0 {
					r.setA(in, object.Int64(sum))
					continue
				}
			} else if x.IsFloat() && y.IsFloat() {
				r.setA(in, object.Float(x.Float()+y.Float()))
				continue
			}
			goto mixed
		case opSubtract:
			x, y := r.b(in), r.c(in)
			if x.IsInt() && y.IsInt() {
				if difference := x.Int64() - y.Int64(); (x.Int64()^y.Int64())&(x.Int64()^difference) >= 0 {
					r.setA(in, object.Int64(difference))
					continue
				}
			} else if x.IsFloat() && y.IsFloat() {
				r.setA(in, object.Float(x.Float()-y.Float()))
				continue
			}
			goto mixed
		case opMultiply:
			x, y := r.b(in), r.c(in)
			if x.IsInt() && y.IsInt() {
				if product, fits := checked.Mul(x.Int64(), y.Int64()); fits {
					r.setA(in, object.Int64(product))
					continue
				}
			} else if x.IsFloat() && y.IsFloat() {
				r.setA(in, object.Float(x.Float()*y.Float()))
				continue
			}
			goto mixed
		case opDivide:
			if divideCase()(r, in, r.b(in), r.c(in)) {
				continue
			}
		case opFloorDivide:
			if x, y := r.b(in), r.c(in); x.IsInt() && y.IsInt() && y.Int64() > 0 {
				r.setA(in, floorDivide(x.Int64(), y.Int64()))
				continue
			}
		case opModulo:
			if x, y := r.b(in), r.c(in); x.IsInt() && y.IsInt() && y.Int64() > 0 {
				r.setA(in, modulo(x.Int64(), y.Int64()))
				continue
			}
		case opAnd:
			if x, y := r.b(in), r.c(in); x.IsInt() && y.IsInt() {
				r.setA(in, object.Int64(x.Int64()&y.Int64()))
				continue
			}
		case opOr:
			if x, y := r.b(in), r.c(in); x.IsInt() && y.IsInt() {
				r.setA(in, object.Int64(x.Int64()|y.Int64()))
				continue
			}
		case opXor:
			if x, y := r.b(in), r.c(in); x.IsInt() && y.IsInt() {
				r.setA(in, object.Int64(x.Int64()^y.Int64()))
				continue
			}
		case opShiftLeft:
			if x, y := r.b(in), r.c(in); x.IsInt() && y.IsInt() && uint64(y.Int64()) < 64 {
				if by := y.Int64() & 63; x.Int64()<<by>>by == x.Int64() {
					r.setA(in, object.Int64(x.Int64()<<by))
					continue
				}
			}
		case opShiftRight:
			if x, y := r.b(in), r.c(in); x.IsInt() && y.IsInt() && uint64(y.Int64()) < 64 {
				r.setA(in, object.Int64(x.Int64()>>(y.Int64()&63)))
				continue
			}
		case opAppendStr:
			if appendCharCase()(r.b(in), r.c(in)) {
				continue
			}
		case opShare:
			r.at(in.b).Share()
			continue
		case opAddInt:
			if x := r.b(in); x.IsInt() {
				if sum := x.Int64() + int64(in.c); (sum^x.Int64())&(sum^int64(in.c)) >= 0 {
					r.setA(in, object.Int64(sum))
					continue
				}
			} else if x.IsFloat() {
				r.setA(in, object.Float(x.Float()+float64(in.c)))
				continue
			}
		case opMultiplyInt:
			if x := r.b(in); x.IsInt() {
				if product, fits := checked.Mul(x.Int64(), int64(in.c)); fits {
					r.setA(in, object.Int64(product))
					continue
				}
			} else if x.IsFloat() {
				r.setA(in, object.Float(x.Float()*float64(in.c)))
				continue
			}
		case opFloorDivideInt:
			if x := r.b(in); x.IsInt() {
				r.setA(in, floorDivide(x.Int64(), int64(in.c)))
				continue
			}
		case opModuloInt:
			if x := r.b(in); x.IsInt() {
				r.setA(in, modulo(x.Int64(), int64(in.c)))
				continue
			}
		case opAndInt:
			if x := r.b(in); x.IsInt() {
				r.setA(in, object.Int64(x.Int64()&int64(in.c)))
				continue
			}
		case opShiftRightInt:
			if x := r.b(in); x.IsInt() {
				r.setA(in, object.Int64(x.Int64()>>(in.c&63)))
				continue
			}
		case opUnary:
			if unaryCase()(r, in, r.b(in)) {
				continue
			}
		case opCompare:
			if x, y := r.b(in), r.c(in); x.IsInt() && y.IsInt() && opcodes.CompareOp(in.sub) < opcodes.Is {
				r.setA(in, object.Bool(compareInts(in.sub, x.Int64(), y.Int64())))
				continue
			} else if opcodes.CompareOp(in.sub) < opcodes.Is {
				goto order
			}

		case opJump:
			goto jump
		case opJumpTruth:
			x := r.b(in)
			truth := x.Int64() != 0
			if !x.IsBool() && !x.IsInt() {
				var sure bool
				if truth, sure = object.TruthCase()(x); !sure {
					goto slow
				}
			}
			if truth == in.flag {
				goto jump
			}
			continue
		case opJumpNone:
			if r.at(in.b).IsNone() == in.flag {
				goto jump
			}
			continue
		case opJumpIs:
			if (r.b(in) == r.c(in)) == in.flag {
				goto jump
			}
			continue
		case opJumpLess:
			if x, y := r.b(in), r.c(in); x.IsInt() && y.IsInt() {
				if (x.Int64() < y.Int64()) == in.flag {
					goto jump
				}
				continue
			} else if x.IsFloat() && y.IsFloat() {
				if (x.Float() < y.Float()) == in.flag {
					goto jump
				}
				continue
			}
			goto order
		case opJumpLessEqual:
			if x, y := r.b(in), r.c(in); x.IsInt() && y.IsInt() {
				if (x.Int64() <= y.Int64()) == in.flag {
					goto jump
				}
				continue
			}
			goto order
		case opJumpEqual:
			if x, y := r.b(in), r.c(in); x.IsInt() && y.IsInt() || x.IsBool() && y.IsBool() {
				if (x.Int64() == y.Int64()) == in.flag {
					goto jump
				}
				continue
			} else if x.BoundKind() == object.KindStr && y.BoundKind() == object.KindStr {
				// Most strings are told apart, or found to be the same, at a glance.
				a, b := asStr(x).String(), asStr(y).String()
				if same := x == y; same || len(a) != len(b) || len(a) > 0 && a[0] != b[0] {
					if same == in.flag {
						goto jump
					}
					continue
				}
			}
			goto order
		case opJumpLessInt:
			if x := r.b(in); x.IsInt() {
				if (x.Int64() < int64(in.c)) == in.flag {
					goto jump
				}
				continue
			} else if x.IsFloat() && (x.Float() < float64(in.e) || x.Float() > float64(in.e)) {
				if (x.Float() < float64(in.e)) == in.flag {
					goto jump
				}
				continue
			}
		case opJumpEqualInt:
			if x := r.b(in); x.IsInt() {
				if (x.Int64() == int64(in.c)) == in.flag {
					goto jump
				}
				continue
			} else if x.IsFloat() {
				if (x.Float() == float64(in.c)) == in.flag {
					goto jump
				}
				continue
			}
		case opJumpIn:
			var found, sure bool
			f.pc, m.frame = in, f
			if container := *f.operand(in.c); container.BoundKind() == object.KindSet {
				found, sure = (*object.Set)(container.Pointer()).Peek(*f.operand(in.b))
			} else if d := container.PlainDict(); d != nil {
				var place *value
				place, sure = d.Peek(*f.operand(in.b))
				found = place != nil
			} else {
				found, sure = searchCase()(container, *f.operand(in.b))
			}
			f = m.frame
			if in, r = f.pc, f.slots; !sure {
				goto slow
			} else if found == in.flag {
				goto jump
			}
			continue
		case opJumpFound:
			if r.b(in) != missing {
				goto jump
			}
			continue

		case opGetIter:
			if x := r.b(in); object.KindRangeIterator <= x.BoundKind() && x.BoundKind() <= object.KindEnumerator {
				r.setA(in, x)
				continue
			} else if in.sub == subLoopOwned && startLoopCase()(m, r, in, x) {
				continue
			}
		case opForLoop:
			switch x := r.b(in); x.BoundKind() {
			case object.KindRangeIterator:
				it := asRange(x)
				if it.Left == 0 {
					if it.TakePrivate() {
						m.spareRanges.put(it)
					}
					continue
				}
				*r.at(in.c) = object.Int64(it.Current)
				it.Left--
				it.Current += it.Step
				goto jump
			case object.KindSequenceIterator:
				it := asSequenceIterator(x)
				if items := *it.Items; uint(it.Index) < uint(len(items)) {
					*r.at(in.c) = items[it.Index]
					it.Index++
					goto jump
				}
				if it.HasPacked() {
					*r.at(in.c) = it.TakePacked()
					goto jump
				}
				if it.Finish(); it.TakePrivate() {
					m.spareSequences.put(it)
				}
				continue
			case object.KindEnumerator:
				if it := asEnumerator(x).Sequence(); it != nil && in.flag {
					item := it.Take()
					if item.IsNil() && it.HasPacked() {
						item = it.TakePacked()
					}
					if !item.IsNil() {
						m.Fuel -= int64(in.d)
						in = in.target()
						operands = f.unit.operandsOf(in)
						*r.at(operands[0]) = asEnumerator(x).TakeCount()
						*r.at(operands[1]) = item
						goto stepped
					}
				}
			case object.KindStrIterator:
				if c, ok := (*object.StrIterator)(x.Pointer()).NextASCII(); ok {
					*r.at(in.c) = object.ASCIIChar(c)
					goto jump
				} else if (*object.StrIterator)(x.Pointer()).Remaining() == 0 {
					keepSpare()(m, x)
					continue
				}
			case object.KindDictIterator:
				if it := (*object.DictIterator)(x.Pointer()); it.IsPlain() && in.flag == (it.Part() == object.DictItems) {
					halves := it.TakePlain()
					if !in.flag {
						*r.at(in.c) = halves[it.Part()&1]
						goto jump
					}
					m.Fuel -= int64(in.d)
					in = in.target()
					*r.at(*element(f.unit.operands, in.c)) = halves[0]
					*r.at(*element(f.unit.operands, in.c+1)) = halves[1]
					goto stepped
				}
			case object.KindGenerator:
				if g := asGenerator(x); g.state <= suspended && f.child != nil {
					*g.slots.at(g.pc.a) = object.None
					f.child.exit = exitToLoop
					goto resume
				}
			}
		case opSend:
			if x := r.b(in); x.BoundKind() == object.KindGenerator {
				g, sent := asGenerator(x), r.c(in)
				if (g.state == suspended || g.state == created && sent.IsNone()) && f.child != nil {
					*g.slots.at(g.pc.a) = sent
					f.child.exit = exitToSend
					goto resume
				}
			}
		case opYield:
			yielded := r.b(in)
			if kind := f.generator.consumer; kind != noConsumer && feedCase()(m, kind, yielded) {
				r.setA(in, object.None)
				continue
			}
			m.suspend(f, in)
			exit := f.exit
			if exit == exitToGo {
				return yielded, nil
			}
			f = f.parent
			in, r = f.pc, f.slots
			*r.at(in.c) = yielded
			if exit == exitToLoop {
				goto jump
			}
			continue
		case opEndFor:
			x := r.b(in)
			if keepSpare()(m, x); x.BoundKind() != object.KindGenerator && x.BoundKind() != object.KindEnumerator {
				continue
			}

		case opLoadItem, opLoadItemInt:
			i := int64(in.c)
			if in.op == opLoadItem {
				key := r.c(in)
				if i = key.Int64(); !key.IsInt() {
					goto item
				}
			}
			x := r.b(in)
			if x.BoundKind() == object.KindList {
				if items := asList(x).Items; uint64(i) < uint64(len(items)) {
					r.setA(in, items[i])
					continue
				}
			}
			if loadItemCase()(r, in, x, i) {
				continue
			}
			goto item
		case opLoadKey:
			if x := r.b(in); x.BoundKind() == object.KindDict && f.unit.site(in) != nil {
				if place := asDict(x).PlaceAt(f.unit.site(in).Index, f.unit.site(in).Value); place != nil {
					r.setA(in, *place)
					continue
				}
			}
		case opStoreItem:
			if x, key := r.b(in), r.c(in); x.BoundKind() == object.KindList && key.IsInt() {
				items, i := asList(x).Items, key.Int64()
				if i += i >> 63 & int64(len(items)); uint64(i) < uint64(len(items)) {
					items[i] = *r.at(in.a)
					continue
				} else if storePackedCase()(x, i, r.at(in.a)) {
					continue
				}
			}

		// A cache entry is made only after its name has passed the gate, and
		// belongs to one run, so a hit has been checked against this policy.
		case opLoadAttr:
			if loadAttrCase()(r, in, r.b(in), f.unit.site(in)) {
				continue
			}
		case opLoadMethod:
			x := r.b(in)
			if entry = f.unit.site(in); entry != nil && entry.onChar != nil && x.BoundKind() == object.KindStr && len(asStr(x).String()) == 1 {
				in = in.next()
				r.setA(in, entry.onChar[asStr(x).String()[0]&0x7F])
				continue
			}
			for shape := object.QuickShape()(x); entry != nil && entry.shape != shape; {
				entry = entry.next
			}
			if entry != nil && (entry.Access == object.AccessMethod || entry.Access == object.AccessValue) {
				if entry.Access == object.AccessValue {
					x = missing
				}
				*r.at(in.a + slotSize) = x
				r.setA(in, entry.Value)
				goto loadedCallee
			}
		case opStoreAttr:
			if x := r.b(in); x.BoundKind() == object.KindInstance {
				instance := asInstance(x)
				for entry = f.unit.site(in); entry != nil && entry.shape != instance.Shape(); {
					entry = entry.next
				}
				if entry != nil && (entry.Access == object.AccessSlot ||
					entry.Access == object.AccessNewSlot && instance.Extend(entry.Next)) {
					*instance.Slot(entry.Index) = *r.at(in.a)
					continue
				}
			}

		case opFormat:
			if in.sub == 0 && in.b >= 0 && r.b(in).BoundKind() == object.KindStr {
				r.setA(in, r.b(in))
				continue
			}
		case opUnpack:
			if unpackCase()(f, r, in) {
				continue
			}
		case opListAppend:
			if x := r.c(in); hasRoom(x) {
				push(asList(x), r.b(in))
				continue
			} else if appendPackedCase()(x, r.at(in.b)) {
				continue
			}

		case opCall:
			goto enter
		case opReturn:
			var result value
			if in.b >= 0 {
				result = r.b(in)
			} else {
				result = *f.unit.consts.at(^in.b)
			}
			if f.exit != exitToCall {
				if f.exit == exitToGo && f != m.repetition.frame {
					m.Fuel -= int64(in.e)
					return result, nil
				}
				if f.exit != exitToConstructor || !result.IsNone() {
					break
				}
				result = f.made
			}
			m.Fuel -= int64(in.e)
			f = f.parent
			in, r = f.pc, f.slots
			r.setA(in, result)
			if m.Fuel >= 0 {
				continue
			}
			goto poll
		}
	slow:
		f.pc, m.frame = in, f
		in, err = m.handlerFor(f.unit, in)(m, f, in)
		goto settle

	jump:
		m.Fuel -= int64(in.d)
		in = in.beforeTarget()
	stepped:
		if m.Fuel >= 0 {
			continue
		}
		goto poll

	mixed:
		if mixedCase()(r, in, r.b(in), r.c(in)) {
			continue
		}
		goto slow

	order:
		switch order, sure := orderCase()(r.b(in), r.c(in)); {
		case !sure:
			goto slow
		case in.op == opCompare:
			r.setA(in, object.Bool(compareInts(in.sub, order, 0)))
		case (order < 0 && in.op != opJumpEqual || order == 0 && in.op != opJumpLess) == in.flag:
			goto jump
		}
		continue

	resume:
		f.pc = in
		f, in, r = resumeGenerator()(m, f, asGenerator(r.b(in)))
		continue

	item:
		f.pc, m.frame = in, f
		if d := r.b(in).PlainDict(); d != nil && in.op == opLoadItem {
			place, sure := d.Peek(r.c(in))
			f = m.frame
			if in, r = f.pc, f.slots; sure && place != nil {
				r.setA(in, *place)
				continue
			}
		}
		in, err = m.loadItem(f, in)
		goto settle
	loadedCallee:
		// A test costs less than a dispatch.
		if in.next().op != opCall {
			continue
		}
		in = in.next()
	enter:
		{
			callee := r.b(in)
			if m.IsGuarded(callee) {
				goto slow
			}
			operands = callOperands()(f, in)
			if callee.BoundKind() == object.KindFunction {
				function := asFunction(callee)
				c, child := function.code, f.child
				if uint(int(c.direct)-len(operands)) > uint(len(function.defaults)) || child == nil || c.frameBytes > f.room {
					goto slow
				}
				f, in, r = enterFunction()(f, in, function, c, child, operands)
				continue
			}
			if callee.BoundKind() == object.KindType {
				if in.sub&subIterated != 0 && asType(callee) == object.RangeType && rangeCase()(m, f, in, operands) {
					if use := in.next(); use.op == opGetIter && use.a == in.a {
						in = use
					}
					continue
				}
				f.pc, m.frame = in, f
				in, err = m.construct(f, in, asType(callee), operands)
				goto settle
			}
			if callee.BoundKind() != object.KindBuiltin {
				goto slow
			}
			if asBuiltin(callee).Shortcut == object.NoShortcut || len(operands) == 0 {
				goto builtin
			}
			switch x := *f.operand(operands[0]); asBuiltin(callee).Shortcut {
			case object.ShortcutLen:
				if n := object.LenCase()(x); n >= 0 && len(operands) == 1 {
					r.setA(in, object.Int(n))
					continue
				}
			case object.ShortcutAbs:
				if size := object.AbsCase()(x); len(operands) == 1 && !size.IsNil() {
					r.setA(in, size)
					continue
				}
			case object.ShortcutMin, object.ShortcutMax:
				if len(operands) > 1 && extremeCase()(f, in, operands, asBuiltin(callee).Shortcut) {
					continue
				}
			case object.ShortcutOrd:
				if len(operands) == 1 && x.BoundKind() == object.KindStr && len(asStr(x).String()) == 1 {
					r.setA(in, object.Int(int(asStr(x).String()[0])))
					continue
				}
			case object.ShortcutListAppend:
				if len(operands) != 2 {
					break
				} else if hasRoom(x) {
					push(asList(x), *f.operand(operands[1]))
					r.setA(in, object.None)
					continue
				} else if appendPackedCase()(x, f.operand(operands[1])) {
					r.setA(in, object.None)
					continue
				}
			}
		}
	builtin:
		f.pc, m.frame = in, f
		if quick := asBuiltin(r.b(in)).Quick; quick != nil && uint(len(operands)-1) < 3 {
			var y, z value
			if len(operands) > 1 {
				y = *f.operand(operands[1])
			}
			if len(operands) > 2 {
				z = *f.operand(operands[2])
			}
			result := quick(&m.Thread, *f.operand(operands[0]), y, z)
			f = m.frame
			if in, r = f.pc, f.slots; !result.IsNil() {
				r.setA(in, result)
				continue
			}
			operands = callOperands()(f, in)
		}
		in, err = m.callBuiltin(f, in, asBuiltin(r.b(in)), operands)
		goto settle
	poll:
		m.frame, in, err = f, in.next(), nil

	settle:
		m.Release(m.mark)
		if err != nil || in == nil || m.Fuel < 0 || m.WantsCensus() {
			if in, err = m.recover(in, err); in == nil {
				result := m.result
				m.result = value{}
				return result, err
			}
		}
		f = m.frame
		in, r = in.previous(), f.slots
	}
}
