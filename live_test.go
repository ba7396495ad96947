package capy_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/vm/live"
)

// stack is an object of stackHost's.
type stack struct{ items []any }

// stackHost has a module "stacks", with one class.
type stackHost struct {
	module, class *live.Class
	// kept counts the sendings that were not released.
	kept int
}

func newStackHost() *stackHost {
	h := &stackHost{}
	h.module = &live.Class{Module: "builtins", Name: "module", Host: h}
	h.class = &live.Class{Module: "stacks", Name: "Stack", Special: []string{"__len__", "__getitem__", "__add__"}, Host: h}
	return h
}

func (h *stackHost) Release(ref any, times int) {
	if _, ok := ref.(*stack); ok {
		h.kept -= times
	}
}

func (h *stackHost) Do(_ context.Context, op *live.Operation) (any, error) {
	if op.Kind == live.Import {
		if len(op.Args) > 0 {
			return h.class, nil
		}
		return live.Instance{Class: h.module, Ref: op.Name}, nil
	}
	self, _ := op.Args[0].(live.Instance)
	s, _ := self.Ref.(*stack)
	switch op.Kind + " " + op.Name {
	case "__getattr__ Stack":
		return h.class, nil
	case "__call__ ":
		h.kept++
		return live.Instance{Class: h.class, Ref: &stack{op.Args[1:]}}, nil
	case "__getattr__ each", "__getattr__ pour":
		return live.Method{}, nil
	case "__call__ each":
		for _, item := range s.items {
			if _, err := op.Script(&live.Operation{Kind: live.Call, Args: []any{op.Args[1], item}, Printed: "> "}); err != nil {
				return nil, err
			}
		}
		op.Returned = []int64{op.Args[1].(*live.Lent).ID}
		return nil, nil
	case "__call__ pour":
		op.Changed = []live.Change{{Container: live.Argument{1}, Items: s.items}}
		return live.Argument{1}, nil
	case "__len__ ":
		return len(s.items), nil
	case "__getitem__ ":
		if i := op.Args[1].(int64); i < int64(len(s.items)) {
			return s.items[i], nil
		}
		return nil, capy.Raise("IndexError", "no such item")
	case "__add__ ":
		return live.NotImplemented{}, nil
	case "issubclass ":
		return op.Args[1] == "collections.abc.Sized", nil
	case "__getattr__ secret":
		return nil, &live.Refusal{What: "attribute", Name: op.Name}
	case "__getattr__ threads":
		return nil, live.Unsupported("threads")
	}
	return nil, capy.Raise("AttributeError", "no %s", op.Name)
}

func TestLiveObjects(t *testing.T) {
	host := newStackHost()
	var audited []string
	runtime := newRuntime(t, capy.Config{
		Sharing: live.Sharing{Modules: map[string]live.Host{"stacks": host}},
		Tools:   []capy.Tool{{Name: "top", Func: func(s *stack) any { return s.items[len(s.items)-1] }}},
		Audit:   func(_ context.Context, e capy.Event) { audited = append(audited, string(e.Kind)+" "+e.Mode+" "+e.Name) },
	})
	const prelude = "import stacks, collections.abc as abc\nfrom stacks import Stack\ns = stacks.Stack(1, 2)\n"
	for source, want := range map[string]string{
		"len(s), s[1], list(s), 2 in s, top(s), hasattr(s, 'x'), callable(s)":                        "(2, 2, [1, 2], True, 2, False, False)",
		"type(s) is Stack, isinstance(s, Stack), isinstance(s, abc.Sized), isinstance([], Stack)":    "(True, True, True, False)",
		"s.each(lambda n: print(n, len(s)))":                                                         "> 1 2\n> 2 2\n",
		"e = KeyError()\ndef f(n): raise e\ntry: s.each(f)\nexcept KeyError as got: r = got is e\nr": "> True",
		"items = [9]\ns.pour(items) is items, items":                                                 "(True, [1, 2])",
		"s + 1":                                 "TypeError: unsupported operand type(s) for +: 'Stack' and 'int'",
		"s[None]":                               "RuntimeError: the host panicked",
		"s.threads":                             "NotImplementedError: threads is not supported by capy",
		"class Mine(Stack): pass":               "NotImplementedError: deriving a class from one of the host's",
		"try: s.secret\nexcept: pass":           "Forbidden access to attribute: secret",
		"s.each(lambda n: getattr(n, '__x__'))": "> Forbidden access to dunder attribute",
	} {
		result, err := runtime.RunSource(t.Context(), prelude+source, capy.Options{Repr: true})
		got := result.Stdout + result.Repr
		if err != nil {
			got += err.Error()
		}
		if !strings.HasPrefix(got, want) || host.kept != 0 {
			t.Errorf("%s\ngot  %q, and %d kept\nwant %q", source, got, host.kept, want)
		}
	}
	for _, want := range []string{"import  stacks", "operation __call__ stacks.Stack.each", "operation __len__ stacks.Stack", "denial  secret"} {
		if !slices.Contains(audited, want) {
			t.Errorf("the audit lacks %q", want)
		}
	}
	denials, err := capy.Check(t.Context(), runtime, "a.py", "import stacks")
	equal(t, []any{len(denials), err}, []any{0, nil})
}

func TestDroppedLiveObjectsAreReleased(t *testing.T) {
	host := newStackHost()
	executor := newRuntime(t, capy.Config{}).NewExecutor()
	most := 0
	err := errors.Join(
		executor.Share(live.Sharing{Modules: map[string]live.Host{"stacks": host}}),
		executor.AddTools(capy.Tool{Name: "look", Func: func() { most = max(most, host.kept) }}),
	)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		source string
		kept   int
	}{
		{"from stacks import Stack\nfor i in range(5000):\n    s = Stack(i)\n    look()", 1},
		{"kept = sorted((Stack(n) for n in range(9)), key=lambda s: -Stack(s[0])[0])\nassert [s[0] for s in kept][0] == 8", 10},
		{"del s, kept", 0},
	} {
		if _, err := executor.RunSource(t.Context(), step.source, capy.Options{}); err != nil || host.kept != step.kept || most > 50 {
			t.Errorf("%s\ngave %v, with %d kept and %d at the most", step.source, err, host.kept, most)
		}
	}
}

func TestRecordsAndTypedValues(t *testing.T) {
	type point struct {
		X int `json:"x"`
	}
	class := &live.Class{Name: "Point", Kind: live.Dataclass, Fields: []string{"x"}}
	inputs := map[string]any{
		"p": live.Instance{Class: class, Fields: []any{1}}, "f": live.Typed{Class: "fractions.Fraction", Args: []any{1, 3}},
		"c": live.Typed{Class: "collections.Counter", Args: []any{"aab"}}, "items": slices.Values([]int{1, 2}),
	}
	tools := []capy.Tool{{Name: "x_of", Func: func(p point, _ *big.Rat) int { return p.X }, Params: []string{"p", "r="}}}
	const source = "class P: pass\nq = P()\np.x = q.x = 5\nprint(p, type(p)(2), f, c, items, x_of(p), x_of(q, f))\nc, f"
	result := run(t, newRuntime(t, capy.Config{Tools: tools}), source, capy.Options{Inputs: inputs})
	equal(t, result.Stdout, "Point(x=5) Point(x=2) 1/3 Counter({'a': 2, 'b': 1}) [1, 2] 5 5\n")
	counts := capy.Dict{{Key: "a", Value: int64(2)}, {Key: "b", Value: int64(1)}}
	equal(t, result.Value.(capy.Tuple)[0], counts)

	result = run(t, newRuntime(t, capy.Config{Sharing: live.Sharing{KeepTypes: true}}), "c, f", capy.Options{Inputs: inputs})
	equal(t, result.Value, capy.Tuple{
		live.Typed{Class: "collections.Counter", Args: []any{counts}}, live.Typed{Class: "fractions.Fraction", Args: []any{int64(1), int64(3)}},
	})
}

func TestAnInstanceTooLargeForItsFieldsStillCrosses(t *testing.T) {
	const source = "class A: pass\na = A()\nfor _ in range(60):\n    b, a = a, A()\n    a.left = a.right = b\na"
	equal(t, run(t, newRuntime(t, capy.Config{}), source, capy.Options{}).Value.(capy.Opaque).Fields == nil, true)
}

func TestDeclaredExceptions(t *testing.T) {
	failed := &live.Class{Name: "ShopError", Kind: live.Exception, Bases: []*live.Class{live.Builtin("LookupError")}}
	soldOut := &live.Class{Name: "SoldOut", Kind: live.Exception, Bases: []*live.Class{failed}}
	failures := []error{
		capy.Raise("SoldOut", "none left"),
		fmt.Errorf("buying: %w", &live.Error{Class: soldOut, Message: "no pens", Attributes: map[string]any{"msg": "pen"}}),
		&live.Error{Class: live.Builtin("json.JSONDecodeError"), Message: "bad", Attributes: map[string]any{"msg": "m"}},
	}
	executor := newRuntime(t, capy.Config{
		Sharing: live.Sharing{Exceptions: []*live.Class{failed, soldOut}},
		Tools:   []capy.Tool{{Name: "fail", Func: func(i int) error { return failures[i] }}},
	}).NewExecutor()
	const source = "import json\nfor i in range(3):\n    try: fail(i)\n    except (ShopError, json.JSONDecodeError) as e: print(repr(e), getattr(e, 'msg', None))"
	for range 2 {
		result, err := executor.RunSource(t.Context(), source, capy.Options{})
		equal(t, []any{result.Stdout, err}, []any{"SoldOut('none left') None\nSoldOut('no pens') pen\nJSONDecodeError('bad') m\n", nil})
		equal(t, executor.SetLimits(capy.DefaultLimits()), nil)
	}
	_, err := capy.New(capy.Config{Sharing: live.Sharing{Exceptions: []*live.Class{soldOut}}})
	equal(t, fmt.Sprint(err), "the base of SoldOut is neither a builtin exception nor one that was declared before it")
}

func TestWrongLiveValuesAreInputErrors(t *testing.T) {
	class := &live.Class{Name: "A", Fields: []string{"x"}, Bases: []*live.Class{live.Builtin("float")}}
	circular := &live.Class{Name: "C"}
	circular.Bases = []*live.Class{circular}
	for _, input := range []any{
		live.Instance{}, live.Instance{Class: class}, live.Instance{Class: class, Value: 1.5, Fields: []any{1, 2}},
		live.Instance{Class: class, Value: 1.5, Ref: []int{1}}, live.Instance{Class: live.Builtin("int")}, live.Builtin("no.Such"),
		live.Typed{Class: "no.Such"}, &live.Error{Class: class}, &live.Lent{ID: 1}, live.Argument{0}, circular,
	} {
		_, err := newRuntime(t, capy.Config{}).RunSource(t.Context(), "x", withInput(input))
		_ = errorAs[*capy.InputError](t, err)
	}
}

// stuckHost waits for its context, after calling back if it was lent a function.
type stuckHost struct{}

func (stuckHost) Release(any, int) {}

func (stuckHost) Do(ctx context.Context, op *live.Operation) (any, error) {
	if len(op.Args) > 1 {
		_, _ = op.Script(&live.Operation{Kind: live.Call, Args: op.Args[1:]})
	}
	<-ctx.Done()
	return nil, ctx.Err()
}

type attentiveHost struct{ stuckHost }

func (attentiveHost) HeedsContext() {}

func TestLimitsEndAnOperation(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.Timeout = 20 * time.Millisecond
	runtime := newRuntime(t, capy.Config{Limits: &limits})
	for _, host := range []live.Host{stuckHost{}, attentiveHost{}} {
		input := withInput(live.Instance{Class: &live.Class{Name: "A", Special: []string{"__call__"}, Host: host}, Ref: 1})
		for _, call := range []string{"x()", "x(lambda: 1)", "x(lambda: x())", "x(lambda: all(iter(lambda: 1, 0)))"} {
			_, err := runtime.RunSource(t.Context(), "try: "+call+"\nexcept BaseException: pass", input)
			wantLimit(t, err, "Timeout")
		}
	}
}
