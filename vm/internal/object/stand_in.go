package object

// An instance of a class with the trait StandsIn takes the place of an object of the host's.
// Its class has the two methods that are named here.
const (
	// StandsForName takes a class or a dotted name, and says whether the host's object is an instance of that.
	StandsForName = "__stands_for__"
	// AsDataName gives a list or a dict with the items of the host's, or None for any other object.
	AsDataName = "__as_data__"
)

var nameStandsFor, nameAsData = Intern(StandsForName), Intern(AsDataName)

// StandsFor reports whether v takes the place of an instance of a class, which may be given by its dotted name.
func (t *Thread) StandsFor(v, class Value) (bool, error) {
	if !v.Type().Has(StandsIn) {
		return false, nil
	}
	is, err := t.CallSpecial(v, nameStandsFor, class)
	return is == True, err
}

// AsData returns a copy of the host's list or dict that v takes the place of, or None.
func (t *Thread) AsData(v Value) (Value, error) {
	if !v.Type().Has(StandsIn) {
		return None, nil
	}
	return t.CallSpecial(v, nameAsData)
}

// Dropper is a tracked object whose finaliser runs no script code, and so runs however a step ends.
type Dropper interface{ Drop(t *Thread) }

// SearchSoon has the dispatch loop search for unreachable objects at its next chance, if a search is paid for.
func (t *Thread) SearchSoon() {
	if t.Ops() >= t.Lifetimes.SearchAt && !t.Lifetimes.IsPressing {
		t.NoteLingering(1)
	}
}

// HostModules are those that the host has in place of capy's. Each is an object that stands in.
type HostModules interface {
	HasModule(name string) bool
	Import(t *Thread, name string) (Value, error)
	// ImportFrom returns a member, or for "*" a dict of all that the module offers.
	ImportFrom(t *Thread, module Value, name string) (Value, error)
}
