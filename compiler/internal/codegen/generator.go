// Package codegen turns a syntax tree and its scopes into bytecode, in one pass.
// Constants are folded and unreachable code is dropped as instructions are emitted.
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
	room int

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
}

// Generate compiles an analysed module. It returns nil after recording an error in j.
func (g *Generator) Generate(j *job.Job, module *syntax.Module, scopes *scope.Analysis, options Options) *opcodes.Program {
	g.job, g.scopes, g.room = j, scopes, baseRoom+j.Size
	outer := g.begin(scopes.Top, opcodes.Code{Name: "<module>", QualifiedName: "<module>"})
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
	return g.program()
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

// program copies the result out of the reused buffers, into one array of each kind.
func (g *Generator) program() *opcodes.Program {
	p := &opcodes.Program{Source: g.job.Source, Codes: cloned(g.draft.Codes), Signatures: cloned(g.draft.Signatures)}
	count, items := g.constants.renumber(g.done.instructions)
	indexes := make([]int32, 0, items+len(g.keywords))
	p.Consts, indexes = g.constants.export(count, indexes)
	for i := range p.Signatures {
		first := len(indexes)
		indexes = append(indexes, p.Signatures[i].Keywords...)
		p.Signatures[i].Keywords = part(indexes, first, len(indexes))
	}

	texts := make([]string, len(g.done.locals)+len(g.names.Keys))
	copy(texts[copy(texts, g.done.locals):], g.names.Keys)
	p.Names = part(texts, len(g.done.locals), len(texts))
	instructions, spans, handlers := cloned(g.done.instructions), cloned(g.done.spans), cloned(g.done.handlers)
	for i, e := range g.extents {
		code := &p.Codes[i]
		code.Instructions = part(instructions, e.start.instructions, e.end.instructions)
		code.Spans = part(spans, e.start.instructions, e.end.instructions)
		code.Locals = part(texts, e.start.locals, e.end.locals)
		code.Handlers = part(handlers, e.start.handlers, e.end.handlers)
	}
	return p
}

// cloned is slices.Clone, except that an empty result does not keep s alive.
func cloned[T any](s []T) []T {
	if len(s) == 0 {
		return nil
	}
	clone := make([]T, len(s))
	copy(clone, s)
	return clone
}

func part[T any](s []T, start, end int) []T {
	if start == end {
		return nil
	}
	return s[start:end:end]
}
