package coro

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("builtin generator", &Generator{})
	c.Kind("builtin coroutine", &Frame{})
	c.Classes("builtin ", generatorType, frameType)
}

// A frame that has started keeps its place in Go's closures, so it is saved only before its start or after its end,
// unless it calls KeepInLocals.
const startedFrame = "it is %s, which is written in Go and has been started but not finished"

// MadeBy makes it an [object.Deferred].
func (g *Generator) MadeBy(maker *object.Builtin) { g.maker = maker }

// MadeBy makes it an [object.Deferred].
func (f *Frame) MadeBy(maker *object.Builtin) { f.maker = maker }

// KeepInLocals says that the generator's place is all in its Locals, so that it can be saved at any time. It reports
// whether its Start is running again after a restore, and must go on from Locals, which may be forged.
func (g *Generator) KeepInLocals() (isRestored bool) {
	g.isInLocals = true
	return g.isRestored
}

// Count returns what counts the items of a generator that needs no other place: 0 for the first, then 1, and so on.
func (g *Generator) Count() func() int {
	if !g.KeepInLocals() || !g.Locals[0].IsInt() || g.Locals[0].Int64() < 0 {
		g.Locals[0] = object.Int(0)
	}
	return func() int {
		given := int(g.Locals[0].Int64())
		g.Locals[0] = object.Int(given + 1)
		return given
	}
}

// Describe gives the call that made the generator and its Locals, unless it has ended.
func (g *Generator) Describe(s *object.Snapshot) {
	if g.next != nil && !g.isInLocals {
		s.Refuse(startedFrame, g.name)
	}
	if s.Texts(&g.name); !s.Flag(g.start != nil || g.next != nil) {
		return
	}
	isStarted := s.Flag(g.next != nil || g.isRestored)
	for i := range g.Locals {
		s.Optional("<local>", &g.Locals[i])
	}
	object.DescribeCall(s, &g.maker, &g.Self, &g.Args, func(made *Generator) {
		made.Header, made.Locals, made.isRestored = g.Header, g.Locals, isStarted
		*g = *made
	})
}

// Describe gives the call that made the coroutine, unless it has ended.
func (f *Frame) Describe(s *object.Snapshot) {
	if f.then != nil {
		s.Refuse(startedFrame, f.name)
	}
	s.Texts(&f.name)
	if s.Flags(&f.finished); !f.finished {
		object.DescribeCall(s, &f.maker, &f.Self, &f.Args, func(made *Frame) { made.Header = f.Header; *f = *made })
	}
}
