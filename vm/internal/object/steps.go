package object

// Steps does a series of operations and keeps the first error, so that a module's
// code can read straight through and look at Err once. After an error it runs no
// more script code, and its methods give None, zero or false. The values that it
// returns are held.
type Steps struct {
	T   *Thread
	Err error
}

// Steps starts a series.
func (t *Thread) Steps() Steps { return Steps{T: t} }

// OK notes err, and reports whether all is still well.
func (s *Steps) OK(err error) bool {
	if s.Err == nil {
		s.Err = err
	}
	return s.Err == nil
}

// Keep notes the outcome of an operation that has run.
func (s *Steps) Keep(v Value, err error) Value {
	if !s.OK(err) {
		return None
	}
	return s.T.Hold(v)
}

// Try runs an operation unless one has failed.
func (s *Steps) Try(operation func() (Value, error)) Value {
	if s.Err != nil {
		return None
	}
	return s.Keep(operation())
}

// GetAttr is [Thread.GetAttr].
func (s *Steps) GetAttr(v Value, name *Str) Value {
	return s.Try(func() (Value, error) { return s.T.GetAttr(v, name) })
}

// SetAttr is [Thread.SetAttr].
func (s *Steps) SetAttr(v Value, name *Str, to Value) {
	if s.Err == nil {
		s.Err = s.T.SetAttr(v, name, to)
	}
}

// CallMethod is [Thread.CallMethod].
func (s *Steps) CallMethod(v Value, name *Str, args ...Value) Value {
	return s.Try(func() (Value, error) { return s.T.CallMethod(v, name, args...) })
}

// Truth is [Thread.Truth].
func (s *Steps) Truth(v Value) (truth bool) {
	if s.Err == nil {
		truth, s.Err = s.T.Truth(v)
	}
	return truth && s.Err == nil
}

// Contains is [Thread.Contains].
func (s *Steps) Contains(container, item Value) (found bool) {
	if s.Err == nil {
		found, s.Err = s.T.Contains(container, item)
	}
	return found
}

// ToFloat is [Thread.ToFloat].
func (s *Steps) ToFloat(v Value) (x float64) {
	if s.Err == nil {
		x, s.Err = s.T.ToFloat(v)
	}
	return x
}
