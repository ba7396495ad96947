package interp

import "github.com/capy/capy/vm/internal/object"

// killable is a suspended frame, or a link to one.
type killable interface {
	// Kill ends it, unless it is running, and returns what it was awaiting, or Nil.
	Kill() (awaited value)
}

// Kill ends a coroutine and all that it is awaiting. As at a denial, none of their code runs.
func Kill(coroutine object.Value) {
	for k, ok := coroutine.Object().(killable); ok; k, ok = k.Kill().Object().(killable) {
	}
}

// Kill makes it killable.
func (g *Generator) Kill() (awaited value) {
	if g.isDelegating() {
		awaited = *g.delegate()
	}
	if g.state != running {
		g.isStepping = false
		g.finish()
	}
	return awaited
}

func (c *coroutineWrapper) Kill() value { return c.coroutine.Value() }

func (s *asyncStep) Kill() (awaited value) {
	if s.started && !s.isOver {
		awaited = s.generator.Value()
	}
	s.isOver = true
	return awaited
}
