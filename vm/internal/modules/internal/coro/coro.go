// Package coro makes coroutines and generators of Go functions, without goroutines.
// A coroutine's body runs up to its first await, and says what is to follow it.
// A generator's body returns the function that gives its items.
package coro

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// Step is what a body does next: it returns, fails or awaits.
type Step struct {
	value object.Value
	err   error
	then  Then
	// yields sends value to the event loop itself, instead of awaiting it.
	yields bool
}

// Then goes on after an await. err is nil or an exception: any other error
// ends the coroutine at once.
type Then func(result object.Value, err error) Step

// Return ends the coroutine with a result, or with err if that is set.
func Return(result object.Value, err error) Step { return Step{value: result, err: err} }

// Fail ends the coroutine with err.
func Fail(err error) Step { return Step{err: err} }

// Await awaits a value, and then goes on.
func Await(awaitable object.Value, then Then) Step { return Step{value: awaitable, then: then} }

// Yield gives way to the event loop, and then goes on.
func Yield(then Then) Step { return Step{value: object.None, then: then, yields: true} }

// Frame is a coroutine written in Go.
type Frame struct {
	object.Header
	// Self and Args are those of the call.
	Self object.Value
	Args []object.Value
	// Locals is where a body puts the other values that it keeps across an await, so that they are counted.
	Locals [2]object.Value

	maker               *object.Builtin
	name                string
	body                Body
	then                Then
	delegate            object.Value
	isRunning, finished bool
}

// Body is the start of a coroutine.
type Body func(t *object.Thread, f *Frame) Step

// frameSize includes closuresSize, an allowance for the closures of the body.
const frameSize, closuresSize = 256, 128

var frameType = object.NewType("coroutine", frameClass{})

// Def returns the function that makes a coroutine of body, as async def does.
func Def(name string, body Body) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if err := t.Reserve(frameSize + len(a)*object.ValueSize); err != nil {
			return object.Nil, err
		}
		return t.New(&Frame{Self: self, Args: slices.Clone(a), name: name, body: body}), nil
	}
}

// Method adds an async def method to a class.
func Method(b *object.TypeBuilder, name, signature string, body Body) {
	b.Method(name, "def "+signature, Def(b.Class().Name()+"."+name, body)).Defers()
}

// Function adds an async def function to a module.
func Function(b *object.ModuleBuilder, name, signature string, body Body) {
	b.Function(name, "def "+signature, Def(name, body)).Defers()
}

// Type returns coroutine.
func (*Frame) Type() *object.Type { return frameType }

// Walk visits the arguments, the locals and what is being awaited.
func (f *Frame) Walk(w *object.Walker) {
	w.Bytes(closuresSize + len(f.Args)*object.ValueSize)
	w.Fields()
	w.Values(f.Args)
}

// IsCoroutine reports true.
func (*Frame) IsCoroutine() bool { return true }

// Send resumes the coroutine with a value.
func (f *Frame) Send(t *object.Thread, sent object.Value) (object.Value, bool, error) {
	return f.resume(t, sent, nil)
}

// Throw raises an exception where the coroutine is suspended.
func (f *Frame) Throw(t *object.Thread, exception *object.Exception) (object.Value, bool, error) {
	if f.finished && exception.Type().IsSubtype(object.GeneratorExit) {
		return object.Nil, false, exception
	}
	return f.resume(t, object.Nil, exception)
}

func (f *Frame) resume(t *object.Thread, sent object.Value, thrown *object.Exception) (result object.Value, done bool, err error) {
	switch {
	case f.isRunning:
		return object.Nil, false, t.ValueErrorf("coroutine already executing")
	case f.finished:
		return object.Nil, false, t.Errorf(object.RuntimeError, "cannot reuse already awaited coroutine")
	case f.then == nil && thrown == nil && !sent.IsNone():
		return object.Nil, false, t.TypeErrorf("can't send non-None value to a just-started coroutine")
	}
	mark := t.Mark()
	t.Hold(object.Ref(f))
	f.isRunning = true
	result, done, err = f.run(t, sent, thrown)
	f.isRunning = false
	t.Release(mark)
	if done || err != nil {
		f.Kill()
	}
	return result, done && err == nil, err
}

// Kill ends the coroutine, unless it is running, and returns what it was awaiting, or Nil.
func (f *Frame) Kill() (awaited object.Value) {
	if !f.isRunning {
		awaited = f.delegate
		*f = Frame{Header: f.Header, name: f.name, finished: true}
	}
	return awaited
}

func (f *Frame) run(t *object.Thread, sent object.Value, thrown *object.Exception) (result object.Value, done bool, err error) {
	switch {
	case f.delegate.IsNil() && thrown != nil:
		err = thrown
	case f.delegate.IsNil():
		result, done = sent, true
	case thrown != nil:
		result, done, err = t.Throw(f.delegate, thrown)
	default:
		result, done, err = t.Send(f.delegate, sent)
	}
	for mark := t.Mark(); done || err != nil; t.Release(mark) {
		step := f.advance(t, result, err)
		if step.then == nil {
			return step.value, true, step.err
		}
		if f.then, f.delegate = step.then, object.Nil; step.yields {
			return step.value, false, nil
		}
		if f.delegate, err = t.Awaitable(step.value); err == nil {
			result, done, err = t.Send(f.delegate, object.None)
		}
	}
	return result, false, nil
}

// advance runs the body from where it stopped to its next await.
func (f *Frame) advance(t *object.Thread, result object.Value, err error) Step {
	exception := object.Catch(err, object.BaseException)
	if err != nil && (exception == nil || f.then == nil) {
		return Fail(err)
	}
	if t.Hold(result); exception != nil {
		t.Hold(exception.Value())
	}
	if stop := t.Tick(8); stop != nil {
		return Fail(stop)
	}
	if f.then == nil {
		return f.body(t, f)
	}
	return f.then(result, err)
}

type frameClass struct{}

func (frameClass) Define(b *object.TypeBuilder) {
	b.Resumable()
	defineNamed(b, func(self object.Value) string { return object.Self[*Frame](self).name })
}
