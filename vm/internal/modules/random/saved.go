package random

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("random.state", &runState{})
	c.Kind("random.Random", &generator{})
}

func (state *runState) Describe(s *object.Snapshot) {
	object.Pointer(s, "<generator>", &state.shared, object.Optional)
	object.Numbers(s, &state.seedings)
}

// Describe leaves out the words of a generator that has not been used, and of one that draws on the system's entropy.
func (g *generator) Describe(s *object.Snapshot) {
	s.Flags(&g.seeded, &g.secure)
	s.Value("gauss_next", &g.gaussNext)
	s.Attrs(&g.Attrs)
	if g.seeded && !g.secure {
		for i := range g.state {
			object.Numbers(s, &g.state[i])
		}
		object.Within(s, &g.next, 0, stateWords)
	} else if s.IsRestoring() {
		g.next = stateWords
	}
}
