package coro

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("builtin generator", &Generator{})
	c.Kind("builtin coroutine", &Frame{})
	c.Classes("builtin ", generatorType, frameType)
}

// A frame that has started keeps its place in Go's closures, so it is saved only before its start or after its end.
const startedFrame = "it is %s, which is written in Go and has been started but not finished"

// MadeBy makes it an [object.Deferred].
func (g *Generator) MadeBy(maker *object.Builtin) { g.maker = maker }

// MadeBy makes it an [object.Deferred].
func (f *Frame) MadeBy(maker *object.Builtin) { f.maker = maker }

// Describe gives the call that made the generator, unless it has ended.
func (g *Generator) Describe(s *object.Snapshot) {
	if g.next != nil {
		s.Refuse(startedFrame, g.name)
	}
	if s.Texts(&g.name); s.Flag(g.start != nil) {
		object.DescribeCall(s, &g.maker, &g.Self, &g.Args, func(made *Generator) { made.Header = g.Header; *g = *made })
	}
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
