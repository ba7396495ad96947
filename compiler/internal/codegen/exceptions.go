package codegen

import (
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// Tokens tell the one copy of a finally clause what to do when it has run.
const (
	goOnToken = iota
	raiseToken
	firstExitToken // plus the exit
)

// try compiles a try statement. isResult says that it gives the run's value.
func (g *Generator) try(s *syntax.Try, isResult bool) {
	if len(s.FinalBody) > 0 {
		g.tryFinally(s, isResult)
	} else {
		g.tryExcept(s, isResult)
	}
}

// tryFinally compiles the finally clause once, however many ways lead through
// it. It runs above three values: the exception or the value being returned,
// the exception handled before, and a token. Those that do not apply are None.
func (g *Generator) tryFinally(s *syntax.Try, isResult bool) {
	raised, clause, interrupted, end := g.newLabel(), g.newLabel(), g.newLabel(), g.newLabel()
	at, depth := s.Span, g.depth
	g.pushBlock(block{kind: guardedBlock, next: clause, at: at})
	g.setHandler(handler{raised, depth})
	if len(s.Handlers) > 0 {
		g.tryExcept(s, false)
	} else {
		g.statements(s.Body)
	}
	exits := g.popBlock().exits
	g.loadNone(at)
	g.loadNone(at)
	g.loadInt(goOnToken, at)
	g.jump(opcodes.Jump, clause, at)

	g.bind(raised)
	g.op(opcodes.PushHandled, at)
	g.emit(opcodes.Swap, 2, at)
	g.loadInt(raiseToken, at)

	g.bind(clause)
	g.pushBlock(block{kind: finallyBlock, at: at})
	g.setHandler(handler{interrupted, depth + 3})
	if isResult { // to leave from there skips nothing, as the finally block still runs
		g.addEnding(s.Body[len(s.Body)-1], false)
	}
	g.suite(s.FinalBody, isResult)
	g.popBlock()
	g.resume(exits, end, at)

	g.bind(interrupted)
	g.abandonFinally(true, at)
	g.op(opcodes.Reraise, at)
	g.bind(end)
	g.pop(3, at)
}

func (g *Generator) pop(n int, at syntax.Span) {
	for range n {
		g.op(opcodes.Pop, at)
	}
}

// enterFinally runs a guarded block's finally clause on the way out of it.
func (g *Generator) enterFinally(b *block, how exit, s syntax.Stmt) {
	if b.exits[how] == nil {
		b.exits[how] = s
	}
	at := s.Pos()
	if how != returnExit {
		g.loadNone(at)
	}
	g.loadNone(at)
	g.loadInt(firstExitToken+int(how), at)
	g.jump(opcodes.Jump, b.next, at)
}

// resume does what the token says, at the end of a finally clause.
func (g *Generator) resume(exits [exitCount]syntax.Stmt, goOn label, at syntax.Span) {
	g.emit(opcodes.Copy, 1, at)
	g.branch(false, goOn, at)
	for how, s := range exits {
		if s == nil {
			continue
		}
		other := g.newLabel()
		g.emit(opcodes.Copy, 1, at)
		g.jumpUnlessToken(firstExitToken+how, other, at)
		if g.pop(2, at); exit(how) != returnExit {
			g.op(opcodes.Pop, at)
		}
		g.leave(exit(how), s)
		g.bind(other)
	}
	g.op(opcodes.Pop, at)
	g.op(opcodes.PopHandled, at)
	g.op(opcodes.Reraise, at)
}

func (g *Generator) jumpUnlessToken(token int, to label, at syntax.Span) {
	g.loadInt(token, at)
	g.compare(opcodes.Equal, at)
	g.branch(false, to, at)
}

// abandonFinally drops what a finally clause would have resumed.
func (g *Generator) abandonFinally(keepTop bool, at syntax.Span) {
	if keepTop {
		g.emit(opcodes.Swap, 4, at)
		g.op(opcodes.Pop, at)
	}
	notRaising, end := g.newLabel(), g.newLabel()
	g.jumpUnlessToken(raiseToken, notRaising, at)
	g.op(opcodes.PopHandled, at)
	g.jump(opcodes.Jump, end, at)
	g.bind(notRaising)
	g.op(opcodes.Pop, at)
	g.bind(end)
	if !keepTop {
		g.op(opcodes.Pop, at)
	}
}

// excepts is what the except clauses of one statement share.
type excepts struct {
	// outer is the handler around the statement. escape takes an exception out
	// of the clauses, from above the one handled before.
	outer, escape handler
	end           label
	isResult      bool
}

func (g *Generator) tryExcept(s *syntax.Try, isResult bool) {
	raised := g.newLabel()
	c := excepts{outer: g.handler, escape: handler{g.newLabel(), g.depth + 1}, end: g.newLabel(), isResult: isResult}
	g.pushBlock(block{kind: tryBlock, at: s.Span})
	g.setHandler(handler{raised, g.depth})
	g.suite(s.Body, isResult && len(s.OrElse) == 0)
	g.popBlock()
	g.suite(s.OrElse, isResult && len(s.OrElse) > 0)
	g.jump(opcodes.Jump, c.end, s.Span)

	g.bind(raised)
	g.op(opcodes.PushHandled, s.Span)
	if s.Star {
		g.exceptStarClauses(s, c)
	} else {
		for i, h := range s.Handlers {
			if h.Type == nil && i < len(s.Handlers)-1 {
				g.job.Fail(h.Span, "default 'except:' must be last")
			}
			g.exceptClause(h, c)
		}
	}
	g.escape(c.escape.target, s.Span)
	g.bind(c.end)
}

// escape raises the exception on the stack, after restoring the handled one below it.
func (g *Generator) escape(l label, at syntax.Span) {
	g.bind(l)
	g.emit(opcodes.Swap, 2, at)
	g.op(opcodes.PopHandled, at)
	g.op(opcodes.Reraise, at)
}

// exceptClause falls through, with the exception still on the stack, if it does not match.
func (g *Generator) exceptClause(h *syntax.ExceptHandler, c excepts) {
	next, failed := g.newLabel(), c.escape
	if h.Name != "" {
		failed.target = g.newLabel()
	}
	g.pushBlock(block{kind: exceptBlock, name: h.Name, at: h.Span})
	g.setHandler(c.escape)
	if h.Type == nil {
		g.op(opcodes.IsCatchable, h.Span)
	} else {
		g.expr(h.Type)
		g.op(opcodes.MatchError, h.Span)
	}
	g.branch(false, next, h.Span)
	g.storeOrPop(h.Name, h.Span)
	g.setHandler(failed)
	g.suite(h.Body, c.isResult)
	b := g.popBlock()
	g.unwind(&b, false, h.Span)
	g.jump(opcodes.Jump, c.end, h.Span)

	if h.Name != "" {
		g.bind(failed.target)
		g.setHandler(c.escape)
		g.unbind(h.Name, h.Span)
		g.setHandler(c.outer)
		g.jump(opcodes.Jump, c.escape.target, h.Span)
	}
	g.bind(next)
}

func (g *Generator) storeOrPop(name string, at syntax.Span) {
	if name == "" {
		g.op(opcodes.Pop, at)
	} else {
		g.store(name, at)
	}
}

// unbind deletes the name of an except clause, which its body may have deleted already.
func (g *Generator) unbind(name string, at syntax.Span) {
	if name != "" {
		g.loadNone(at)
		g.store(name, at)
		g.delete(name, at)
	}
}

// exceptStarClauses runs above the exception handled before, the original
// exception, a list of what the clauses raised, and the part not yet matched.
func (g *Generator) exceptStarClauses(s *syntax.Try, c excepts) {
	at := s.Span
	g.pushBlock(block{kind: exceptStarBlock, at: at})
	g.setHandler(c.escape)
	g.op(opcodes.BuildList, at)
	g.emit(opcodes.Copy, 2, at)
	for _, h := range s.Handlers {
		g.exceptStarClause(h, c)
	}
	g.emit(opcodes.ListAppend, 1, at)
	g.intrinsic(opcodes.MergeRaised, at)
	g.popBlock()
	g.jumpIfNone(false, c.escape.target, at)
	g.op(opcodes.Pop, at)
	g.op(opcodes.PopHandled, at)
	g.jump(opcodes.Jump, c.end, at)
}

func (g *Generator) exceptStarClause(h *syntax.ExceptHandler, c excepts) {
	unmatched, raised, collect, next := g.newLabel(), g.newLabel(), g.newLabel(), g.newLabel()
	at := h.Span
	g.expr(h.Type)
	g.intrinsic(opcodes.SplitGroup, at)
	g.jumpIfNone(true, unmatched, at)
	g.storeOrPop(h.Name, at)
	g.setHandler(handler{raised, g.depth})
	g.suite(h.Body, c.isResult)
	g.setHandler(c.escape)
	g.unbind(h.Name, at)
	g.jump(opcodes.Jump, next, at)

	g.bind(raised)
	g.unbind(h.Name, at)
	g.op(opcodes.IsCatchable, at)
	g.branch(true, collect, at)
	// A final answer skips the other clauses.
	g.emit(opcodes.Swap, 4, at)
	g.pop(3, at)
	g.jump(opcodes.Jump, c.escape.target, at)
	g.bind(collect)
	g.emit(opcodes.ListAppend, 2, at)
	g.jump(opcodes.Jump, next, at)

	g.bind(unmatched)
	g.op(opcodes.Pop, at)
	g.bind(next)
}

// jumpIfNone jumps if whether the top value is None equals want. The value stays.
func (g *Generator) jumpIfNone(want bool, to label, at syntax.Span) {
	g.emit(opcodes.Copy, 1, at)
	g.loadNone(at)
	g.compare(opcodes.Is, at)
	g.branch(want, to, at)
}

// with compiles a with statement from one of its items on.
func (g *Generator) with(s *syntax.With, items []*syntax.WithItem, isResult bool) {
	if len(items) == 0 || g.job.Err != nil {
		g.suite(s.Body, isResult)
		return
	}
	raised, escape, end := g.newLabel(), g.newLabel(), g.newLabel()
	at, depth := items[0].ContextExpr.Pos(), g.depth
	g.expr(items[0].ContextExpr)
	if s.Async {
		g.emit(opcodes.WithEnter, 1, at)
		g.emit(opcodes.Await, int(opcodes.AwaitEnter), at)
	} else {
		g.op(opcodes.WithEnter, at)
	}
	g.pushBlock(block{kind: withBlock, async: s.Async, at: at})
	g.setHandler(handler{raised, depth + 1})
	if target := items[0].OptionalVars; target != nil {
		g.assign(target)
	} else {
		g.op(opcodes.Pop, at)
	}
	g.with(s, items[1:], isResult)
	b := g.popBlock()
	g.unwind(&b, false, at)
	g.jump(opcodes.Jump, end, at)

	g.bind(raised)
	g.op(opcodes.PushHandled, at)
	g.setHandler(handler{escape, depth + 2})
	g.emit(opcodes.Copy, 3, at)
	g.emit(opcodes.Copy, 2, at)
	g.callExit(s.Async, at)
	g.branch(false, escape, at)
	g.op(opcodes.IsCatchable, at)
	g.branch(false, escape, at)
	g.setHandler(b.outer)
	g.op(opcodes.Pop, at)
	g.op(opcodes.PopHandled, at)
	g.op(opcodes.Pop, at)
	g.jump(opcodes.Jump, end, at)
	g.escape(escape, at)
	g.bind(end)
}

func (g *Generator) callExit(async bool, at syntax.Span) {
	g.op(opcodes.WithExit, at)
	if async {
		g.emit(opcodes.Await, int(opcodes.AwaitExit), at)
	}
}
