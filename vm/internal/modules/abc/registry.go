package abc

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// maxVerdicts bounds the cache, which keeps its classes alive.
const maxVerdicts = 1024

var (
	nameSubclassHook  = object.Intern("__subclasshook__")
	nameSubclassCheck = object.Intern("__subclasscheck__")
)

// kinship is the claim that class is a subclass of base.
type kinship struct{ class, base *object.Type }

// registry holds a run's virtual subclasses and the answers that it has worked out.
type registry struct {
	object.Header
	entries  []kinship
	verdicts map[kinship]bool
	// registrations counts the entries that were ever made.
	registrations int
}

func registryOf(t *object.Thread) *registry {
	return object.State(t, func() *registry { return &registry{verdicts: map[kinship]bool{}} })
}

func (*registry) Type() *object.Type { return object.ObjectType }

func (r *registry) Walk(w *object.Walker) {
	w.Bytes(16*cap(r.entries) + 32*len(r.verdicts))
	visit := func(k kinship) {
		object.Visit(w, k.class)
		object.Visit(w, k.base)
	}
	for _, entry := range r.entries {
		visit(entry)
	}
	for question := range r.verdicts {
		visit(question)
	}
}

// ReportsAll makes it an [object.Accountable].
func (*registry) ReportsAll() bool { return true }

func register(t *object.Thread, base *object.Type, subclass object.Value) error {
	class := subclass.AsType()
	if class == nil {
		return t.TypeErrorf("Can only register classes")
	}
	if already, err := IsSubclass(t, class, base); already || err != nil {
		return err
	}
	if cyclic, err := t.IsSubclass(base.Value(), subclass); err != nil {
		return err
	} else if cyclic {
		return t.Errorf(object.RuntimeError, "Refusing to create an inheritance cycle")
	}
	r := registryOf(t)
	r.entries = append(r.entries, kinship{class, base})
	r.registrations++
	clear(r.verdicts)
	for _, trait := range []object.Trait{object.Sequence, object.Mapping} {
		if base.Has(trait) {
			class.AddTraits(trait)
		}
	}
	return t.Reserve(32)
}

// IsInstance is ABCMeta.__instancecheck__.
func IsInstance(t *object.Thread, v object.Value, base *object.Type) (bool, error) {
	claimed, err := t.ClaimedClass(v)
	if err != nil {
		return false, err
	}
	if claimed != v.Type() {
		if found, err := t.IsSubclass(claimed.Value(), base.Value()); found || err != nil {
			return found, err
		}
	}
	if meta := base.Type(); !meta.IsShared() && meta.Lookup(nameSubclassCheck) != ABCMeta.Own(nameSubclassCheck) {
		return t.IsSubclass(v.Type().Value(), base.Value())
	}
	return IsSubclass(t, v.Type(), base)
}

// IsSubclass is ABCMeta.__subclasscheck__.
func IsSubclass(t *object.Thread, class, base *object.Type) (bool, error) {
	r, question := registryOf(t), kinship{class, base}
	if verdict, known := r.verdicts[question]; known {
		return verdict, nil
	}
	verdict, err := r.decide(t, class, base)
	if err != nil {
		return false, err
	}
	if len(r.verdicts) >= maxVerdicts {
		clear(r.verdicts)
	}
	r.verdicts[question] = verdict
	return verdict, t.Tick(16)
}

func (r *registry) decide(t *object.Thread, class, base *object.Type) (bool, error) {
	hook, err := t.BindAttr(base.Lookup(nameSubclassHook), object.Nil, base)
	if err != nil {
		return false, err
	}
	switch verdict, err := t.InvokeTrusted(hook, class.Value(), nil, nil); {
	case err != nil || verdict.IsBool():
		return verdict == object.True, err
	case verdict != object.NotImplemented:
		return false, t.Errorf(object.AssertionError, "__subclasshook__ must return either False, True, or NotImplemented")
	case class.IsSubtype(base) || isBuiltinMember(class, base):
		return true, nil
	}
	relatives := slices.Clone(base.Subclasses())
	for _, entry := range r.entries {
		// A builtin class does not list its subclasses, so their entries count as its own.
		if entry.base == base || base.IsShared() && entry.base.IsSubtype(base) {
			relatives = append(relatives, entry.class)
		}
	}
	if err := t.Scratch(8 * (len(relatives) + len(r.entries))); err != nil {
		return false, err
	}
	for _, relative := range relatives {
		if found, err := isRelated(t, class, relative); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// isRelated is issubclass, without the objections that protocols raise to a script's own question.
func isRelated(t *object.Thread, class, relative *object.Type) (bool, error) {
	if meta := relative.Type(); !meta.IsShared() || !meta.IsSubtype(ABCMeta) {
		return t.IsSubclass(class.Value(), relative.Value())
	}
	if err := t.Enter(); err != nil {
		return false, err
	}
	defer t.Leave()
	return IsSubclass(t, class, relative)
}
