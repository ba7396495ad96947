package contextlib

import (
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/modules/sys"
	"github.com/capy/capy/vm/internal/object"
)

var (
	exitStackType      = object.NewType("contextlib.ExitStack", exitStackClass{}, managerType)
	asyncExitStackType = object.NewType("contextlib.AsyncExitStack", asyncExitStackClass{}, asyncManagerType)
)

// exit is one thing to do on the way out: leave a manager, or call a function.
type exit struct {
	manager, fn value
	// args is set for a callback, which is told nothing of exceptions and cannot suppress them.
	args     *object.Tuple
	keywords *object.Dict
	isAsync  bool
}

const exitSize = 56

type exitStack struct {
	object.Header
	object.Attrs
	class *object.Type
	exits []exit
}

func (s *exitStack) Type() *object.Type { return s.class }

func (s *exitStack) Walk(w *object.Walker) {
	w.Bytes(cap(s.exits) * exitSize)
	s.WalkAttrs(w)
	for _, e := range s.exits {
		w.Value(e.manager)
		w.Value(e.fn)
		object.Visit(w, e.args)
		object.Visit(w, e.keywords)
	}
}

// ReportsAll makes it an [object.Accountable].
func (*exitStack) ReportsAll() bool { return true }

func (s *exitStack) push(t *thread, e exit) error {
	s.exits = append(s.exits, e)
	return t.Reserve(exitSize)
}

func (s *exitStack) pop() (e exit) {
	last := len(s.exits) - 1
	e, s.exits[last], s.exits = s.exits[last], exit{}, s.exits[:last]
	return e
}

// start calls a manager's enter method.
func (p *protocol) start(t *thread, manager value) (value, error) {
	if class := manager.Type(); class.Lookup(p.enter).IsNil() || class.Lookup(p.exit).IsNil() {
		return object.Nil, t.TypeErrorf("'%s.%s' object does not support the %s protocol", class.ModuleName(), class.QualifiedName(), p.noun)
	}
	return t.CallSpecial(manager, p.enter)
}

func protocolOf(isAsync bool) *protocol {
	if isAsync {
		return &asyncProtocol
	}
	return &syncProtocol
}

func (e exit) call(t *thread, pending *object.Exception) (value, error) {
	switch {
	case e.args != nil:
		return t.CallKeywords(e.fn, e.args.Items(), e.keywords)
	case e.manager.IsNil():
		return t.Call(e.fn, sys.ExceptionInfo(pending)...)
	}
	result, err := t.CallSpecial(e.manager, protocolOf(e.isAsync).exit, sys.ExceptionInfo(pending)...)
	return result.Or(object.None), err
}

// unwinding follows an exception through the exits of a stack.
type unwinding struct {
	received, pending *object.Exception
	// outer is the exception being handled, which new ones get as their context.
	outer *object.Exception
	// replaced is set while pending comes from an exit.
	replaced bool
}

// note takes in what an exit came to. It returns an error that must end the unwinding.
func (u *unwinding) note(t *thread, e exit, result value, err error) error {
	suppresses := false
	if err == nil && e.args == nil {
		suppresses, err = t.Truth(result)
	}
	raised := object.Catch(err, object.BaseException)
	switch {
	case raised != nil:
		u.chain(t, raised)
		u.pending, u.replaced = raised, true
		return nil
	case suppresses:
		u.pending, u.replaced = nil, false
	}
	return err
}

// chain gives raised the context that it would have had in nested with statements.
func (u *unwinding) chain(t *thread, raised *object.Exception) {
	const maxSearched = 1000                 // a script can make a cycle
	if !raised.Raised && raised != u.outer { // a builtin raised it, so it has yet to get a context
		raised.Context = u.outer
	}
	raised.Raised = true
	for link, n := raised, 0; link != u.pending && link.Context != nil && n < maxSearched; link, n = link.Context, n+1 {
		if t.Spend(1); link.Context == u.outer {
			link.Context = u.pending
			return
		}
	}
}

func (u *unwinding) result() (value, error) {
	if u.replaced {
		return object.Nil, u.pending
	}
	return object.Bool(u.received != nil && u.pending == nil), nil
}

func (s *exitStack) unwind(t *thread, received *object.Exception) (value, error) {
	u := unwinding{received: received, pending: received, outer: t.Engine.Handled()}
	for len(s.exits) > 0 {
		e := s.pop()
		result, err := e.call(t, u.pending)
		if err := u.note(t, e, result, err); err != nil {
			return object.Nil, err
		}
	}
	return u.result()
}

func (s *exitStack) unwindAsync(t *thread, received *object.Exception, then coro.Then) coro.Step {
	u := unwinding{received: received, pending: received, outer: t.Engine.Handled()}
	var proceed func() coro.Step
	proceed = func() coro.Step {
		for len(s.exits) > 0 {
			e := s.pop()
			result, err := e.call(t, u.pending)
			if e.isAsync && err == nil {
				return coro.Await(result, func(result value, err error) coro.Step {
					if err := u.note(t, e, result, err); err != nil {
						return coro.Fail(err)
					}
					return proceed()
				})
			}
			if err := u.note(t, e, result, err); err != nil {
				return coro.Fail(err)
			}
		}
		return then(u.result())
	}
	return proceed()
}

func stackOf(self value) *exitStack { return object.Self[*exitStack](self) }

func defineStack(b *object.TypeBuilder) {
	class := b.Class()
	defineConcrete(b)
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) { return t.New(&exitStack{class: class}), nil })
	b.Init("def ", func(*thread, value, []value) error { return nil })
	definePushing(b, "push", "callback", false)
	b.Method("enter_context", "def cm", func(t *thread, self value, a []value) (value, error) {
		entered, err := syncProtocol.start(t, a[0])
		if err != nil {
			return object.Nil, err
		}
		return entered, stackOf(self).push(t, exit{manager: a[0]})
	})
	b.Method("pop_all", "def ", func(t *thread, self value, _ []value) (value, error) {
		heir, err := t.Call(self.Type().Value())
		if to, ok := object.As[*exitStack](heir); ok && err == nil {
			to.exits, stackOf(self).exits = stackOf(self).exits, nil
		}
		return heir, err
	})
}

func definePushing(b *object.TypeBuilder, push, callback string, isAsync bool) {
	b.Method(push, "def exit", func(t *thread, self value, a []value) (value, error) {
		if a[0].Type().Lookup(protocolOf(isAsync).exit).IsNil() {
			return a[0], stackOf(self).push(t, exit{fn: a[0], isAsync: isAsync})
		}
		return a[0], stackOf(self).push(t, exit{manager: a[0], isAsync: isAsync})
	})
	b.Method(callback, "def callback, /, *args, **kwds", func(t *thread, self value, a []value) (value, error) {
		return a[0], stackOf(self).push(t, exit{fn: a[0], args: t.NewTuple(a[2:]...).AsTuple(), keywords: a[1].AsDict(), isAsync: isAsync})
	})
}

type exitStackClass struct{}

func (exitStackClass) Define(b *object.TypeBuilder) {
	defineStack(b)
	b.Method("__exit__", "def "+exitSignature, func(t *thread, self value, a []value) (value, error) {
		return stackOf(self).unwind(t, a[1].AsException())
	})
	b.Method("close", "def ", func(t *thread, self value, _ []value) (value, error) {
		_, err := t.CallSpecial(self, syncProtocol.exit, sys.ExceptionInfo(nil)...)
		return object.None, err
	})
}

type asyncExitStackClass struct{}

func (asyncExitStackClass) Define(b *object.TypeBuilder) {
	defineStack(b)
	definePushing(b, "push_async_exit", "push_async_callback", true)
	coro.Method(b, "enter_async_context", "cm", func(t *thread, f *coro.Frame) coro.Step {
		entering, err := asyncProtocol.start(t, f.Args[0])
		return awaitCall(entering, err, func(entered value, err error) coro.Step {
			if err == nil {
				err = stackOf(f.Self).push(t, exit{manager: f.Args[0], isAsync: true})
			}
			return coro.Return(entered, err)
		})
	})
	coro.Method(b, "__aexit__", exitSignature, func(t *thread, f *coro.Frame) coro.Step {
		return stackOf(f.Self).unwindAsync(t, f.Args[1].AsException(), coro.Return)
	})
	coro.Method(b, "aclose", "", func(t *thread, f *coro.Frame) coro.Step {
		return stackOf(f.Self).unwindAsync(t, nil, func(_ value, err error) coro.Step { return coro.Return(object.None, err) })
	})
}
