package interp

import (
	"slices"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

// A generator expression is often the only argument of a call, as in sum(x * x for x in items). The
// loader marks such a call. If the callee turns out to be one of the builtins listed here, the
// generator is fed to it: at each yield, the dispatch loop does the builtin's step for a plain item
// and goes straight on. It only yields an item that needs more than that. The generator keeps its
// own frame, so tracebacks and the depth of calls are as they would otherwise be.
//
// None of these builtins keeps its argument or shows it to a script. So the generator and its
// function are private, and a later expression uses them again.

// consumer is a builtin that a generator can be fed to.
type consumer uint8

const (
	noConsumer consumer = iota
	sumConsumer
	anyConsumer
	allConsumer
	minConsumer
	maxConsumer
	// These are given the items in a list.
	listConsumer
	sortedConsumer
	tupleConsumer
	joinConsumer
	setConsumer
	// These take each item themselves.
	frozenSetConsumer
	dictConsumer
	nextConsumer

	consumerCount
	// floatSumConsumer is sum once its total is a float.
	floatSumConsumer
)

// listConsumers returns the callable that each consumer stands for.
func (rt *Runtime) listConsumers() *[consumerCount]value {
	var callables [consumerCount]value
	for kind, name := range [...]string{
		sumConsumer: "sum", anyConsumer: "any", allConsumer: "all", minConsumer: "min", maxConsumer: "max",
		listConsumer: "list", sortedConsumer: "sorted", tupleConsumer: "tuple",
		setConsumer: "set", frozenSetConsumer: "frozenset", dictConsumer: "dict", nextConsumer: "next",
	} {
		callables[kind] = rt.builtin(object.Intern(name))
	}
	callables[joinConsumer] = object.StrType.Lookup(object.Intern("join"))
	return &callables
}

// isPlainExpression reports whether c is a generator expression that has nothing to clean up.
func isPlainExpression(c *opcodes.Code) bool {
	const unusual = opcodes.Coroutine | opcodes.HasDefaults | opcodes.HasKeywordDefaults | opcodes.HasAnnotator
	return c.Flags&(opcodes.Generator|unusual) == opcodes.Generator && c.Name == "<genexpr>" &&
		c.Positional == 1 && c.Parameters() == 1 && len(c.Handlers) == 0
}

// makeFunction translates MAKE_FUNCTION, and notes the function of a generator expression.
func (tr *translator) makeFunction(public opcodes.Instruction) {
	tr.onStack(public)
	if object.FastPaths && !tr.program.hasCheckpoints && !tr.counting && isPlainExpression(&tr.program.public.Codes[public.Arg()]) {
		tr.out[len(tr.out)-1].flag = true
		tr.expressions |= 1 << uint(len(tr.stack)-1)
	}
}

// startsExpression reports whether the instruction that is ahead places on calls
// the function of a generator expression, which is at a stack entry, on its iterator.
func (tr *translator) startsExpression(ahead, entry int) bool {
	if entry < 0 || tr.expressions>>uint(entry)&1 == 0 {
		return false
	}
	arg, isCall := tr.peek(ahead, opcodes.Call)
	return isCall && arg == 1<<1
}

// startExpression runs opStartExpression.
func (m *Machine) startExpression(f *frame, in *instr) (*instr, error) {
	function := asFunction(f.slots.b(in))
	c := function.code
	g := m.spareGenerators.pop()
	if g == nil || int32(g.inlineSlots)*slotSize < c.frameBytes {
		g = m.allocGenerator(c)
	}
	g.state, g.pc, g.function = created, c.entry, function
	*g.slots.at(0) = f.slots.c(in)
	return f.finish(in, g.Value(), nil)
}

// consumerOf tells which consumer a call gives its last operand to, and nothing else to read.
func (m *Machine) consumerOf(f *frame, callee value, operands []int32) consumer {
	kind := consumer(max(slices.Index(m.runtime.consumers()[:], callee), 0))
	if kind == joinConsumer && len(operands) == 2 && f.operand(operands[0]).BoundKind() == object.KindStr ||
		kind != joinConsumer && len(operands) == 1 {
		return kind
	}
	return noConsumer
}

// consume runs a call of a consumer, which has passed the policy.
func (m *Machine) consume(f *frame, in *instr, kind consumer, operands []int32) (_ *instr, err error) {
	callee, g := f.slots.b(in), asGenerator(*f.operand(operands[len(operands)-1]))
	room, outer := g.slots, m.gathered
	m.Fuel -= builtinCallCost
	var result value
	switch kind {
	case sumConsumer:
		result, err = m.feedSum(g, callee)
	case anyConsumer, allConsumer:
		result, err = m.feedSearch(g, kind)
	case minConsumer, maxConsumer:
		result, err = m.feedExtreme(g, kind, callee)
	case listConsumer, sortedConsumer, tupleConsumer, joinConsumer:
		result, err = m.feedList(g, kind, *f.operand(operands[0]))
	case setConsumer:
		result, err = m.feedSet(g)
	default:
		result, err = m.Call(callee, g.Value())
	}
	if m.gathered, g.consumer = outer, noConsumer; err == nil && g.inlineSlots > 0 {
		g.finish()
		g.slots = room
		m.spareGenerators.put(g)
		m.spareFunctions.put(g.function)
	}
	return f.finish(in, result, err)
}

func (m *Machine) feedSum(g *Generator, sum value) (value, error) {
	g.consumer, m.gathered = sumConsumer, object.Int(0)
	item, err := m.Resume(g.Value())
	total := m.gathered
	g.consumer = noConsumer
	for mark, isFirst := m.Mark(), true; !item.IsNil(); isFirst = false {
		if total, err = m.Binary(object.OpAdd, total, m.Hold(item)); err != nil {
			break
		}
		// sum makes up for rounding, but only if the total goes straight from an int to one of these.
		if isFirst && total.IsFloat() {
			if total, err = m.feedFloats(g, total.Float()); err != nil || g.state == finished {
				break
			}
		}
		if isFirst && total.Type() == object.ComplexType {
			return m.Call(sum, g.Value(), total)
		}
		m.Release(mark)
		m.Hold(total)
		item, err = m.Next(g.Value())
	}
	return total, err
}

// feedFloats goes on with a sum until the end, or up to and including an item that is no real number.
func (m *Machine) feedFloats(g *Generator, start float64) (value, error) {
	outer := m.floatSum
	defer func() { m.floatSum, g.consumer = outer, noConsumer }()
	for m.floatSum, g.consumer = (floatmath.CompensatedSum{Total: start}), floatSumConsumer; ; {
		item, err := m.Resume(g.Value())
		if item.IsNil() {
			return object.Float(m.floatSum.Result()), err
		} else if !item.IsInteger() {
			return m.Binary(object.OpAdd, object.Float(m.floatSum.Result()), m.Hold(item))
		}
		x, err := m.ToFloat(item.Unwrap())
		if err != nil {
			return object.Nil, err
		}
		m.floatSum.Add(x)
	}
}

func (m *Machine) feedSearch(g *Generator, kind consumer) (value, error) {
	g.consumer = kind
	for decisive := kind == anyConsumer; ; {
		item, err := m.Resume(g.Value())
		if item.IsNil() {
			return object.Bool(!decisive), err
		}
		if truth, err := m.Truth(item); truth == decisive || err != nil {
			return object.Bool(decisive), err
		}
	}
}

func (m *Machine) feedExtreme(g *Generator, kind consumer, callee value) (value, error) {
	operator := object.OpLt
	if kind == maxConsumer {
		operator = object.OpGt
	}
	g.consumer, m.gathered = kind, object.Nil
	item, err := m.Resume(g.Value())
	best := m.gathered
	g.consumer = noConsumer
	for mark := m.Mark(); !item.IsNil(); item, err = m.Next(g.Value()) {
		isBetter := best.IsNil()
		if !isBetter {
			if isBetter, err = m.CompareBool(operator, item, best); err != nil {
				break
			}
		}
		if isBetter {
			m.Release(mark)
			best = m.Hold(item)
		}
	}
	if best.IsNil() && err == nil {
		return m.Call(callee, g.Value()) // it has the words for an empty one
	}
	return best, err
}

// feedSet lets numbers and strs wait in a spare list, since nothing can tell when they are hashed.
func (m *Machine) feedSet(g *Generator) (value, error) {
	set, waiting := m.NewSet(), m.takeSpareList()
	g.consumer, m.gathered = setConsumer, m.Hold(waiting.Value())
	for {
		item, err := m.Resume(g.Value())
		if err == nil && len(waiting.Items) > 0 {
			err = set.Update(&m.Thread, waiting.Value())
		}
		if err != nil {
			return object.Nil, err
		} else if item.IsNil() {
			m.putSpareList(waiting)
			return set.Value(), nil
		}
		emptySpareList(waiting)
		if err := set.Add(&m.Thread, item); err != nil {
			return object.Nil, err
		}
	}
}

// feedList gathers the items in a spare list, so that a short result is made once and at its size.
func (m *Machine) feedList(g *Generator, kind consumer, separator value) (result value, err error) {
	list := m.takeSpareList()
	first := cap(list.Items)
	g.consumer, m.gathered = listConsumer, m.Hold(list.Value())
	for {
		item, err := m.Resume(g.Value())
		if !item.IsNil() {
			err = list.Append(&m.Thread, m.Hold(item))
		}
		if err != nil {
			return object.Nil, err
		} else if item.IsNil() {
			break
		}
	}
	isSpare := cap(list.Items) == first
	switch {
	case kind == joinConsumer:
		result, err = m.JoinStr(asStr(separator), list.Items)
	case kind == tupleConsumer && isSpare:
		result = m.TupleOf(list.Items)
	case kind == tupleConsumer:
		result, err = m.ToTuple(list.Value())
	case isSpare:
		result = m.NewList(list.Items...).Value()
	default:
		result = list.Value()
	}
	if isSpare {
		m.putSpareList(list)
	}
	if kind == sortedConsumer {
		err = asList(result).Sort(&m.Thread, object.Nil, false)
	}
	return result, err
}
