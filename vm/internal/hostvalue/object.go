package hostvalue

import (
	"maps"
	"slices"

	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/wtf8"
)

// Object is a host's object, which crosses by reference. It is immutable.
type Object struct {
	class, repr string
	value       any
	members     map[string]any
}

// Method is a member of an Object that is a shared callable.
type Method struct{ Callable object.Value }

// NewObject returns an object that shows only members, which it takes over.
func NewObject(class, repr string, value any, members map[string]any) *Object {
	return &Object{class: wtf8.Repair(class), repr: wtf8.Repair(repr), value: value, members: members}
}

// Value returns what the host put in the object.
func (o *Object) Value() any { return o.value }

// String returns the object's repr.
func (o *Object) String() string { return o.repr }

// proxy is an Object as one run sees it.
type proxy struct {
	object.Header
	class  *object.Type
	target *Object
}

func (p *proxy) Type() *object.Type { return p.class }

func (p *proxy) Walk(w *object.Walker) { w.Bytes(96 + len(p.target.repr)) }

// proxyClasses gives all of a run's objects of one class name the same type.
type proxyClasses struct {
	object.Header
	byName map[string]*object.Type
}

const proxyClassSize = 4 << 10

func (*proxyClasses) Type() *object.Type { return object.ObjectType }

func (c *proxyClasses) Walk(w *object.Walker) { w.Bytes(len(c.byName) * proxyClassSize) }

func newProxy(t *object.Thread, target *Object) object.Value {
	classes := object.State(t, func() *proxyClasses { return &proxyClasses{byName: map[string]*object.Type{}} })
	class := classes.byName[target.class]
	if class == nil {
		t.Charge(proxyClassSize)
		class = object.NewType("host."+target.class, proxyClass{})
		classes.byName[target.class] = class
	}
	t.Charge(len(target.repr))
	return t.New(&proxy{class: class, target: target})
}

type proxyClass struct{}

func (proxyClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.BareName()
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.NewStr(targetOf(self).repr), nil
	}
	b.Hash = func(t *object.Thread, self object.Value) (int64, error) {
		repr := targetOf(self).repr // an address would differ from run to run
		return int64(object.HashText(repr)), t.TickBytes(len(repr))
	}
	b.Compare = compareProxies
	b.GetMissing = func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		member, ok := targetOf(self).members[name.String()]
		if !ok {
			return object.Nil, nil
		}
		return Import(t, member)
	}
	b.Method("__dir__", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return Import(t, slices.Sorted(maps.Keys(targetOf(self).members)))
	})
}

func targetOf(self object.Value) *Object { return object.Self[*proxy](self).target }

func compareProxies(_ *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	p, ok := object.As[*proxy](other)
	if !ok || op != object.OpEq && op != object.OpNe {
		return object.NotImplemented, nil
	}
	return object.Bool((p.target == targetOf(self)) == (op == object.OpEq)), nil
}
