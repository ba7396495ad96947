package interp

import "github.com/capy/capy/vm/internal/object"

// globalIndex finds the globals of a large namespace by name. It is an open-addressed table
// whose length is a power of two. Unlike a Go map, it can use the hash that a name already has.
type globalIndex []*global

// place returns where the index has a name, or else would put it, and how many others were in the way.
func (index globalIndex) place(name *object.Str) (at **global, passed int) {
	hash := uint32(name.Hash())
	for i := hash; ; i += uint32(passed) {
		at = &index[i&uint32(len(index)-1)]
		if g := *at; g == nil || g.hash == hash && g.name.Equal(name) {
			return at, passed
		}
		passed++
	}
}

// reindex makes the index afresh, at most half full, or empties it if the slots are few enough to scan.
func (ns *namespace) reindex(t *object.Thread) {
	clear(ns.index)
	if ns.index = ns.index[:0]; len(ns.slots) <= maxScannedGlobals {
		return
	}
	size := 16 * maxScannedGlobals
	for size < 3*len(ns.slots) {
		size *= 2
	}
	ns.index = resized(ns.index, size)
	for _, g := range ns.slots {
		at, passed := ns.index.place(g.name)
		*at = g
		t.Spend(passed)
	}
}
