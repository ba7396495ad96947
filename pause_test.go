package capy_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/capy/capy"
)

// desk is a host whose tools note each time that they run. pay and apay need approval, and ask and aask pause by themselves.
type desk struct {
	mu             sync.Mutex
	ran, audited   []string
	ids            []string
	approvesAtOnce bool
}

func (d *desk) note(list *[]string, format string, args ...any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	*list = append(*list, fmt.Sprintf(format, args...))
}

func (d *desk) config() capy.Config {
	pay := func(ctx context.Context, x any) any {
		d.note(&d.ran, "pay %v", x)
		d.note(&d.ids, "%s", capy.CallID(ctx))
		return x
	}
	look := func(x any) any {
		d.note(&d.ran, "look %v", x)
		return x
	}
	slow := func(x int) int {
		time.Sleep(time.Duration(x) * time.Millisecond)
		d.note(&d.ran, "slow %v", x)
		return x
	}
	ask := func(any) error { return fmt.Errorf("asking: %w", capy.ErrPause) }
	type row struct {
		Name string
		At   time.Time
		Tags map[string]int
	}
	x := []string{"x"}
	return capy.Config{
		Tools: []capy.Tool{
			{Name: "pay", Params: x, Func: pay}, {Name: "apay", Params: x, Func: pay, Awaitable: true},
			{Name: "look", Params: x, Func: look}, {Name: "slow", Params: x, Func: slow, Async: true},
			{Name: "ask", Params: x, Func: ask}, {Name: "aask", Params: x, Func: ask, Async: true},
			{Name: "fail", Func: func() error { return capy.Raise("KeyError", "gone") }},
			{Name: "unfit", Func: func() any { return make(chan int) }},
			{Name: "rows", Func: func() any {
				return []any{row{"a", time.Unix(9, 0).In(time.FixedZone("", 3600)), map[string]int{"b": 1}}, slices.Values([]uint8{1}), big.NewInt(-5)}
			}},
		},
		Approve: func(_ context.Context, call capy.ToolCall) error {
			if strings.HasSuffix(call.Name, "pay") && !d.approvesAtOnce {
				return capy.ErrPause
			}
			return nil
		},
		Audit: func(_ context.Context, e capy.Event) {
			d.note(&d.audited, "%s %s %v %v", e.Kind, e.Name, e.Arguments, e.Err)
		},
	}
}

func pausable(t testing.TB, runtime *capy.Runtime) *capy.Executor {
	t.Helper()
	executor := runtime.NewExecutor()
	if err := executor.AllowPauses(nil); err != nil {
		t.Fatal(err)
	}
	return executor
}

func pauseOf(t testing.TB, err error) *capy.Paused {
	t.Helper()
	paused, ok := err.(*capy.Paused)
	if !ok {
		t.Fatalf("no pause, but: %v", err)
	}
	return paused
}

func approveAll(calls []capy.PendingCall) map[string]capy.Answer {
	answers := map[string]capy.Answer{}
	for _, call := range calls {
		answers[call.ID] = capy.Approved()
	}
	return answers
}

// runThrough approves the first pending call of each pause, in a new executor. It returns all the output, and how many calls each pause had.
func runThrough(t *testing.T, runtime *capy.Runtime, executor *capy.Executor, source string, options capy.Options) (output string, widths []int) {
	t.Helper()
	result, err := executor.RunSource(t.Context(), source, options)
	for {
		paused, ok := err.(*capy.Paused)
		if !ok {
			return output + shown(result, err), widths
		}
		output, widths = output+result.Stdout, append(widths, len(paused.Calls))
		result, err = restoredFrom(t, runtime, paused.State).Resume(t.Context(), approveAll(paused.Calls[:1]), options)
	}
}

func TestPausesChangeNothing(t *testing.T) {
	for source, want := range map[string][]int{
		"for i in range(3): print(look(i), pay(i))":                                                                       {1, 1, 1},
		"def g():\n for i in (1, 2): yield pay(i)\nprint(sum(g()))":                                                       {1, 1},
		"print(sorted([2, 1], key=pay))":                                                                                  {1, 1},
		"class A:\n def __repr__(s): return pay('r')\nA()":                                                                {1},
		"class A:\n def __del__(s): print('del', pay(1))\na = A()\npay(0)\ndel a\npay(2)":                                 {1, 1, 1},
		"try:\n with suppress(BaseException): pay(1)\nexcept BaseException: print('seen')\nfinally: print('end')":         {1},
		"try: fail()\nexcept KeyError as e: print(pay(repr(e)))\ntry: unfit()\nexcept TypeError as e: print(pay(str(e)))": {1, 1},
		"r = rows()\npay(1)\nr": {1},
		"from decimal import *\nfrom datetime import *\nv = look([{8, 0, 16}, (1j, b'a', 2**70), {1.5: None}, Decimal('1.0'), date(2020, 1, 2), time(3), timedelta(4)])\npay(v)": {1},
		"print(await gather(apay(1), slow(30), apay(2)))":                                                        {2, 1},
		"async def f(i):\n print(await slow(i))\n print(await apay(i))\nawait gather(f(60), f(1))\n0":            {2, 1},
		"async def f():\n await sleep(0)\n return pay(1)\nawait gather(slow(30), apay(2), f())":                  {2, 1},
		"async def f():\n await sleep(0.01)\n return await apay(2)\nawait gather(apay(1), f())":                  {1, 1},
		"t = create_task(apay(1))\nwhile not t.done(): await sleep(0)\nt.result()":                               {1},
		"async def m():\n async with TaskGroup() as g: g.create_task(apay(1)); g.create_task(apay(2))\nrun(m())": {2, 1},
		"c = slow(1)\npay(1)\nawait c": {1},
	} {
		plain, paused := &desk{approvesAtOnce: true}, &desk{}
		source = "from asyncio import gather, sleep, create_task, run, TaskGroup\nfrom contextlib import suppress\n" + source
		options := capy.Options{Repr: true, Value: capy.NoValue}
		expected := shown(openRuntime(t, plain.config()).NewExecutor().RunSource(t.Context(), source, options))
		runtime := openRuntime(t, paused.config())
		got, widths := runThrough(t, runtime, pausable(t, runtime), source, options)
		if !slices.Equal(widths, want) {
			t.Errorf("%s\npaused at %v calls, want %v: %s", source, widths, want, got)
		}
		lines := func(text string) []string { return strings.Split(text, "\n") }
		for _, pair := range [][2][]string{{lines(got), lines(expected)}, {paused.ran, plain.ran}, {paused.audited, plain.audited}} {
			if strings.Contains(source, "await") || strings.Contains(source, "async") {
				slices.Sort(pair[0])
				slices.Sort(pair[1])
			}
			if !slices.Equal(pair[0], pair[1]) {
				t.Errorf("%s\ngot  %q\nwant %q", source, pair[0], pair[1])
			}
		}
	}
}

func TestReplayGivesBackWhatCameFromOutside(t *testing.T) {
	dir := t.TempDir()
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = root.Close() }()
	config := new(desk).config()
	config.Mounts = []capy.Mount{{Path: "/data", FS: capy.RootFS(root), Mode: capy.WriteThrough}}
	runtime := openRuntime(t, config)
	executor, stdin := pausable(t, runtime), strings.NewReader("a\nb\nc\n")
	if _, err := executor.RunSource(t.Context(), "import os, random, secrets, time, uuid\nsecrets.randbelow(9), input()", capy.Options{Stdin: stdin}); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "in"), []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	result, err := executor.RunSource(t.Context(), `
seen = [given, time.time_ns(), random.random(), secrets.token_hex(), secrets.randbelow(10**9), os.urandom(4), uuid.uuid4(), input()]
seen += [open('/data/in').read(), os.listdir('/data'), os.path.exists('/data/new')]
log = open('/data/log', 'a')
print('before', file=log, flush=True)
print(seen)
pay(1)
print('after', file=log, flush=True)
print(seen)
assert input() == 'c' and open('/data/in').read() == 'changed'`, capy.Options{Stdin: stdin, Inputs: map[string]any{"given": 1}})
	paused := pauseOf(t, err)
	for _, name := range []string{"in", "new"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("changed"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := shown(restoredFrom(t, runtime, paused.State).Resume(t.Context(), approveAll(paused.Calls), capy.Options{Stdin: strings.NewReader("c\n")})); got != result.Stdout {
		t.Errorf("got  %s\nwant %s", got, result.Stdout)
	}
	if log, _ := os.ReadFile(filepath.Join(dir, "log")); string(log) != "before\nafter\n" {
		t.Errorf("the log has %q", log)
	}
}

func TestAnswers(t *testing.T) {
	ctx, d := t.Context(), &desk{}
	runtime := openRuntime(t, d.config())
	executor := pausable(t, runtime)
	printed(t, executor, "import asyncio\nx = 'before'")
	_, err := executor.RunSource(ctx, "x = 'during'\nawait asyncio.gather(apay(1), aask(2), apay(3), return_exceptions=True)", capy.Options{})
	paused := pauseOf(t, err)
	a, b, c := paused.Calls[0], paused.Calls[1], paused.Calls[2]
	if got := fmt.Sprint(a.ToolCall, a.NeedsApproval, b.ToolCall, b.NeedsApproval); got != "{apay {[] [{x 1}]} <nil>} true {aask {[] [{x 2}]} <nil>} false" {
		t.Error(got)
	}
	if _, err := executor.RunSource(ctx, "1", capy.Options{}); err != capy.ErrPaused {
		t.Errorf("a step while paused: %v", err)
	}
	resume := func(answers map[string]capy.Answer) string {
		fork, err := executor.Fork(ctx)
		if err != nil {
			t.Fatal(err)
		}
		return shown(fork.Resume(ctx, answers, capy.Options{Repr: true}))
	}
	for _, test := range []struct {
		answers map[string]capy.Answer
		want    string
	}{
		{nil, "the step has paused at apay, aask, apay"},
		{map[string]capy.Answer{"other": capy.Approved()}, `no pending call has the ID "other"`},
		{map[string]capy.Answer{b.ID: capy.Approved(), c.ID: capy.Returned(0, nil)}, "the step has paused at apay, aask"},
		{map[string]capy.Answer{a.ID: capy.Approved(), b.ID: capy.Returned(map[string]int{"k": 2}, nil), c.ID: capy.Returned(nil, capy.Raise("OSError", "no"))}, "[1, {'k': 2}, OSError('no')]"},
		{map[string]capy.Answer{a.ID: capy.Approved(), c.ID: capy.Refused(errors.New("too much"))}, "refused this call of apay: too much"},
	} {
		if got := resume(test.answers); !strings.HasSuffix(got, test.want) {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
	if !slices.Equal(d.ids, []string{a.ID, a.ID}) {
		t.Errorf("the tool ran as %q, not twice as %s", d.ids, a.ID)
	}
	if err := executor.Abandon(ctx); err != nil || printed(t, executor, "print(x)") != "before\n" {
		t.Errorf("after abandoning: %v", err)
	}
	if _, err := executor.Resume(ctx, nil, capy.Options{}); err != capy.ErrNotPaused {
		t.Error(err)
	}
}

func TestManyPendingCalls(t *testing.T) {
	d := &desk{}
	executor := pausable(t, openRuntime(t, d.config()))
	_, err := executor.RunSource(t.Context(), "import asyncio\nsum(await asyncio.gather(*[apay(i) for i in range(1000)]))", capy.Options{})
	got := shown(executor.Resume(t.Context(), approveAll(pauseOf(t, err).Calls), capy.Options{Repr: true}))
	if got != "499500" || len(d.ran) != 1000 {
		t.Errorf("%s, after %d calls", got, len(d.ran))
	}
}

func TestClocksStandStillInAPause(t *testing.T) {
	executor, now := pausable(t, openRuntime(t, new(desk).config())), time.Unix(1e9, 0)
	options := capy.Options{Repr: true, Now: func() time.Time { return now }}
	_, err := executor.RunSource(t.Context(), `import asyncio, time
a, b = time.time(), time.monotonic()
await asyncio.wait_for(asyncio.gather(apay(1), apay(2)), 60)
time.time() - a, time.monotonic() - b`, options)
	var result capy.Result
	for range 2 {
		now = now.Add(time.Hour)
		result, err = executor.Resume(t.Context(), approveAll(pauseOf(t, err).Calls[:1]), options)
	}
	if got := shown(result, err); got != "(7200.0, 0.0)" {
		t.Error(got)
	}
}

func TestAStepKeepsTheTimeThatItHadLeft(t *testing.T) {
	config, limits := new(desk).config(), capy.DefaultLimits()
	limits.Timeout, config.Limits = 30*time.Second, &limits
	runtime := newRuntime(t, config)
	for seconds, want := range map[int]string{9: "done", 11: "time"} {
		synctest.Test(t, func(t *testing.T) {
			source := fmt.Sprintf("import asyncio, time\ntime.sleep(10)\nawait asyncio.sleep(10)\npay(1)\ntime.sleep(%d)\nprint('done')", seconds)
			_, err := pausable(t, runtime).RunSource(t.Context(), source, capy.Options{})
			paused := pauseOf(t, err)
			time.Sleep(time.Hour)
			result, err := restoredFrom(t, runtime, paused.State).Resume(t.Context(), approveAll(paused.Calls), capy.Options{})
			if got := shown(result, err); !strings.Contains(got, want) || result.Duration != time.Duration(min(seconds, 10))*time.Second {
				t.Errorf("%s, after %v", got, result.Duration)
			}
		})
	}
}

func TestLimitsSpanAPause(t *testing.T) {
	config, limits := new(desk).config(), capy.DefaultLimits()
	limits.MaxOps, config.Limits = 500_000, &limits
	config.Policy = withRules(func(r *capy.Rules) { r.ToolQuotas = map[string]int{"pay": 2, "look": 3} })
	runtime := newRuntime(t, config)
	const work = "for i in range(80_000): pass\n"
	for source, want := range map[string]string{
		"for i in range(9): print(look(i), pay(i))": "0 0\n1 1\n" + "Line 1: The quota of calls of pay",
		work + "pay(1), pay(2)\nprint('done')":      "done",
		strings.Repeat(work+"pay(1)\n", 2) + work:   "operations",
	} {
		got, _ := runThrough(t, runtime, pausable(t, runtime), source, capy.Options{})
		if start, rest, _ := strings.Cut(want, "Line 1: "); !strings.Contains(got, start) || !strings.Contains(got, rest) {
			t.Errorf("%s\ngot %s", source, got)
		}
	}
	_, err := pausable(t, runtime).RunSource(t.Context(), "look(1), look(2), look(3), pay(1)", capy.Options{})
	executor := restoredFrom(t, runtime, pauseOf(t, err).State)
	if err := executor.Abandon(t.Context()); err != nil {
		t.Fatal(err)
	}
	if got := shown(executor.RunSource(t.Context(), "look(4)", capy.Options{})); !strings.Contains(got, "quota") {
		t.Errorf("abandoning renewed a quota: %s", got)
	}
}

func TestWhatCannotPause(t *testing.T) {
	ctx, d := t.Context(), &desk{}
	config, limits := d.config(), capy.DefaultLimits()
	limits.MaxMemory, config.Limits = 8<<20, &limits
	runtime := openRuntime(t, config)
	for _, source := range []string{"pay(1)", "try: ask(1)\nexcept BaseException: pass", "await aask(1)"} {
		if _, err := runtime.RunSource(ctx, source, capy.Options{}); !errors.Is(err, capy.ErrPause) || !strings.Contains(err.Error(), "refused") {
			t.Errorf("%s, where pauses are not allowed: %v", source, err)
		}
	}
	account, _ := newAccount("ada")
	for _, test := range []struct {
		inputs       map[string]any
		source, want string
	}{
		{map[string]any{"account": account}, "", "from before this step, cannot save account, of type host.Account"},
		{nil, "for i in range(9): look('x' * 2**20)", "is more than 8388608 bytes"},
	} {
		executor := pausable(t, runtime)
		_, err := executor.RunSource(ctx, test.source+"\nkept = 1\ntry: pay(1)\nfinally: kept = 2", capy.Options{Inputs: test.inputs})
		if _, ok := err.(*capy.PauseError); !ok || !strings.Contains(err.Error(), test.want) || printed(t, executor, "print(kept)") != "1\n" {
			t.Errorf("got %.200v, want %s", err, test.want)
		}
	}
	if slices.Contains(d.ran, "pay 1") {
		t.Error("a pending call was made")
	}
}

func TestHostObjectsCrossAPause(t *testing.T) {
	runtime := openRuntime(t, new(desk).config())
	executor, account := runtime.NewExecutor(), must(newAccount("ada"))
	if err := executor.AllowPauses(accountCodec{}); err != nil {
		t.Fatal(err)
	}
	_, err := executor.RunSource(t.Context(), "b = look(a)\npay(b) is a", capy.Options{Inputs: map[string]any{"a": account}})
	restored := must(runtime.Restore(t.Context(), pauseOf(t, err).State, accountCodec{}))
	if got := shown(restored.Resume(t.Context(), approveAll(must(restored.Pending())), capy.Options{Repr: true})); got != "True" {
		t.Error(got)
	}
}

const tangledStep = `import asyncio, random, time
print('hello', look('AAAA'), random.random(), time.time())
c = slow(1)
await asyncio.gather(slow(1), apay('BBBB'))
await c`

func TestDivergenceCallsNoTool(t *testing.T) {
	d := &desk{}
	runtime := openRuntime(t, d.config())
	_, err := pausable(t, runtime).RunSource(t.Context(), tangledStep, capy.Options{})
	paused := pauseOf(t, err)
	d.ran = nil
	for _, test := range [][3]string{
		{"'hello'", "'jello'", "it printed something else"},
		{"'AAAA'", "'CCCC'", "its call 1, of look, is not the one"},
		{"time.time()", "look(12345)", "it came to a call of a tool where it had come to a reading of the clock"},
		{"c = slow(1)", "exit(0)    ", "ended before it came to the pause"},
		{"\xa4BBBB", "\xa4CCCC", "the arguments of a pending call of apay have been changed"},
	} {
		executor, err := runtime.Restore(t.Context(), resealed(bytes.Replace(paused.State, []byte(test[0]), []byte(test[1]), 1)), nil)
		if err == nil {
			_, err = executor.Resume(t.Context(), approveAll(paused.Calls), capy.Options{})
			if len(must(executor.Pending())) != 1 {
				t.Error("the executor is no longer paused")
			}
		}
		if _, ok := err.(*capy.StateError); !ok || !strings.Contains(err.Error(), test[2]) || d.ran != nil {
			t.Errorf("got %v after %q, want %s", err, d.ran, test[2])
		}
	}
}

// FuzzPausedState resumes without approving anything, so no journal may bring about a call that needs approval.
func FuzzPausedState(f *testing.F) {
	d := &desk{}
	config, limits := d.config(), capy.DefaultLimits()
	limits.Timeout, limits.MaxMemory, config.Limits, config.Audit = time.Second, 16<<20, &limits, nil
	runtime := newRuntime(f, config)
	for _, source := range []string{tangledStep, "r = rows()\ntry: fail()\nexcept KeyError: pay(r)"} {
		_, err := pausable(f, runtime).RunSource(f.Context(), source, capy.Options{})
		f.Add(pauseOf(f, err).State)
	}
	f.Fuzz(func(t *testing.T, state []byte) {
		executor, err := runtime.Restore(t.Context(), resealed(state), nil)
		if err == nil {
			_, err = executor.Resume(t.Context(), nil, capy.Options{})
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		if _, isInternal := errors.AsType[*capy.InternalError](err); isInternal || d.ids != nil {
			t.Fatalf("%v, after %q", err, d.ran)
		}
		d.ran = nil
	})
}

// The sample was paused in tangledStep. Every later release must resume it.
func TestPausedSampleResumes(t *testing.T) {
	const path = "testdata/states/paused-1.state"
	d := &desk{}
	runtime := newRuntime(t, d.config())
	executor := restoredFrom(t, runtime, must(os.ReadFile(path)))
	got := shown(executor.Resume(t.Context(), approveAll(must(executor.Pending())), capy.Options{Repr: true}))
	if got != "1" || !slices.Equal(d.ran, []string{"pay BBBB", "slow 1"}) {
		t.Errorf("%s, after %q", got, d.ran)
	}
}

func TestALimitInAReplayLeavesThePause(t *testing.T) {
	d := &desk{}
	executor := pausable(t, openRuntime(t, d.config()))
	_, err := executor.RunSource(t.Context(), "for i in range(100_000): pass\npay(1)", capy.Options{})
	answers := approveAll(pauseOf(t, err).Calls)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	brief, small := capy.DefaultLimits(), capy.DefaultLimits()
	brief.Timeout, small.MaxOps = 1, 50_000
	for limits, ctx := range map[capy.Limits]context.Context{capy.DefaultLimits(): cancelled, brief: t.Context(), small: t.Context()} {
		fork := must(executor.Fork(t.Context()))
		if err := fork.SetLimits(limits); err != nil {
			t.Fatal(err)
		}
		_, err := fork.Resume(ctx, answers, capy.Options{})
		if _, ok := err.(*capy.LimitError); !ok || len(must(fork.Pending())) != 1 || d.ran != nil {
			t.Errorf("got %T %v, after %q", err, err, d.ran)
		}
	}
}

// The samples have written to files in several ways, each of which reads the clock.
func TestPausedSamplesWithFilesResume(t *testing.T) {
	runtime := openRuntime(t, timedDesk(&desk{}))
	_, err := pausable(t, runtime).RunSource(t.Context(), `import time
with open("a", "w") as f:
    print(1, 2, file=f)
    f.flush()
    f.write("x" * 200_000)
open("b", "wb").write(b"dropped")
print(time.time())
log = open("c", "a")
log.write("open")
paid = await workpay(1)
log.close()
paid, [len(open(name).read()) for name in "abc"]`, capy.Options{})
	for _, state := range withSamples(t, "paused/with files", pauseOf(t, err).State) {
		executor := restoredFrom(t, runtime, state)
		if got := shown(executor.Resume(t.Context(), approveAll(must(executor.Pending())), capy.Options{Repr: true})); got != "(1, [200004, 7, 4])" {
			t.Error(got)
		}
	}
}
