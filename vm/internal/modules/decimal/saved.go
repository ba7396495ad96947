package decimal

import (
	"math/big"

	"github.com/capy/capy/vm/internal/algo/decmath"
	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("decimal.Decimal", &decimal{})
	c.Kind("decimal.Context", &context{})
	c.Kind("decimal.state", &runState{})
	c.Kind("decimal.ContextManager", &manager{})
	c.Kind("decimal.SignalDict", &signalDict{})
	c.Classes("decimal.", managerType, (&signalDict{}).Type())
}

func (d *decimal) Describe(s *object.Snapshot) {
	x := &d.number
	object.OneOf(s, &x.Form, decmath.Finite, decmath.Infinite, decmath.QuietNaN, decmath.SignalingNaN)
	s.Flags(&x.Negative)
	object.Within(s, &x.Exponent, decmath.MinEtiny, decmath.MaxEmax)
	if !s.IsRestoring() {
		s.Big(x.Coefficient())
		return
	}
	coefficient := new(big.Int)
	s.Big(coefficient)
	s.Require(coefficient.Sign() >= 0)
	*x = x.WithCoefficient(coefficient)
}

func (ctx *context) Describe(s *object.Snapshot) {
	for _, at := range [...]int{atPrecision, atEmin, atEmax, atCapitals, atClamp} {
		field, least, most, _ := ctx.integer(at)
		object.Within(s, field, least, most)
	}
	object.Within(s, &ctx.Rounding, decmath.RoundHalfEven, decmath.Round05Up)
	object.Numbers(s, &ctx.flags, &ctx.traps)
	s.Flags(&ctx.isTemplate)
}

func (state *runState) Describe(s *object.Snapshot) {
	object.Pointer(s, "DefaultContext", &state.template, object.Required)
	s.Optional("getcontext()", &state.current)
	s.Expect(state.current, contextType)
}

func (m *manager) Describe(s *object.Snapshot) {
	for _, ctx := range []*value{&m.inner, &m.outer} {
		s.Value("<context>", ctx)
		s.Expect(*ctx, contextType)
	}
}

func (d *signalDict) Describe(s *object.Snapshot) {
	object.Pointer(s, "<context>", &d.owner, object.Fixed)
	object.OneOf(s, &d.flags, &d.owner.flags, &d.owner.traps)
}
