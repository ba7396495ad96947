package capy_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/capy/capy"
)

// wantInBoth checks what a step prints in a fork of an executor, and then in the executor.
func wantInBoth(t *testing.T, executor *capy.Executor, source, want string) {
	t.Helper()
	fork, err := executor.Fork(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range []*capy.Executor{fork, executor} {
		if got := printed(t, e, source); got != want+"\n" {
			t.Errorf("executor %d printed %q, want %q", i, got, want)
		}
	}
}

func TestKilledWorkIsSaved(t *testing.T) {
	const prelude = `from asyncio import *
async def own(i):
    try: return await wait_for(apay(i), 60)
    finally: await sleep(0)
async def stop():
    for _ in range(9): await sleep(0)
    STOP
def spin():
    while True: pass
`
	cases := map[string][3]string{
		"calls":      {"ts = [sleep(60), own(1)]\nawait gather(*ts, stop())", "try: await ts[1]\nexcept RuntimeError as e: print(e)", "cannot reuse already awaited coroutine"},
		"tasks":      {"ts = [create_task(own(1)), create_task(sleep(60))]\ng = gather(*ts)\nawait stop()", "print([t.cancelled() for t in ts], g.done(), all_tasks() - {current_task()})\nawait sleep(0)", "[True, True] True set()"},
		"group":      {"async with timeout(60) as limit, TaskGroup() as g:\n t = g.create_task(own(1)); g.create_task(stop())", "print(t.cancelled(), limit.expired())", "True False"},
		"semaphore":  {"s = Semaphore(0)\nt = create_task(s.acquire())\nawait stop()", "s.release()\nprint(await s.acquire())", "True"},
		"lock":       {"k = Lock(); await k.acquire()\nt = create_task(k.acquire())\nawait stop()", "t = create_task(k.acquire()); await sleep(0); k.release()\nprint(await t)", "True"},
		"queue":      {"q = Queue()\nasync def main(): await gather(q.get(), shield(own(1)), stop())\nrun(main())", "q.put_nowait(1)\nprint(await q.get())", "1"},
		"own loop":   {"l = new_event_loop(); h = l.call_later(60, print); t = l.create_task(own(1))\nl.run_until_complete(stop())", "print(t.cancelled(), l.run_until_complete(sleep(0, 1)))", "True 1"},
		"generator":  {"async def items(): yield await own(1)\nr = items()\nasync def read(): return [x async for x in r]\nawait gather(read(), stop())", "print([x async for x in r])", "[]"},
		"completion": {"cs = as_completed([own(1), stop()])\nfor c in cs: await c", "print(len(list(cs)))", "1"},
	}
	for name, c := range cases {
		for ending, stop := range map[string]string{"refusal": "pay(0)", "limit": "spin()"} {
			t.Run(name+" at a "+ending, func(t *testing.T) {
				config, limits := new(desk).config(), capy.DefaultLimits()
				limits.MaxOps, config.Limits = 1_000_000, &limits
				executor := pausable(t, openRuntime(t, config))
				_, err := executor.RunSource(t.Context(), strings.Replace(prelude, "STOP", stop, 1)+c[0], capy.Options{})
				if paused, ok := err.(*capy.Paused); ok {
					_, err = executor.Resume(t.Context(), map[string]capy.Answer{paused.Calls[0].ID: capy.Refused(nil)}, capy.Options{})
				}
				if !errors.As(err, new(*capy.Denial)) && !errors.As(err, new(*capy.LimitError)) {
					t.Fatal(err)
				}
				wantInBoth(t, executor, c[1], c[2])
			})
		}
	}
}

func TestWorkThatAnErrorLeavesIsSaved(t *testing.T) {
	for source, want := range map[string]string{
		"for c in (x := as_completed([sleep(0, 1), sleep(0, 2)])): await c":                                    "[]",
		"for c in (x := as_completed([sleep(60)])): 1 / 0\nawait c":                                            "[]",
		"async def f(n):\n for _ in range(n): await sleep(0)\n 1 / 0\nx = []\nawait gather(*map(f, range(9)))": "[]",
	} {
		executor := openRuntime(t, capy.Config{}).NewExecutor()
		if _, err := executor.RunSource(t.Context(), "from asyncio import *\n"+source, capy.Options{}); err != nil && !strings.Contains(err.Error(), "division") {
			t.Fatal(err)
		}
		wantInBoth(t, executor, "print(list(x))", want)
	}
}

func TestCallThatWasNotAwaitedIsSaved(t *testing.T) {
	d := &desk{}
	runtime := openRuntime(t, d.config())
	executor := pausable(t, runtime)
	_, _ = executor.RunSource(t.Context(), "import asyncio\nx = [1]\nts = [apay(x), slow(2)]\nw = asyncio.wait_for(apay(3), 60)\nx.clear()\n1 / 0\nawait asyncio.gather(*ts)", capy.Options{})
	for _, e := range []*capy.Executor{must(executor.Fork(t.Context())), executor} {
		d.ran = nil
		got, widths := runThrough(t, runtime, e, "print(ts[0].__name__, await asyncio.gather(*ts))", capy.Options{})
		if got != "apay [[1], 2]\n" || len(widths) != 1 || !slices.Equal(d.ran, []string{"slow 2", "pay [1]"}) {
			t.Errorf("%q, after %d pauses and %q", got, len(widths), d.ran)
		}
	}
}

func TestStateAtTheLimitOfMemoryRestores(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.MaxMemory = 4 << 20
	runtime := newRuntime(t, capy.Config{Limits: &limits})
	for _, item := range []string{"{'a': len(c)}", "[len(c)]", "(len(c), 1)", "str(len(c))", "{len(c)}", "Row()", "bytes(999)", "lambda: 0"} {
		executor := runtime.NewExecutor()
		_, err := executor.RunSource(t.Context(), "class Row:\n def __init__(self): self.a = 1\nkeep, c = 1, []\nwhile 1: c.append("+item+")", capy.Options{})
		if !errors.As(err, new(*capy.LimitError)) {
			t.Fatal(err)
		}
		t.Run(item, func(t *testing.T) { wantInBoth(t, executor, "del c; print(keep)", "1") })
	}
}

func TestInputThatWasReadAheadOfAPause(t *testing.T) {
	runtime := openRuntime(t, new(desk).config())
	for name, resume := range map[string]func(*capy.Executor, *capy.Paused, io.Reader) (*capy.Executor, io.Reader){
		"the same executor and reader": func(e *capy.Executor, _ *capy.Paused, rest io.Reader) (*capy.Executor, io.Reader) { return e, rest },
		"another of each": func(_ *capy.Executor, p *capy.Paused, rest io.Reader) (*capy.Executor, io.Reader) {
			return restoredFrom(t, runtime, p.State), io.MultiReader(bytes.NewReader(p.Unread), rest)
		},
	} {
		executor, stdin := pausable(t, runtime), io.Reader(strings.NewReader("a\nb\n"+strings.Repeat("line\n", 5000)))
		result, err := executor.RunSource(t.Context(), "import sys\npay(input()), pay(0), pay(input()), sys.stdin.read() == 'line\\n' * 5000", capy.Options{Stdin: stdin})
		for range 3 {
			paused := pauseOf(t, err)
			executor, stdin = resume(executor, paused, stdin)
			result, err = executor.Resume(t.Context(), approveAll(paused.Calls), capy.Options{Stdin: stdin, Repr: true})
		}
		if got := shown(result, err); got != "('a', 0, 'b', True)" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestDenialPutsBackStreamsAndContext(t *testing.T) {
	executor := openRuntime(t, new(desk).config()).NewExecutor()
	printed(t, executor, "import contextlib, decimal, io, sys\nsys.stderr = io.StringIO('kept')\ndecimal.localcontext(prec=9).__enter__()")
	_, err := executor.RunSource(t.Context(), `
with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(None), decimal.localcontext(prec=2):
    with decimal.localcontext(prec=3): pass
    with decimal.localcontext(prec=4): pay(1)`, capy.Options{})
	if !errors.As(err, new(*capy.Denial)) {
		t.Fatal(err)
	}
	wantInBoth(t, executor, "print(sys.stderr.getvalue(), decimal.getcontext().prec)", "kept 9")
}

func TestTestProgramIsSaved(t *testing.T) {
	executor := newRuntime(t, capy.Config{}).NewExecutor()
	printed(t, executor, "import unittest\nclass T(unittest.TestCase):\n def test(self): pass\np = unittest.main(exit=False)")
	wantInBoth(t, executor, "print(p.result.testsRun, p.module.T is T)", "1 True")
}

func TestNewToolReplacesASavedVariable(t *testing.T) {
	for _, more := range []string{"", "globals()"} {
		state := savedAfter(t, openRuntime(t, capy.Config{}), "look, kept = 1, 2\n"+more)
		config := capy.Config{Tools: []capy.Tool{{Name: "look", Func: func() int { return 3 }}}}
		if got := printed(t, restoredFrom(t, openRuntime(t, config), state), "print(look(), kept)"); got != "3 2\n" {
			t.Error(got)
		}
	}
}

func TestUnusedGeneratorsStartAlike(t *testing.T) {
	executor := newRuntime(t, capy.Config{}).NewExecutor()
	run := func(e *capy.Executor, source string) string {
		return shown(e.RunSource(t.Context(), source, capy.Options{Repr: true}))
	}
	run(executor, "import random\nown = random.Random()")
	for source, isAlike := range map[string]bool{"random.random(), own.random()": true, "random.seed()\nrandom.random()": false} {
		a, b := must(executor.Fork(t.Context())), must(executor.Fork(t.Context()))
		if x, y := run(a, source), run(b, source); (x == y) != isAlike {
			t.Errorf("%s gave %s and %s", source, x, y)
		}
	}
}

func TestSavedCallNeedsRoomInItsQuota(t *testing.T) {
	config := new(desk).config()
	config.Policy = withRules(func(r *capy.Rules) { r.ToolQuotas = map[string]int{"slow": 1} })
	executor := newRuntime(t, config).NewExecutor()
	printed(t, executor, "c = slow(1)")
	if _, err := must(executor.Fork(t.Context())).RunSource(t.Context(), "await slow(2)\nawait c", capy.Options{}); !errors.As(err, new(*capy.Denial)) {
		t.Errorf("got %v", err)
	}
	wantInBoth(t, executor, "print(await c)", "1")
}

func TestAKeptExceptionStillNamesItsDenialOrGap(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	state := savedAfter(t, runtime, "try: import socket\nexcept ImportError as e: refused = e",
		"import sys\ntry: sys.settrace\nexcept AttributeError as e: lacking = e")
	executor := restoredFrom(t, runtime, state)
	_, err := executor.RunSource(t.Context(), "raise refused", capy.Options{})
	if denial := (*capy.Denial)(nil); !errors.As(err, &denial) || denial.Name != "socket" {
		t.Errorf("a refused import gave %v", err)
	}
	_, err = executor.RunSource(t.Context(), "raise lacking", capy.Options{})
	if gap := (*capy.UnsupportedError)(nil); !errors.As(err, &gap) || gap.Name != "sys.settrace" {
		t.Errorf("a gap gave %v", err)
	}
}
