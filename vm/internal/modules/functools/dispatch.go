package functools

import (
	"slices"

	"github.com/capy/capy/vm/internal/modules/abc"
	"github.com/capy/capy/vm/internal/modules/typing"
	"github.com/capy/capy/vm/internal/object"
)

// dispatcher chooses a function by the class of an argument. It is also the
// object behind a singledispatchmethod.
type dispatcher struct {
	object.Header
	object.Attrs
	fallback value
	registry *object.Dict
	// hasVirtual is set once a registered class may claim subclasses that do not inherit from it.
	hasVirtual bool
}

var dispatchMethodType = object.NewType("functools.singledispatchmethod", dispatchMethodClass{})

var nameRegister = object.Intern("register")

func (*dispatcher) Type() *object.Type { return dispatchMethodType }

func newDispatcher(t *thread, fallback value) *dispatcher {
	d := &dispatcher{fallback: fallback, registry: t.AllocDict(0)}
	t.New(d)
	_ = d.registry.Set(t, object.ObjectType.Value(), fallback) // only a limit can fail it, and that sticks
	return d
}

// function returns the generic function.
func (d *dispatcher) function(t *thread) (value, error) {
	self := object.Ref(d)
	generic, err := Wrap(t, d.fallback, genericCall(t, d))
	if err != nil {
		return object.Nil, err
	}
	attrs := t.OwnDict(generic)
	attrs.SetStr(t, nameRegister, t.Bind(dispatchMethodType.Lookup(nameRegister), self))
	attrs.SetStr(t, object.Intern("registry"), t.NewMappingProxy(d.registry.Value()))
	attrs.SetStr(t, object.Intern("dispatch"), dispatchFunction(t, d))
	return generic, nil
}

func (d *dispatcher) choose(t *thread, positional []value) (value, error) {
	if len(positional) > 0 {
		return d.dispatch(t, positional[0].Type())
	}
	name, err := nameOf(t, d.fallback, nameName, "singledispatch function")
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, t.TypeErrorf("%s requires at least 1 positional argument", name)
}

func (d *dispatcher) dispatch(t *thread, class *object.Type) (value, error) {
	for _, base := range class.MRO() {
		if found, err := d.registry.Get(t, base.Value()); err != nil || !found.IsNil() {
			return found, err
		}
		if d.hasVirtual {
			return d.dispatchVirtual(t, class)
		}
	}
	return d.fallback, nil
}

// dispatchVirtual takes the nearest of the most specific registered classes.
func (d *dispatcher) dispatchVirtual(t *thread, class *object.Type) (value, error) {
	candidates, err := d.mostSpecific(t, class)
	if err != nil || len(candidates) == 0 {
		return d.fallback, err
	}
	var best, rival value
	nearest := 0
	for _, candidate := range candidates {
		switch distance, err := distance(t, class, candidate); {
		case err != nil:
			return object.Nil, err
		case best.IsNil() || distance < nearest:
			best, rival, nearest = candidate, object.Nil, distance
		case distance == nearest && rival.IsNil():
			rival = candidate
		}
	}
	if !rival.IsNil() {
		return object.Nil, t.Errorf(object.RuntimeError, "Ambiguous dispatch: %s or %s", t.Describe(best), t.Describe(rival))
	}
	found, err := d.registry.Get(t, best)
	return found.Or(d.fallback), err
}

// mostSpecific returns the registered superclasses of class that have no subclass among those.
func (d *dispatcher) mostSpecific(t *thread, class *object.Type) ([]value, error) {
	registered, err := t.Collect(d.registry.Value())
	if err != nil {
		return nil, err
	}
	isSubclass := func(sub, base value) (is bool) {
		if err == nil {
			is, err = t.IsSubclass(sub, base)
		}
		return is
	}
	fitting := slices.DeleteFunc(registered.Items, func(base value) bool { return !isSubclass(class.Value(), base) })
	specific := slices.DeleteFunc(slices.Clone(fitting), func(base value) bool {
		return slices.ContainsFunc(fitting, func(other value) bool {
			return other != base && other != object.ObjectType.Value() && isSubclass(other, base)
		})
	})
	return specific, err
}

// distance places base along class's MRO. A virtual base comes after the last class that has it.
func distance(t *thread, class *object.Type, base value) (int, error) {
	mro := class.MRO()
	if at := slices.Index(mro, base.AsType()); at >= 0 {
		return 2 * at, t.Tick(at)
	}
	for at := len(mro) - 2; at > 0; at-- {
		if is, err := t.IsSubclass(mro[at].Value(), base); is || err != nil {
			return 2*afterAbstractBases(mro, at) + 1, err
		}
	}
	return 2*afterAbstractBases(mro, 0) + 1, t.Tick(len(mro))
}

// afterAbstractBases moves a place in an MRO past the abstract classes that the class there inherits from explicitly.
func afterAbstractBases(mro []*object.Type, at int) int {
	for _, base := range slices.Backward(mro[at].Bases()) {
		if base.Value().Is(abc.ABCMeta) {
			return max(at, slices.Index(mro, base))
		}
	}
	return at
}

// dispatchClasses returns a class, or the classes of a union, or else nil.
func dispatchClasses(v value) []value {
	classes := []value{v}
	if union, ok := object.As[*object.Union](v); ok {
		classes = union.TypeArguments()
	}
	if slices.ContainsFunc(classes, func(class value) bool { return class.AsType() == nil }) {
		return nil
	}
	return classes
}

func register(t *thread, self value, a []value) (_ value, err error) {
	d, key, fn := object.Self[*dispatcher](self), a[0], a[1]
	switch isClass := dispatchClasses(key) != nil; {
	case isClass && fn.IsAbsent():
		return registrar(t, d, key), nil
	case isClass:
	case !fn.IsAbsent():
		return object.Nil, t.TypeErrorf("Invalid first argument to `register()`. %s is not a class or union type.", t.Describe(key))
	default:
		fn = key
		if key, err = annotatedClass(t, fn); err != nil {
			return object.Nil, err
		}
	}
	return fn, d.add(t, key, fn)
}

func (d *dispatcher) add(t *thread, key, fn value) error {
	for _, class := range dispatchClasses(key) {
		d.hasVirtual = d.hasVirtual || class.Type() != object.TypeType
		if err := d.registry.Set(t, class, fn); err != nil {
			return err
		}
	}
	return nil
}

// annotatedClass returns the first annotation of fn, or of the function that it wraps.
func annotatedClass(t *thread, fn value) (_ value, err error) {
	const maxWrappers = 100
	inner := fn
	for i := 0; i < maxWrappers && !inner.IsNil() && inner.Kind() != object.KindFunction; i++ {
		if inner, err = t.FindTrustedAttr(inner, nameWrapped); err != nil {
			return object.Nil, err
		}
	}
	var name, class value
	if inner.Kind() == object.KindFunction {
		if name, class, err = typing.FirstHint(t, inner); err != nil {
			return object.Nil, err
		}
	}
	if name.IsNil() {
		return object.Nil, t.TypeErrorf("Invalid first argument to `register()`: %s. "+
			"Use either `@register(some_class)` or plain `@register` on an annotated function.", t.Describe(fn))
	}
	switch {
	case typing.Text(class) != "":
		return object.Nil, t.Raisef(object.TypeError, "Invalid annotation for %r. %r is an unresolved forward reference.", name, class)
	case dispatchClasses(class) != nil:
		return t.Hold(class), nil
	case class.Is(object.UnionType):
		return object.Nil, t.TypeErrorf("Invalid annotation for %s. %s not all arguments are classes.", t.Describe(name), t.Describe(class))
	}
	return object.Nil, t.TypeErrorf("Invalid annotation for %s. %s is not a class.", t.Describe(name), t.Describe(class))
}

type dispatchMethodClass struct{}

func (dispatchMethodClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Generic()
	b.New("def func", func(t *thread, _ value, a []value) (value, error) {
		if !a[0].IsCallable() && a[0].Type().Slots().Get == nil {
			return object.Nil, t.TypeErrorf("%s is not callable or a descriptor", t.Describe(a[0]))
		}
		return object.Ref(newDispatcher(t, a[0])), nil
	})
	b.Method("register", "def cls, func=", register)
	fallback := func(self value) value { return object.Self[*dispatcher](self).fallback }
	b.Getter("func", func(_ *thread, self value) (value, error) { return fallback(self), nil })
	b.Getter("dispatcher", func(t *thread, self value) (value, error) { return object.Self[*dispatcher](self).function(t) })
	defineAbstractness(b, fallback)
	b.Get = dispatchMethodGet
}

func dispatchMethodGet(t *thread, self, instance value, owner *object.Type) (value, error) {
	d := object.Self[*dispatcher](self)
	method, err := Wrap(t, d.fallback, boundCall(t, d, instance, owner))
	if err != nil {
		return object.Nil, err
	}
	return method, t.SetOwnAttr(method, nameRegister, t.Bind(dispatchMethodType.Lookup(nameRegister), self))
}

func genericCall(t *thread, d *dispatcher) value {
	return object.Remade(genericRecipe, t.NewRawFunction("wrapper", func(t *thread, _ value, args []value, keywords []*object.Str) (value, error) {
		chosen, err := d.choose(t, args[:len(args)-len(keywords)])
		if err != nil {
			return object.Nil, err
		}
		return t.Invoke(chosen, args, keywords)
	}, object.Ref(d)))
}

func boundCall(t *thread, d *dispatcher, instance value, owner *object.Type) value {
	return object.Remade(boundRecipe, t.NewRawFunction("wrapper", func(t *thread, _ value, args []value, keywords []*object.Str) (value, error) {
		chosen, err := d.choose(t, args[:len(args)-len(keywords)])
		if err == nil {
			chosen, err = t.BindAttr(chosen, instance, owner)
		}
		if err != nil {
			return object.Nil, err
		}
		return t.Invoke(chosen, args, keywords)
	}, object.Ref(d), instance, owner.Value()))
}

func dispatchFunction(t *thread, d *dispatcher) value {
	return object.Remade(dispatchRecipe, t.NewFunction("dispatch", "def cls", func(t *thread, _ value, a []value) (value, error) {
		if a[0].AsType() == nil {
			return object.Nil, t.TypeErrorf("dispatch() argument must be a class, not %s", a[0].TypeName())
		}
		return d.dispatch(t, a[0].AsType())
	}, object.Ref(d)))
}

func registrar(t *thread, d *dispatcher, key value) value {
	return object.Remade(registerRecipe, t.NewFunction("<lambda>", "def f", func(t *thread, _ value, a []value) (value, error) {
		return a[0], d.add(t, key, a[0])
	}, object.Ref(d), key))
}
