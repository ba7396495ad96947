// Package decimal is Python's decimal module, over the arithmetic of package decmath.
package decimal

import (
	"github.com/capy/capy/vm/internal/algo/decmath"
	"github.com/capy/capy/vm/internal/object"
)

type (
	value  = object.Value
	thread = object.Thread
	number = decmath.Number
	calc   = decmath.Calc
)

// Module is the decimal module.
var Module = object.NewModule("decimal", define)

const maxIEEEBits = 512

func define(b *object.ModuleBuilder) {
	b.Types(Type, contextType, tupleType, decimalException, invalidContext)
	for _, s := range &conditions {
		b.Types(s.class)
	}
	for _, name := range &roundingNames {
		b.Const(name, object.Intern(name).Value())
	}
	b.Const("MAX_PREC", object.Int64(decmath.MaxPrecision))
	b.Const("MAX_EMAX", object.Int64(decmath.MaxEmax))
	b.Const("MIN_EMIN", object.Int64(decmath.MinEmin))
	b.Const("MIN_ETINY", object.Int64(decmath.MinEtiny))
	b.Const("IEEE_CONTEXT_MAX_BITS", object.Int(maxIEEEBits))
	b.Const("HAVE_THREADS", object.True)
	b.Const("HAVE_CONTEXTVAR", object.True)
	b.PerRun("DefaultContext", func(t *thread) (value, error) { return object.Ref(stateOf(t).template), nil })
	b.PerRun("BasicContext", func(t *thread) (value, error) {
		return newTemplate(t, 9, decmath.RoundHalfUp, defaultTraps|decmath.Underflow|decmath.Clamped), nil
	})
	b.PerRun("ExtendedContext", func(t *thread) (value, error) { return newTemplate(t, 9, decmath.RoundHalfEven, 0), nil })
	b.Function("getcontext", "", func(t *thread, _ value, _ []value) (value, error) {
		currentContext(t)
		return stateOf(t).current, nil
	})
	b.Function("setcontext", "c, /", setContext)
	b.Function("localcontext", "ctx=, "+contextParameters, localContext)
	b.Function("IEEEContext", "bits, /", ieeeContext)
}

// runState holds the run's contexts. current is Nil until it is first needed,
// so that it follows changes made to the template before then.
type runState struct {
	object.Header
	template *context
	current  value
	// entered is the outermost localcontext that this step is inside, or nil.
	entered *manager
	calc    calc
}

func (*runState) Type() *object.Type { return object.ObjectType }

const defaultTraps = decmath.AnyInvalid | decmath.DivisionByZero | decmath.Overflow

func stateOf(t *thread) *runState {
	return object.State(t, func() *runState {
		return &runState{template: object.Self[*context](t.New(&context{isTemplate: true, settings: defaultSettings()}))}
	})
}

func newTemplate(t *thread, precision int64, rounding decmath.Rounding, traps decmath.Flags) value {
	chosen := defaultSettings()
	chosen.Precision, chosen.Rounding, chosen.traps = precision, rounding, traps
	return t.New(&context{isTemplate: true, settings: chosen})
}

func defaultSettings() settings {
	arithmetic := decmath.Context{Precision: 28, Emin: -999999, Emax: 999999, Rounding: decmath.RoundHalfEven}
	return settings{Context: arithmetic, capitals: 1, traps: defaultTraps}
}

func currentContext(t *thread) *context {
	s := stateOf(t)
	if s.current.IsNil() {
		s.current = s.template.fresh(t)
	}
	return object.Self[*context](s.current)
}

// optionalContext returns a context argument, which is the current one if absent.
func optionalContext(t *thread, v value) (*context, error) {
	if v.IsAbsent() {
		return currentContext(t), nil
	}
	if ctx, ok := object.As[*context](v); ok {
		return ctx, nil
	}
	return nil, t.TypeErrorf("optional argument must be a context")
}

func setContext(t *thread, _ value, a []value) (value, error) {
	switch ctx, ok := object.As[*context](a[0]); {
	case !ok:
		return object.Nil, t.TypeErrorf("argument must be a context")
	case ctx.isTemplate:
		stateOf(t).current = ctx.fresh(t)
	default:
		stateOf(t).current = a[0]
	}
	return object.None, nil
}

func ieeeContext(t *thread, _ value, a []value) (value, error) {
	bits, err := t.ToInt(a[0])
	if err != nil {
		return object.Nil, err
	}
	if bits <= 0 || bits > maxIEEEBits || bits%32 != 0 {
		return object.Nil, t.ValueErrorf("argument must be a multiple of 32, with a maximum of %d", maxIEEEBits)
	}
	emax := int64(3) << (bits/16 + 3)
	arithmetic := decmath.Context{Precision: int64(9*bits/32 - 2), Emin: 1 - emax, Emax: emax, Clamp: 1}
	return t.New(&context{settings: settings{Context: arithmetic, capitals: 1}}), nil
}

// manager is what localcontext returns.
type manager struct {
	object.Header
	inner, outer value
}

var managerType = object.NewType("decimal.ContextManager", managerClass{})

func (*manager) Type() *object.Type { return managerType }

func localContext(t *thread, _ value, a []value) (value, error) {
	currentContext(t)
	source, err := optionalContext(t, a[0])
	if err != nil {
		return object.Nil, err
	}
	inner := &context{settings: source.settings}
	return t.New(&manager{inner: t.New(inner), outer: stateOf(t).current}), inner.configure(t, a[1:])
}

type managerClass struct{}

func (managerClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Method("__enter__", "", func(t *thread, self value, _ []value) (value, error) {
		s, m := stateOf(t), object.Self[*manager](self)
		if s.current = m.inner; s.entered == nil {
			s.entered = m
		}
		return s.current, nil
	})
	b.Method("__exit__", object.AnyArguments, func(t *thread, self value, _ []value) (value, error) {
		s, m := stateOf(t), object.Self[*manager](self)
		if s.current = m.outer; s.entered == m {
			s.entered = nil
		}
		return object.None, nil
	})
}

// EndStep leaves each localcontext whose __exit__ a denial or a limit has skipped.
func (s *runState) EndStep(t *object.Thread) {
	if s.entered != nil && t.Aborted() != nil {
		s.current = s.entered.outer
	}
	s.entered = nil
}
