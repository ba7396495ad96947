package hostvalue

import (
	"maps"
	"slices"
	"weak"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/object"
)

// Method is a member of a host's object that is a shared callable.
type Method struct{ Callable object.Value }

// proxy is a host's object as one run sees it.
type proxy struct {
	object.Header
	class  *object.Type
	target *bridge.HostObject
	// original is the *capy.Object that target is inside.
	original any
}

func (p *proxy) Type() *object.Type { return p.class }

func (p *proxy) Walk(w *object.Walker) { w.Bytes(proxySize + len(p.target.Repr)) }

// proxies gives a run one proxy for each object, so that "is" is right, and one
// type for each class name.
type proxies struct {
	object.Header
	classes map[string]*object.Type
	known   map[*bridge.HostObject]weak.Pointer[proxy]
}

const (
	proxySize      = 160
	proxyClassSize = 4 << 10
)

func (*proxies) Type() *object.Type { return object.ObjectType }

func (all *proxies) Walk(w *object.Walker) {
	w.Bytes(len(all.classes) * proxyClassSize)
	maps.DeleteFunc(all.known, func(_ *bridge.HostObject, p weak.Pointer[proxy]) bool { return p.Value() == nil })
}

func proxiesOf(t *object.Thread) *proxies {
	return object.State(t, func() *proxies {
		return &proxies{classes: map[string]*object.Type{}, known: map[*bridge.HostObject]weak.Pointer[proxy]{}}
	})
}

func newProxy(t *object.Thread, original any, target *bridge.HostObject) (object.Value, error) {
	all := proxiesOf(t)
	if all.classes[target.Class] == nil {
		if err := t.Fit(proxyClassSize); err != nil { // a class is kept for good
			return object.Nil, err
		}
		t.Charge(proxyClassSize)
		all.classes[target.Class] = object.NewType("host."+target.Class, proxyClass{})
	}
	p := all.known[target].Value()
	if p == nil {
		p = &proxy{class: all.classes[target.Class], target: target, original: original}
		all.known[target] = weak.Make(p)
	}
	// The charge is the same for a known proxy, so that it does not depend on Go's collector.
	t.Charge(proxySize + len(target.Repr))
	return t.Hold(object.Ref(p)), nil
}

type proxyClass struct{}

func (proxyClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.BareName()
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.NewStr(proxyOf(self).target.Repr), nil
	}
	b.Hash = func(t *object.Thread, self object.Value) (int64, error) {
		repr := proxyOf(self).target.Repr // an address would differ from run to run
		return int64(object.HashText(repr)), t.TickBytes(len(repr))
	}
	b.Compare = compareProxies
	b.GetMissing = func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		member, ok := proxyOf(self).target.Members[name.String()]
		if !ok {
			return object.Nil, nil
		}
		return Import(t, member)
	}
	b.Method("__dir__", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return Import(t, slices.Sorted(maps.Keys(proxyOf(self).target.Members)))
	})
}

func proxyOf(self object.Value) *proxy { return object.Self[*proxy](self) }

func compareProxies(_ *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	p, ok := object.As[*proxy](other)
	if !ok || op != object.OpEq && op != object.OpNe {
		return object.NotImplemented, nil
	}
	return object.Bool((p.target == proxyOf(self).target) == (op == object.OpEq)), nil
}
