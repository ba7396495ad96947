// Package codegen turns a syntax tree and its scopes into bytecode, in one pass.
// Constants are folded and unreachable code is dropped as instructions are emitted.
//
// What it emits must pass the verifier in package opcodes. In particular, the stack must have the
// same depth at an instruction however that is reached.
package codegen

import (
	"strings"

	"github.com/capy/capy/compiler/internal/job"
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/compiler/internal/table"
	"github.com/capy/capy/opcodes"
)

// baseRoom is how many instructions a program may have beyond one for each byte
// of source. Ordinary code has one for several bytes.
const baseRoom = 1 << 20

// Generator compiles one program after another, reusing its memory. The zero
// value is ready.
type Generator struct {
	job    *job.Job
	scopes *scope.Analysis
	unit
	// open holds the parts of the codes being compiled, innermost last, and
	// done those of the finished ones.
	open, done parts
	labels     []labelState
	blocks     []block
	jumps      []int32 // scratch space for link
	// room is how many more instructions may be emitted.
	room     int
	displays bool

	// draft has the codes and signatures so far. Its codes lack their parts.
	draft     opcodes.Program
	extents   []extent // of each code, in done
	names     table.Names
	constants constants
	keywords  []int32 // backs the draft's signatures
	// seen is scratch space for finding repeats. It is empty between uses.
	seen table.Table[string]
}

// Options says what the top-level code does.
type Options struct {
	// Mapping gives it one parameter, which holds its names.
	Mapping bool
	// Value makes it return the value of its last statement.
	Value bool
	// Displays makes it print the value of each expression statement outside functions and classes.
	Displays bool
	// Spare, if set, is a program that nothing uses any more. The result overwrites it.
	Spare *opcodes.Program
}

// Generate compiles an analysed module. It returns nil after recording an error in j.
func (g *Generator) Generate(j *job.Job, module *syntax.Module, scopes *scope.Analysis, options Options) *opcodes.Program {
	g.job, g.scopes, g.room, g.displays = j, scopes, baseRoom+j.Size, options.Displays
	outer := g.begin(scopes.Top, opcodes.Code{Name: "<module>", QualifiedName: "<module>"})
	if scopes.Top.Async {
		g.code().Flags = opcodes.Coroutine
	}
	if options.Mapping {
		g.code().Positional = 1
		g.newLocal(namespaceName)
	}
	g.moduleDocstring(module.Body, options)
	if options.Value {
		g.resultOf(module.Body)
	} else {
		g.statements(module.Body)
	}
	g.returnNone(syntax.Span{})
	g.finish(outer)
	if max(len(g.draft.Codes), len(g.constants.values), 2*len(g.draft.Signatures), 4*len(g.names.Keys)) > opcodes.MaxArg {
		j.TooComplex(syntax.Span{})
	}
	if j.Err != nil {
		return nil
	}
	return g.program(options.Spare)
}

// moduleDocstring sets __doc__ only for a program that may read it, so that a
// step which starts with a string leaves no variable behind.
func (g *Generator) moduleDocstring(body []syntax.Stmt, options Options) {
	doc := scope.Docstring(body)
	if doc == nil || options.Mapping && options.Value || !strings.Contains(g.job.Source, "__doc__") {
		return
	}
	g.loadString(dedent(doc.Str), doc.Span)
	if options.Mapping {
		g.storeInNamespace("__doc__", doc.Span)
	} else {
		g.emit(opcodes.StoreGlobal, g.name("__doc__"), doc.Span)
	}
}

// Reset lets go of the last program.
func (g *Generator) Reset() {
	g.job, g.scopes, g.unit = nil, nil, unit{}
	g.open.truncate(offsets{})
	g.done.truncate(offsets{})
	g.labels, g.blocks, g.extents, g.keywords = g.labels[:0], g.blocks[:0], g.extents[:0], g.keywords[:0]
	g.draft.Endings = table.Emptied(g.draft.Endings)
	g.draft.Codes, g.draft.Signatures = table.Emptied(g.draft.Codes), table.Emptied(g.draft.Signatures)
	g.names.Reset()
	g.constants.reset()
}

func (g *Generator) name(name string) int {
	i, _ := g.names.Add(name)
	return i
}

func (g *Generator) mangle(name string) string { return g.scopes.Mangle(g.scope, name) }

// signature adds a signature whose keywords are those appended to g.keywords since first.
func (g *Generator) signature(positional, first int) int {
	g.draft.Signatures = append(g.draft.Signatures, opcodes.Signature{Positional: positional, Keywords: g.keywords[first:]})
	return len(g.draft.Signatures) - 1
}
