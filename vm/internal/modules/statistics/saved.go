package statistics

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) { c.Kind("statistics.NormalDist", &normalDist{}) }

func (n *normalDist) Describe(s *object.Snapshot) { s.Floats(&n.mu, &n.sigma) }
