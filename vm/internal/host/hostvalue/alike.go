package hostvalue

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// A class that has no host is known by its description, since its address means nothing to a saved state or a replay.

func isAlike(a, b *live.Class) bool {
	return a == b || a != nil && b != nil && a.Host == nil && b.Host == nil &&
		a.Module == b.Module && a.Name == b.Name && a.Kind == b.Kind && a.Frozen == b.Frozen &&
		slices.Equal(a.Fields, b.Fields) && slices.EqualFunc(a.Bases, b.Bases, isAlike)
}

// addClass notes the run's class for a host's.
func (tb *table) addClass(described *live.Class, class *object.Type) {
	if tb.classes[described], tb.numbers[described.Kind] = class, class; described.Host == nil {
		tb.named[described.Name] = append(tb.named[described.Name], described)
	}
}

// findClass returns nil if the run has no class for a host's yet.
func (tb *table) findClass(t *object.Thread, described *live.Class) *object.Type {
	if class := tb.classes[described]; class != nil {
		return class
	}
	known := tb.named[described.Name]
	t.Spend(len(known) / 4)
	if i := slices.IndexFunc(known, func(other *live.Class) bool { return isAlike(other, described) }); i >= 0 {
		return tb.classes[known[i]]
	}
	return nil
}
