package collectionsabc

import (
	"github.com/capy/capy/vm/internal/modules/abc"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameSend   = object.Intern("send")
	nameThrow  = object.Intern("throw")
	nameAsend  = object.Intern("asend")
	nameAthrow = object.Intern("athrow")
)

// defineProtocol defines the classes that any class with the right methods belongs to.
func defineProtocol(b *object.TypeBuilder) {
	switch b.Class() {
	case Hashable:
		abc.Structure(b, "__hash__")
		b.Method("__hash__", "def ", object.Returning(object.Int(0)))
	case Sized:
		abc.Structure(b, "__len__")
		b.Method("__len__", "def ", object.Returning(object.Int(0)))
	case Container:
		abc.Structure(b, "__contains__")
		b.Method("__contains__", "def x", object.Returning(object.False))
		b.Generic()
	case Callable:
		abc.Structure(b, "__call__")
		b.Method("__call__", object.AnyArguments, object.Returning(object.False))
		b.ClassMethod("__class_getitem__", "item, /", func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
			return t.NewCallableAlias(class, a[0])
		})
	case Buffer:
		abc.Structure(b, "__buffer__")
		b.Method("__buffer__", "def flags, /", raises(object.NotImplementedError))
	case Collection:
		abc.Structure(b, "__len__ __iter__ __contains__")
	case Iterable:
		abc.Structure(b, "__iter__")
		b.Method("__iter__", "def ", iterateNothing)
		b.Generic()
	case Reversible:
		abc.Structure(b, "__reversed__ __iter__")
		b.Method("__reversed__", "def ", iterateNothing)
	case Iterator:
		abc.Structure(b, "__iter__ __next__")
		b.Method("__next__", "def ", raises(object.StopIteration))
		b.Method("__iter__", "def ", returnSelf)
	case Generator:
		abc.Structure(b, "__iter__ __next__ send throw close")
		b.Method("__next__", "def ", sendNone(nameSend))
		defineResumption(b, "generator")
	default:
		defineAsyncProtocol(b)
	}
}

func defineAsyncProtocol(b *object.TypeBuilder) {
	switch b.Class() {
	case Awaitable:
		abc.Structure(b, "__await__")
		b.Method("__await__", "def ", iterateNothing)
		b.Generic()
	case Coroutine:
		abc.Structure(b, "__await__ send throw close")
		defineResumption(b, "coroutine")
	case AsyncIterable:
		abc.Structure(b, "__aiter__")
		b.Method("__aiter__", "def ", raises(object.NotImplementedError))
		b.Generic()
	case AsyncIterator:
		abc.Structure(b, "__anext__ __aiter__")
		b.Method("__anext__", "def ", raises(object.StopAsyncIteration))
		b.Method("__aiter__", "def ", returnSelf)
	case AsyncGenerator:
		abc.Structure(b, "__aiter__ __anext__ asend athrow aclose")
		b.Method("__anext__", "def ", sendNone(nameAsend))
		b.Method("asend", "def value", raises(object.StopAsyncIteration))
		b.Method("athrow", "def typ, val=, tb=", throwBack)
		b.Method("aclose", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
			return t.New(&closing{generator: self}), nil
		})
	}
}

func iterateNothing(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	return coro.Generate("Iterable.__iter__", func(t *object.Thread, g *coro.Generator) (coro.Next, error) {
		return g.Over(t, t.NewTuple(), nil)
	})(t, self, a)
}

func returnSelf(_ *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	return self, nil
}

func sendNone(method *object.Str) object.Func {
	return func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return t.CallMethod(self, method, object.None)
	}
}

func throwBack(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	e, err := t.ToThrow(a[0], a[1])
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, e
}

func defineResumption(b *object.TypeBuilder, noun string) {
	b.Method("send", "def value", raises(object.StopIteration))
	b.Method("throw", "def typ, val=, tb=", throwBack)
	b.Method("close", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		_, err := t.CallMethod(self, nameThrow, object.GeneratorExit.Value())
		return object.None, closed(t, err, noun, object.StopIteration)
	})
}

// closed judges the outcome of throwing GeneratorExit into something that ends by raising stop.
func closed(t *object.Thread, outcome error, noun string, stop *object.Type) error {
	if outcome == nil {
		return t.Errorf(object.RuntimeError, "%s ignored GeneratorExit", noun)
	}
	return ignore(ignore(outcome, object.GeneratorExit), stop)
}

var closingType = object.NewType("async_generator_aclose", object.Awaitable{})

// closing is the awaitable that AsyncGenerator.aclose returns.
type closing struct {
	object.Header
	generator, awaited object.Value
}

func (*closing) Type() *object.Type { return closingType }

func (c *closing) Send(t *object.Thread, value object.Value) (object.Value, bool, error) {
	if c.awaited.IsNil() {
		thrown, err := t.CallMethod(c.generator, nameAthrow, object.GeneratorExit.Value())
		if err == nil {
			c.awaited, err = t.Awaitable(t.Hold(thrown))
		}
		if err != nil {
			return c.finish(t, err)
		}
	}
	yielded, done, err := t.Send(c.awaited, value)
	if done || err != nil {
		return c.finish(t, err)
	}
	return yielded, false, nil
}

func (c *closing) Throw(t *object.Thread, e *object.Exception) (object.Value, bool, error) {
	if c.awaited.IsNil() {
		return object.Nil, false, e
	}
	yielded, done, err := t.Throw(c.awaited, e)
	if done || err != nil {
		return c.finish(t, err)
	}
	return yielded, false, nil
}

func (*closing) finish(t *object.Thread, outcome error) (object.Value, bool, error) {
	err := closed(t, outcome, "asynchronous generator", object.StopAsyncIteration)
	return object.None, err == nil, err
}
