package hostvalue

import (
	"maps"
	"slices"
	"weak"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// Object is a host's object, which crosses by reference. It is immutable.
type Object struct {
	class, repr string
	value       any
	members     map[string]any
	// ask, if set, answers for the object.
	ask Asker
}

// Method is a member of an Object that is a shared callable.
type Method struct{ Callable object.Value }

// NewObject returns an object that shows only members, which it takes over.
func NewObject(class, repr string, value any, members map[string]any, ask Asker) *Object {
	return &Object{class: wtf8.Repair(class), repr: wtf8.Repair(repr), value: value, members: members, ask: ask}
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

func (p *proxy) Walk(w *object.Walker) { w.Bytes(proxySize + len(p.target.repr)) }

// proxies gives a run one proxy for each object, so that "is" is right, and one
// type for each class name.
type proxies struct {
	object.Header
	classes map[classKey]*object.Type
	known   map[*Object]weak.Pointer[proxy]
}

type classKey struct {
	name string
	asks bool
}

const (
	proxySize      = 160
	proxyClassSize = 4 << 10
)

func (*proxies) Type() *object.Type { return object.ObjectType }

func (all *proxies) Walk(w *object.Walker) {
	w.Bytes(len(all.classes) * proxyClassSize)
	maps.DeleteFunc(all.known, func(_ *Object, p weak.Pointer[proxy]) bool { return p.Value() == nil })
}

func newProxy(t *object.Thread, target *Object) (object.Value, error) {
	all := object.State(t, func() *proxies {
		return &proxies{classes: map[classKey]*object.Type{}, known: map[*Object]weak.Pointer[proxy]{}}
	})
	key := classKey{target.class, target.ask != nil}
	if all.classes[key] == nil {
		if err := t.Fit(proxyClassSize); err != nil { // a class is kept for good
			return object.Nil, err
		}
		t.Charge(proxyClassSize)
		var definition object.Definition = proxyClass{}
		if key.asks {
			definition = askingClass{}
		}
		all.classes[key] = object.NewType("host."+target.class, definition)
	}
	p := all.known[target].Value()
	if p == nil {
		p = &proxy{class: all.classes[key], target: target}
		all.known[target] = weak.Make(p)
	}
	// The charge is the same for a known proxy, so that it does not depend on Go's collector.
	t.Charge(proxySize + len(target.repr))
	return t.Hold(object.Ref(p)), nil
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
