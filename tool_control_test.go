package capy_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
)

func withRules(change func(*capy.Rules)) *capy.Policy {
	rules := capy.DefaultRules()
	change(&rules)
	return capy.NewPolicy(rules)
}

func TestApproval(t *testing.T) {
	tooMuch := errors.New("over 100")
	for _, tool := range []capy.Tool{{}, {Async: true}, {Awaitable: true}, {Patient: true}} {
		var made []int
		tool.Name, tool.Params, tool.Func = "refund", []string{"amount"}, func(amount int) { made = append(made, amount) }
		runtime := newRuntime(t, capy.Config{Tools: []capy.Tool{tool}, Approve: func(_ context.Context, call capy.ToolCall) error {
			if amount, _ := call.Arguments.Keywords.Get("amount"); call.Name != "refund" || amount.(int64) > 100 {
				return tooMuch
			}
			return nil
		}})
		runtime, _ = runtime.With(nil, capy.DefaultLimits())
		call := "refund(n)"
		if tool.Async || tool.Awaitable {
			call = "await " + call
		}
		result, err := runtime.RunSource(t.Context(), "for n in 5, 500, 6:\n  try:\n    "+call+"\n  except BaseException:\n    print('caught')", capy.Options{})
		d, ok := errors.AsType[*capy.Denial](err)
		if !ok || d.Kind != capability.ToolRefused || d.Line != 3 || d.Hint == "" || !errors.Is(err, tooMuch) || result.Stdout != "" || !slices.Equal(made, []int{5}) {
			t.Errorf("%+v: got %#v, %q, and the calls %v", tool, err, result.Stdout, made)
		}
	}
}

func TestQuotas(t *testing.T) {
	nothing := func() {}
	runtime := newRuntime(t, capy.Config{
		Tools:  []capy.Tool{{Name: "a", Func: nothing}, {Name: "b", Func: nothing}, {Name: "c", Module: "m", Func: nothing}},
		Policy: withRules(func(r *capy.Rules) { r.ToolQuotas = map[string]int{"a": 3, "m.*": 0, "*": 1} }),
	})
	for range 2 {
		if _, err := runtime.RunSource(t.Context(), "a(), a(), a(), b()", capy.Options{}); err != nil {
			t.Fatalf("each run has its own quota: %v", err)
		}
	}
	executor := runtime.NewExecutor()
	for _, step := range [][2]string{{"a(), a(), b()", ""}, {"a()\na()", "a"}, {"b()", "b"}, {"import m\nm.c()", "m.c"}} {
		_, err := executor.RunSource(t.Context(), step[0], capy.Options{})
		d, _ := errors.AsType[*capy.Denial](err)
		if (err == nil) != (step[1] == "") || err != nil && (d == nil || d.Kind != capability.ToolQuota || d.Name != step[1] || d.Line != strings.Count(step[0], "\n")+1) {
			t.Errorf("%s: %#v", step[0], err)
		}
		if err := executor.Reset(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestACallThatNeverBeganUsesNoQuota(t *testing.T) {
	made := 0
	executor := newRuntime(t, capy.Config{
		Tools:  []capy.Tool{{Name: "a", Func: func() int { made++; return made }, Async: true}},
		Policy: withRules(func(r *capy.Rules) { r.ToolQuotas = map[string]int{"a": 2} }),
	}).NewExecutor()
	for _, step := range [][2]string{
		{"import asyncio\nawait asyncio.gather(*[a() for _ in range(5)])", "quota"},
		{"first, second = a(), a()\n0", "0"},
		{"await a(), await first", "(1, 2)"},
		{"await second", "quota"},
	} {
		if got := shown(executor.RunSource(t.Context(), step[0], capy.Options{Repr: true})); !strings.Contains(got, step[1]) {
			t.Errorf("%s: %s", step[0], got)
		}
	}
	equal(t, made, 2)
}

func TestNarrowing(t *testing.T) {
	one := func() int { return 1 }
	all := newRuntime(t, capy.Config{Tools: []capy.Tool{
		{Name: "a", Func: one}, {Name: "b", Func: one}, {Name: "final_answer", Func: one},
		{Name: "price", Module: "shop", Func: one}, {Name: "buy", Module: "shop", Func: one}, {Name: "pay", Module: "bank", Func: one},
	}})
	tenant, _ := all.With(withRules(func(r *capy.Rules) { r.OnlyTools, r.DenyTools = []string{"a", "shop.*"}, []string{"shop.buy"} }), capy.DefaultLimits())
	again, _ := tenant.With(nil, capy.DefaultLimits())
	for _, runtime := range []*capy.Runtime{tenant, again} {
		if names := fmt.Sprint(runtime.ToolNames()); names != "[a final_answer shop.price]" || strings.Contains(runtime.Stubs(), "buy") {
			t.Errorf("got %s\n%s", names, runtime.Stubs())
		}
		for source, want := range map[string]string{
			"from shop import *\nb = 2\na() + b + price()": "4", "b()": "NameError", "from shop import buy": "ImportError",
			"import bank": "Import of bank is not allowed", "a = 1": "Cannot assign",
		} {
			if got := shown(runtime.RunSource(t.Context(), source, capy.Options{Repr: true})); !strings.HasPrefix(got, want) {
				t.Errorf("%s: %s", source, got)
			}
		}
	}
	if len(all.ToolNames()) != 6 {
		t.Error(all.ToolNames())
	}
}

func TestToolsChangeBetweenSteps(t *testing.T) {
	tool := func(module, name string, n int) capy.Tool {
		return capy.Tool{Module: module, Name: name, Func: func() int { return n }}
	}
	executor := newRuntime(t, capy.Config{Tools: []capy.Tool{tool("shop", "price", 1), tool("", "old", 0)}}).NewExecutor()
	expect := func(source, want string) {
		t.Helper()
		if got := shown(executor.RunSource(t.Context(), source, capy.Options{Repr: true})); got != want {
			t.Errorf("%s: %s", source, got)
		}
	}
	expect("import shop\nkept, price = old, 9\nshop.price()", "1")
	if err := errors.Join(executor.AddTools(tool("shop", "price", 2), tool("shop", "stock", 3)), executor.RemoveTools("old")); err != nil {
		t.Fatal(err)
	}
	expect("shop.price(), shop.stock(), price", "(2, 3, 9)")
	expect("old()", "NameError: name 'old' is not defined")
	expect("kept()", "The tool old is no longer offered")
	for _, wrong := range []capy.Tool{tool("json", "f", 0), tool("a.b", "f", 0), tool("", "shop", 0), tool("class", "f", 0)} {
		if executor.AddTools(wrong) == nil {
			t.Errorf("%+v was accepted", wrong)
		}
	}
}

func TestAuditSeesOutcomes(t *testing.T) {
	var events []string
	release := make(chan struct{})
	defer close(release)
	runtime := newRuntime(t, capy.Config{
		Tools: []capy.Tool{
			{Name: "half", Awaitable: true, Func: func(n int) (int, error) {
				if n%2 != 0 {
					return 0, errors.New("odd")
				}
				return n / 2, nil
			}},
			{Name: "stuck", Async: true, Func: func() { <-release }},
		},
		Audit: func(_ context.Context, e capy.Event) {
			if e.Kind == capy.ToolCalled {
				events = append(events, fmt.Sprintf("%d %s", e.Call, e.Name))
			} else if e.Kind == capy.ToolReturned && e.Duration >= 0 {
				events = append(events, fmt.Sprintf("%d %s: %v %v", e.Call, e.Name, e.Result, e.Err))
			}
		},
	})
	_, err := runtime.RunSource(t.Context(), `import asyncio
half(4)
await asyncio.gather(half(3), return_exceptions=True)
try: await asyncio.wait_for(stuck(), 0.001)
except TimeoutError: pass
asyncio.create_task(stuck())
await asyncio.sleep(0)
final_answer(1)`, capy.Options{})
	want := []string{"1 half", "1 half: 2 <nil>", "2 half", "2 half: 0 odd", "3 stuck", "3 stuck: <nil> context canceled", "4 stuck", "4 stuck: <nil> context canceled"}
	if err != nil || !slices.Equal(events, want) {
		t.Errorf("got %v and %q", err, events)
	}
}
