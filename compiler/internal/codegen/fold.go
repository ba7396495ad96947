package codegen

import (
	"math"
	"math/big"
	"strings"

	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// Bounds on what is folded, which keep compiling fast and its output small.
const (
	maxFoldedBits = 128
	maxFoldedText = 128
)

func (g *Generator) unary(op opcodes.UnaryOp, at syntax.Span) {
	if loads, ok := g.constantOperands(1); ok {
		if result, ok := foldUnary(op, g.loaded(loads[0])); ok {
			g.dropOperands(1)
			g.loadConstant(result, at)
			return
		}
	}
	g.emit(opcodes.Unary, int(op), at)
}

func (g *Generator) binary(op opcodes.BinaryOp, at syntax.Span) {
	if loads, ok := g.constantOperands(2); ok {
		if result, ok := foldBinary(op, g.loaded(loads[0]), g.loaded(loads[1])); ok {
			g.dropOperands(2)
			g.loadConstant(result, at)
			return
		}
	}
	g.emit(opcodes.Binary, int(op), at)
}

// truth returns the truth value of a constant, if it is a simple one.
func (c constant) truth() (value, known bool) {
	switch c.kind {
	case opcodes.ConstNone, opcodes.ConstBool, opcodes.ConstInt:
		return c.bits != 0, true
	case opcodes.ConstStr, opcodes.ConstBytes:
		return c.text != "", true
	}
	return false, false
}

func (c constant) isInteger() bool {
	return c.kind == opcodes.ConstInt || c.kind == opcodes.ConstBigInt
}

func (c constant) isText() bool { return c.kind == opcodes.ConstStr || c.kind == opcodes.ConstBytes }

// isSmall reports whether c is an integer whose product with another such fits an int64.
func (c constant) isSmall() bool { return c.kind == opcodes.ConstInt && c.bits == int64(int32(c.bits)) }

func (c constant) big() *big.Int {
	if c.kind == opcodes.ConstInt {
		return big.NewInt(c.bits)
	}
	n := new(big.Int).SetBytes([]byte(c.text))
	if c.bits < 0 {
		n.Neg(n)
	}
	return n
}

// float returns the value of a float, or of an integer that a float holds exactly.
func (c constant) float() (float64, bool) {
	if c.kind == opcodes.ConstFloat {
		return math.Float64frombits(uint64(c.bits)), true
	}
	return float64(c.bits), c.kind == opcodes.ConstInt && -1<<53 <= c.bits && c.bits <= 1<<53
}

func foldUnary(op opcodes.UnaryOp, x constant) (constant, bool) {
	switch {
	case op == opcodes.Not:
		truth, known := x.truth()
		return boolConstant(!truth), known
	case op == opcodes.Positive:
		return x, x.isInteger() || x.kind == opcodes.ConstFloat
	case op == opcodes.Invert:
		return intConstant(^x.bits), x.kind == opcodes.ConstInt
	case x.kind == opcodes.ConstFloat:
		return constant{kind: x.kind, bits: x.bits ^ math.MinInt64}, true
	case x.kind == opcodes.ConstInt && x.bits != math.MinInt64:
		return intConstant(-x.bits), true
	case x.isInteger() && 8*len(x.text) <= maxFoldedBits:
		n := x.big()
		return bigConstant(n.Neg(n)), true
	}
	return x, false
}

func foldBinary(op opcodes.BinaryOp, x, y constant) (constant, bool) {
	switch {
	case x.isText():
		return foldText(op, x, y)
	case !x.isInteger() || !y.isInteger() || op == opcodes.TrueDivide:
		return foldFloats(op, x, y)
	case x.isSmall() && y.isSmall():
		switch op {
		case opcodes.Add:
			return intConstant(x.bits + y.bits), true
		case opcodes.Subtract:
			return intConstant(x.bits - y.bits), true
		case opcodes.Multiply:
			return intConstant(x.bits * y.bits), true
		}
	case 8*max(len(x.text), len(y.text)) > maxFoldedBits:
		return x, false
	}
	if n := foldIntegers(op, x.big(), y.big()); n != nil {
		return bigConstant(n), true
	}
	return x, false
}

// foldIntegers returns x op y, or nil if that raises, is no integer or is large.
func foldIntegers(op opcodes.BinaryOp, x, y *big.Int) *big.Int {
	count := int(y.Int64())
	isCount := y.IsInt64() && y.Sign() >= 0 && y.Int64() <= maxFoldedBits
	switch {
	case op == opcodes.Add:
		return x.Add(x, y)
	case op == opcodes.Subtract:
		return x.Sub(x, y)
	case op == opcodes.Multiply:
		return x.Mul(x, y)
	case op == opcodes.And:
		return x.And(x, y)
	case op == opcodes.Or:
		return x.Or(x, y)
	case op == opcodes.Xor:
		return x.Xor(x, y)
	// Euclidean division agrees with Python's when the divisor is positive.
	case op == opcodes.FloorDivide && y.Sign() > 0:
		return x.Div(x, y)
	case op == opcodes.Modulo && y.Sign() > 0:
		return x.Mod(x, y)
	case op == opcodes.LeftShift && isCount:
		return x.Lsh(x, uint(count))
	case op == opcodes.RightShift && isCount:
		return x.Rsh(x, uint(count))
	case op == opcodes.Power && isCount && x.BitLen()*count <= maxFoldedBits:
		return x.Exp(x, y, nil)
	}
	return nil
}

func foldFloats(op opcodes.BinaryOp, left, right constant) (constant, bool) {
	x, xOK := left.float()
	y, yOK := right.float()
	result := math.NaN()
	switch {
	case op == opcodes.Add:
		result = x + y
	case op == opcodes.Subtract:
		result = x - y
	case op == opcodes.Multiply:
		result = x * y
	case op == opcodes.TrueDivide && y != 0:
		result = x / y
	}
	return floatConstant(result), xOK && yOK && !math.IsNaN(result)
}

func foldText(op opcodes.BinaryOp, x, y constant) (constant, bool) {
	switch {
	case op == opcodes.Add && y.kind == x.kind && len(x.text)+len(y.text) <= maxFoldedText:
		return constant{kind: x.kind, text: x.text + y.text}, true
	case op == opcodes.Multiply && y.isSmall() && y.bits >= 0 && int64(len(x.text))*y.bits <= maxFoldedText:
		return constant{kind: x.kind, text: strings.Repeat(x.text, int(y.bits))}, true
	}
	return x, false
}
