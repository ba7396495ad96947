package random

import (
	"io"

	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("random.state", &runState{})
	c.Kind("random.Random", &generator{})
}

func (state *runState) Describe(s *object.Snapshot) {
	object.Pointer(s, "<generator>", &state.shared, object.Optional)
	object.Numbers(s, &state.seedings)
}

// BeforeSave makes the module's own generator, which otherwise waits for its first use.
func BeforeSave(t *object.Thread) {
	if t.Imported("random") != nil {
		sharedGenerator(t)
	}
}

// WriteIdentity leaves out the state, which differs from one import to the next.
func (*generator) WriteIdentity(out io.Writer, _ object.Setting) {
	_, _ = io.WriteString(out, "Random")
}

// Describe gives only the key of a generator that has not been used, and nothing of one that draws on the system's entropy.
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
	if g.seeded || g.secure || s.IsListing() {
		return
	} else if g.savedKey == nil {
		g.savedKey = new([keyWords]uint32)
		fillWithEntropy(nil, g.savedKey[:])
	}
	for i := range g.savedKey {
		object.Numbers(s, &g.savedKey[i])
	}
}
