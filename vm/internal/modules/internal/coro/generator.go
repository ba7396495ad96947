package coro

import (
	"fmt"
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// Next gives a generator's next item, or Nil at the end. It is not called after the end or an error.
type Next func(t *object.Thread) (object.Value, error)

// Start begins a generator's work. As in Python, it runs at the first request for an item.
type Start func(t *object.Thread, g *Generator) (Next, error)

// Generator is a generator written in Go.
type Generator struct {
	object.Header
	// Self and Args are those of the call.
	Self object.Value
	Args []object.Value
	// Locals is where a body puts the other values that it keeps between items, so that they are counted.
	Locals [2]object.Value
	// Bytes is the size of the Go memory that it keeps between items.
	Bytes int

	maker *object.Builtin
	name  string
	// start is set before the first item, next from then on, and neither at the end.
	start     Start
	next      Next
	isRunning bool
	// isInLocals is set by KeepInLocals. isRestored is set if start is to go on from Locals that were saved.
	isInLocals, isRestored bool
}

var generatorType = object.NewType("generator", generatorClass{})

// Generate returns the function that makes a generator, as a def with a yield does.
func Generate(name string, start Start) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if err := t.Reserve(frameSize + len(a)*object.ValueSize); err != nil {
			return object.Nil, err
		}
		return t.New(&Generator{Self: self, Args: slices.Clone(a), name: name, start: start}), nil
	}
}

// GeneratorMethod adds a method that makes a generator to a class.
func GeneratorMethod(b *object.TypeBuilder, name, signature string, start Start) {
	b.Method(name, "def "+signature, Generate(b.Class().Name()+"."+name, start)).Defers()
}

// Over gives what convert makes of each item of an iterable, and skips those that it
// makes Nil. It keeps its iterator in the first of the Locals.
func (g *Generator) Over(t *object.Thread, iterable object.Value, convert object.UnaryFunc) (Next, error) {
	iterator, err := t.Iter(t.Hold(iterable))
	g.Locals[0] = iterator
	return func(t *object.Thread) (object.Value, error) {
		for mark := t.Mark(); ; t.Release(mark) {
			item, err := t.Next(iterator)
			if item.IsNil() || convert == nil {
				return item, err
			}
			if item, err = convert(t, t.Hold(item)); err != nil || !item.IsNil() {
				return item, err
			}
		}
	}, err
}

// Type returns generator.
func (*Generator) Type() *object.Type { return generatorType }

// Walk visits the arguments and the locals.
func (g *Generator) Walk(w *object.Walker) {
	w.Bytes(closuresSize + len(g.Args)*object.ValueSize + g.Bytes)
	w.Fields()
	w.Values(g.Args)
}

func (g *Generator) finish() { *g = Generator{Header: g.Header, name: g.name} }

func alreadyRunning(t *object.Thread) error { return t.ValueErrorf("generator already executing") }

// Next returns the next item, or Nil at the end.
func (g *Generator) Next(t *object.Thread) (item object.Value, err error) {
	if g.isRunning {
		return object.Nil, alreadyRunning(t)
	}
	mark := t.Mark()
	t.Hold(object.Ref(g))
	g.isRunning = true
	if start := g.start; start != nil {
		g.start = nil
		g.next, err = start(t, g)
	}
	if g.next != nil && err == nil {
		item, err = g.next(t)
	}
	g.isRunning = false
	t.Release(mark)
	if !item.IsNil() && err == nil {
		return item, nil
	}
	g.finish()
	if stop := object.Catch(err, object.StopIteration); stop != nil {
		replacement := t.NewException(object.RuntimeError, t.NewStr("generator raised StopIteration")).From(stop)
		replacement.Context, replacement.Raised = stop, true
		err = replacement
	}
	return object.Nil, err
}

// Send resumes the generator, which has no use for the value.
func (g *Generator) Send(t *object.Thread, sent object.Value) (object.Value, bool, error) {
	if g.start != nil && !g.isRestored && !sent.IsNone() {
		return object.Nil, false, t.TypeErrorf("can't send non-None value to a just-started generator")
	}
	item, err := g.Next(t)
	return item.Or(object.None), item.IsNil() && err == nil, err
}

// Throw ends the generator with an exception, since it handles none.
func (g *Generator) Throw(t *object.Thread, exception *object.Exception) (object.Value, bool, error) {
	if g.isRunning {
		return object.Nil, false, alreadyRunning(t)
	}
	g.finish()
	return object.Nil, false, exception
}

type generatorClass struct{}

func (generatorClass) Define(b *object.TypeBuilder) {
	b.ResumeMethods()
	b.Iterator()
	defineNamed(b, func(self object.Value) string { return object.Self[*Generator](self).name })
	b.Getter("gi_running", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Bool(object.Self[*Generator](self).isRunning), nil
	})
	b.Getter("gi_suspended", func(_ *object.Thread, self object.Value) (object.Value, error) {
		g := object.Self[*Generator](self)
		return object.Bool((g.next != nil || g.isRestored) && !g.isRunning), nil
	})
}

// defineNamed adds what generators and coroutines share: only Go makes them, and they show their function's name.
func defineNamed(b *object.TypeBuilder, nameOf func(self object.Value) string) {
	b.NoConstructor()
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.NewStr(fmt.Sprintf("<%s object %s at %#x>", self.TypeName(), nameOf(self), t.ID(self))), nil
	}
	for _, name := range []string{"__name__", "__qualname__"} {
		b.Getter(name, func(t *object.Thread, self object.Value) (object.Value, error) { return t.NewStr(nameOf(self)), nil })
	}
}
