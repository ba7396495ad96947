package capy_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy"
)

// shown returns what a step printed, and then its value or its error.
func shown(result capy.Result, err error) string {
	if err != nil {
		return result.Stdout + err.Error()
	}
	return result.Stdout + result.Stderr + result.Repr
}

const asyncPrelude = `import asyncio
async def double(x):
    await asyncio.sleep(0)
    return 2 * x
async def count(n):
    for i in range(n):
        yield await double(i)
`

const withCleanup = "async def g():\n try: yield 1\n finally: print(await double(1))\n"

func TestTopLevelAwait(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	for source, want := range map[string]string{
		withCleanup + "h = g()\nawait anext(h)":                           "2\n1",
		withCleanup + "async for x in g(): break\nawait asyncio.sleep(0)": "2\n",
		"await double(4)": "8",
		"x = await double(1)\ndef f(): return x\nf()":                                                            "2",
		"async for x in count(2): print(x)":                                                                      "0\n2\n",
		"[x async for x in count(3)], {await double(i) for i in (1,)}":                                           "([0, 2, 4], {2})",
		"async with asyncio.TaskGroup() as g:\n t = g.create_task(double(2))\nt.result()":                        "4",
		"async with asyncio.timeout(0):\n await asyncio.sleep(9)":                                                "TimeoutError",
		"try:\n await double(None)\nexcept TypeError:\n await double(3)":                                         "6",
		"a = asyncio.run(double(1))\nb = await double(a)\nasyncio.run(double(b)), await double(0)":               "(8, 0)",
		"loop = asyncio.get_event_loop()\na = loop.run_until_complete(double(1))\nloop.close()\nawait double(a)": "4",
		"with asyncio.Runner() as r:\n a = r.run(double(1))\nawait double(a)":                                    "4",
		"async def f(): asyncio.run(double(1))\nawait asyncio.create_task(f())":                                  "RuntimeError: asyncio.run() cannot be called from a running event loop",
		"final_answer(await double(5))\nprint('no')":                                                             "10",
		"await double(1)\nexit(0)":                                                                               "",
		"await 5":                                                                                                "TypeError: 'int' object can't be awaited",
		"await double(1)\nawait asyncio.Future()":                                                                "RuntimeError: deadlock: every task is waiting for something that nothing is left to do",
		"await double(1)\nreturn 1":                                                                              "SyntaxError: 'return' outside function (<string>, line 9)",
		"await double(1)\nyield 1":                                                                               "SyntaxError: 'yield' outside function (<string>, line 9)",
		"class A:\n await double(1)":                                                                             "SyntaxError: 'await' outside function (<string>, line 9)",
		"await double(1)\ndef f(): await double(1)":                                                              "SyntaxError: 'await' outside async function (<string>, line 9)",
	} {
		if got := shown(runtime.RunSource(t.Context(), asyncPrelude+source, capy.Options{Repr: true})); got != want {
			t.Errorf("%s\ngot  %q\nwant %q", source, got, want)
		}
	}
}

func TestTopLevelAwaitKeepsTheGlobals(t *testing.T) {
	runtime := newRuntime(t, capy.Config{Policy: capy.NewPolicy(capy.GradingRules())})
	equal(t, run(t, runtime, asyncPrelude+"exec('x = 1')\nawait double(x), locals() is globals()", capy.Options{Repr: true}).Repr, "(2, True)")
}

func TestTopLevelAwaitTraceback(t *testing.T) {
	_, err := newRuntime(t, capy.Config{}).RunSource(t.Context(), "async def f():\n    raise KeyError\nx = await f()", capy.Options{})
	const want = "Traceback (most recent call last):\n  File \"<string>\", line 3, in <module>\n    x = await f()\n        ^^^^^^^^^\n" +
		"  File \"<string>\", line 2, in f\n    raise KeyError\nKeyError\n"
	if e, ok := errors.AsType[*capy.Exception](err); !ok || e.Traceback != want {
		t.Errorf("got %#v", err)
	}
}

func TestStepsThatAwait(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.MaxOps = 1_000_000
	executor := newRuntime(t, capy.Config{Limits: &limits}).NewExecutor()
	const contend = "await asyncio.gather(hold(), hold())"
	for _, step := range [][2]string{
		{asyncPrelude + "g, lock = count(3), asyncio.Lock()\nawait anext(g)", "0"},
		{"await anext(g)", "2"},
		{"async def hold():\n async with lock: return await double(1)\n" + contend, "[2, 2]"},
		{contend, "[2, 2]"},
		{"async def wait():\n try: await asyncio.sleep(99)\n finally: print('cleaned')\nt = asyncio.create_task(wait())\nawait double(1)",
			"cleaned\ncapy: the code ended before 1 of its tasks, which are cancelled. Await a task to let it finish.\n2"},
		{"t.cancelled(), asyncio.run(double(1))", "(True, 2)"},
		{"t = asyncio.create_task(wait())\nwhile True: await double(1)", "operations"},
		{"len(asyncio.all_tasks()), await double(2)", "(1, 4)"},
	} {
		if got := shown(executor.RunSource(t.Context(), step[0], capy.Options{Repr: true})); !strings.Contains(got, step[1]) {
			t.Errorf("%s\ngot  %q\nwant %q", step[0], got, step[1])
		}
	}
}

func TestWithoutTopLevelAwait(t *testing.T) {
	runtime, err := newRuntime(t, capy.Config{}).WithoutTopLevelAwait().With(nil, capy.DefaultLimits())
	if err != nil {
		t.Fatal(err)
	}
	if got := shown(runtime.RunSource(t.Context(), "await f()", capy.Options{})); !strings.HasPrefix(got, "SyntaxError: 'await' outside function") {
		t.Error(got)
	}
}

// rendezvous returns a tool that answers only once three calls of it are in flight.
func rendezvous() func(context.Context, int) (int, error) {
	arrived, all := make(chan struct{}, 3), make(chan struct{})
	return func(ctx context.Context, n int) (int, error) {
		if arrived <- struct{}{}; n == 3 {
			for range 3 {
				select {
				case <-arrived:
				case <-ctx.Done():
					return 0, ctx.Err()
				}
			}
			close(all)
		}
		select {
		case <-all:
			return 10 * n, nil
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

func TestAwaitableToolsOverlap(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.Timeout = 20 * time.Second
	for _, source := range []string{
		"await asyncio.gather(meet(1), meet(2), meet(3))",
		"await asyncio.gather(*[meet(x) for x in xs])",
		"await asyncio.gather(*(meet(x) for x in xs))",
		"tasks = [meet(x) for x in xs]\nlen(tasks)\nawait asyncio.gather(*tasks)",
		"tasks = []\nfor x in xs:\n    call = meet(x)\n    tasks.append(call)\nawait asyncio.gather(*tasks, return_exceptions=True)",
		"tasks = {x: meet(x) for x in xs}\nawait asyncio.gather(*tasks.values())",
		"tasks = [asyncio.create_task(meet(x)) for x in xs]\n[await t for t in tasks]",
		"await asyncio.gather(*[asyncio.wait_for(meet(x), 20) for x in xs])",
		"async def f(x): return await meet(x)\nasync def main(): return await asyncio.gather(*map(f, xs))\nasyncio.run(main())",
		"async with asyncio.TaskGroup() as g:\n    tasks = [g.create_task(meet(x)) for x in xs]\n[t.result() for t in tasks]",
		"sorted([await r for r in asyncio.as_completed([meet(x) for x in xs])])",
		"from asyncio import gather as both\nimport shop\nf = meet\nawait both(shop.meet(1), f(2), meet(n=3))",
	} {
		tool := capy.Tool{Name: "meet", Func: rendezvous(), Params: []string{"n"}, Awaitable: true}
		inModule := tool
		inModule.Module = "shop"
		runtime := newRuntime(t, capy.Config{Limits: &limits, Tools: []capy.Tool{tool, inModule}})
		if got := shown(runtime.RunSource(t.Context(), "import asyncio\nxs = [1, 2, 3]\n"+source, capy.Options{Repr: true})); got != "[10, 20, 30]" {
			t.Errorf("%s\ngot %s", source, got)
		}
	}
}

func TestAwaitableToolsGiveValuesElsewhere(t *testing.T) {
	executor := newRuntime(t, capy.Config{Tools: []capy.Tool{{Name: "box", Func: func(n int) []int { return []int{n} }, Awaitable: true}}}).NewExecutor()
	for _, step := range [][2]string{
		{"import asyncio\nbox(1), await box(2), await box(3)[0]", "([1], [2], 3)"},
		{"x = box(1)\nprint(x)\nawait x", "[1]\n[1]"},
		{"tasks = [box(1), box(2)]\nprint(tasks)\nawait asyncio.gather(*tasks)", "[[1], [2]]\n[[1], [2]]"},
		{"await asyncio.gather(*tasks, *map(box, [3]), asyncio.create_task(tasks[0]), asyncio.wait_for(tasks[1], 1))", "[[1], [2], [3], [1], [2]]"},
		{"[await r for r in asyncio.as_completed(box(1) * 2)]", "[1, 1]"},
		{"async def first(items): return items[0]\nawait first(box(7))", "7"},
		{"async def gather(items): return items[0]\nawait gather(box(7))", "7"},
		{"x = box(1)\nawait x\nx = box(2)", "[2]"},
		{"def f():\n    r = box(1)\n    return r\nasync def g():\n    r = box(2)\n    return await r\nf(), await g()", "([1], [2])"},
		{"r = box(1)\nawait r", "[1]"},
		{"r + [2]", "[1, 2]"},
		{"x = box(1)\nawait x, await x is await x", "([1], True)"},
		{"x = box(1)\nasync def f(): return await x\nawait asyncio.gather(f(), f(), x)", "[[1], [1], [1]]"},
		{"a = [box(1)]\nb = (box(2),)\nc = {0: box(3)}\nawait asyncio.gather(*a, *b, *c.values())", "[[1], [2], [3]]"},
		{"a, b, c, x", "([[1]], ([2],), {0: [3]}, [1])"},
		{"await box", "TypeError: 'builtin_function_or_method' object can't be awaited"},
	} {
		if got := shown(executor.RunSource(t.Context(), step[0], capy.Options{Repr: true})); got != step[1] {
			t.Errorf("%s\ngot  %q\nwant %q", step[0], got, step[1])
		}
	}
}

func TestAStepThatAwaitedCanBeForked(t *testing.T) {
	executor := newRuntime(t, capy.Config{Tools: []capy.Tool{{Name: "one", Module: "m", Func: func() int { return 1 }, Awaitable: true}}}).NewExecutor()
	equal(t, shown(executor.RunSource(t.Context(), "import m\nfrom m import one\nx = await one()\ny = [one()]\nimport asyncio\nawait asyncio.gather(*y)", capy.Options{})), "")
	fork, err := executor.Fork(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	equal(t, shown(fork.RunSource(t.Context(), "x + y[0] + await one() + m.one()", capy.Options{Repr: true})), "4")
}
