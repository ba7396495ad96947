package urllib

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) { c.Kind("urllib.parse.state", &state{}) }

func (st *state) Describe(s *object.Snapshot) {
	for i := range st.groups {
		s.Optional("<schemes>", &st.groups[i])
	}
}
