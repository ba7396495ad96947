package contextlib

import (
	"github.com/capy/capy/vm/internal/modules/functools"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var (
	decoratorType      = object.NewType("contextlib.ContextDecorator", decoratorClass{})
	asyncDecoratorType = object.NewType("contextlib.AsyncContextDecorator", decoratorClass{isAsync: true})
)

var nameRecreate = object.Intern("_recreate_cm")

type decoratorClass struct{ isAsync bool }

func (c decoratorClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Method(nameRecreate.String(), "def ", func(_ *thread, self value, _ []value) (value, error) { return self, nil })
	b.Call = func(t *thread, self value, args []value, _ []*object.Str) (value, error) {
		if len(args) != 1 {
			return object.Nil, t.TypeErrorf("%s.__call__() takes one argument, the function to decorate", self.TypeName())
		}
		return functools.Wrap(t, args[0], decoratedCall(t, self, args[0], c.isAsync))
	}
}

// enterFresh starts a with block round one call of a decorated function.
func enterFresh(t *thread, decorator value, p *protocol) (stack *exitStack, manager, entered value, err error) {
	stack = &exitStack{class: exitStackType}
	t.New(stack)
	if manager, err = t.CallMethod(decorator, nameRecreate); err == nil {
		entered, err = p.start(t, t.Hold(manager))
	}
	return stack, manager, entered, err
}

// callWithin calls a[0] inside a with block. Its keywords and its arguments follow it.
func callWithin(t *thread, decorator value, a []value) (value, error) {
	stack, manager, _, err := enterFresh(t, decorator, &syncProtocol)
	if err == nil {
		err = stack.push(t, exit{manager: manager})
	}
	if err != nil {
		return object.Nil, err
	}
	result, failure := t.CallKeywords(a[0], a[2:], a[1].AsDict())
	if t.Aborted() != nil {
		return object.Nil, failure
	}
	t.Hold(result)
	if answer, ok := failure.(*object.FinalAnswer); ok {
		t.Hold(object.Ref(answer))
	}
	suppressed, err := stack.unwind(t, object.Catch(failure, object.BaseException))
	return outcome(result, failure, suppressed, err)
}

func awaitWithin(t *thread, f *coro.Frame) coro.Step {
	stack, manager, entering, err := enterFresh(t, f.Self, &asyncProtocol)
	f.Locals = [2]value{object.Ref(stack), manager}
	return awaitCall(entering, err, func(_ value, err error) coro.Step {
		if err == nil {
			err = stack.push(t, exit{manager: manager, isAsync: true})
		}
		if err != nil {
			return coro.Fail(err)
		}
		call, err := t.CallKeywords(f.Args[0], f.Args[2:], f.Args[1].AsDict())
		return awaitCall(call, err, func(result value, failure error) coro.Step {
			f.Locals[1] = result
			return stack.unwindAsync(t, object.Catch(failure, object.BaseException), func(suppressed value, err error) coro.Step {
				return coro.Return(outcome(result, failure, suppressed, err))
			})
		})
	})
}

// outcome joins what a with block came to and what leaving it did.
func outcome(result value, failure error, suppressed value, err error) (value, error) {
	switch {
	case err != nil:
		return object.Nil, err
	case suppressed == object.True:
		return object.None, nil
	}
	return result, failure
}

func decoratedCall(t *thread, self, fn value, isAsync bool) value {
	run := callWithin
	if isAsync {
		run = coro.Def("inner", awaitWithin)
	}
	return object.Remade(decoratedRecipe, t.NewRawFunction("wrapper", func(t *thread, _ value, args []value, names []*object.Str) (value, error) {
		args, keywords := t.KeywordDict(args, names)
		if keywords == nil {
			keywords = t.NewDict()
		}
		return run(t, self, append([]value{fn, keywords.Value()}, args...))
	}, self, fn, object.Bool(isAsync)))
}
