package vm_test

import (
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm"
)

// An edit is a kind, a place of two bytes, an operation and an operand.
const editSize, maxEdits = 5, 64

// FuzzWhatVerifiesRuns edits the bytecode of a compiled program. Whatever the
// verifier accepts must load and run without an internal error.
func FuzzWhatVerifiesRuns(f *testing.F) {
	seeds := compileSeeds(f)
	random := rand.NewChaCha8([32]byte{})
	for i := range 8 * len(seeds) {
		edits := make([]byte, editSize*(1+i%16))
		_, _ = random.Read(edits)
		f.Add(uint8(i), edits)
	}
	runtime := permissiveRuntime(f)
	f.Fuzz(func(t *testing.T, seed uint8, edits []byte) {
		code := mutate(seeds[int(seed)%len(seeds)], edits[:min(len(edits), editSize*maxEdits)])
		program, err := vm.Load(code)
		if err != nil {
			t.Fatalf("it verifies but does not load: %v", err)
		}
		_, err = runtime.Run(t.Context(), program, capy.Options{Stdout: io.Discard, Repr: true})
		if bug, ok := errors.AsType[*capy.InternalError](err); ok {
			t.Fatalf("%v\n%s", bug, bug.Stack)
		}
	})
}

func compileSeeds(f *testing.F) (seeds []*opcodes.Program) {
	paths, err := filepath.Glob("../testdata/language/*.py")
	if err != nil || len(paths) == 0 {
		f.Fatalf("found %d programs: %v", len(paths), err)
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		code, err := compiler.Compile(guardStatements(string(source)), compiler.Options{})
		if err != nil {
			f.Fatalf("%s: %v", path, err)
		}
		seeds = append(seeds, code)
	}
	return seeds
}

// guardStatements puts each top-level call in a try, so that one edit does not hide the rest.
func guardStatements(source string) string {
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		name, _, isCall := strings.Cut(line, "(")
		if isCall && name != "" && !strings.ContainsAny(name, " @#") && strings.HasSuffix(line, ")") {
			lines[i] = "try: " + line + "\nexcept Exception as e: print(repr(e))"
		}
	}
	return strings.Join(lines, "\n")
}

func permissiveRuntime(t testing.TB) *capy.Runtime {
	all := []string{capability.All}
	runtime, err := capy.New(capy.Config{
		Policy: capability.NewPolicy(capability.Rules{Imports: all, DunderMethods: all, DunderAttributes: all, AllowBuiltins: all}),
		Limits: &capability.Limits{Timeout: 2 * time.Second, MaxOps: 100_000, MaxMemory: 160 << 10, MaxDepth: 50, MaxOutput: 1000, MaxResult: 1 << 16},
	})
	if err != nil {
		t.Fatal(err)
	}
	return runtime
}

// mutate returns a copy of seed with each edit that leaves it valid.
func mutate(seed *opcodes.Program, edits []byte) *opcodes.Program {
	p, total := *seed, 0
	p.Codes = slices.Clone(p.Codes)
	for i := range p.Codes {
		total += len(p.Codes[i].Instructions)
	}
	for edit := range slices.Chunk(edits[:len(edits)-len(edits)%editSize], editSize) {
		index, at := 0, int(binary.LittleEndian.Uint16(edit[1:]))%total
		for ; at >= len(p.Codes[index].Instructions); index++ {
			at -= len(p.Codes[index].Instructions)
		}
		before := p.Codes[index]
		applyEdit(&p, index, at, edit[0], opcodes.Op(edit[3]&127), int(edit[4]))
		if opcodes.Verify(&p) != nil {
			p.Codes[index] = before
		}
	}
	return &p
}

func applyEdit(p *opcodes.Program, index, at int, kind byte, op opcodes.Op, arg int) {
	c := &p.Codes[index]
	c.Instructions, c.Handlers = slices.Clone(c.Instructions), slices.Clone(c.Handlers)
	code, near := c.Instructions, min(max(at+arg%16-8, 0), len(c.Instructions)-1)
	switch kind % 12 {
	case 0:
		code[at] = opcodes.Make(op, arg)
	case 1:
		code[at] = opcodes.Make(code[at].Op(), arg>>(op%8))
	case 2:
		code[at], code[near] = code[near], code[at]
	case 3:
		code[at] = code[near]
	case 4:
		code[at] = opcodes.Make(code[at].Op(), near)
	case 5:
		if len(c.Handlers) > 0 {
			h := &c.Handlers[at%len(c.Handlers)]
			*[]*int32{&h.Start, &h.End, &h.Target, &h.Depth}[op%4] += int32(arg%8 - 4)
		}
	case 6:
		*[]*int{&c.Positional, &c.PositionalOnly, &c.KeywordOnly, &c.FreeCount}[op%4] = arg % 4
	case 7:
		c.Flags ^= 1 << (arg % 10)
	case 8:
		insert(c, at, opcodes.Make(opcodes.Swap, 1+arg%4))
	case 9:
		// Whatever the VM keeps on the stack for itself gets loose.
		insert(c, at, opcodes.Make(opcodes.Copy, 1+arg%4), opcodes.Make(opcodes.Swap, 2+int(op)%3), opcodes.Make(opcodes.Pop, 0))
	default:
		replaceAlike(p, index, at, op, arg)
	}
}

// replaceAlike puts in the first instruction from op on that leaves the code valid.
func replaceAlike(p *opcodes.Program, index, at int, op opcodes.Op, arg int) {
	c := &p.Codes[index]
	old := c.Instructions[at]
	for i := range opcodes.Intrinsic + 1 {
		for _, operand := range []int{arg, arg % 4, 0} {
			c.Instructions[at] = opcodes.Make((op+i)%(opcodes.Intrinsic+1), operand)
			if opcodes.Verify(p) == nil {
				return
			}
		}
	}
	c.Instructions[at] = old
}

func insert(c *opcodes.Code, at int, added ...opcodes.Instruction) {
	moved := func(target int32) int32 {
		if int(target) > at {
			return target + int32(len(added))
		}
		return target
	}
	for i, in := range c.Instructions {
		if in.Op().Jumps() {
			c.Instructions[i] = opcodes.Make(in.Op(), int(moved(int32(in.Arg()))))
		}
	}
	for i, h := range c.Handlers {
		c.Handlers[i] = opcodes.Handler{Start: moved(h.Start), End: moved(h.End), Target: moved(h.Target), Depth: h.Depth}
	}
	c.Instructions, c.Spans = slices.Insert(c.Instructions, at, added...), nil
}
