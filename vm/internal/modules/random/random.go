// Package random is Python's random module. For a given seed, every function
// gives the numbers that CPython's does.
package random

import (
	"math"

	"github.com/capy/capy/vm/internal/object"
)

// Module is the random module.
var Module = object.NewModule("random", define)

var (
	randomType       = object.NewType("random.Random", randomClass{})
	systemRandomType = object.NewType("random.SystemRandom", systemRandomClass{}, randomType)

	nameRandom      = object.Intern("random")
	nameGetRandBits = object.Intern("getrandbits")
	nameRandBelow   = object.Intern("_randbelow")
	nameSeed        = object.Intern("seed")
	nameGetState    = object.Intern("getstate")
	nameSetState    = object.Intern("setstate")
	nameEncode      = object.Intern("encode")
)

// method is a method of Random, and a function of the module.
type method struct {
	name, signature string
	fn              func(s source, a []object.Value) (object.Value, error)
}

func methods() []method {
	return []method{
		{"seed", "def a=, version=", source.seed},
		{"getstate", "def ", source.getState},
		{"setstate", "def state", source.setState},
		{"random", "", source.ownRandom},
		{"getrandbits", "k, /", source.ownBits},
		{"randbytes", "def n", source.randBytes},
		{"randrange", "def start, stop=, step=", source.randRange},
		{"randint", "def a, b", source.randInt},
		{"choice", "def seq", source.choice},
		{"choices", "def population, weights=, *, cum_weights=, k=", source.choices},
		{"shuffle", "def x", source.shuffle},
		{"sample", "def population, k, *, counts=", source.sample},
		{"uniform", "def a, b", source.uniform},
		{"triangular", "def low=, high=, mode=", source.triangular},
		{"gauss", "def mu=, sigma=", scaled((*draw).gauss)},
		{"normalvariate", "def mu=, sigma=", scaled((*draw).normal)},
		{"lognormvariate", "def mu, sigma", continuous((*draw).logNormal)},
		{"expovariate", "def lambd=", continuous((*draw).exponential)},
		{"vonmisesvariate", "def mu, kappa", continuous((*draw).vonMises)},
		{"gammavariate", "def alpha, beta", continuous((*draw).gamma)},
		{"betavariate", "def alpha, beta", continuous((*draw).beta)},
		{"paretovariate", "def alpha", continuous((*draw).pareto)},
		{"weibullvariate", "def alpha, beta", continuous((*draw).weibull)},
		{"binomialvariate", "def n=, p=", source.binomial},
	}
}

func define(b *object.ModuleBuilder) {
	b.Types(randomType, systemRandomType)
	for _, m := range methods() {
		name := object.Intern(m.name)
		b.PerRun(m.name, func(t *object.Thread) (object.Value, error) {
			return t.Bind(randomType.Own(name), object.Ref(sharedGenerator(t))), nil
		})
	}
	b.Const("BPF", object.Int(53))
	b.Const("RECIP_BPF", object.Float(0x1p-53))
	b.Const("TWOPI", object.Float(2*math.Pi))
	b.Const("LOG4", object.Float(log4))
	b.Const("NV_MAGICCONST", object.Float(normalRatio))
	b.Const("SG_MAGICCONST", object.Float(gammaSqueeze))
}

// runState is the module's part of a run.
type runState struct {
	object.Header
	shared *generator
	// seedings counts the seeds taken from the host's, so that each differs.
	seedings uint32
}

func stateOf(t *object.Thread) *runState {
	return object.State(t, func() *runState { return &runState{} })
}

func sharedGenerator(t *object.Thread) *generator {
	state := stateOf(t)
	if state.shared == nil {
		state.shared = newGenerator(t)
	}
	return state.shared
}

func (*runState) Type() *object.Type { return object.ObjectType }

// generator is a Random. It takes the host's seed when it is first used.
type generator struct {
	object.Header
	object.Attrs
	twister
	seeded bool
	// savedKey, if set, is the entropy that it starts from. Saving draws it, so that all the copies start alike.
	savedKey  *[keyWords]uint32
	gaussNext object.Value
}

const generatorSize = 4*stateWords + 64

func newGenerator(t *object.Thread) *generator {
	t.Charge(generatorSize)
	return &generator{gaussNext: object.None}
}

func (*generator) Type() *object.Type { return randomType }

// ReportsAll makes it an [object.Accountable].
func (*generator) ReportsAll() bool { return true }

type randomClass struct{}

func (randomClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Const("VERSION", object.Int(stateVersion))
	b.New(object.AnyArguments, func(t *object.Thread, class object.Value, _ []object.Value) (object.Value, error) {
		g := newGenerator(t)
		g.secure = class.AsType().IsSubtype(systemRandomType) && !t.Host.HasSeed
		return t.New(g), nil
	})
	b.Init("def x=", func(t *object.Thread, self object.Value, a []object.Value) error {
		_, err := t.CallMethod(self, nameSeed, a[0].Or(object.None))
		return err
	})
	for _, m := range methods() {
		b.Method(m.name, m.signature, func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			return m.fn(source{t, self, object.Self[*generator](self)}, a)
		})
	}
	b.Property("gauss_next", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[*generator](self).gaussNext, nil
	}, func(_ *object.Thread, self, value object.Value) error {
		object.Self[*generator](self).gaussNext = value.Or(object.None)
		return nil
	})
	defineCopying(b)
}

func defineCopying(b *object.TypeBuilder) {
	b.Method("__getstate__", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return t.CallMethod(self, nameGetState)
	})
	b.Method("__setstate__", "def state", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return t.CallMethod(self, nameSetState, a[0])
	})
	b.Method("__reduce__", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		state, err := t.CallMethod(self, nameGetState)
		if err != nil {
			return object.Nil, err
		}
		return t.NewTuple(self.Type().Value(), t.NewTuple(), state), nil
	})
}

// systemRandomClass draws from the system's entropy, unless the host fixes a seed.
type systemRandomClass struct{}

func (systemRandomClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Method("seed", object.AnyArguments, func(*object.Thread, object.Value, []object.Value) (object.Value, error) {
		return object.None, nil
	})
	for _, name := range [...]string{"getstate", "setstate"} {
		b.Method(name, object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
			return object.Nil, t.Errorf(object.NotImplementedError, "System entropy source does not have state.")
		})
	}
}
