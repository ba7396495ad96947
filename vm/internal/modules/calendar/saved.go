package calendar

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) { c.Kind("calendar.state", &runState{}) }

func (state *runState) Describe(s *object.Snapshot) {
	s.Value("<calendar>", &state.calendar)
	s.Optional("cssclasses", &state.cssClasses)
}
