// Package numbers is the numbers module: the tower of abstract numeric classes.
package numbers

import (
	"strings"

	"github.com/capy/capy/vm/internal/modules/abc"
	"github.com/capy/capy/vm/internal/object"
)

// Module is numbers.
var Module = object.NewModule("numbers", func(b *object.ModuleBuilder) { b.Types(Number, Complex, Real, Rational, Integral) })

// The tower.
var (
	Number   = object.NewType("numbers.Number", numberClass{}).WithMetaclass(abc.ABCMeta)
	Complex  = object.NewType("numbers.Complex", complexClass{}, Number)
	Real     = object.NewType("numbers.Real", realClass{}, Complex)
	Rational = object.NewType("numbers.Rational", rationalClass{}, Real)
	Integral = object.NewType("numbers.Integral", integralClass{}, Rational)
)

// The abstract methods that each level adds and passes on.
const (
	complexMethods = "__abs__ __add__ __eq__ __mul__ __neg__ __pos__ __pow__ __radd__ __rmul__ __rpow__ __rtruediv__ __truediv__ "
	realMethods    = "__ceil__ __floor__ __floordiv__ __le__ __lt__ __mod__ __rfloordiv__ __rmod__ __round__ __trunc__ "
	integerMethods = "__and__ __int__ __invert__ __lshift__ __or__ __rand__ __rlshift__ __ror__ __rrshift__ __rshift__ __rxor__ __xor__ "
)

var (
	nameNumerator   = object.Intern("numerator")
	nameDenominator = object.Intern("denominator")
)

func registeredWith(name string) *object.Type {
	switch name {
	case "int":
		return Integral
	case "fractions.Fraction":
		return Rational
	case "float":
		return Real
	case "complex":
		return Complex
	case "decimal.Decimal":
		return Number
	}
	return nil
}

func unimplemented(t *object.Thread, _ object.Value) (object.Value, error) {
	return object.Nil, t.NewException(object.NotImplementedError)
}

func addAbstract(b *object.TypeBuilder, methods string) {
	for name := range strings.FieldsSeq(methods) {
		b.Method(name, object.AnyArguments, object.WithoutArguments(unimplemented))
	}
}

func constant(n int) object.UnaryFunc {
	return func(*object.Thread, object.Value) (object.Value, error) { return object.Int(n), nil }
}

// convert returns classes[n](... classes[0](v)).
func convert(t *object.Thread, v object.Value, classes ...*object.Type) (_ object.Value, err error) {
	for _, class := range classes {
		if v, err = t.Construct(class, []object.Value{t.Hold(v)}, nil); err != nil {
			break
		}
	}
	return v, err
}

func conversion(classes ...*object.Type) object.Func {
	return func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return convert(t, self, classes...)
	}
}

type numberClass struct{}

func (numberClass) Define(b *object.TypeBuilder) {
	b.Const("__hash__", object.None)
	abc.Declare(b, registeredWith, "")
}

type complexClass struct{}

func (complexClass) Define(b *object.TypeBuilder) {
	addAbstract(b, complexMethods+"__complex__ conjugate")
	b.Getter("real", unimplemented)
	b.Getter("imag", unimplemented)
	b.Method("__bool__", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return t.Compare(object.OpNe, self, object.Int(0))
	})
	b.Method("__sub__", "def other", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		negated, err := t.Negate(a[0])
		if err != nil {
			return object.Nil, err
		}
		return t.Binary(object.OpAdd, self, negated)
	})
	b.Method("__rsub__", "def other", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		negated, err := t.Negate(self)
		if err != nil {
			return object.Nil, err
		}
		return t.Binary(object.OpAdd, negated, a[0])
	})
	abc.Declare(b, registeredWith, complexMethods+"__complex__ conjugate imag real")
}

type realClass struct{}

func (realClass) Define(b *object.TypeBuilder) {
	addAbstract(b, realMethods+"__float__")
	b.Getter("real", (*object.Thread).Positive)
	b.Getter("imag", constant(0))
	b.Method("conjugate", "def ", object.WithoutArguments((*object.Thread).Positive))
	b.Method("__complex__", "def ", conversion(object.FloatType, object.ComplexType))
	b.Method("__divmod__", "def other", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return divide(t, self, a[0])
	})
	b.Method("__rdivmod__", "def other", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return divide(t, a[0], self)
	})
	abc.Declare(b, registeredWith, complexMethods+realMethods+"__float__")
}

func divide(t *object.Thread, a, b object.Value) (object.Value, error) {
	quotient, err := t.Binary(object.OpFloorDiv, a, b)
	if err != nil {
		return object.Nil, err
	}
	t.Hold(quotient)
	remainder, err := t.Binary(object.OpMod, a, b)
	if err != nil {
		return object.Nil, err
	}
	return t.NewTuple(quotient, remainder), nil
}

type rationalClass struct{}

func (rationalClass) Define(b *object.TypeBuilder) {
	b.Getter("numerator", unimplemented)
	b.Getter("denominator", unimplemented)
	b.Method("__float__", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		var terms [2]object.Value
		for i, name := range [...]*object.Str{nameNumerator, nameDenominator} {
			term, err := t.GetAttr(self, name)
			if err == nil {
				term, err = convert(t, term, object.IntType)
			}
			if err != nil {
				return object.Nil, err
			}
			terms[i] = t.Hold(term)
		}
		return t.Binary(object.OpTrueDiv, terms[0], terms[1])
	})
	abc.Declare(b, registeredWith, complexMethods+realMethods+"denominator numerator")
}

type integralClass struct{}

func (integralClass) Define(b *object.TypeBuilder) {
	addAbstract(b, integerMethods)
	b.Getter("numerator", (*object.Thread).Positive)
	b.Getter("denominator", constant(1))
	b.Method("__index__", "def ", conversion(object.IntType))
	b.Method("__float__", "def ", conversion(object.IntType, object.FloatType))
	abc.Declare(b, registeredWith, complexMethods+realMethods+integerMethods)
}
