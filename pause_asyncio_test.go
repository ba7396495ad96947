package capy_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/capy/capy"
)

// timedDesk adds tools that heed their context and take x milliseconds. work and workpay are awaited, and those that end in pay need approval.
func timedDesk(d *desk) capy.Config {
	work := func(ctx context.Context, x int) (int, error) {
		select {
		case <-time.After(time.Duration(x) * time.Millisecond):
			d.note(&d.ran, "work %v", x)
			return x, nil
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
	config := d.config()
	config.Tools = append(config.Tools, capy.Tool{Name: "work", Func: work, Async: true}, capy.Tool{Name: "workpay", Func: work, Async: true},
		capy.Tool{Name: "nap", Func: work}, capy.Tool{Name: "nappay", Func: work})
	return config
}

func TestAPendingCallIsOfferedBeforeTheScriptGivesItUp(t *testing.T) {
	const start = `from asyncio import *
import time
async def bad(wait):
    await wait
    raise ValueError
async def block(): time.sleep(1)
async def both(a, b): return await a, await b
async def grouped(*calls):
    async with TaskGroup() as group:
        for call in calls: group.create_task(call)
`
	for _, test := range []struct {
		source, want, ran string
		widths            []int
	}{
		{"await gather(wait_for(workpay(1), 0.5), work(1000))", "[1, 1000]", "work 1,work 1000", []int{1}},
		{"await gather(wait_for(gather(workpay(1), workpay(1)), 0.5), work(1000))", "[[1, 1], 1000]", "work 1,work 1,work 1000", []int{2, 1}},
		{"await gather(wait_for(workpay(1), 0.5), block())", "[1, None]", "work 1", []int{1}},
		{"await gather(wait_for(workpay(900), 0.5), work(1000), return_exceptions=True)", "[TimeoutError(), 1000]", "work 1000", []int{1}},
		{"await gather(workpay(1), wait_for(work(10**8), 0.5), return_exceptions=True)", "[1, TimeoutError()]", "work 1", []int{1}},
		{"await gather(wait_for(gather(workpay(1), work(10**8)), 0.5), return_exceptions=True)", "[TimeoutError()]", "work 1", []int{1}},
		{"await wait_for(gather(workpay(400), work(400)), 0.5)", "[400, 400]", "work 400,work 400", []int{1}},
		{"await gather(wait_for(grouped(workpay(1), slow(10**8)), 0.5), return_exceptions=True)", "[TimeoutError()]", "work 1", []int{1}},
		{"t = create_task(workpay(1))\nu = create_task(work(10**8))\nawait sleep(0)\nt.cancel(); u.cancel()\nawait sleep(0)\n2", "2", "work 1", []int{1}},
		{"await gather(both(wait_for(work(9), 1), workpay(2)), workpay(1))", "[(9, 2), 1]", "work 1,work 2,work 9", []int{2, 1}},
		{"t = create_task(workpay(1))\nawait work(30)\nt.result()", "1", "work 1,work 30", []int{1}},
		{"t = create_task(wait_for(gather(workpay(1)), 0.5))\nawait work(1000)\nawait t", "[1]", "work 1,work 1000", []int{1}},
		{"t = create_task(workpay(1))\ndone, _ = await wait([t, create_task(work(50))], return_when=FIRST_COMPLETED)\ndone == {t}", "True", "work 1,work 50", []int{1}},
		{"try: await gather(workpay(1), bad(work(20)))\nexcept ValueError: pass\n0", "0", "work 1,work 20", []int{1}},
		{"t = create_task(workpay(1))\nawait sleep(0)\nt.cancel()\nawait sleep(0)\npay(t.cancelled())", "True", "pay true,work 1", []int{1, 1}},
		{"t = create_task(workpay(1))\nu = create_task(work(5))\nawait sleep(0)\nu.cancel(); t.cancel()\nawait sleep(0)\npay(2)", "2", "pay 2,work 1", []int{1, 1}},
		{"l = new_event_loop()\nt = l.create_task(workpay(1))\nl.run_until_complete(sleep(0))\npay(2)", "2", "pay 2,work 1", []int{1, 1}},
	} {
		run := func(t *testing.T) {
			d := &desk{}
			runtime := openRuntime(t, timedDesk(d))
			got, widths := runThrough(t, runtime, pausable(t, runtime), start+test.source, capy.Options{Repr: true, Value: capy.NoValue})
			synctest.Wait()
			defer time.Sleep(1e8 * time.Millisecond) // slow does not heed its context
			d.mu.Lock()
			defer d.mu.Unlock()
			if slices.Sort(d.ran); !strings.HasSuffix(got, test.want) || strings.Join(d.ran, ",") != test.ran || !slices.Equal(widths, test.widths) {
				t.Errorf("%s\ngot %s, after %q and pauses at %v calls", test.source, got, d.ran, widths)
			}
		}
		t.Run("", func(t *testing.T) { synctest.Test(t, run) })
	}
}

func TestTimeoutsBoundTheWaitOfAPlainPause(t *testing.T) {
	const start = `from asyncio import *
async def limited(wait, limit=0.2):
    global scope
    try:
        async with timeout(limit) as scope: return await wait
    except TimeoutError: return 'late'
async def later(*actions):
    await sleep(0.02)
    return [action() for action in actions]
def paying(): return later(lambda: pay(1))
async def show(wait): print(await wait)
async def grouped(call):
    async with TaskGroup() as group: group.create_task(call)
`
	for _, test := range []struct{ source, want, ran string }{
		{"await gather(limited(work(10**8)), paying())", "['late', [1]]", "pay 1"},
		{"await gather(limited(work(100)), paying())", "[100, [1]]", "pay 1,work 100"},
		{"await gather(limited(work(600)), work(900), paying())", "['late', 900, [1]]", "pay 1,work 900"},
		{"await gather(limited(work(600)), limited(work(700), 1), paying())", "['late', 700, [1]]", "pay 1,work 700"},
		{"await gather(limited(grouped(work(10**8))), paying())", "['late', [1]]", "pay 1"},
		{"await limited(gather(show(work(50)), work(10**8), show(paying())))", "[1]\n50\n'late'", "pay 1,work 50"},
		{"await gather(limited(work(10**8)), later(lambda: pay(1), lambda: pay(2)))", "['late', [1, 2]]", "pay 1,pay 2"},
		{"t = create_task(limited(work(10**8)))\nawait sleep(0)\npay(1), await workpay(2), await t, pay(3)", "(1, 2, 'late', 3)", "pay 1,pay 3,work 2"},
		{"(await gather(*[limited(work(10**8)) for _ in range(300)], paying())).count('late')", "300", "pay 1"},
		{"await gather(limited(work(10**8)), later(lambda: pay(1), lambda: scope.reschedule(None)), return_exceptions=True)", "an expired timeout'), [1, None]]", "pay 1"},
	} {
		synctest.Test(t, func(t *testing.T) {
			d, began := &desk{}, time.Now()
			runtime := openRuntime(t, timedDesk(d))
			got, _ := runThrough(t, runtime, pausable(t, runtime), start+test.source, capy.Options{Repr: true, Value: capy.NoValue})
			if slices.Sort(d.ran); !strings.HasSuffix(got, test.want) || strings.Join(d.ran, ",") != test.ran || time.Since(began) > 2*time.Second {
				t.Errorf("%s\ngot %s, after %q and %v", test.source, got, d.ran, time.Since(began))
			}
		})
	}
}

func TestAPauseChangesNoRace(t *testing.T) {
	const start = `from asyncio import *
async def caught(wait):
    try: return await wait
    except (TimeoutError, ZeroDivisionError) as e: return type(e)
async def chain(*waits): return [await wait() for wait in waits]
async def order(*waits): return [await each for each in as_completed([create_task(wait) for wait in waits])]
async def plain(action): return action()
async def poll(task):
    while not task.done(): await wait_for(work(200), 1)
`
	for _, source := range []string{
		"t = create_task(work(100))\nawait caught(wait_for(workpay(3000), 1)), await t",
		"t = create_task(work(2000))\nawait caught(wait_for(workpay(10**8), 1)), t.done(), await t",
		"await order(work(100), workpay(2000))",
		"async def say(wait): print(await wait)\nawait gather(say(sleep(1, 'slept')), say(work(3000)), say(workpay(5000)))",
		"await order(work(300), work(100), workpay(200), work(400))",
		"await order(work(300), chain(lambda: workpay(10), lambda: work(20), lambda: sleep(0.03)))",
		"await order(work(300), chain(lambda: workpay(100), lambda: workpay(101)), chain(lambda: work(50), lambda: work(200)))",
		"await order(work(300), sleep(0.2), sleep(0.4, 4), work(100), plain(lambda: pay(1)))",
		"a, b = create_task(workpay(1)), create_task(workpay(2))\nawait work(30)\na.result(), b.result()",
		"t = create_task(work(20000))\nawait workpay(1)\nwhile not t.done(): await sleep(0.7)\nawait work(5)",
		"t = create_task(work(20000))\nawait workpay(25000), await t",
		"t = create_task(workpay(1))\n(await gather(poll(t), t))[1]",
		"await caught(wait_for(chain(lambda: plain(lambda: nap(800)), lambda: workpay(600)), 1))",
		"await caught(wait_for(chain(lambda: plain(lambda: nap(800)), lambda: workpay(150)), 1))",
		"await caught(wait_for(chain(*[lambda: plain(lambda: print(nap(80))), lambda: workpay(10)] * 9), 0.4))",
		"await sleep(0); nap(80)\nawait caught(wait_for(workpay(10), 0.05))",
		"await order(work(2000), caught(wait_for(chain(lambda: plain(lambda: nap(400) + nappay(400)), lambda: sleep(0.05)), 0.6)))",
		"await order(workpay(1200), chain(lambda: workpay(200), lambda: workpay(201)))",
		"await order(work(2000), caught(wait_for(chain(lambda: plain(lambda: nappay(1000)), lambda: sleep(0.05)), 0.5)))",
		"await order(work(2000), caught(wait_for(chain(lambda: plain(lambda: nappay(300)), lambda: sleep(0.05)), 0.5)))",
		"await caught(wait_for(chain(lambda: workpay(300), lambda: plain(lambda: nap(150)), lambda: sleep(0.01)), 0.5))",
		"await caught(wait_for(chain(lambda: workpay(300), lambda: plain(lambda: nap(250)), lambda: sleep(0.01)), 0.5))",
	} {
		synctest.Test(t, func(t *testing.T) {
			options := capy.Options{Repr: true, Value: capy.NoValue}
			want := shown(openRuntime(t, timedDesk(&desk{approvesAtOnce: true})).NewExecutor().RunSource(t.Context(), start+source, options))
			runtime := openRuntime(t, timedDesk(&desk{}))
			result, err := pausable(t, runtime).RunSource(t.Context(), start+source, options)
			got := ""
			for paused, ok := err.(*capy.Paused); ok; paused, ok = err.(*capy.Paused) {
				got += result.Stdout
				result, err = restoredFrom(t, runtime, paused.State).Resume(t.Context(), approveAll(paused.Calls), options)
			}
			if got += shown(result, err); got != want || strings.Contains(got, "Traceback") {
				t.Errorf("%s\ngot  %s\nwant %s", source, got, want)
			}
		})
	}
}

func TestAnApprovedCallOutlastsACancellationJustAfterTheResume(t *testing.T) {
	const start = "from asyncio import *\nasync def bad(): pay(1) / 0\n"
	for _, source := range []string{
		"t = create_task(workpay(5))\nawait sleep(0)\nawait bad()",
		"await gather(workpay(5), bad())",
		"async with TaskGroup() as group:\n group.create_task(workpay(5))\n group.create_task(bad())",
		"t = create_task(workpay(5))\nawait sleep(0)\npay(1)\nt.cancel()\nawait sleep(0)",
		"t = create_task(workpay(5))\nawait sleep(0)\npay(1)\nt.cancel()\nask(2)",
	} {
		synctest.Test(t, func(t *testing.T) {
			d := &desk{}
			executor := pausable(t, openRuntime(t, timedDesk(d)))
			_, err := executor.RunSource(t.Context(), start+source, capy.Options{})
			_, err = executor.Resume(t.Context(), approveAll(pauseOf(t, err).Calls), capy.Options{})
			if slices.Sort(d.ran); strings.Join(d.ran, ",") != "pay 1,work 5" {
				t.Errorf("%s\nran %q, and gave %v", source, d.ran, err)
			}
		})
	}
}

// The samples have a tool that went on after the clock had stopped.
func TestPausedSamplesWithALateOutcomeResume(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runtime := openRuntime(t, timedDesk(&desk{}))
		_, err := pausable(t, runtime).RunSource(t.Context(), `from asyncio import *
[await each for each in as_completed([create_task(call) for call in (work(300), workpay(200), work(100))])]`, capy.Options{})
		for _, state := range withSamples(t, "paused/with a late outcome", pauseOf(t, err).State) {
			executor := restoredFrom(t, runtime, state)
			if got := shown(executor.Resume(t.Context(), approveAll(must(executor.Pending())), capy.Options{Repr: true})); got != "[100, 200, 300]" {
				t.Error(got)
			}
		}
	})
}

// The samples have a tool that outlasted its timeout while the pause waited for it.
func TestPausedSamplesWithAnOverdueCallResume(t *testing.T) {
	runtime := openRuntime(t, timedDesk(&desk{}))
	_, err := pausable(t, runtime).RunSource(t.Context(), `from asyncio import *
async def paying(): return pay(1)
await gather(wait_for(work(10**8), 0.2), paying(), return_exceptions=True)`, capy.Options{})
	for _, state := range withSamples(t, "paused/with an overdue call", pauseOf(t, err).State) {
		executor := restoredFrom(t, runtime, state)
		if got := shown(executor.Resume(t.Context(), approveAll(must(executor.Pending())), capy.Options{Repr: true, Value: capy.NoValue})); got != "[TimeoutError(), 1]" {
			t.Error(got)
		}
	}
}

func TestAToolThatOutlastsTheLimitExplainsTheLostPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runtime := openRuntime(t, timedDesk(&desk{}))
		for _, source := range []string{"t = create_task(work(10**9))\nawait workpay(1)", "await gather(work(10**9), workpay(1))", "t = create_task(work(10**9))\nawait sleep(0)\npay(1)"} {
			_, err := pausable(t, runtime).RunSource(t.Context(), "from asyncio import *\n"+source, capy.Options{})
			limit, ok := err.(*capy.LimitError)
			if !ok || !strings.Contains(limit.Traceback, "before the step could pause") || !strings.Contains(limit.Message, "pay was dropped") {
				t.Errorf("%s\ngot %v", source, err)
			}
		}
	})
}

func TestClocksStandStillForAPatientApproval(t *testing.T) {
	const source = `import asyncio, time
began = time.monotonic()
sleeper = asyncio.create_task(asyncio.sleep(5))
async with asyncio.timeout(0.5):
    late = work(20)
    await asyncio.wait_for(work(10), 0.1)
    pay(1)
    await late
print(round(time.monotonic() - began, 2), sleeper.done())
sleeper.cancel()
await asyncio.sleep(0)
pay(2)`
	for _, pauses := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			config := timedDesk(&desk{approvesAtOnce: !pauses})
			decide := config.Approve
			config.PatientApproval, config.Approve = true, func(ctx context.Context, call capy.ToolCall) error {
				time.Sleep(time.Hour)
				return decide(ctx, call)
			}
			runtime := openRuntime(t, config)
			executor := runtime.NewExecutor()
			if pauses {
				executor = pausable(t, runtime)
			}
			if got, _ := runThrough(t, runtime, executor, source, capy.Options{Repr: true}); got != "0.03 False\n2" {
				t.Errorf("with pauses %v: %s", pauses, got)
			}
		})
	}
}

func TestATimeoutDoesNotCountWhatCameBeforeIt(t *testing.T) {
	for _, stall := range []string{"time.sleep(1)", "time.sleep(1); await sleep(0)", "nap(1000)", "t = create_task(sleep(9)); await sleep(0); nap(1000)"} {
		synctest.Test(t, func(t *testing.T) {
			runtime := openRuntime(t, timedDesk(&desk{}))
			source := "from asyncio import *\nimport time\nawait sleep(0)\n" + stall + "\nprint(await wait_for(gather(sleep(0.1), work(200)), 0.3))\n" +
				stall + "\ntry: await wait_for(workpay(400), 0.3)\nexcept TimeoutError: print('late')"
			if got, _ := runThrough(t, runtime, pausable(t, runtime), source, capy.Options{}); !strings.HasPrefix(got, "[None, 200]\nlate\n") {
				t.Errorf("after %s: %s", stall, got)
			}
		})
	}
}

func TestAnUnansweredCallOutlastsAFailedGather(t *testing.T) {
	executor := pausable(t, openRuntime(t, new(desk).config()))
	_, err := executor.RunSource(t.Context(), "import asyncio\nawait asyncio.gather(apay(1), apay(2))", capy.Options{})
	calls := pauseOf(t, err).Calls
	_, err = executor.Resume(t.Context(), map[string]capy.Answer{calls[0].ID: capy.Returned(nil, capy.Raise("OSError", "declined"))}, capy.Options{})
	if left := pauseOf(t, err).Calls; len(left) != 1 || left[0].ID != calls[1].ID {
		t.Fatal(left)
	}
	if got := shown(executor.Resume(t.Context(), approveAll(calls[1:]), capy.Options{})); !strings.Contains(got, "declined") {
		t.Error(got)
	}
}

func TestCallbacksEndWithTheirStep(t *testing.T) {
	executor := pausable(t, openRuntime(t, new(desk).config()))
	result, err := executor.RunSource(t.Context(), `import asyncio
loop = asyncio.get_running_loop()
def again(): loop.call_soon(again)
await asyncio.sleep(0)
again()
timer = loop.call_later(5, print)`, capy.Options{})
	if err != nil || !strings.Contains(result.Stderr, "2 of its callbacks") {
		t.Errorf("%q, %v", result.Stderr, err)
	}
	if fork, err := executor.Fork(t.Context()); err != nil {
		t.Error(err)
	} else if got := printed(t, fork, "print(timer.cancelled())"); got != "True\n" {
		t.Error(got)
	}
}

// The samples have had a pause and a timeout, are giving up a pending call, and have input left.
func TestPausedSamplesWithInputResume(t *testing.T) {
	runtime := openRuntime(t, timedDesk(&desk{}))
	executor := pausable(t, runtime)
	_, err := executor.RunSource(t.Context(), `from asyncio import *
first = input(), await gather(workpay(1), wait_for(work(10**8), 0.01), return_exceptions=True)
task = create_task(workpay(2))
await sleep(0)
task.cancel()
await sleep(0)
first, input()`, capy.Options{Stdin: strings.NewReader("a\nb\n")})
	_, err = executor.Resume(t.Context(), approveAll(pauseOf(t, err).Calls), capy.Options{})
	for _, state := range withSamples(t, "paused/with input", pauseOf(t, err).State) {
		executor := restoredFrom(t, runtime, state)
		got := shown(executor.Resume(t.Context(), approveAll(must(executor.Pending())), capy.Options{Repr: true, Value: capy.NoValue}))
		if got != "(('a', [1, TimeoutError()]), 'b')" {
			t.Error(got)
		}
	}
}

// The sample has had a pause before this one, a timeout and a cancelled call. It waits at a method and at workpay.
func TestPausedSampleWithTimersResumes(t *testing.T) {
	runtime := openRuntime(t, timedDesk(&desk{}))
	executor := must(runtime.Restore(t.Context(), must(os.ReadFile("testdata/states/paused-timers-1.state")), tills{}))
	got := shown(executor.Resume(t.Context(), approveAll(must(executor.Pending())), capy.Options{Repr: true}))
	if got != "([1, TimeoutError(), 5], [2, 'a'])" {
		t.Error(got)
	}
}

// The samples have waited for a patient Approve, and have started a timer after a sleep in the same round.
func TestPausedSamplesWithStoppedClocksResume(t *testing.T) {
	config := timedDesk(&desk{})
	config.PatientApproval = true
	runtime := openRuntime(t, config)
	_, err := pausable(t, runtime).RunSource(t.Context(), `import asyncio, time
await work(1)
time.sleep(0.01)
await asyncio.wait_for(workpay(2), 60)`, capy.Options{})
	for _, state := range withSamples(t, "paused/with stopped clocks", pauseOf(t, err).State) {
		executor := restoredFrom(t, runtime, state)
		if got := shown(executor.Resume(t.Context(), approveAll(must(executor.Pending())), capy.Options{Repr: true})); got != "2" {
			t.Error(got)
		}
	}
}
