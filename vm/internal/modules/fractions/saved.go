package fractions

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) { c.Kind("fractions.Fraction", &fraction{}) }

func (f *fraction) Describe(s *object.Snapshot) {
	s.Integer("numerator", &f.ratio.Num)
	s.Integer("denominator", &f.ratio.Den)
	s.Require(sign(f.ratio.Den) > 0)
}
