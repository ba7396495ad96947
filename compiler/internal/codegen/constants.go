package codegen

import (
	"math"
	"math/big"
	"slices"

	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/compiler/internal/table"
	"github.com/capy/capy/opcodes"
)

// constant identifies a constant. For a tuple or set, bits is a hash of its items.
type constant struct {
	bits int64
	kind opcodes.ConstKind
	text string
}

// constants holds each constant once, with those that folding has made useless.
type constants struct {
	keys   table.Table[constant]
	values []constantInfo
	items  []int32
}

type constantInfo struct {
	first, end int32 // in items
	depth      int32
	// number is 1 more than the index in the program, and 0 if it is not used.
	number int32
}

func (c *constants) reset() {
	c.keys.Reset()
	c.values, c.items = c.values[:0], c.items[:0]
}

func (c *constants) add(value constant) int {
	i, added := c.keys.Add(value)
	if added {
		c.values = append(c.values, constantInfo{})
	}
	return i
}

func (c *constants) itemsOf(i int) []int32 { return c.items[c.values[i].first:c.values[i].end] }

// addCollection adds the tuple or set of what loads load, unless it would nest too deeply.
func (c *constants) addCollection(kind opcodes.ConstKind, loads []opcodes.Instruction) (index int, ok bool) {
	first, depth, key := len(c.items), int32(0), constant{kind: kind}
	for _, load := range loads {
		c.items = append(c.items, int32(load.Arg()))
		depth = max(depth, c.values[load.Arg()].depth+1)
		key.bits = (key.bits + int64(load.Arg()) + 1) * 0x1E3779B97F4A7C15
	}
	if depth > opcodes.MaxConstDepth {
		c.items = c.items[:first]
		return 0, false
	}
	if i := c.keys.Find(key); i >= 0 {
		if slices.Equal(c.itemsOf(i), c.items[first:]) {
			c.items = c.items[:first]
			return i, true
		}
		key = constant{kind: kind, bits: int64(len(c.values)), text: "collision"}
	}
	index = c.add(key)
	c.values[index] = constantInfo{first: int32(first), end: int32(len(c.items)), depth: depth}
	return index, true
}

// renumber numbers the constants that code uses, and rewrites it to match.
func (c *constants) renumber(code []opcodes.Instruction) (count, items int) {
	for _, in := range code {
		if in.Op() == opcodes.LoadConst {
			c.values[in.Arg()].number = 1
		}
	}
	for i := len(c.values) - 1; i >= 0; i-- {
		if c.values[i].number != 0 {
			for _, item := range c.itemsOf(i) {
				c.values[item].number = 1
				items++
			}
		}
	}
	for i := range c.values {
		if c.values[i].number != 0 {
			count++
			c.values[i].number = int32(count)
		}
	}
	if count == len(c.values) {
		return count, items // none was dropped, so the numbers stand
	}
	for i, in := range code {
		if in.Op() == opcodes.LoadConst {
			code[i] = opcodes.Make(opcodes.LoadConst, int(c.values[in.Arg()].number-1))
		}
	}
	return count, items
}

// export fills consts with the numbered constants, appending their items to indexes.
func (c *constants) export(consts []opcodes.Const, indexes []int32) []int32 {
	for i, key := range c.keys.Keys {
		if c.values[i].number == 0 {
			continue
		}
		out := &consts[c.values[i].number-1]
		if key.kind < opcodes.ConstTuple {
			*out = opcodes.Const{Kind: key.kind, Int: key.bits, Text: key.text}
			continue
		}
		first := len(indexes)
		for _, item := range c.itemsOf(i) {
			indexes = append(indexes, c.values[item].number-1)
		}
		*out = opcodes.Const{Kind: key.kind, Items: part(indexes, first, len(indexes))}
	}
	return indexes
}

func intConstant(n int64) constant { return constant{kind: opcodes.ConstInt, bits: n} }

func floatConstant(x float64) constant {
	return constant{kind: opcodes.ConstFloat, bits: int64(math.Float64bits(x))}
}

func boolConstant(b bool) constant {
	if b {
		return constant{kind: opcodes.ConstBool, bits: 1}
	}
	return constant{kind: opcodes.ConstBool}
}

func bigConstant(n *big.Int) constant {
	if n.IsInt64() {
		return intConstant(n.Int64())
	}
	return constant{kind: opcodes.ConstBigInt, bits: int64(n.Sign()), text: string(n.Bytes())}
}

func literal(e *syntax.Constant) constant {
	switch e.Kind {
	case syntax.EllipsisConst:
		return constant{kind: opcodes.ConstEllipsis}
	case syntax.BoolConst:
		return boolConstant(e.Int != 0)
	case syntax.IntConst:
		return intConstant(e.Int)
	case syntax.BigIntConst:
		return bigConstant(e.Big)
	case syntax.FloatConst:
		return floatConstant(e.Float)
	case syntax.ImagConst:
		return constant{kind: opcodes.ConstImaginary, bits: int64(math.Float64bits(e.Float))}
	case syntax.StrConst:
		return constant{kind: opcodes.ConstStr, text: e.Str}
	case syntax.BytesConst:
		return constant{kind: opcodes.ConstBytes, text: e.Str}
	}
	return constant{kind: opcodes.ConstNone}
}

func (g *Generator) loadConstant(value constant, at syntax.Span) {
	g.emit(opcodes.LoadConst, g.constants.add(value), at)
}

func (g *Generator) loadNone(at syntax.Span) { g.loadConstant(constant{kind: opcodes.ConstNone}, at) }

func (g *Generator) loadInt(n int, at syntax.Span) { g.loadConstant(intConstant(int64(n)), at) }

func (g *Generator) loadString(text string, at syntax.Span) {
	g.loadConstant(constant{kind: opcodes.ConstStr, text: text}, at)
}

// constantOperands returns the last n instructions if each loads a constant.
func (g *Generator) constantOperands(n int) (loads []opcodes.Instruction, ok bool) {
	if loads = g.last(n); g.unreachable || len(loads) != n {
		return nil, false
	}
	for i := n - 1; i >= 0; i-- {
		if loads[i].Op() != opcodes.LoadConst {
			return nil, false
		}
	}
	return loads, true
}

func (g *Generator) loaded(load opcodes.Instruction) constant {
	return g.constants.keys.Keys[load.Arg()]
}

// dropOperands takes back the loads that constantOperands returned.
func (g *Generator) dropOperands(n int) {
	g.retract(n)
	g.depth -= n
}

// foldCollection turns the last n values into one constant, if they are constants.
func (g *Generator) foldCollection(kind opcodes.ConstKind, n int) (index int, ok bool) {
	loads, ok := g.constantOperands(n)
	if ok {
		if index, ok = g.constants.addCollection(kind, loads); ok {
			g.dropOperands(n)
		}
	}
	return index, ok
}
