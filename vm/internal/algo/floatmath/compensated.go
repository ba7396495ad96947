package floatmath

import "math"

// CompensatedSum is Neumaier's summation: a total, and the error that rounding has left out of it.
type CompensatedSum struct{ Total, lost float64 }

// Add adds x.
func (s *CompensatedSum) Add(x float64) {
	larger, smaller := s.Total, x
	if math.Abs(larger) < math.Abs(x) {
		larger, smaller = x, larger
	}
	s.Total += x
	s.lost += (larger - s.Total) + smaller
}

// Result returns the sum.
func (s *CompensatedSum) Result() float64 {
	if s.lost == 0 || !IsFinite(s.lost) {
		return s.Total
	}
	return s.Total + s.lost
}
