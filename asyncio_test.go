package capy_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy"
)

func TestDeadlockIsAnException(t *testing.T) {
	const source = "import asyncio\ntry:\n asyncio.run(asyncio.Event().wait())\nexcept RuntimeError as e:\n str(e).split(':')[0]"
	equal(t, run(t, newRuntime(t, capy.Config{}), source, capy.Options{}).Value, "deadlock")
}

func TestTimersFireUnderAFixedClock(t *testing.T) {
	const source = `
import asyncio
order = []
async def note(n):
    await asyncio.sleep(n / 1000)
    order.append(n)
async def main():
    notes = asyncio.gather(*map(note, [3, 1, 2]))
    while not notes.done():
        await asyncio.sleep(0)
asyncio.run(main())
order`
	runtime, options := newRuntime(t, capy.Config{}), capy.Options{Now: func() time.Time { return time.Unix(1, 0) }}
	first, second := run(t, runtime, source, options), run(t, runtime, source, options)
	equal(t, first.Value, []any{int64(1), int64(2), int64(3)})
	equal(t, second.Ops, first.Ops)
}

func TestTimeoutCancelsAnAsyncTool(t *testing.T) {
	cancelled := make(chan struct{})
	runtime := newRuntime(t, capy.Config{Tools: []capy.Tool{
		{Name: "slow", Func: func(ctx context.Context) { <-ctx.Done(); close(cancelled) }, Async: true},
		{Name: "after", Func: func() string { <-cancelled; return "cancelled" }},
	}})
	const source = "import asyncio\ntry:\n asyncio.run(asyncio.wait_for(slow(), 0.001))\nexcept TimeoutError:\n after()"
	equal(t, run(t, runtime, source, capy.Options{}).Value, "cancelled")
}

func TestFinalAnswerLeavesTheEventLoop(t *testing.T) {
	const source = "import asyncio\nasync def f(): final_answer('x')\n" +
		"async def main(): await asyncio.gather(f(), return_exceptions=True)\nasyncio.run(main())\n'y'"
	equal(t, run(t, newRuntime(t, capy.Config{}), source, capy.Options{}).Value, "x")
}

func TestHelpersOfFunctionsKeepToThePolicy(t *testing.T) {
	const prelude = "import asyncio, copy, operator\nfrom functools import *\ndef f(): pass\n"
	for _, source := range []string{
		"wraps(len, assigned=['__class__'])(f)",
		"wraps(int, updated=['__mro__'])(f)",
		"class R:\n def __reduce__(self): return (lambda: f), (), {'__class__': 1}\ncopy.copy(R())",
		"async def g(): operator.attrgetter('__class__')(1)\nasync def main(): await asyncio.gather(g(), return_exceptions=True)\nasyncio.run(main())",
	} {
		_, err := newRuntime(t, capy.Config{}).RunSource(t.Context(), prelude+source, capy.Options{})
		if denial := errorAs[*capy.Denial](t, err); !strings.Contains(denial.Error(), "dunder attribute") {
			t.Errorf("%s: %v", source, denial)
		}
	}
}
