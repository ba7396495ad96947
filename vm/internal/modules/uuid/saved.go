package uuid

import (
	"math/rand/v2"

	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("uuid.UUID", &uuid{})
	c.Kind("uuid.state", &state{})
}

func (u *uuid) Describe(s *object.Snapshot) {
	content := u.id[:]
	s.Bytes(&content)
	s.Require(len(content) == copy(u.id[:], content))
	s.Optional("is_safe", &u.isSafe)
}

func (st *state) Describe(s *object.Snapshot) {
	if s.IsRestoring() {
		st.random = new(rand.ChaCha8)
	}
	generator, err := st.random.MarshalBinary()
	s.Must(err)
	if s.Bytes(&generator); s.IsRestoring() {
		s.Require(st.random.UnmarshalBinary(generator) == nil)
	}
	s.Optional("SafeUUID", &st.safety)
	object.Numbers(s, &st.node, &st.lastTicks, &st.lastMillis, &st.counter)
}
