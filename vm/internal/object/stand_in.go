package object

// StandIn takes the place of an object outside the VM, whose classes only the host knows.
type StandIn interface {
	// IsA reports whether that object is an instance of the class of a dotted name.
	IsA(t *Thread, class string) (bool, error)
}

// StandsFor reports whether v is a [StandIn] for an instance of the class of a dotted name.
func (t *Thread) StandsFor(v Value, class string) (bool, error) {
	if !v.Type().Has(StandsIn) {
		return false, nil
	}
	return Self[StandIn](v).IsA(t, class)
}

// standsInFor reports whether the host must say if class's instances are other's too.
// It knows nothing of a script's own classes.
func (class *Type) standsInFor(other *Type) bool {
	return class.Has(StandsIn) && other.ModuleName() != "__main__"
}
