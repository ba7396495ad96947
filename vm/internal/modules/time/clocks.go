package time

import (
	"time"

	"github.com/capy/capy/vm/internal/object"
)

// stopwatch is the run's monotonic clock, which starts when it is first read.
type stopwatch struct {
	object.Header
	last    time.Time
	elapsed time.Duration
}

func (*stopwatch) Type() *object.Type { return object.ObjectType }

// uptime is the stopwatch's first reading. Programs take zero to mean "never".
const uptime = 1000 * time.Second

// Monotonic returns time.monotonic(). It stands still while the host's clock goes back.
func Monotonic(t *object.Thread) time.Duration {
	now := t.Now()
	watch := object.State(t, func() *stopwatch { return &stopwatch{last: now, elapsed: uptime} })
	watch.elapsed += max(now.Sub(watch.last), 0)
	watch.last = now
	return watch.elapsed
}

// clock reads nanoseconds.
type clock = func(t *thread) int64

func wallClock(t *thread) int64 { return t.Now().UnixNano() }

func monotonicClock(t *thread) int64 { return int64(Monotonic(t)) }

// processClock counts sleep too: a run has no processor time of its own to read.
func processClock(t *thread) int64 { return int64(Monotonic(t) - uptime) }

type systemClock struct {
	name string
	id   int
	read clock
}

func systemClocks() []systemClock {
	return []systemClock{
		{"CLOCK_REALTIME", 0, wallClock}, {"CLOCK_MONOTONIC", 1, monotonicClock},
		{"CLOCK_PROCESS_CPUTIME_ID", 2, processClock}, {"CLOCK_THREAD_CPUTIME_ID", 3, processClock},
		{"CLOCK_MONOTONIC_RAW", 4, monotonicClock}, {"CLOCK_BOOTTIME", 7, monotonicClock}, {"CLOCK_TAI", 11, wallClock},
	}
}

// namedClocks maps the functions that read a clock to its id.
func namedClocks() []systemClock {
	return []systemClock{
		{"time", 0, wallClock}, {"monotonic", 1, monotonicClock}, {"perf_counter", 1, monotonicClock},
		{"process_time", 2, processClock}, {"thread_time", 3, processClock},
	}
}

func inSeconds(nanoseconds int64) value {
	if nanoseconds%1e9 == 0 {
		return object.Float(float64(nanoseconds / 1e9))
	}
	return object.Float(float64(nanoseconds) / 1e9)
}

func defineClocks(b *object.ModuleBuilder) {
	for _, c := range namedClocks() {
		b.Function(c.name, "", func(t *thread, _ value, _ []value) (value, error) { return inSeconds(c.read(t)), nil })
		b.Function(c.name+"_ns", "", func(t *thread, _ value, _ []value) (value, error) { return object.Int64(c.read(t)), nil })
	}
	for _, c := range systemClocks() {
		b.Const(c.name, object.Int(c.id))
	}
	b.Function("clock_gettime", "clk_id, /", readByID(inSeconds))
	b.Function("clock_gettime_ns", "clk_id, /", readByID(object.Int64))
	b.Function("clock_getres", "clk_id, /", readByID(func(int64) value { return inSeconds(1) }))
	b.Function("get_clock_info", "name, /", clockInfo)
}

func readByID(convert func(int64) value) object.Func {
	return func(t *thread, _ value, a []value) (value, error) {
		id, err := t.ToInt(a[0])
		if err != nil {
			return object.Nil, err
		}
		for _, c := range systemClocks() {
			if c.id == id {
				return convert(c.read(t)), nil
			}
		}
		return object.Nil, osError(t, 22, "Invalid argument")
	}
}

func clockInfo(t *thread, _ value, a []value) (value, error) {
	name, err := t.StrArg(a[0], "get_clock_info() argument 1")
	if err != nil {
		return object.Nil, err
	}
	types := t.Config.FindModule("types")
	if types == nil {
		return object.Nil, t.Unsupported("time.get_clock_info")
	}
	for _, c := range namedClocks() {
		if c.name == name.String() {
			info := t.NewDict()
			info.SetStr(t, object.Intern("implementation"), t.NewStr("clock_gettime("+systemClocks()[c.id].name+")"))
			info.SetStr(t, object.Intern("monotonic"), object.Bool(c.id != 0))
			info.SetStr(t, object.Intern("adjustable"), object.Bool(c.id == 0))
			info.SetStr(t, object.Intern("resolution"), inSeconds(1))
			return t.CallKeywords(types.Shared(object.Intern("SimpleNamespace")), nil, info)
		}
	}
	return object.Nil, t.ValueErrorf("unknown clock")
}
