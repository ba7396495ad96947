package decimal

import (
	"fmt"
	"slices"

	"github.com/capy/capy/vm/internal/algo/decmath"
	"github.com/capy/capy/vm/internal/object"
)

type settings struct {
	decmath.Context
	capitals     int64
	flags, traps decmath.Flags
}

type context struct {
	object.Header
	settings
	// isTemplate marks the module's own contexts, which setcontext copies.
	isTemplate bool
}

var contextType = object.NewType("decimal.Context", contextClass{})

func (*context) Type() *object.Type { return contextType }

// fresh returns a copy without flags.
func (ctx *context) fresh(t *thread) value {
	copied := &context{settings: ctx.settings}
	copied.flags = 0
	return t.New(copied)
}

// operationCost is charged for an operation on short coefficients.
const operationCost = 8

// start readies the run's calculator for one operation, during which no script code may run.
func (ctx *context) start(t *thread) *calc { return startIn(t, ctx.Context) }

func startIn(t *thread, arithmetic decmath.Context) *calc {
	t.Spend(operationCost)
	c := &stateOf(t).calc
	*c = calc{Context: arithmetic, Meter: &t.Meter}
	return c
}

// finish signals what an operation met.
func (ctx *context) finish(t *thread, c *calc) error {
	if c.Err != nil || c.Status == 0 {
		return c.Err
	}
	return ctx.signal(t, c.Status)
}

// result is finish for an operation that gave a number.
func (ctx *context) result(t *thread, c *calc, x number) (value, error) {
	if err := ctx.finish(t, c); err != nil {
		return object.Nil, err
	}
	return New(t, x), nil
}

func (ctx *context) exponentLetter() byte { return "eE"[ctx.capitals] }

var roundingNames = [...]string{
	decmath.RoundHalfEven: "ROUND_HALF_EVEN", decmath.RoundHalfUp: "ROUND_HALF_UP", decmath.RoundHalfDown: "ROUND_HALF_DOWN",
	decmath.RoundUp: "ROUND_UP", decmath.RoundDown: "ROUND_DOWN", decmath.RoundCeiling: "ROUND_CEILING",
	decmath.RoundFloor: "ROUND_FLOOR", decmath.Round05Up: "ROUND_05UP",
}

func readRounding(t *thread, v value, mode *decmath.Rounding) error {
	if name := v.AsStr(); name != nil {
		if at := slices.Index(roundingNames[:], name.String()); at >= 0 {
			*mode = decmath.Rounding(at)
			return nil
		}
	}
	return t.TypeErrorf("valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n" +
		"   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]")
}

const contextParameters = "prec=, rounding=, Emin=, Emax=, capitals=, clamp=, flags=, traps="

// The positions of contextParameters.
const (
	atPrecision = iota
	atRounding
	atEmin
	atEmax
	atCapitals
	atClamp
	atFlags
	atTraps
)

func (ctx *context) configure(t *thread, a []value) error {
	for at, v := range a {
		if !v.IsAbsent() {
			if err := ctx.set(t, at, v, true); err != nil {
				return err
			}
		}
	}
	return nil
}

func (ctx *context) signalSet(at int) *decmath.Flags {
	if at == atFlags {
		return &ctx.flags
	}
	return &ctx.traps
}

// integer returns an integer setting, its range, and the complaint about any other value.
func (ctx *context) integer(at int) (field *int64, least, most int64, complaint string) {
	switch at {
	case atPrecision:
		return &ctx.Precision, 1, decmath.MaxPrecision, "valid range for prec is [1, MAX_PREC]"
	case atEmin:
		return &ctx.Emin, decmath.MinEmin, 0, "valid range for Emin is [MIN_EMIN, 0]"
	case atEmax:
		return &ctx.Emax, 0, decmath.MaxEmax, "valid range for Emax is [0, MAX_EMAX]"
	case atCapitals:
		return &ctx.capitals, 0, 1, "valid values for capitals are 0 or 1"
	}
	return &ctx.Clamp, 0, 1, "valid values for clamp are 0 or 1"
}

func (ctx *context) get(t *thread, at int) value {
	switch at {
	case atRounding:
		return t.NewStr(roundingNames[ctx.Rounding])
	case atFlags, atTraps:
		return t.New(&signalDict{owner: ctx, flags: ctx.signalSet(at)})
	}
	field, _, _, _ := ctx.integer(at)
	return object.Int64(*field)
}

func (ctx *context) set(t *thread, at int, v value, allowsList bool) error {
	switch {
	case v.IsNil():
		return t.Errorf(object.AttributeError, "context attributes cannot be deleted")
	case at == atRounding:
		return readRounding(t, v, &ctx.Rounding)
	case at == atFlags || at == atTraps:
		flags, err := readFlags(t, v, allowsList)
		if err == nil {
			*ctx.signalSet(at) = flags
		}
		return err
	case !v.IsInteger():
		return t.TypeErrorf("an integer is required")
	}
	n, err := t.ToInt(v)
	if err != nil {
		return err
	}
	field, least, most, complaint := ctx.integer(at)
	if int64(n) < least || int64(n) > most {
		return t.ValueErrorf("%s", complaint)
	}
	*field = int64(n)
	return nil
}

type contextClass struct{}

func (contextClass) Define(b *object.TypeBuilder) {
	contextIn := object.Self[*context]
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) { return stateOf(t).template.fresh(t), nil })
	b.Init(contextParameters, func(t *thread, self value, a []value) error { return contextIn(self).configure(t, a) })
	for at, name := range [...]string{"prec", "rounding", "Emin", "Emax", "capitals", "clamp", "flags", "traps"} {
		b.Property(name,
			func(t *thread, self value) (value, error) { return contextIn(self).get(t, at), nil },
			func(t *thread, self, v value) error { return contextIn(self).set(t, at, v, false) })
	}
	method := func(name string, fn func(t *thread, ctx *context) value) {
		b.Method(name, "", func(t *thread, self value, _ []value) (value, error) { return fn(t, contextIn(self)), nil })
	}
	copyOf := func(t *thread, ctx *context) value { return t.New(&context{settings: ctx.settings}) }
	method("copy", copyOf)
	method("__copy__", copyOf)
	method("__reduce__", reduceContext)
	method("Etiny", func(_ *thread, ctx *context) value { return object.Int64(ctx.Etiny()) })
	method("Etop", func(_ *thread, ctx *context) value { return object.Int64(ctx.Etop()) })
	method("clear_flags", func(_ *thread, ctx *context) value { ctx.flags = 0; return object.None })
	method("clear_traps", func(_ *thread, ctx *context) value { ctx.traps = 0; return object.None })
	method("radix", func(t *thread, _ *context) value { return New(t, decmath.FromInt64(10)) })
	b.Repr = func(t *thread, self value) (value, error) {
		ctx := contextIn(self)
		return t.NewStr(fmt.Sprintf("Context(prec=%d, rounding=%s, Emin=%d, Emax=%d, capitals=%d, clamp=%d, flags=[%s], traps=[%s])",
			ctx.Precision, roundingNames[ctx.Rounding], ctx.Emin, ctx.Emax, ctx.capitals, ctx.Clamp, flagNames(ctx.flags), flagNames(ctx.traps))), nil
	}
	defineContextOperations(b)
}

func reduceContext(t *thread, ctx *context) value {
	var args []value
	for at := range atFlags {
		args = append(args, ctx.get(t, at))
	}
	for _, flags := range [...]decmath.Flags{ctx.flags, ctx.traps} {
		var classes []value
		for _, s := range signals() {
			if flags&s.mask() != 0 {
				classes = append(classes, s.class.Value())
			}
		}
		args = append(args, t.NewList(classes...).Value())
	}
	return t.NewTuple(contextType.Value(), t.NewTuple(args...))
}
