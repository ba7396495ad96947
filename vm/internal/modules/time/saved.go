package time

import (
	"time"

	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) { c.Kind("time.monotonic", &stopwatch{}) }

func (watch *stopwatch) Describe(s *object.Snapshot) {
	seconds, nanos := watch.last.Unix(), int64(watch.last.Nanosecond())
	if object.Numbers(s, &seconds, &nanos); s.IsRestoring() {
		watch.last = time.Unix(seconds, nanos)
	}
	object.Numbers(s, &watch.elapsed)
}
