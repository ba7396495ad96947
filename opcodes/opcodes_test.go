package opcodes

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// sample returns a valid program with a loop, a handler and a function.
func sample() *Program {
	return &Program{
		Source: "a\nb\n",
		Names:  []string{"g", "key"},
		Consts: []Const{
			{Kind: ConstNone},
			{Kind: ConstFloat, Int: int64(math.Float64bits(2))},
			{Kind: ConstBigInt, Int: -1, Text: "\x01\x00"},
			{Kind: ConstBytes, Text: "\xff"},
			{Kind: ConstTuple, Items: []int32{0, 1, 2, 3}},
		},
		Signatures: []Signature{{Keywords: []int32{1}}},
		Codes: []Code{{
			Name: "<module>", QualifiedName: "<module>",
			Instructions: []Instruction{
				Make(LoadConst, 4), Make(GetIter, 0), Make(ForIter, 5), Make(StoreGlobal, 0), Make(Jump, 2),
				Make(MakeFunction, 1), Make(Return, 0),
			},
			Handlers: []Handler{{Start: 2, End: 5, Target: 6}},
		}, {
			Name: "f", QualifiedName: "f", Flags: VarArgs, Locals: []string{"args"},
			Instructions: []Instruction{Make(LoadCallee, 0), Make(LoadFast, 0), Make(CallKeywords, 0), Make(Return, 0)},
			Spans:        []Span{{0, 1}, {0, 1}, {2, 3}, {2, 3}},
		}},
	}
}

func TestEveryOperationIsDeclared(t *testing.T) {
	seen := map[string]bool{"": true}
	for _, op := range All() {
		if seen[op.String()] {
			t.Errorf("operation %d has the name %q", op, op)
		}
		seen[op.String()] = true
		if branches := table[op].flow != next && table[op].flow != stop; branches != op.Jumps() {
			t.Errorf("%v: its operand and its flow disagree", op)
		}
		if in := Make(op, MaxArg); in.Op() != op || in.Arg() != MaxArg {
			t.Errorf("%v does not survive encoding", op)
		}
	}
	for op := range intrinsicCount {
		if op.String() == "" {
			t.Errorf("intrinsic %d has no name", op)
		}
	}
}

func TestVerifyEachGivesDepths(t *testing.T) {
	var got string
	err := VerifyEach(sample(), func(index int, depths []int32, deepest int) error {
		got += fmt.Sprintln(index, depths, deepest)
		return nil
	})
	if err != nil || got != "0 [0 1 1 2 1 0 1] 2\n1 [0 1 2 1] 2\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestVerifyRejects(t *testing.T) {
	replace := func(pc int, op Op, arg int) func(*Program) {
		return func(p *Program) { p.Codes[0].Instructions[pc] = Make(op, arg) }
	}
	for name, damage := range map[string]func(*Program){
		"no code":              func(p *Program) { p.Codes = nil },
		"no instructions":      func(p *Program) { p.Codes[0].Instructions = nil },
		"generator at the top": func(p *Program) { p.Codes[0].Flags = Generator },
		"too few locals":       func(p *Program) { p.Codes[1].FreeCount = 1 },
		"negative parameters":  func(p *Program) { p.Codes[1].KeywordOnly = -1 },
		"too few spans":        func(p *Program) { p.Codes[1].Spans = p.Codes[1].Spans[:1] },
		"cyclic constant":      func(p *Program) { p.Consts[4].Items[0] = 4 },
		"unknown keyword":      func(p *Program) { p.Signatures[0].Keywords[0] = 2 },
		"handler past the end": func(p *Program) { p.Codes[0].Handlers[0].End = 8 },
		"handler's depth":      func(p *Program) { p.Codes[0].Handlers[0].Depth = 1 },
		"handlers overlap":     func(p *Program) { p.Codes[0].Handlers = append(p.Codes[0].Handlers, Handler{4, 5, 6, 0}) },
		"unknown operation":    replace(0, opCount, 0),
		"unknown constant":     replace(0, LoadConst, 5),
		"unknown local":        replace(0, LoadFast, 0),
		"unknown name":         replace(0, LoadGlobal, 2),
		"top level as a value": replace(5, MakeFunction, 0),
		"underflow":            replace(0, Pop, 0),
		"copy from below":      replace(1, Copy, 2),
		"jump outside":         replace(4, Jump, 7),
		"loop that grows":      replace(3, GetIter, 0),
		"runs off the end":     replace(6, Pop, 0),
		"yield in a module":    replace(1, Yield, 0),
		"await in a module":    replace(1, Await, 0),
	} {
		p := sample()
		if damage(p); Verify(p) == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestDisassemble(t *testing.T) {
	const want = `code 0: <module>
           0  LOAD_CONST           4 ((None, 2.0, -256, b"\xff"))
           1  GET_ITER
      >    2  FOR_ITER             5
           3  STORE_GLOBAL         0 (g)
           4  JUMP                 2
      >    5  MAKE_FUNCTION        1 (f)
      !    6  RETURN
  handler: 2 to 5 -> 6, depth 0

code 1: f [*args]
  locals: args (parameters 1, free 0)
    1      0  LOAD_CALLEE          0 (g)
           1  LOAD_FAST            0 (args)
    2      2  CALL_KEYWORDS        0 (0 positional, key=)
           3  RETURN
`
	var got strings.Builder
	if err := Disassemble(&got, sample()); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s", err, &got)
	}
}

func TestDisassembleCutsVastConstants(t *testing.T) {
	p := sample()
	for i := range int32(100) {
		p.Consts = append(p.Consts, Const{Kind: ConstTuple, Items: []int32{i + 4, i + 4}})
	}
	p.Codes[0].Instructions[0] = Make(LoadConst, len(p.Consts)-1)
	var got strings.Builder
	if err := Disassemble(&got, p); err != nil || got.Len() > 1000 {
		t.Errorf("got %v and %d bytes", err, got.Len())
	}
}

// Every instruction is tried where it is unreachable, so that only its operand can be at fault.
func TestWhatVerifiesCanBeShown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, op := range All() {
		accepted := 0
		for arg := range 40 {
			if arg >= 32 {
				arg = random.IntN(MaxArg + 1)
			}
			p := sample()
			f := &p.Codes[1]
			f.Instructions, f.Spans, f.Flags = append(f.Instructions, Make(op, arg)), nil, Generator
			if op == Await {
				f.Flags = Coroutine
			}
			if Disassemble(io.Discard, p) == nil {
				accepted++
			}
		}
		if accepted == 0 {
			t.Errorf("%v accepts no operand", op)
		}
	}
}
