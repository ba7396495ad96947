package decimal

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/decmath"
	"github.com/capy/capy/vm/internal/object"
)

var (
	decimalException = object.NewExceptionType("decimal.DecimalException", object.ArithmeticError)
	invalidOperation = object.NewExceptionType("decimal.InvalidOperation", decimalException)
	invalidContext   = object.NewExceptionType("decimal.InvalidContext", invalidOperation)
	inexact          = object.NewExceptionType("decimal.Inexact", decimalException)
	rounded          = object.NewExceptionType("decimal.Rounded", decimalException)
	subnormal        = object.NewExceptionType("decimal.Subnormal", decimalException)
)

type condition struct {
	flag  decmath.Flags
	class *object.Type
}

// conditions starts with the kinds of invalid operation. The rest are the
// signals, of which the first that is trapped is raised.
var conditions = [...]condition{
	{decmath.ConversionSyntax, object.NewExceptionType("decimal.ConversionSyntax", invalidOperation)},
	{decmath.DivisionImpossible, object.NewExceptionType("decimal.DivisionImpossible", invalidOperation)},
	{decmath.DivisionUndefined, object.NewExceptionType("decimal.DivisionUndefined", invalidOperation, object.ZeroDivisionError)},
	{decmath.InvalidOperation, invalidOperation},
	{decmath.FloatOperation, object.NewExceptionType("decimal.FloatOperation", decimalException, object.TypeError)},
	{decmath.DivisionByZero, object.NewExceptionType("decimal.DivisionByZero", decimalException, object.ZeroDivisionError)},
	{decmath.Overflow, object.NewExceptionType("decimal.Overflow", inexact, rounded)},
	{decmath.Underflow, object.NewExceptionType("decimal.Underflow", inexact, rounded, subnormal)},
	{decmath.Subnormal, subnormal},
	{decmath.Inexact, inexact},
	{decmath.Rounded, rounded},
	{decmath.Clamped, object.NewExceptionType("decimal.Clamped", decimalException)},
}

// mask returns the conditions that give the same signal as c.
func (c condition) mask() decmath.Flags {
	if c.flag&decmath.AnyInvalid != 0 {
		return decmath.AnyInvalid
	}
	return c.flag
}

func signals() []condition { return conditions[invalidKinds:] }

const invalidKinds = 3

// signal records conditions, and raises the first that is trapped.
func (ctx *context) signal(t *thread, status decmath.Flags) error {
	if ctx.flags |= status; status&ctx.traps == 0 {
		return nil
	}
	var causes []value
	for _, c := range &conditions {
		if status&ctx.traps&c.flag != 0 {
			causes = append(causes, c.class.Value())
		}
	}
	first := slices.IndexFunc(signals(), func(s condition) bool { return status&ctx.traps&s.mask() != 0 })
	return t.NewException(signals()[first].class, t.NewList(causes...).Value())
}

func flagOf(t *thread, class value) (decmath.Flags, error) {
	for _, s := range signals() {
		if s.class.Value() == class {
			return s.mask(), nil
		}
	}
	return 0, t.Errorf(object.KeyError, "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n"+
		"   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]")
}

// flagNames lists flags in the order of a context's repr.
func flagNames(flags decmath.Flags) string {
	var names []string
	for _, at := range [...]int{11, 0, 5, 1, 2, 9, 3, 4, 6, 10, 8, 7} {
		if c := conditions[at]; flags&c.flag != 0 {
			names = append(names, conditions[max(at, invalidKinds)].class.Name())
			flags &^= c.mask()
		}
	}
	return strings.Join(names, ", ")
}

// readFlags converts a mapping of every signal to a truth value, or else a list of signals.
func readFlags(t *thread, v value, allowsList bool) (flags decmath.Flags, err error) {
	if view, ok := object.As[*signalDict](v); ok {
		return *view.flags, nil
	}
	if v.AsList() != nil && allowsList {
		err = t.Iterate(v, func(class value) error {
			flag, err := flagOf(t, class)
			flags |= flag
			return err
		})
		return flags, err
	}
	d := v.AsDict()
	if d == nil {
		return 0, t.TypeErrorf("argument must be a signal dict")
	}
	for _, s := range signals() {
		setting, err := d.Get(t, s.class.Value())
		if err != nil {
			return 0, err
		}
		if setting.IsNil() || d.Len() != len(signals()) {
			return 0, t.Errorf(object.KeyError, "invalid signal dict")
		}
		if err := setFlag(t, &flags, s.mask(), setting); err != nil {
			return 0, err
		}
	}
	return flags, nil
}

func setFlag(t *thread, flags *decmath.Flags, flag decmath.Flags, setting value) error {
	on, err := t.Truth(setting)
	if on {
		*flags |= flag
	} else if err == nil {
		*flags &^= flag
	}
	return err
}

// signalDict is a view of a context's flags or traps.
type signalDict struct {
	object.Header
	owner *context
	flags *decmath.Flags
}

var signalDictType = object.NewType("abc.SignalDict", signalDictClass{})

func (*signalDict) Type() *object.Type { return signalDictType }

func flagsIn(self value) *decmath.Flags { return object.Self[*signalDict](self).flags }

func snapshot(t *thread, self value) (value, error) {
	d := t.NewDict()
	for _, s := range signals() {
		if err := d.Set(t, s.class.Value(), object.Bool(*flagsIn(self)&s.mask() != 0)); err != nil {
			return object.Nil, err
		}
	}
	return d.Value(), nil
}

type signalDictClass struct{}

func (signalDictClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.BareName()
	b.Traits(object.Mapping)
	b.Len = func(*thread, value) (int, error) { return len(signals()), nil }
	b.GetItem = func(t *thread, self, key value) (value, error) {
		flag, err := flagOf(t, key)
		return object.Bool(*flagsIn(self)&flag != 0), err
	}
	b.SetItem = func(t *thread, self, key, setting value) error {
		flag, err := flagOf(t, key)
		if err != nil {
			return err
		}
		return setFlag(t, flagsIn(self), flag, setting)
	}
	b.DelItem = func(t *thread, _, _ value) error { return t.ValueErrorf("signal keys cannot be deleted") }
	b.Iter = func(t *thread, self value) (value, error) {
		d, err := snapshot(t, self)
		if err != nil {
			return object.Nil, err
		}
		return t.Iter(d)
	}
	b.Compare = compareSignals
	b.Repr = func(t *thread, self value) (value, error) {
		var items []string
		for _, s := range signals() {
			items = append(items, t.Describe(s.class.Value())+":"+t.Describe(object.Bool(*flagsIn(self)&s.mask() != 0)))
		}
		return t.NewStr("{" + strings.Join(items, ", ") + "}"), nil
	}
	for _, name := range []string{"copy", "get", "items", "keys", "values", "update"} {
		b.Method(name, "*args", throughDict(object.Intern(name)))
	}
}

// throughDict runs a method of dict on a copy, and takes over any change.
func throughDict(name *object.Str) object.Func {
	return func(t *thread, self value, a []value) (value, error) {
		d, err := snapshot(t, self)
		if err != nil {
			return object.Nil, err
		}
		result, err := t.CallMethod(d, name, a...)
		if err != nil {
			return object.Nil, err
		}
		flags, err := readFlags(t, d, false)
		if err == nil {
			*flagsIn(self) = flags
		}
		return result, err
	}
}

func compareSignals(t *thread, self, other value, op object.CompareOp) (value, error) {
	if op != object.OpEq && op != object.OpNe || other.AsDict() == nil && !other.Is(signalDictType) {
		return object.NotImplemented, nil
	}
	flags, err := readFlags(t, other, false)
	if object.Catch(err, object.KeyError) != nil {
		return object.NotImplemented, nil
	}
	differs := slices.ContainsFunc(signals(), func(s condition) bool { return (flags&s.mask() == 0) != (*flagsIn(self)&s.mask() == 0) })
	return object.Bool(differs == (op == object.OpNe)), err
}
