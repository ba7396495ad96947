package contextlib

import (
	"github.com/capy/capy/vm/internal/modules/functools"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var (
	generatorManagerType      = object.NewType("contextlib._GeneratorContextManager", generatorManagerClass{}, managerType, decoratorType)
	asyncGeneratorManagerType = object.NewType("contextlib._AsyncGeneratorContextManager", asyncGeneratorManagerClass{},
		asyncManagerType, asyncDecoratorType)
)

var (
	nameANext  = object.Intern("__anext__")
	nameAThrow = object.Intern("athrow")
)

// generatorManager is a context manager that a generator drives.
type generatorManager struct {
	object.Header
	object.Attrs
	class     *object.Type
	generator value
	// fn, args and keywords made the generator. A decorator makes another for each call.
	fn       value
	args     *object.Tuple
	keywords *object.Dict
}

func (m *generatorManager) Type() *object.Type { return m.class }

func managerFactory(class *object.Type) object.Func {
	return func(t *thread, _ value, a []value) (value, error) {
		return functools.Wrap(t, a[0], managerCall(t, class, a[0]))
	}
}

// fresh returns a manager like m, with a new generator.
func (m *generatorManager) fresh(t *thread) (value, error) {
	generator, err := t.CallKeywords(m.fn, m.args.Items(), m.keywords)
	if err != nil {
		return object.Nil, err
	}
	return t.New(&generatorManager{class: m.class, generator: generator, fn: m.fn, args: m.args, keywords: m.keywords}), nil
}

func defineGeneratorManager(b *object.TypeBuilder) {
	defineConcrete(b)
	class := b.Class()
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) {
		return t.New(&generatorManager{class: class, generator: object.None, fn: object.None, args: object.EmptyTuple.AsTuple()}), nil
	})
	b.Init("def func, args, kwds", func(t *thread, self value, a []value) error {
		args, err := t.ToTuple(a[1])
		keywords := t.NewDict()
		if err == nil {
			err = keywords.Update(t, a[2])
		}
		if err != nil {
			return err
		}
		generator, err := t.CallKeywords(a[0], args.AsTuple().Items(), keywords)
		if m := object.Self[*generatorManager](self); err == nil {
			m.generator, m.fn, m.args, m.keywords = generator, a[0], args.AsTuple(), keywords
		}
		return err
	})
	b.Getter("gen", func(_ *thread, self value) (value, error) { return generatorOf(self), nil })
	b.Method(nameRecreate.String(), "def ", func(t *thread, self value, _ []value) (value, error) {
		m := object.Self[*generatorManager](self)
		if self.Type() == class {
			return m.fresh(t)
		}
		keywords := t.NewDict()
		if m.keywords != nil {
			keywords = m.keywords
		}
		return t.Call(self.Type().Value(), m.fn, m.args.Value(), keywords.Value())
	})
}

func generatorOf(self value) value { return object.Self[*generatorManager](self).generator }

func misbehaved(t *thread, how string) error {
	return t.NewException(object.RuntimeError, t.NewStr("generator didn't "+how)).From(nil)
}

// passing is the exception that a with block raised, and its traceback at that point.
type passing struct {
	exception *object.Exception
	trace     *object.Trace
}

func passingIn(t *thread, exitArgs []value) (passing, error) {
	if exitArgs[0].IsNone() {
		return passing{}, nil
	}
	exception, err := t.ToThrow(exitArgs[0], exitArgs[1])
	if err != nil {
		return passing{}, err
	}
	return passing{exception, exception.Trace}, nil
}

// verdict is what __exit__ gives once the generator has raised err.
func (p passing) verdict(err error) (value, error) {
	raised := object.Catch(err, object.BaseException)
	if raised == nil || p.exception == nil {
		return object.Nil, err
	}
	// A generator turns a StopIteration that passes through it into a RuntimeError.
	isStop := p.exception.Value().Is(object.StopIteration) || p.exception.Value().Is(object.StopAsyncIteration)
	if raised == p.exception || isStop && raised.Cause == p.exception && raised.Value().Is(object.RuntimeError) {
		p.exception.Trace = p.trace
		return object.False, nil
	}
	return object.Nil, err
}

type generatorManagerClass struct{}

func (generatorManagerClass) Define(b *object.TypeBuilder) {
	defineGeneratorManager(b)
	b.Method("__enter__", "def ", func(t *thread, self value, _ []value) (value, error) {
		entered, err := t.Next(generatorOf(self))
		if err == nil && entered.IsNil() {
			err = misbehaved(t, "yield")
		}
		return entered, err
	})
	b.Method("__exit__", "def "+exitSignature, exitGenerator)
}

func exitGenerator(t *thread, self value, a []value) (value, error) {
	generator, done, complaint := generatorOf(self), false, "stop"
	p, err := passingIn(t, a)
	switch {
	case err != nil:
	case p.exception == nil:
		_, done, err = t.Send(generator, object.None)
	default:
		_, done, err = t.Throw(generator, p.exception)
		complaint = "stop after throw()"
	}
	if err != nil {
		return p.verdict(err)
	}
	if done {
		return object.Bool(p.exception != nil), nil
	}
	if err := t.Close(generator); err != nil {
		return object.Nil, err
	}
	return object.Nil, misbehaved(t, complaint)
}

func nextStep(t *thread, generator value) (value, error) {
	step, err := t.CallSpecial(generator, nameANext)
	if err == nil && step.IsNil() {
		err = t.TypeErrorf("'%s' object is not an async iterator", generator.TypeName())
	}
	return step, err
}

type asyncGeneratorManagerClass struct{}

func (asyncGeneratorManagerClass) Define(b *object.TypeBuilder) {
	defineGeneratorManager(b)
	coro.Method(b, "__aenter__", "", func(t *thread, f *coro.Frame) coro.Step {
		step, err := nextStep(t, generatorOf(f.Self))
		return awaitCall(step, err, func(entered value, err error) coro.Step {
			if object.Catch(err, object.StopAsyncIteration) != nil {
				err = misbehaved(t, "yield")
			}
			return coro.Return(entered, err)
		})
	})
	coro.Method(b, "__aexit__", exitSignature, exitAsyncGenerator)
}

func exitAsyncGenerator(t *thread, f *coro.Frame) coro.Step {
	generator, step, complaint := generatorOf(f.Self), object.Nil, "stop"
	p, err := passingIn(t, f.Args)
	switch {
	case err != nil:
	case p.exception == nil:
		step, err = nextStep(t, generator)
	default:
		step, err = t.CallMethod(generator, nameAThrow, p.exception.Value())
		complaint = "stop after athrow()"
	}
	return awaitCall(step, err, func(_ value, err error) coro.Step {
		if stop := object.Catch(err, object.StopAsyncIteration); stop != nil {
			return coro.Return(object.Bool(p.exception != nil && stop != p.exception), nil)
		}
		if err != nil {
			return coro.Return(p.verdict(err))
		}
		closing, err := t.CallMethod(generator, nameAClose)
		return awaitCall(closing, err, func(_ value, err error) coro.Step {
			if err == nil {
				err = misbehaved(t, complaint)
			}
			return coro.Fail(err)
		})
	})
}

func managerCall(t *thread, class *object.Type, fn value) value {
	return object.Remade(managerRecipe, object.Accounted(t.NewRawFunction("wrapper", func(t *thread, _ value, args []value, names []*object.Str) (value, error) {
		args, keywords := t.KeywordDict(args, names)
		model := generatorManager{class: class, fn: fn, args: t.NewTuple(args...).AsTuple(), keywords: keywords}
		return model.fresh(t)
	}, class.Value(), fn)))
}
