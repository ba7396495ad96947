package object

// AttrSite remembers the slot of one attribute, for Go code that reads it, or
// else stores it, in many instances. It belongs to one run. The name must have
// passed the gate.
type AttrSite struct {
	from, to *Shape
	index    int32
	changes  uint64
}

// Walk visits the class that the site has seen, which it keeps alive.
func (site *AttrSite) Walk(w *Walker) {
	if site.from != nil {
		Visit(w, site.from.class)
	}
}

func (site *AttrSite) suits(t *Thread, in *Instance) bool {
	return FastPaths && in != nil && in.shape == site.from && site.changes == t.classChanges
}

// Load returns v.name.
func (site *AttrSite) Load(t *Thread, v Value, name *Str) (Value, error) {
	if in := v.AsInstance(); site.suits(t, in) {
		if found := *in.Slot(site.index); !found.IsNil() {
			return found, nil
		}
	} else if in != nil {
		if plan := t.PlanLoad(v, name); plan.Access == AccessSlot {
			*site = AttrSite{from: in.shape, index: plan.Index, changes: t.classChanges}
		}
	}
	return t.GetTrustedAttr(v, name)
}

// Store performs v.name = value, past any __setattr__ if isDirect is set.
func (site *AttrSite) Store(t *Thread, v Value, name *Str, value Value, isDirect bool) error {
	in := v.AsInstance()
	if site.suits(t, in) && in.Extend(site.to) {
		*in.Slot(site.index) = value
		return nil
	}
	if !isDirect && v.Type().Slots().customSet {
		return t.SetTrustedAttr(v, name, value)
	}
	if in != nil && in.shape.class.heap != nil {
		if plan := t.planDirectStore(in, name); plan.Access != AccessGeneric {
			*site = AttrSite{from: in.shape, to: in.shape, index: plan.Index, changes: t.classChanges}
			if plan.Access == AccessNewSlot {
				site.to = plan.Next
			}
		}
	}
	return GenericSetAttr(t, v, name, value)
}

// RemakeClass returns a class like a script's class, with another namespace. It
// takes over the annotations, and what super() means in the methods.
func (t *Thread) RemakeClass(class *Type, namespace *Dict) (Value, error) {
	namespace.SetStr(t, nameQualName, t.NewStr(class.qualifiedName))
	namespace.SetStr(t, nameAnnotateFunc, t.New(&annotationList{entries: class.Annotations(), places: t.NewDict()}))
	if class.heap != nil && class.heap.cell != nil {
		namespace.SetStr(t, nameClassCell, ref(class.heap.cell))
	}
	return t.Call(class.Type().Value(), t.NewStr(class.name), t.NewTuple(classValues(class.bases)...), namespace.Value())
}
