package tool

import (
	"maps"
	"math"
	"slices"

	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/object"
)

// Describe gives the counts, so that a restart renews no quota.
func (u *Usage) Describe(s *object.Snapshot) {
	object.Within(s, &u.Calls, 0, math.MaxInt64/2)
	names := slices.Sorted(maps.Keys(u.ByTool))
	object.Each(s, &names, func(name *string) {
		s.Texts(name)
		count := u.ByTool[*name]
		if s.Counts(&count); s.IsRestoring() {
			u.Include(&Usage{ByTool: map[string]int{*name: count}})
		}
	})
}

// Record is Describe for the counts at a pause.
func (u *Usage) Record(c *journal.Coder) {
	u.Calls = c.Count(u.Calls, math.MaxInt64/2)
	names := slices.Sorted(maps.Keys(u.ByTool))
	journal.Each(c, &names, func(name *string) {
		c.Texts(name)
		u.Include(&Usage{ByTool: map[string]int{*name: int(c.Count(int64(u.ByTool[*name]), math.MaxInt32))}})
	})
}

// Include raises each of u's counts to other's.
func (u *Usage) Include(other *Usage) {
	u.Calls = max(u.Calls, other.Calls)
	for name, count := range other.ByTool {
		if u.ByTool == nil {
			u.ByTool = map[string]int{}
		}
		u.ByTool[name] = max(u.ByTool[name], count)
	}
}
