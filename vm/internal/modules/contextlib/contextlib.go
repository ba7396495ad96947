// Package contextlib is the contextlib module: helpers for with and async with.
package contextlib

import (
	"github.com/capy/capy/vm/internal/modules/abc"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/modules/sys"
	"github.com/capy/capy/vm/internal/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

// Module is contextlib.
var Module = object.NewModule("contextlib", func(b *object.ModuleBuilder) {
	b.Types(generatorManagerType, asyncGeneratorManagerType) // annotations and subclasses name them
	b.Types(managerType, asyncManagerType, decoratorType, asyncDecoratorType, closingType, asyncClosingType,
		nullType, suppressType, redirectStdoutType, redirectStderrType, exitStackType, asyncExitStackType)
	b.Function("contextmanager", "def func", managerFactory(generatorManagerType))
	b.Function("asynccontextmanager", "def func", managerFactory(asyncGeneratorManagerType))
	b.FromFiles("chdir")
})

var (
	managerType      = object.NewType("contextlib.AbstractContextManager", managerClass{}, abc.ABC)
	asyncManagerType = object.NewType("contextlib.AbstractAsyncContextManager", asyncManagerClass{}, abc.ABC)

	closingType        = object.NewType("contextlib.closing", closingClass{}, managerType)
	asyncClosingType   = object.NewType("contextlib.aclosing", asyncClosingClass{}, asyncManagerType)
	nullType           = object.NewType("contextlib.nullcontext", nullClass{}, managerType, asyncManagerType)
	suppressType       = object.NewType("contextlib.suppress", suppressClass{}, managerType)
	redirectStdoutType = object.NewType("contextlib.redirect_stdout", redirectClass{sys.Stdout}, managerType)
	redirectStderrType = object.NewType("contextlib.redirect_stderr", redirectClass{sys.Stderr}, managerType)
)

// protocol names the methods of one kind of context manager.
type protocol struct {
	enter, exit *object.Str
	noun        string
}

var (
	syncProtocol  = protocol{object.Intern("__enter__"), object.Intern("__exit__"), "context manager"}
	asyncProtocol = protocol{object.Intern("__aenter__"), object.Intern("__aexit__"), "asynchronous context manager"}
)

const exitSignature = "exc_type, exc_value, traceback"

func returnNone(*thread, value, []value) (value, error) { return object.None, nil }

// asynchronous returns the body of a coroutine that does what fn does.
func asynchronous(fn object.Func) coro.Body {
	return func(t *thread, f *coro.Frame) coro.Step { return coro.Return(fn(t, f.Self, f.Args)) }
}

func defineConcrete(b *object.TypeBuilder) {
	abc.Declare(b, nil, "")
	b.WrittenInPython()
}

type managerClass struct{}

func (managerClass) Define(b *object.TypeBuilder) {
	b.Generic()
	b.Method("__enter__", "def ", func(_ *thread, self value, _ []value) (value, error) { return self, nil })
	b.Method("__exit__", "def "+exitSignature, returnNone)
	abc.Structure(b, "__enter__ __exit__")
	abc.Declare(b, nil, "__exit__")
}

type asyncManagerClass struct{}

func (asyncManagerClass) Define(b *object.TypeBuilder) {
	b.Generic()
	coro.Method(b, "__aenter__", "", func(_ *thread, f *coro.Frame) coro.Step { return coro.Return(f.Self, nil) })
	coro.Method(b, "__aexit__", exitSignature, asynchronous(returnNone))
	abc.Structure(b, "__aenter__ __aexit__")
	abc.Declare(b, nil, "__aexit__")
}

// defineHolder makes a class that keeps its one argument in an attribute, and returns the method that reads it.
func defineHolder(b *object.TypeBuilder, attribute, signature string) object.Func {
	name := object.Intern(attribute)
	defineConcrete(b)
	b.Init("def "+signature, func(t *thread, self value, a []value) error { return t.SetAttr(self, name, a[0].Or(object.None)) })
	return func(t *thread, self value, _ []value) (value, error) { return t.GetAttr(self, name) }
}

type closingClass struct{}

func (closingClass) Define(b *object.TypeBuilder) {
	held := defineHolder(b, "thing", "thing")
	b.Method("__enter__", "def ", held)
	b.Method("__exit__", "def *exc_info", func(t *thread, self value, _ []value) (value, error) {
		thing, err := held(t, self, nil)
		if err == nil {
			_, err = t.CallMethod(thing, object.Intern("close"))
		}
		return object.None, err
	})
}

var nameAClose = object.Intern("aclose")

type asyncClosingClass struct{}

func (asyncClosingClass) Define(b *object.TypeBuilder) {
	held := defineHolder(b, "thing", "thing")
	coro.Method(b, "__aenter__", "", asynchronous(held))
	coro.Method(b, "__aexit__", "*exc_info", func(t *thread, f *coro.Frame) coro.Step {
		thing, err := held(t, f.Self, nil)
		if err == nil {
			thing, err = t.CallMethod(thing, nameAClose)
		}
		return awaitCall(thing, err, func(_ value, err error) coro.Step { return coro.Return(object.None, err) })
	})
}

// awaitCall awaits what a call returned. An exception from the call goes to then as well.
func awaitCall(awaitable value, err error, then coro.Then) coro.Step {
	switch {
	case err == nil:
		return coro.Await(awaitable, then)
	case object.Catch(err, object.BaseException) == nil:
		return coro.Fail(err)
	}
	return then(object.Nil, err)
}

type nullClass struct{}

func (nullClass) Define(b *object.TypeBuilder) {
	held := defineHolder(b, "enter_result", "enter_result=")
	b.Method("__enter__", "def ", held)
	b.Method("__exit__", "def *excinfo", returnNone)
	coro.Method(b, "__aenter__", "", asynchronous(held))
	coro.Method(b, "__aexit__", "*excinfo", asynchronous(returnNone))
}

type suppressClass struct{}

func (suppressClass) Define(b *object.TypeBuilder) {
	name := object.Intern("_exceptions")
	defineConcrete(b)
	b.Init("def *exceptions", func(t *thread, self value, a []value) error { return t.SetAttr(self, name, t.NewTuple(a...)) })
	b.Method("__enter__", "def ", returnNone)
	b.Method("__exit__", "def "+exitSignature, func(t *thread, self value, a []value) (value, error) {
		classes, err := t.GetAttr(self, name)
		if err != nil || a[0].IsNone() {
			return object.None, err
		}
		if matches, err := t.IsSubclass(a[0], classes); matches || err != nil || !a[1].Is(object.BaseExceptionGroup) {
			return object.Bool(matches), err
		}
		rest, _, err := t.SplitGroup(a[1].AsException(), classes)
		if err == nil && rest.AsException() != nil {
			err = rest.AsException()
		}
		return object.True, err
	})
}

// redirection is a redirect_stdout or a redirect_stderr.
type redirection struct {
	object.Header
	object.Attrs
	class  *object.Type
	target value
	// replaced holds what was in the stream's place at each entry: Nil for the host's own.
	replaced []value
}

func (r *redirection) Type() *object.Type { return r.class }

func (r *redirection) Walk(w *object.Walker) {
	w.Bytes(cap(r.replaced) * object.ValueSize)
	r.WalkAttrs(w)
	w.Value(r.target)
	w.Values(r.replaced)
}

// ReportsAll makes it an [object.Accountable].
func (*redirection) ReportsAll() bool { return true }

type redirectClass struct{ stream sys.Descriptor }

func (c redirectClass) Define(b *object.TypeBuilder) {
	class := b.Class()
	defineConcrete(b)
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) {
		return t.New(&redirection{class: class, target: object.None}), nil
	})
	b.Init("def new_target", func(_ *thread, self value, a []value) error {
		object.Self[*redirection](self).target = a[0]
		return nil
	})
	b.Method("__enter__", "def ", func(t *thread, self value, _ []value) (value, error) {
		r, place := object.Self[*redirection](self), c.stream.Replacement(t)
		r.replaced, *place = append(r.replaced, *place), r.target
		return r.target, t.Reserve(object.ValueSize)
	})
	b.Method("__exit__", "def "+exitSignature, func(t *thread, self value, _ []value) (value, error) {
		r := object.Self[*redirection](self)
		last := len(r.replaced) - 1
		if last < 0 {
			return object.Nil, t.Errorf(object.IndexError, "pop from empty list")
		}
		*c.stream.Replacement(t), r.replaced = r.replaced[last], r.replaced[:last]
		return object.None, nil
	})
}
