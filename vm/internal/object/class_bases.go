package object

import (
	"cmp"
	"slices"
	"strings"
)

// A metaclass can choose a class's MRO, and a script can assign to __bases__. Go code relies on an instance having
// the layout of each class in its MRO, so both keep the layout, and the builtin ancestors in their order.

// naturalMRO returns the order that follows from the bases.
func (class *Type) naturalMRO(t *Thread) (mro []*Type, err error) {
	size := 0
	for _, base := range class.bases {
		size += len(base.mro)
	}
	if err := t.Tick(size * min(len(class.bases), 16) * 4); err != nil {
		return nil, err
	}
	var stuck []*Type
	if len(class.bases) == 1 {
		mro = append([]*Type{class}, class.bases[0].mro...)
	} else if mro, stuck = linearize(class, class.bases); mro == nil {
		names := make([]string, len(stuck))
		for i, base := range stuck {
			names[i] = base.name
		}
		return nil, t.TypeErrorf("Cannot create a consistent method resolution order (MRO) for bases %s", strings.Join(names, ", "))
	}
	t.Charge(8 * len(mro))
	return mro, t.checkAncestors(len(mro))
}

func (t *Thread) checkAncestors(count int) error {
	if count > maxMRO {
		return t.Errorf(RecursionError, "a class can have at most %d ancestors", maxMRO)
	}
	return nil
}

func (class *Type) choosesMRO() bool {
	return class.meta != nil && class.meta.heap != nil && class.meta.Lookup(nameMRO) != TypeType.Lookup(nameMRO)
}

// chosenMRO returns what the metaclass's mro method gives.
func (class *Type) chosenMRO(t *Thread) ([]*Type, error) {
	if !class.choosesMRO() {
		return class.naturalMRO(t)
	}
	chosen, err := t.CallSpecial(class.Value(), nameMRO)
	if err != nil {
		return nil, err
	}
	items, err := t.Items(t.Hold(chosen))
	if err = cmp.Or(err, t.checkAncestors(len(items))); err != nil {
		return nil, err
	}
	mro := make([]*Type, len(items))
	for i, item := range items {
		if mro[i] = item.AsType(); mro[i] == nil {
			return nil, t.TypeErrorf("mro() returned a non-class ('%s')", item.TypeName())
		}
		if mro[i].Slots(); mro[i].solidBase() != class.solidBase() && !class.solidBase().IsSubtype(mro[i].solidBase()) {
			return nil, t.TypeErrorf("mro() returned base with unsuitable layout ('%s')", mro[i].name)
		}
	}
	if !slices.Contains(mro, class) {
		return nil, t.TypeErrorf("mro() returned an order without '%s' itself", class.name)
	}
	return mro, class.checkChosen(t, mro)
}

// checkChosen refuses an MRO that CPython would take, and that Go code could not rely on.
func (class *Type) checkChosen(t *Thread, mro []*Type) error {
	builtins := func(order []*Type) []*Type {
		return slices.DeleteFunc(slices.Clone(order), func(c *Type) bool { return c.heap != nil })
	}
	natural, err := class.naturalMRO(t)
	if err != nil {
		return err
	}
	family := class.family(t)
	isForeign := func(c *Type) bool { return c != class && (family[c] || !class.Type().IsSubtype(c.Type())) }
	if !slices.Equal(builtins(mro), builtins(natural)) || slices.ContainsFunc(mro, isForeign) {
		return t.Unsupported("an mro() that changes the builtin ancestors, or adds a subclass or a class of another metaclass,")
	}
	return t.Tick(len(mro) * len(class.Type().mro))
}

// family returns a script's class and all that derive from it.
func (class *Type) family(t *Thread) map[*Type]bool {
	found := map[*Type]bool{class: true}
	for pending := []*Type{class}; len(pending) > 0; pending = pending[1:] {
		t.Spend(16 * (1 + len(pending[0].heap.subclasses)))
		for _, subclass := range pending[0].heap.subclasses {
			if !found[subclass] {
				found[subclass], pending = true, append(pending, subclass)
			}
		}
	}
	return found
}

// relink sets the bases and the MRO. The class is listed under each base, and under whatever else it must hear of changes to.
func (class *Type) relink(t *Thread, bases, mro []*Type) {
	for _, ancestor := range slices.Concat(class.bases, class.mro) {
		if heap := ancestor.heap; heap != nil {
			t.Spend(len(heap.subclasses))
			heap.subclasses = slices.DeleteFunc(slices.Clone(heap.subclasses), func(c *Type) bool { return c == class && !slices.Contains(bases, ancestor) })
		}
	}
	class.bases, class.mro = bases, mro
	t.Spend(200 + len(mro)*(8*class.dict.Len()+len(mro)*len(bases)))
	for _, ancestor := range slices.Concat(bases, mro) {
		isInherited := slices.ContainsFunc(bases, func(base *Type) bool { return base != ancestor && base.IsSubtype(ancestor) })
		if heap := ancestor.heap; heap != nil && ancestor != class && !slices.Contains(heap.subclasses, class) &&
			(!isInherited || slices.Contains(bases, ancestor)) {
			heap.subclasses = append(heap.subclasses, class)
		}
	}
	class.refresh()
	t.classChanges++
	t.Engine.InvalidateCaches()
}

// adoptChosenMRO asks the metaclass for the first MRO of a new class.
func (class *Type) adoptChosenMRO(t *Thread) error {
	class.heap.isIncomplete = true
	mro, err := class.chosenMRO(t)
	if class.heap.isIncomplete = false; err == nil {
		class.relink(t, class.bases, mro)
	}
	return err
}

func typeSetBases(t *Thread, self, value Value) error {
	class, tuple := self.AsType(), value.Or(None).AsTuple()
	switch {
	case value.IsNil():
		return t.TypeErrorf("cannot delete '__bases__' attribute of immutable type '%s'", class.name)
	case tuple == nil:
		return t.TypeErrorf("can only assign tuple to %s.__bases__, not %s", class.name, value.TypeName())
	case tuple.Len() == 0:
		return t.TypeErrorf("can only assign non-empty tuple to %s.__bases__, not ()", class.name)
	case class.heap.isLibrary || class.heap.isGuarded:
		return t.Unsupported("assigning to the __bases__ of a library's or a test's class")
	}
	bases, err := class.checkNewBases(t, tuple.Items())
	if err != nil {
		return err
	}
	oldBases, hadFinalizer := class.bases, class.HasFinalizer()
	t.NewTuple(classValues(oldBases)...) // held, in case they come back
	class.relink(t, bases, class.mro)
	var changes []mroChange
	if err = class.renewMRO(t, &changes); err != nil {
		for _, change := range slices.Backward(changes) {
			change.undo(t)
		}
		if isSameSlice(class.bases, bases) && !class.hasInFamily(t, oldBases) { // mro() may have assigned again
			class.relink(t, oldBases, class.mro)
		}
	}
	if err = cmp.Or(err, class.refreshAll(t)); class.HasFinalizer() && !hadFinalizer {
		t.trackExisting()
	}
	return err
}

func (class *Type) hasInFamily(t *Thread, others []*Type) bool {
	family := class.family(t)
	return slices.ContainsFunc(others, func(c *Type) bool { return c != class && family[c] })
}

func (class *Type) checkNewBases(t *Thread, items []Value) ([]*Type, error) {
	for _, item := range items {
		if item.AsType() == nil {
			return nil, t.TypeErrorf("%s.__bases__ must be tuple of classes, not '%s'", class.name, item.TypeName())
		}
	}
	trial := &Type{}
	if err := trial.inheritFrom(t, items); err != nil {
		return nil, err
	}
	was, now := class.bestBase(), trial.bestBase()
	switch {
	case slices.Contains(trial.bases, class) || class.hasInFamily(t, trial.bases):
		return nil, t.TypeErrorf("a __bases__ item causes an inheritance cycle")
	case (was == ObjectType) != (now == ObjectType):
		return nil, t.TypeErrorf("__bases__ assignment: '%s' deallocator differs from '%s'", now.name, was.name)
	case was.solidBase() != now.solidBase() || trial.traits&^class.traits&^(Sequence|Mapping) != 0:
		return nil, t.TypeErrorf("__bases__ assignment: '%s' object layout differs from '%s'", now.name, was.name)
	case slices.ContainsFunc(trial.bases, func(base *Type) bool { return !class.Type().IsSubtype(base.Type()) }):
		return nil, t.Unsupported("assigning __bases__ of another metaclass")
	}
	return trial.bases, nil
}

type mroChange struct {
	class    *Type
	was, now []*Type
}

func (c mroChange) undo(t *Thread) {
	if isSameSlice(c.class.mro, c.now) && !c.class.hasInFamily(t, c.was) {
		c.class.relink(t, c.class.bases, c.was)
	}
}

func isSameSlice(a, b []*Type) bool { return &a[0] == &b[0] }

// renewMRO works out the MRO of a class and of its subclasses again.
func (class *Type) renewMRO(t *Thread, changes *[]mroChange) error {
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	was := class.mro
	mro, err := class.chosenMRO(t)
	if err != nil || !isSameSlice(class.mro, was) { // mro() may have assigned to __bases__, which has done the work
		return err
	}
	if class.hasInFamily(t, mro) {
		return t.TypeErrorf("a __bases__ item causes an inheritance cycle")
	}
	t.NewTuple(classValues(was)...) // held, in case they come back
	*changes = append(*changes, mroChange{class, was, mro})
	class.relink(t, class.bases, mro)
	for _, subclass := range class.heap.subclasses {
		if err := subclass.renewMRO(t, changes); err != nil {
			return err
		}
	}
	return nil
}
