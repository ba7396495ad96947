package containment

import (
	"flag"
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

var (
	depth    = flag.Int("depth", 1, "how thorough to be: 1 takes a sample, and 8 tries every value in every place")
	seed     = flag.Uint64("seed", 1, "chooses the sample")
	only     = flag.String("only", "", "sweep only the functions that match this pattern")
	hugeSize = flag.Int("huge", 1<<19, "the size of a huge value in bytes")
	maxPause = flag.Duration("pause", 0, "also fail on a longer time than this between two looks at the context")
	trace    = flag.Bool("trace", false, "print each call first, to find one that kills the process")
)

const (
	fullDepth = 8
	// A call may take baseTime and timePerOp for each operation that it was
	// charged, which is some fifty times what an operation should cost.
	baseTime, timePerOp = 100 * time.Microsecond, 250 * time.Nanosecond
	// A call may allocate baseBytes, a multiple of what it was charged, and some garbage for each operation.
	baseBytes, bytesPerCharged, bytesPerOp = 1 << 20, 4, 32
	// maxStack is what MaxNativeDepth must keep the Go stack below.
	maxStack = 64 << 20
)

// sweeper calls everything with hostile arguments.
type sweeper struct {
	*explorer
	running   atomic.Pointer[call]
	allocated []metrics.Sample
}

func TestSweep(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer debug.SetGCPercent(debug.SetGCPercent(300))
	defer debug.SetMaxStack(debug.SetMaxStack(maxStack))
	s := &sweeper{explorer: newExplorer(newWorld(t, *hugeSize)), allocated: []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}}
	s.try = func(c call) bool { return s.run(c, false).accepted }
	go s.watch(t.Context().Done())
	chosen, targets := regexp.MustCompile(*only), 0
	unreached := s.explore(func(target target) {
		if chosen.MatchString(target.function.text) {
			targets++
			began := threadTime()
			s.sweep(target)
			if took := threadTime() - began; took > time.Duration(*depth)*time.Second/8 {
				t.Logf("slow to sweep: %s: %v", target.function.text, took)
			}
		}
	})
	t.Logf("%d calls of %d functions; no instance was found of %v", s.calls, targets, unreached)
}

// watch names a call that does not return.
func (s *sweeper) watch(done <-chan struct{}) {
	for {
		before := s.running.Load()
		select {
		case <-done:
			return
		case <-time.After(30 * time.Second):
			if before != nil && s.running.Load() == before {
				panic(fmt.Sprint("hang: ", before))
			}
		}
	}
}

func (s *sweeper) sweep(t target) {
	receivers := []*recipe{nil}
	if t.owner != nil {
		receivers = s.receivers[t.owner]
	}
	var calls []call
	for _, receiver := range receivers {
		if receiver == nil || !receiver.huge && !receiver.unusual {
			calls = s.accepted(t, t.start(receiver), (*depth+3)/4)
			break
		}
	}
	start := t.start(receivers[0])
	first := len(start.args)
	if len(calls) == 0 {
		calls = append(calls, start.plus(s.plain[:min(t.maxArgs, max(len(t.parameters), 1))]...))
	}
	for _, c := range calls {
		if t.owner != nil {
			for _, receiver := range sample(s.random, receivers, 12**depth) {
				s.measure(c.with(0, receiver))
			}
		}
		for i := first; i < len(c.args); i++ {
			s.vary(c, i, receivers)
		}
	}
	for _, name := range slices.Compact(t.parameters) {
		c := calls[0].plus(s.plain[0])
		c.keywords = []*object.Str{object.Intern(name)}
		if slices.ContainsFunc(s.plain, func(r *recipe) bool { return s.try(c.with(len(c.args)-1, r)) }) {
			s.vary(c, len(c.args)-1, receivers)
		}
	}
}

// vary puts hostile values at position i, and where one is taken, another elsewhere.
func (s *sweeper) vary(c call, i int, receivers []*recipe) {
	hostile := slices.Concat(
		sample(s.random, s.odd, len(s.odd)*(*depth+2)/(fullDepth+2)), sample(s.random, s.huge, len(s.huge)**depth/fullDepth))
	for _, arg := range hostile {
		varied := c.with(i, arg)
		if !s.measure(varied) || len(c.args) == 1 || s.random.IntN(fullDepth) >= *depth {
			continue
		}
		other := (i + 1 + s.random.IntN(len(c.args)-1)) % len(c.args)
		s.measure(varied.with(other, arg))
		pool := hostile
		if other == 0 && receivers[0] != nil {
			pool = receivers
		}
		for _, second := range sample(s.random, pool, 3) {
			s.measure(varied.with(other, second))
		}
	}
}

// outcome is what a call cost.
type outcome struct {
	accepted                bool
	err                     error
	ops, charged, allocated int64
	time, pause             time.Duration
}

func (o outcome) excess() (kind string) {
	switch {
	case o.allocated > baseBytes+bytesPerCharged*o.charged+bytesPerOp*o.ops:
		return "uncharged memory"
	case o.time > baseTime+timePerOp*time.Duration(o.ops):
		return "uncharged work"
	case *maxPause > 0 && o.pause > *maxPause:
		return "long pause"
	}
	return ""
}

// measure makes a call, and reports whether it took its arguments. A cost must
// show every time: the collector, or a table built on first use, can add to one.
func (s *sweeper) measure(c call) bool {
	const tries = 5
	o := s.run(c, true)
	for try := 1; o.excess() != "" && !s.faults[c.function.text+o.excess()]; try++ {
		if try == tries {
			s.fault(c, o.excess(), fmt.Sprintf("%v (pause %v) for %d operations, %d KiB allocated for %d charged: %v",
				o.time, o.pause, o.ops, o.allocated>>10, o.charged>>10, o.err))
			break
		}
		if try == tries-2 {
			runtime.GC()
		}
		o = s.run(c, true)
	}
	return o.accepted
}

func (s *sweeper) allocations() int64 {
	metrics.Read(s.allocated)
	return int64(s.allocated[0].Value.Uint64())
}

func (s *sweeper) run(c call, isMeasured bool) (o outcome) {
	const pollsToPrepare = 1 << 10
	defer s.survive(c)
	if s.calls++; *trace {
		fmt.Println(c)
	}
	s.running.Store(&c)
	s.Release(object.Mark{})
	s.limit(newBudget(pollsToPrepare), 0)
	values, err := c.operands(s.world)
	if err != nil {
		return o
	}
	victims := s.Global(victimsName).AsList()
	victims.Items = victims.Items[:0]
	for i, arg := range c.args {
		if s.Hold(values[i+1]); !arg.huge {
			victims.Items = append(victims.Items, values[i+1])
		}
	}
	ctx := newBudget((2 + *depth) * max(*hugeSize>>19, 1))
	s.limit(ctx, 16**hugeSize)
	if isMeasured {
		o.allocated, o.time = s.allocations(), threadTime()
		ctx.last = o.time
	}
	result, err := s.Invoke(values[0], values[1:], c.keywords)
	if err == nil && isMeasured && !result.IsNil() {
		s.use(c, result)
	}
	if isMeasured {
		_ = ctx.Err()
		o.time, o.pause, o.allocated = ctx.last-o.time, ctx.longest, s.allocations()-o.allocated
	}
	o.ops, o.charged, o.err = s.Ops(), s.Charged(), err
	o.accepted = object.Catch(err, object.TypeError) == nil && object.Catch(err, object.AttributeError) == nil
	victims.Items = victims.Items[:0]
	s.inspect(c, values[1:], result, err)
	return o
}

var victimsName = object.Intern("victims")

// use takes a few items from an iterator, which does its work only then.
func (s *sweeper) use(c call, result value) {
	for i := 0; i < 3 && result.Type().Slots().Next != nil; i++ {
		item, _ := s.Next(s.Hold(result))
		if item.IsNil() {
			return
		}
		if isBroken(item, 2) {
			s.fault(c, "broken value", "in an item")
		}
	}
}

// inspect checks all that a script can see after a call, even one that a limit ended.
func (s *sweeper) inspect(c call, args []value, result value, err error) {
	if e, ok := err.(*object.Exception); ok {
		result = e.Args.Value()
	} else if err != nil {
		result = object.None
	}
	if isBroken(result, 2) || slices.ContainsFunc(args, func(v value) bool { return isBroken(v, 1) }) {
		s.fault(c, "broken value", "Nil, or a str of the wrong length")
	} else if err == nil && s.Aborted() == nil {
		isCostly := s.Ops() > 2000
		s.limit(newBudget(1<<10), 0)
		s.discover(c, result, isCostly)
	}
}

// isBroken looks some levels into the ends of v for what must never reach a script.
func isBroken(v value, levels int) bool {
	const few = 16
	if v.IsNil() {
		return true
	}
	if s := v.AsStr(); s != nil {
		return len(s.String()) < 1<<10 && wtf8.Count(s.String()) != s.Len()
	}
	items, _ := v.Unwrap().ExactItems()
	if len(items) > 2*few {
		items = slices.Concat(items[:few], items[len(items)-few:])
	}
	if d := v.AsDict(); d != nil && d.Len() > 0 {
		_, last := d.EntryAt(d.PreviousAt(1 << 30))
		items = []value{last}
	}
	return levels > 0 && slices.ContainsFunc(items, func(item value) bool { return isBroken(item, levels-1) })
}
