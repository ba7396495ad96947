package opcodes

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

const (
	// MaxFrame is the most locals, and the deepest stack, that a Code may have.
	MaxFrame = 1 << 21
	// MaxConstDepth is the deepest nesting of constant tuples and sets.
	MaxConstDepth = 250
	// Unreachable is the depth of an instruction that can never run.
	Unreachable = -1
)

// Verify checks that every operand of p is in range and that the stack has one
// depth at each instruction, so that running p cannot leave its frame.
func Verify(p *Program) error {
	return VerifyEach(p, func(int, []int32, int) error { return nil })
}

// VerifyEach is Verify for a caller that goes on to translate the program. As soon as
// p.Codes[index] has passed, visit receives the stack depth before each of its instructions,
// and the greatest depth. It must not keep depths. An error from it ends the verification.
func VerifyEach(p *Program, visit func(index int, depths []int32, deepest int) error) error {
	v := verifiers.Get().(*verifier)
	err := v.tables(p)
	for i := 0; i < len(p.Codes) && err == nil; i++ {
		var deepest int
		if deepest, err = v.code(p, i); err == nil {
			err = visit(i, v.depths, deepest)
		}
	}
	if cap(v.depths) <= maxPooledDepths {
		verifiers.Put(v)
	}
	return err
}

// verifier is the memory that one verification needs, and the next can reuse.
type verifier struct {
	depths  []int32
	pending []int32
}

const maxPooledDepths = 32 << 10

var verifiers = sync.Pool{New: func() any { return new(verifier) }}

// tables checks what the codes of p share.
func (v *verifier) tables(p *Program) error {
	if len(p.Codes) == 0 {
		return errors.New("invalid bytecode: no code")
	}
	if top := &p.Codes[0]; top.Positional > 1 || top.Parameters() != top.Positional || top.FreeCount != 0 ||
		top.Flags&Generator != 0 || top.Flags&Coroutine != 0 && top.Positional > 0 {
		return errors.New("invalid bytecode: the top-level code must be a plain body")
	}
	for i := range p.Codes {
		if !validLayout(&p.Codes[i]) {
			return fmt.Errorf("invalid bytecode: %s: parameters, closure and spans do not fit", p.Codes[i].Name)
		}
	}
	for i, signature := range p.Signatures {
		if uint(signature.Positional) > MaxFrame || !allBelow(signature.Keywords, len(p.Names)) {
			return fmt.Errorf("invalid bytecode: signature %d is out of range", i)
		}
	}
	return v.constants(p.Consts)
}

func validLayout(c *Code) bool {
	for _, n := range [...]int{c.Positional, c.PositionalOnly, c.KeywordOnly, c.FreeCount, len(c.Locals)} {
		if uint(n) > MaxFrame {
			return false
		}
	}
	return c.PositionalOnly <= c.Positional && c.Parameters()+c.FreeCount <= len(c.Locals) &&
		len(c.Instructions) <= MaxArg && (len(c.Spans) == 0 || len(c.Spans) == len(c.Instructions))
}

func (v *verifier) constants(consts []Const) error {
	v.depths = slices.Grow(v.depths[:0], len(consts))[:len(consts)]
	for i := range consts {
		c := &consts[i]
		if c.Kind > ConstFrozenSet || !allBelow(c.Items, i) {
			return fmt.Errorf("invalid bytecode: constant %d is malformed", i)
		}
		v.depths[i] = 0
		for _, item := range c.Items {
			v.depths[i] = max(v.depths[i], v.depths[item]+1)
		}
		if v.depths[i] > MaxConstDepth {
			return fmt.Errorf("invalid bytecode: constant %d is nested too deeply", i)
		}
	}
	return nil
}

func allBelow(indexes []int32, limit int) bool {
	for _, i := range indexes {
		if i < 0 || int(i) >= limit {
			return false
		}
	}
	return true
}

// code checks p.Codes[index], after tables has accepted p. It leaves the stack depth
// before each instruction in v.depths, and returns the greatest.
func (v *verifier) code(p *Program, index int) (deepest int, err error) {
	c := &p.Codes[index]
	v.depths = slices.Grow(v.depths[:0], len(c.Instructions))[:len(c.Instructions)]
	// Most operands need only be below a bound, which takes no branch on their kind.
	bounds := [intrinsicOperand + 1]int{
		count: MaxArg + 1, starOperand: MaxArg + 1, callOperand: MaxArg + 1, constIndex: len(p.Consts), localIndex: len(c.Locals),
		nameIndex: len(p.Names), target: len(c.Instructions), compareOperand: int(NotIn) + 1,
	}
	for i, in := range c.Instructions {
		if op := in.Op(); op >= opCount || in.Arg() >= bounds[table[op].operand] && !validOperand(p, c, in) {
			return 0, invalid(c, i, "the operand is out of range")
		}
		v.depths[i] = Unreachable
	}
	v.pending = v.pending[:0]
	if !v.reach(0, 0) {
		return 0, invalid(c, 0, "there are no instructions")
	}
	end := int32(0)
	for _, h := range c.Handlers {
		if h.Start < end || h.End < h.Start || int(h.End) > len(c.Instructions) ||
			uint32(h.Depth) >= MaxFrame || !v.reach(int(h.Target), int(h.Depth)+1) {
			return 0, invalid(c, int(h.Start), "the handler is malformed")
		}
		end = h.End
	}
	if deepest, err = v.trace(p, c); err != nil {
		return 0, err
	}
	for _, h := range c.Handlers {
		for i := h.Start; i < h.End; i++ {
			if depth := v.depths[i]; depth != Unreachable && depth < h.Depth {
				return 0, invalid(c, int(i), "the stack is below its handler's depth")
			}
		}
	}
	return deepest, nil
}

// reach records that the instruction at pc runs with the given depth, and
// reports whether that agrees with what is known.
func (v *verifier) reach(pc, depth int) bool {
	if uint(pc) >= uint(len(v.depths)) {
		return false
	}
	if v.depths[pc] == Unreachable {
		v.depths[pc] = int32(depth)
		v.pending = append(v.pending, int32(pc))
	}
	return int(v.depths[pc]) == depth
}

func (v *verifier) trace(p *Program, c *Code) (deepest int, err error) {
	for len(v.pending) > 0 {
		pc := int(v.pending[len(v.pending)-1])
		v.pending = v.pending[:len(v.pending)-1]
		for depth := int(v.depths[pc]); ; pc++ {
			in := c.Instructions[pc]
			op := in.Op()
			pops, pushes := int(table[op].pops), int(table[op].pushes)
			if effectVaries[op] {
				pops, pushes = p.Effect(in)
			}
			needed := pops
			if table[op].operand == stackIndex {
				needed += in.Arg()
			}
			after := depth - pops + pushes
			deepest = max(deepest, depth, after)
			switch {
			case depth < needed || after > MaxFrame:
				return 0, invalid(c, pc, "the stack underflows or overflows")
			case op.Jumps() && !v.reach(in.Arg(), depth+op.JumpEffect()):
				return 0, invalid(c, pc, "the jump reaches another stack depth")
			}
			if op.FallsThrough() && pc+1 < len(v.depths) && v.depths[pc+1] == Unreachable {
				v.depths[pc+1], depth = int32(after), after
				continue
			}
			if op.FallsThrough() && !v.reach(pc+1, after) {
				return 0, invalid(c, pc, "it runs off the end or into another stack depth")
			}
			break
		}
	}
	return deepest, nil
}

// validOperand checks the kinds of operand that have more to them than a bound.
func validOperand(p *Program, c *Code, in Instruction) bool {
	op, arg := in.Op(), in.Arg()
	switch table[op].operand {
	case noOperand:
		return arg == 0 && (op != Yield || c.Flags&Generator != 0) &&
			(op != YieldFrom || c.Flags&(Generator|Coroutine) == Generator)
	case stackIndex:
		return arg >= 1
	case codeIndex:
		return arg > 0 && arg < len(p.Codes)
	case signatureIndex:
		return arg < len(p.Signatures)
	case unaryOperand:
		return arg <= int(Not)
	case binaryOperand:
		return arg&^int(InPlace) <= int(Xor)
	case formatOperand:
		return arg < 2*FormatWithSpec
	case keywordCallOperand:
		return arg>>1 < len(p.Signatures)
	case unpackedCallOperand:
		return arg <= CallMethod|CallWithKeywords
	case awaitOperand:
		return arg <= int(AwaitNext) && c.Flags&Coroutine != 0
	case raiseOperand:
		return arg <= 2
	case flagOperand:
		return arg <= 1
	case importOperand:
		return arg>>2 < len(p.Names) && arg&3 <= int(ImportSource)
	case intrinsicOperand:
		return arg < int(intrinsicCount)
	}
	return false
}

func invalid(c *Code, pc int, why string) error {
	return fmt.Errorf("invalid bytecode: %s, instruction %d: %s", c.Name, pc, why)
}
