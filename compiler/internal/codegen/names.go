package codegen

import (
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// namespaceName is local 0 of a class body, and of the top level of exec and eval.
const namespaceName = ".namespace"

// symbol returns what a name means in the current scope.
func (g *Generator) symbol(name string) *scope.Symbol {
	if symbol := g.scope.Lookup(g.mangle(name)); symbol != nil {
		return symbol
	}
	// Only a job that has already failed mangles differently from the analysis.
	g.job.TooComplex(syntax.Span{})
	return &scope.Symbol{Name: name}
}

// declareVariables gives each variable of the current scope a local, and each captured one a cell.
func (g *Generator) declareVariables(at syntax.Span) {
	inlined := g.scope.Frame != g.scope
	for i := range g.scope.Symbols {
		symbol := &g.scope.Symbols[i]
		if symbol.Variable != symbol {
			continue
		}
		if inlined {
			symbol.Slot = g.newLocal(hidden(symbol.Name))
		} else {
			symbol.Slot = g.newLocal(symbol.Name)
		}
		if symbol.Captured && symbol.IsParameter() {
			g.emit(opcodes.MakeCell, symbol.Slot, at)
		} else if symbol.Captured {
			g.emit(opcodes.NewCell, symbol.Slot, at)
		}
	}
}

// hidden returns name after a dot, without allocating for the commonest names.
func hidden(name string) string {
	const letters = "._.`.a.b.c.d.e.f.g.h.i.j.k.l.m.n.o.p.q.r.s.t.u.v.w.x.y.z"
	switch c := name[0]; {
	case c == '.':
		return name
	case len(name) == 1 && '_' <= c && c <= 'z':
		return letters[2*(c-'_'):][:2]
	}
	return "." + name
}

// slot returns the local of the current code that holds a variable or its cell.
func (g *Generator) slot(variable *scope.Symbol) int {
	if frame := g.scope.Frame; variable.Owner.Frame != frame {
		return freeSlot(frame.Free.Find(variable))
	}
	return variable.Slot
}

// access emits whichever of three operations suits the place where a symbol lives.
func (g *Generator) access(symbol *scope.Symbol, fast, cell, global opcodes.Op, at syntax.Span) {
	switch variable := symbol.Variable; {
	case variable == nil:
		g.emit(global, g.name(symbol.Name), at)
	case variable.Captured:
		g.emit(cell, g.slot(variable), at)
	default:
		g.emit(fast, variable.Slot, at)
	}
}

// load reads a name. global is LoadGlobal or LoadCallee.
func (g *Generator) load(name string, global opcodes.Op, at syntax.Span) {
	if name == "__debug__" {
		g.loadConstant(boolConstant(true), at)
		return
	}
	symbol := g.symbol(name)
	if symbol.Namespace == nil {
		g.access(symbol, opcodes.LoadFast, opcodes.LoadCell, global, at)
		return
	}
	if symbol.Namespace == g.scope.Frame {
		g.emit(opcodes.LoadFast, 0, at)
	} else {
		g.emit(opcodes.LoadCell, g.slot(&symbol.Namespace.DictCell), at)
	}
	found := g.newLabel()
	g.emit(opcodes.LookupName, g.name(symbol.Name), at)
	g.jump(opcodes.JumpIfFound, found, at)
	g.access(symbol, opcodes.LoadFast, opcodes.LoadCell, global, at)
	g.bind(found)
}

// loadVariable reads a variable without looking in any namespace.
func (g *Generator) loadVariable(symbol *scope.Symbol, at syntax.Span) {
	g.access(symbol, opcodes.LoadFast, opcodes.LoadCell, opcodes.LoadGlobal, at)
}

func livesInNamespace(symbol *scope.Symbol) bool {
	return symbol.Namespace != nil && symbol.Variable == nil
}

func (g *Generator) store(name string, at syntax.Span) {
	if symbol := g.symbol(name); livesInNamespace(symbol) {
		g.storeInNamespace(symbol.Name, at)
	} else {
		g.access(symbol, opcodes.StoreFast, opcodes.StoreCell, opcodes.StoreGlobal, at)
	}
}

func (g *Generator) storeInNamespace(name string, at syntax.Span) {
	g.emit(opcodes.LoadFast, 0, at)
	g.emit(opcodes.StoreName, g.name(name), at)
}

func (g *Generator) delete(name string, at syntax.Span) {
	if symbol := g.symbol(name); livesInNamespace(symbol) {
		g.emit(opcodes.LoadFast, 0, at)
		g.emit(opcodes.DeleteName, g.name(symbol.Name), at)
	} else {
		g.access(symbol, opcodes.DeleteFast, opcodes.DeleteCell, opcodes.DeleteGlobal, at)
	}
}
