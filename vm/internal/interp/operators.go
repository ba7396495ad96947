package interp

import (
	"math"
	"math/bits"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

// arithmetic runs the binary operations that the dispatch loop does not.
func (m *Machine) arithmetic(f *frame, in *instr) (*instr, error) {
	x, y := f.arithmeticOperands(in)
	operator := opcodes.BinaryOp(in.sub) &^ opcodes.InPlace
	switch kindX, kindY := x.BoundKind(), y.BoundKind(); {
	case !object.FastPaths:
	case kindX == object.KindStr && kindY == object.KindStr && in.op == opAdd:
		return m.learn(f, in, (*Machine).concatStrs)
	case isMachineNumber(kindX) && isMachineNumber(kindY):
		return m.learn(f, in, (*Machine).machineArithmetic)
	case operator != opcodes.MatMul && (kindX == object.KindBigInt && (kindY == kindX || y.IsInt()) || kindY == object.KindBigInt && x.IsInt()):
		if result := m.WordBinary(operator, x, y); !result.IsNil() {
			return f.finish(in, result, nil)
		}
		result, err := m.IntBinary(operator, x, y)
		return f.finish(in, result, err)
	case kindX == object.KindSet && kindY == kindX || kindX == object.KindStr && operator == opcodes.Modulo && isPlainData(kindY):
		// The right operand has no say, so the left one's own function is the whole operator.
		if own := ownOperator(x.Type().Slots(), opcodes.BinaryOp(in.sub)); own != nil {
			result, err := own(&m.Thread, x, y)
			return f.finish(in, result, err)
		}
	case operator == opcodes.Multiply && kindX == object.KindStr && y.IsInt() && uint64(y.Int64()) <= math.MaxInt32:
		result, err := object.StrType.Slots().Repeat(&m.Thread, x, int(y.Int64()))
		return f.finish(in, result, err)
	case kindX == object.KindList && kindY == kindX && opcodes.BinaryOp(in.sub) == opcodes.Add|opcodes.InPlace:
		result, err := object.ListType.Slots().InPlace[opcodes.Add](&m.Thread, x, y)
		return f.finish(in, result, err)
	case (kindX == object.KindList && opcodes.BinaryOp(in.sub) == operator) || kindX == object.KindTuple:
		if result, err := m.SequenceBinary(operator, x, y); !result.IsNil() || err != nil {
			return f.finish(in, result, err)
		}
	case kindX == object.KindInstance:
		if method := m.BinaryOverload(operator, x, y, opcodes.BinaryOp(in.sub) != operator); canOverload(method) {
			return m.enterOverload(method, x, y, exitToOperator)
		}
	}
	return m.operate(f, in, x, y)
}

// operate runs a binary operation by the general protocol.
func (m *Machine) operate(f *frame, in *instr, x, y value) (_ *instr, err error) {
	var result value
	if public := opcodes.BinaryOp(in.sub); public&opcodes.InPlace == 0 {
		result, err = m.Binary(public, x, y)
	} else {
		result, err = m.InPlace(public&^opcodes.InPlace, x, y)
	}
	return f.finish(in, result, err)
}

func (m *Machine) concatStrs(f *frame, in *instr) (*instr, error) {
	x, y := f.slots.b(in), f.slots.c(in)
	if !areBoth(object.KindStr, x, y) {
		return m.unlearn(f, in)
	}
	result, err := m.ConcatStr(asStr(x), asStr(y))
	return f.finish(in, result, err)
}

func (m *Machine) machineArithmetic(f *frame, in *instr) (*instr, error) {
	x, y := f.arithmeticOperands(in)
	if !isMachineNumber(x.BoundKind()) || !isMachineNumber(y.BoundKind()) {
		return m.unlearn(f, in)
	}
	operator := opcodes.BinaryOp(in.sub) &^ opcodes.InPlace
	if result := mixedArithmetic(operator, x, y); !result.IsNil() {
		return f.finish(in, result, nil)
	} else if operator == opcodes.MatMul || !x.IsInt() || !y.IsInt() {
		return m.operate(f, in, x, y)
	}
	if operator == opcodes.Multiply {
		if next := f.multiplyModulo(in, x.Int64(), y.Int64()); next != nil {
			return next, nil
		}
		if product := m.WordBinary(operator, x, y); !product.IsNil() {
			return f.finish(in, product, nil)
		}
	}
	result, err := m.IntBinary(operator, x, y)
	return f.finish(in, result, err)
}

func ownOperator(slots *object.Slots, public opcodes.BinaryOp) object.BinaryFunc {
	operator := public &^ opcodes.InPlace
	if public != operator && slots.InPlace[operator] != nil {
		return slots.InPlace[operator]
	}
	return slots.Left[operator]
}

func (f *frame) arithmeticOperands(in *instr) (x, y value) {
	switch {
	case in.op < opAddInt:
		return *f.slots.at(in.b), *f.slots.at(in.c)
	case in.flag:
		return object.Int64(int64(in.e)), *f.slots.at(in.b)
	}
	return *f.slots.at(in.b), object.Int64(int64(in.e))
}

func isMachineNumber(kind object.Kind) bool {
	return kind-object.KindInt <= object.KindBool-object.KindInt
}

// mixedArithmetic does the common operations on small ints, bools and floats, or returns Nil.
func mixedArithmetic(operator opcodes.BinaryOp, x, y value) value {
	a, isExactA := x.ExactFloat()
	b, isExactB := y.ExactFloat()
	switch isInteger := !x.IsFloat() && !y.IsFloat(); {
	case !isExactA || !isExactB:
	case operator == opcodes.TrueDivide && b != 0:
		return object.Float(a / b)
	case isInteger && operator == opcodes.Add:
		return object.Int64(x.Int64() + y.Int64())
	case isInteger && operator == opcodes.Power && y.Int64() == 2 && x.Int64() == int64(int32(x.Int64())):
		return object.Int64(x.Int64() * x.Int64())
	case isInteger:
	case operator == opcodes.Add:
		return object.Float(a + b)
	case operator == opcodes.Subtract:
		return object.Float(a - b)
	case operator == opcodes.Multiply:
		return object.Float(a * b)
	case operator == opcodes.Power && b == 2 && floatmath.IsFinite(a*a):
		return object.Float(a * a)
	}
	return object.Nil
}

// multiplyModulo does x * y % m in 128 bits when the product overflows and the
// next instructions only reduce it. It returns nil if they do something else.
func (f *frame) multiplyModulo(in *instr, x, y int64) *instr {
	if x < 0 || y < 0 || in.a < f.function.code.localBytes {
		return nil
	}
	var modulus value
	reduce := in.next()
	switch load := reduce; {
	case load.op == opConst && load.a == in.a+slotSize:
		modulus, reduce = *f.operand(load.b), load.next()
	case load.op == opLoadGlobal && load.a == in.a+slotSize && f.unit.globals[load.c] != nil:
		modulus, reduce = f.unit.globals[load.c].value, load.next()
	case load.op == opModulo && load.c < f.function.code.localBytes:
		modulus = *f.slots.at(load.c)
	case (load.op == opModuloInt || load.op == opAndInt) && opcodes.BinaryOp(load.sub)&^opcodes.InPlace == opcodes.Modulo:
		modulus = object.Int64(int64(load.e))
	default:
		return nil
	}
	if reduce != in.next() && (reduce.op != opModulo || reduce.c != in.a+slotSize) || reduce.b != in.a ||
		!modulus.IsInt() || modulus.Int64() <= 0 {
		return nil
	}
	high, low := bits.Mul64(uint64(x), uint64(y))
	*f.slots.at(reduce.a) = object.Int64(int64(bits.Rem64(high, low, uint64(modulus.Int64()))))
	return reduce.next()
}

func (m *Machine) unary(f *frame, in *instr) (*instr, error) {
	var result value
	var err error
	switch x := *f.slots.at(in.b); opcodes.UnaryOp(in.sub) {
	case opcodes.Negative:
		result, err = m.Negate(x)
	case opcodes.Positive:
		result, err = m.Positive(x)
	case opcodes.Invert:
		result, err = m.Invert(x)
	default:
		var truth bool
		truth, err = m.Truth(x)
		result = object.Bool(!truth)
	}
	return f.finish(in, result, err)
}

// compare runs a comparison whose result is kept.
func (m *Machine) compare(f *frame, in *instr) (*instr, error) {
	operator, x, y := opcodes.CompareOp(in.sub), *f.slots.at(in.b), *f.slots.at(in.c)
	if object.FastPaths && x.BoundKind() == object.KindStr && y.BoundKind() == object.KindStr && (operator == opcodes.Equal || operator == opcodes.NotEqual) {
		return f.finish(in, object.Bool((m.matchConstant(x, y, false) == alike) == (operator == opcodes.Equal)), nil)
	}
	if method := m.compareOverload(operator, x, y); canOverload(method) {
		return m.enterOverload(method, x, y, exitToOperator)
	}
	if operator < opcodes.Is && (!object.FastPaths || !givesBool(operator, x.BoundKind(), y.BoundKind())) {
		result, err := m.Compare(operator, x, y)
		return f.finish(in, result, err)
	}
	truth, err := m.holds(operator, x, y)
	return f.finish(in, object.Bool(truth), err)
}

// givesBool reports whether a rich comparison of values of these kinds can give nothing but a bool.
func givesBool(operator opcodes.CompareOp, x, y object.Kind) bool {
	if operator == opcodes.Equal || operator == opcodes.NotEqual {
		return object.KindInt <= min(x, y) && max(x, y) <= object.KindSet
	}
	return x == y && (isMachineNumber(x) || x == object.KindStr)
}

// holds returns bool(x operator y).
func (m *Machine) holds(operator opcodes.CompareOp, x, y value) (bool, error) {
	switch operator {
	case opcodes.Is, opcodes.IsNot:
		return (x == y) == (operator == opcodes.Is), nil
	case opcodes.In, opcodes.NotIn:
		found, err := m.contains(y, x)
		return found == (operator == opcodes.In), err
	}
	if object.FastPaths && x.IsFloat() != y.IsFloat() {
		a, isExactA := x.ExactFloat()
		if b, isExactB := y.ExactFloat(); isExactA && isExactB {
			x, y = object.Float(a), object.Float(b)
		}
	}
	return m.CompareBool(operator, x, y)
}

func (m *Machine) contains(container, item value) (bool, error) {
	if d := container.PlainDict(); object.FastPaths && d != nil {
		found, err := d.Get(&m.Thread, item)
		return !found.IsNil(), err
	}
	if found, sure := m.PeekContains(container, item); sure {
		return found, nil
	}
	return m.Contains(container, item)
}

func (m *Machine) compareOverload(operator opcodes.CompareOp, x, y value) value {
	if x.BoundKind() != object.KindInstance || operator >= opcodes.Is {
		return object.Nil
	}
	return m.CompareOverload(operator, x, y)
}

// comparisonOperands returns the operands of opCompare or of a jump, in source order.
func (f *frame) comparisonOperands(in *instr) (x, y value) {
	switch operator := opcodes.CompareOp(in.sub); {
	case in.op == opJumpLessInt || in.op == opJumpEqualInt:
		return *f.operand(in.b), object.Int64(int64(in.e))
	case in.op != opCompare && (operator == opcodes.Greater || operator == opcodes.GreaterEqual):
		return *f.operand(in.c), *f.operand(in.b)
	}
	return *f.operand(in.b), *f.operand(in.c)
}

// branch runs the conditional jumps that the dispatch loop does not.
func (m *Machine) branch(f *frame, in *instr) (*instr, error) {
	if in.op == opJumpTruth {
		truth, err := m.Truth(*f.slots.at(in.b))
		return m.decide(in, truth, err)
	}
	x, y := f.comparisonOperands(in)
	if object.FastPaths && areLikeData(x, y) {
		return m.learn(f, in, (*Machine).branchOnData)
	}
	if method := m.compareOverload(opcodes.CompareOp(in.sub), x, y); canOverload(method) {
		return m.enterOverload(method, x, y, exitToOperator)
	}
	truth, err := m.holds(opcodes.CompareOp(in.sub), x, y)
	return m.decide(in, truth, err)
}

// areLikeData reports whether x and y are both exactly strs, tuples, lists, dicts or sets.
func areLikeData(x, y value) bool {
	return x.BoundKind() == y.BoundKind() && x.BoundKind()-object.KindStr <= object.KindSet-object.KindStr
}

func (m *Machine) branchOnData(f *frame, in *instr) (*instr, error) {
	x, y := f.comparisonOperands(in)
	if !areLikeData(x, y) {
		return m.unlearn(f, in)
	}
	truth, err := m.CompareBool(opcodes.CompareOp(in.sub), x, y)
	return m.decide(in, truth, err)
}

// branchOnMember runs the opJumpIn that the dispatch loop does not.
func (m *Machine) branchOnMember(f *frame, in *instr) (*instr, error) {
	found, err := m.contains(*f.operand(in.c), *f.operand(in.b))
	return m.decide(in, found == (opcodes.CompareOp(in.sub) == opcodes.In), err)
}

// decide takes a conditional jump, or not, given the truth of its public condition.
func (m *Machine) decide(in *instr, truth bool, err error) (*instr, error) {
	if err != nil {
		return nil, err
	}
	if (truth != isNegated(in.op, opcodes.CompareOp(in.sub))) != in.flag {
		return in.next(), nil
	}
	m.Fuel -= int64(in.d)
	return in.target(), nil
}
