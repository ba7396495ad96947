package interp

import (
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/traceback"
)

// defineThreadSupport adds to _capy what threading needs.
func defineThreadSupport(b *object.ModuleBuilder) {
	// is_refusal tells a gap or a refused import, which a library must not swallow as the script's own error.
	b.Function("is_refusal", "error, /", func(_ *object.Thread, _ value, a []value) (value, error) {
		e := a[0].AsException()
		return object.Bool(e != nil && e.Obstacle != nil), nil
	})
	b.Function("format_uncaught", "error, /", func(t *object.Thread, _ value, a []value) (value, error) {
		if a[0].AsException() == nil {
			return object.Nil, t.TypeErrorf("expected an exception, not %s", a[0].TypeName())
		}
		return t.NewStr(traceback.Format(t, a[0].AsException())), t.Aborted()
	})
	b.Function("count_threads", "change, /", func(t *object.Thread, _ value, a []value) (value, error) {
		change, err := t.ToInt(a[0])
		if t.StartedThreads += change; change > 0 {
			s := sleepsOf(t)
			s.threadCount, s.threadTotal = 0, 0
		}
		return object.None, err
	})
	b.Function("slept_ns", "", func(t *object.Thread, _ value, _ []value) (value, error) {
		return object.Int64(int64(Slept(t))), nil
	})
}
