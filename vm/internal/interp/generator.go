package interp

import (
	"fmt"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// The classes of suspended frames.
var (
	GeneratorType      = object.NewType("generator", generatorClass{})
	CoroutineType      = object.NewType("coroutine", coroutineClass{})
	AsyncGeneratorType = object.NewType("async_generator", asyncGeneratorClass{})
)

// Generator is a generator, a coroutine or an asynchronous generator: a frame's
// slots, kept apart from the value stack so that resuming copies nothing.
type Generator struct {
	object.Header
	state generatorState
	// isOwned is set when only the for loop whose call made it refers to it.
	isOwned bool
	// isStepping is set while an asynchronous generator is between two of its own yields.
	isStepping bool
	// isWatched is set for an asynchronous generator that started in an event loop.
	isWatched bool
	// inlineSlots is how many slots are in its own allocation, and so outlast its end.
	inlineSlots uint8
	// consumer is what the dispatch loop feeds its items to, if anything: see consume.go.
	consumer consumer
	// pc is the yield at which it is suspended. Its code starts with one.
	pc       *instr
	slots    slots
	function *Function
	handled  *object.Exception
}

type generatorState uint8

const (
	created generatorState = iota
	suspended
	running
	finished
)

// roomyGenerator has a small frame in the same allocation.
type roomyGenerator[A any] struct {
	Generator
	values A
}

func (m *Machine) generatorWithRoom(count int) *Generator {
	const small, medium = 7, 13
	switch {
	case count <= small:
		block := object.Make[roomyGenerator[[small]value]](&m.Thread)
		block.slots, block.inlineSlots = slotsOf(block.values[:]), small
		return &block.Generator
	case count <= medium:
		block := object.Make[roomyGenerator[[medium]value]](&m.Thread)
		block.slots, block.inlineSlots = slotsOf(block.values[:]), medium
		return &block.Generator
	}
	return &Generator{slots: slotsOf(make([]value, count))}
}

func (m *Machine) allocGenerator(c *code) *Generator {
	m.Charge(48 + int(c.frameBytes))
	m.Spend(8 + int(c.frameBytes)>>5)
	g := m.generatorWithRoom(int(c.frameBytes / slotSize))
	g.InitKind(object.KindGenerator)
	return g
}

func (m *Machine) newGenerator(function *Function, self value, args *arguments) (*Generator, error) {
	g := m.allocGenerator(function.code)
	g.pc, g.function = function.code.entry, function
	return g, m.bind(function, g.slots, self, args)
}

// Type returns one of the three classes.
func (g *Generator) Type() *object.Type {
	switch g.function.code.public.Flags & (opcodes.Generator | opcodes.Coroutine) {
	case opcodes.Generator:
		return GeneratorType
	case opcodes.Coroutine:
		return CoroutineType
	}
	return AsyncGeneratorType
}

// Walk visits the suspended frame. A running one is walked with the others.
func (g *Generator) Walk(w *object.Walker) {
	object.Visit(w, g.function)
	object.Visit(w, g.handled)
	if g.inlineSlots > 0 {
		w.Bytes(int(g.inlineSlots) * object.ValueSize)
	} else if g.state != finished {
		w.Bytes(int(g.function.code.frameBytes))
	}
	if g.state <= suspended {
		walkSlots(w, g.function.code, g.slots, g.pc)
	}
}

// ReportsAll makes it an [object.Accountable].
func (*Generator) ReportsAll() bool { return true }

// Value returns g as a Value.
func (g *Generator) Value() value { return object.Ref(g) }

// IsCoroutine reports whether g is a coroutine object.
func (g *Generator) IsCoroutine() bool { return g.Type() == CoroutineType }

// ownFunction gives g a function of its own. That keeps what few generators have, so that the rest stay small.
func (g *Generator) ownFunction(t *object.Thread) *Function {
	g.function = g.function.duplicate(t)
	return g.function
}

// ActsAsCoroutine reports whether g is a generator that can be awaited.
func (g *Generator) ActsAsCoroutine() bool {
	return g.function.details != nil && g.function.details.actsAsCoroutine
}

// MarkAsCoroutine makes a generator awaitable, or all those that a generator function gives.
// It reports whether v is either, or a function that gives coroutines already.
func MarkAsCoroutine(t *object.Thread, v value) bool {
	if v.Type() == GeneratorType {
		v = asGenerator(v).ownFunction(t).Value()
	}
	if v.Kind() != object.KindFunction {
		return false
	}
	kind := asFunction(v).Code().Flags & (opcodes.Generator | opcodes.Coroutine)
	if kind == opcodes.Generator {
		asFunction(v).detailed(t).actsAsCoroutine = true
	}
	return kind == opcodes.Generator || kind == opcodes.Coroutine
}

func (g *Generator) noun() string {
	if g.Type() == AsyncGeneratorType {
		return "async generator"
	}
	return g.Type().Name()
}

func (g *Generator) isDelegating() bool { return g.state == suspended && g.pc.sub == subDelegating }

// delegate returns what a delegating generator is yielding from.
func (g *Generator) delegate() *value { return g.slots.at(g.pc.b - slotSize) }

func (g *Generator) finish() {
	if g.inlineSlots > 0 && g.state != finished {
		clear(g.slots.view(0, int32(g.inlineSlots)))
	}
	g.state, g.slots, g.handled = finished, slots{}, nil
}

// fail finishes g for an error, and returns the one that its caller sees.
func (g *Generator) fail(m *Machine, err error) error {
	g.finish()
	stop, name := object.Catch(err, object.StopIteration), "StopIteration"
	if stop == nil && g.Type() == AsyncGeneratorType {
		stop, name = object.Catch(err, object.StopAsyncIteration), "StopAsyncIteration"
	}
	if stop == nil {
		return err
	}
	replacement := m.NewException(object.RuntimeError, m.NewStr(g.noun()+" raised "+name)).From(stop)
	replacement.Context, replacement.Raised = stop, true
	return replacement
}

// Send resumes g with a value.
func (g *Generator) Send(t *object.Thread, sent value) (result value, done bool, err error) {
	switch {
	case g.state == finished && !g.IsCoroutine():
		return object.None, true, nil
	case g.state > suspended:
		return object.Nil, false, g.cannotResume(t)
	case g.state == created && !sent.IsNone():
		return object.Nil, false, t.TypeErrorf("can't send non-None value to a just-started %s", g.noun())
	}
	*g.slots.at(g.pc.a) = sent
	return g.resume(machineOf(t), g.pc.next(), nil)
}

// Next is Send for a loop, which has no use for the return value.
func (g *Generator) Next(t *object.Thread) (value, error) { return machineOf(t).Resume(g.Value()) }

// Resume returns the next item of a generator, or Nil at its end.
func (m *Machine) Resume(generator value) (value, error) {
	g, caller := asGenerator(generator), m.frame
	f := caller.child
	if g.state > suspended || f == nil || g.handled != nil || m.needsFreshStack() || m.Enter() != nil {
		item, done, err := g.Send(&m.Thread, object.None)
		if done {
			return object.Nil, nil
		}
		return item, err
	}
	*g.slots.at(g.pc.a) = object.None
	m.Fuel += int64(g.pc.e)
	g.state, f.exit, f.room = running, exitToGo, caller.room
	outer := m.mark
	m.mark, f.serials = m.Mark(), m.Serials()
	m.frame, f.generator, f.function, f.unit, f.slots, f.top = f, g, g.function, g.function.unit, g.slots, caller.top
	item, err := m.execute(g.pc.next())
	m.mark, m.frame = outer, caller
	if m.Leave(); g.state == finished {
		return object.Nil, err
	}
	return item, err
}

func (g *Generator) cannotResume(t *object.Thread) error {
	if g.state == running {
		return t.ValueErrorf("%s already executing", g.noun())
	}
	return t.Errorf(object.RuntimeError, "cannot reuse already awaited coroutine")
}

// Throw raises an exception where g is suspended. Its context is what g is
// handling there, never what the caller is.
func (g *Generator) Throw(t *object.Thread, exception *object.Exception) (result value, done bool, err error) {
	isExit := exception.Type().IsSubtype(object.GeneratorExit)
	exception.Raised = true
	switch {
	case g.state == finished && (!g.IsCoroutine() || isExit):
		return object.Nil, false, exception
	case g.state > suspended:
		return object.Nil, false, g.cannotResume(t)
	case g.state == created:
		g.finish()
		return object.Nil, false, exception
	case !g.isDelegating():
		return g.resume(machineOf(t), g.pc, exception)
	}
	return g.throwToDelegate(machineOf(t), exception, isExit && g.Type() != AsyncGeneratorType)
}

func (g *Generator) throwToDelegate(m *Machine, exception *object.Exception, closes bool) (result value, done bool, err error) {
	if m.needsFreshStack() {
		return m.onFreshStack(func() (value, bool, error) { return g.throwToDelegate(m, exception, closes) })
	}
	// The frame runs meanwhile, so that it is walked, limited and cannot be entered again.
	f, err := g.enter(m, g.pc)
	if err != nil {
		return object.Nil, false, err
	}
	m.frame, f.serials = f, m.Serials()
	g.handled, f.handled = f.handled, nil // the delegate does not see it
	if !closes {
		result, done, err = m.Throw(*g.delegate(), exception)
	} else if err = m.Close(*g.delegate()); err == nil {
		err = exception
	}
	m.frame = f.parent
	m.Fuel -= int64(g.pc.e)
	g.state = suspended
	switch {
	case err != nil:
		return g.resume(m, g.pc, err)
	case !done:
		return result, false, nil
	}
	*g.delegate() = result
	return g.resume(m, g.pc.next().next(), nil)
}

// enter returns a frame for g at in, which Go code is about to run.
func (g *Generator) enter(m *Machine, in *instr) (*frame, error) {
	f, err := m.childFrame()
	if err != nil {
		return nil, err
	}
	m.Fuel += int64(g.pc.e)
	g.state, f.exit, f.room = running, exitToGo, m.frame.room
	f.pc, f.generator, f.function, f.unit, f.slots, f.top = in, g, g.function, g.function.unit, g.slots, m.frame.top
	if g.handled != nil {
		m.setHandled(f, g.handled)
		g.handled = nil
	}
	return f, nil
}

func (g *Generator) resume(m *Machine, in *instr, thrown error) (result value, done bool, err error) {
	if m.needsFreshStack() {
		return m.onFreshStack(func() (value, bool, error) { return g.resume(m, in, thrown) })
	}
	if err := m.Enter(); err != nil {
		return object.Nil, false, err
	}
	if exception, ok := thrown.(*object.Exception); ok {
		m.chain(exception, g.handled)
	}
	f, err := g.enter(m, in)
	if err == nil {
		result, err = m.runFrame(f, thrown)
	}
	m.Leave()
	return result, err == nil && g.state == finished, err
}

// finishGenerator runs opFinish.
func (m *Machine) finishGenerator(f *frame, in *instr) (*instr, error) {
	result := *f.operand(in.b)
	m.Fuel -= int64(in.e)
	f.generator.finish()
	if f.exit == exitToGo {
		m.result = result
		return nil, nil
	}
	m.frame = f.parent
	if in = f.parent.pc; f.exit == exitToLoop {
		return in.next(), nil
	}
	*f.parent.slots.at(in.b) = result
	return in.target(), nil
}

// startDelegate runs opDelegate.
func (m *Machine) startDelegate(f *frame, in *instr) (*instr, error) {
	source := *f.slots.at(in.b)
	var delegate value
	var err error
	switch {
	case in.sub != subYieldFrom:
		delegate, err = m.awaitable(source, opcodes.AwaitContext(in.sub))
	case source.IsCoroutine() && f.generator != nil && f.generator.ActsAsCoroutine():
		delegate = source
	case source.IsCoroutine():
		err = m.TypeErrorf("cannot 'yield from' a coroutine object in a non-coroutine generator")
	default:
		delegate, err = m.Iter(source)
	}
	if err == nil {
		*f.slots.at(in.a + slotSize) = object.None
		if kind := delegate.Kind(); in.flag && (kind == object.KindGenerator || kind == object.KindInstance) {
			m.Track(f.generator.Value()) // see sharesDelegate
		}
	}
	return f.finish(in, delegate, err)
}

func (m *Machine) awaitable(v value, context opcodes.AwaitContext) (value, error) {
	if v.IsCoroutine() && v.Kind() == object.KindGenerator && asGenerator(v).isDelegating() {
		return object.Nil, m.Errorf(object.RuntimeError, "coroutine is being awaited already")
	}
	if context == opcodes.AwaitNext {
		iterator, err := m.Awaitable(v)
		if cause, ok := err.(*object.Exception); ok && cause.Obstacle == nil {
			err = m.NewException(object.TypeError, m.NewStr("'async for' received an invalid object from __anext__: "+v.TypeName())).From(cause)
		}
		return iterator, err
	}
	if v.IsAwaitable() {
		return m.Awaitable(v)
	}
	if context == opcodes.AwaitExpression {
		v, err := AsAwaitable(&m.Thread, v)
		if err != nil {
			return object.Nil, err
		}
		return m.Awaitable(v)
	}
	method := "__aenter__"
	if context == opcodes.AwaitExit {
		method = "__aexit__"
	}
	return object.Nil, m.TypeErrorf("'async with' received an object from %s that does not implement __await__: %s", method, v.TypeName())
}

// send runs the opSend that the dispatch loop does not.
func (m *Machine) send(f *frame, in *instr) (*instr, error) {
	if f.lacksFrameFor(*f.slots.at(in.b)) {
		return m.retryWithFrame(in)
	}
	result, done, err := m.Send(*f.slots.at(in.b), *f.slots.at(in.c))
	switch {
	case err != nil:
		return nil, err
	case done:
		*f.slots.at(in.b) = result
		return in.target(), nil
	}
	*f.slots.at(in.c) = result
	return in.next(), nil
}

// defineSuspended adds what the three classes share. prefix and delegate name their attributes.
func defineSuspended(b *object.TypeBuilder, prefix, delegate string) {
	b.NoConstructor()
	b.Generic()
	b.Repr = func(t *object.Thread, self value) (value, error) {
		return t.NewStr(fmt.Sprintf("<%s object %s at %#x>", self.TypeName(), object.Self[*Generator](self).function.qualifiedName(), t.ID(self))), nil
	}
	getter := func(name string, get func(t *object.Thread, g *Generator) value) {
		b.Getter(name, func(t *object.Thread, self value) (value, error) { return get(t, object.Self[*Generator](self)), nil })
	}
	for _, name := range []*object.Str{nameName, object.Intern("__qualname__")} {
		b.Property(name.String(), func(t *object.Thread, self value) (value, error) {
			return t.GetTrustedAttr(object.Self[*Generator](self).function.Value(), name)
		}, func(t *object.Thread, self, v value) error {
			return t.SetTrustedAttr(object.Self[*Generator](self).ownFunction(t).Value(), name, v.Or(object.None))
		})
	}
	b.Getter(prefix+"code", generatorCode)
	getter(prefix+"running", func(_ *object.Thread, g *Generator) value { return object.Bool(g.state == running || g.isStepping) })
	getter(prefix+"suspended", func(_ *object.Thread, g *Generator) value { return object.Bool(g.state == suspended) })
	getter(prefix+delegate, func(_ *object.Thread, g *Generator) value {
		if g.isDelegating() {
			return *g.delegate()
		}
		return object.None
	})
}

type generatorClass struct{}

func (generatorClass) Define(b *object.TypeBuilder) {
	defineSuspended(b, "gi_", "yieldfrom")
	b.ResumeMethods()
	b.Iterator()
}

type coroutineClass struct{}

func (coroutineClass) Define(b *object.TypeBuilder) {
	defineSuspended(b, "cr_", "await")
	b.ResumeMethods()
	b.Method("__await__", "", func(t *object.Thread, self value, _ []value) (value, error) {
		return t.New(&coroutineWrapper{coroutine: object.Self[*Generator](self)}), nil
	})
}

// coroutineWrapper is the iterator that a coroutine's __await__ returns.
type coroutineWrapper struct {
	object.Header
	coroutine *Generator
}

type awaitableClass struct{}

func (awaitableClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Resumable()
}

var coroutineWrapperType = object.NewType("coroutine_wrapper", awaitableClass{})

func (*coroutineWrapper) Type() *object.Type { return coroutineWrapperType }

func (c *coroutineWrapper) Send(t *object.Thread, sent value) (value, bool, error) {
	return c.coroutine.Send(t, sent)
}

func (c *coroutineWrapper) Throw(t *object.Thread, exception *object.Exception) (value, bool, error) {
	return c.coroutine.Throw(t, exception)
}
