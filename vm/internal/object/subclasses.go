package object

import "slices"

// A base does not keep its subclasses alive, or a program that makes a class for each call, as every
// Mock does, would fill its memory. A count of memory drops those that nothing else reaches. Until
// then __subclasses__ can hand them out, so every other walk visits them.

func (w *Walker) subclassesOf(class *Type) {
	subclasses := class.heap.subclasses
	if w.isCount && len(subclasses) > 0 {
		w.bases = append(w.bases, class)
	}
	w.Bytes(8 * cap(subclasses))
	for _, subclass := range subclasses {
		if !w.isCount || subclass.heap.isLibrary { // a saved state may name what an import made
			Visit(w, subclass)
		}
	}
}

// forgetDeadSubclasses drops what the last walk did not reach. It copies, since a caller may be reading a list.
func (t *Thread) forgetDeadSubclasses(bases []*Type) {
	isDead := func(class *Type) bool { return !t.isMarked(class.Value()) }
	for _, base := range bases {
		if heap := base.heap; slices.ContainsFunc(heap.subclasses, isDead) {
			heap.subclasses = slices.Clone(slices.DeleteFunc(slices.Clone(heap.subclasses), isDead))
		}
	}
}
