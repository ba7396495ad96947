package capy_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"testing"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/vm/live"
)

// hostClasses returns new descriptions each time, as another process would have.
func hostClasses() (point, pair, colour, soldOut *live.Class) {
	return &live.Class{Name: "Point", Kind: live.Dataclass, Fields: []string{"x", "y"}},
		&live.Class{Name: "Pair", Kind: live.NamedTuple, Fields: []string{"a", "b"}},
		&live.Class{Name: "Colour", Bases: []*live.Class{live.Builtin("int")}},
		&live.Class{Name: "SoldOut", Kind: live.Exception, Bases: []*live.Class{live.Builtin("LookupError")}}
}

// everyKindOfResult has what a tool can return. An error among them is raised.
func everyKindOfResult() []any {
	point, pair, colour, soldOut := hostClasses()
	type word string
	type chain struct {
		Next *chain
		Size uint8 `json:"size"`
	}
	cycle := &chain{}
	cycle.Next = cycle
	at, isUsed := time.Date(2020, 1, 2, 3, 4, 5, 6789, time.FixedZone("CET", 3600)), false
	typed := func(class string, args ...any) any { return live.Typed{Class: class, Args: args} }
	return []any{
		nil, true, 1, int8(-2), uint64(math.MaxUint64), float32(0.1), math.Inf(-1), complex64(1i), "a\xff", word("w"), []byte("b"), []byte(nil),
		[2]byte{1, 2}, []int(nil), map[int]string{2: "b", 1: "a"}, (*int)(nil), new(7), *big.NewInt(3), big.NewInt(4), &chain{Next: &chain{Size: 1}},
		at, &at, 1500 * time.Microsecond, capy.Date{Time: at}, capy.NaiveTime{Time: at}, capy.TimeOfDay{Time: at, Aware: true}, capy.Decimal("1.50"),
		capy.Tuple{1}, capy.Set{8, 0, 16, 24, 32, 7, 15, 23, 40}, capy.FrozenSet{1}, &capy.Dict{{Key: capy.Tuple{1}, Value: 2}},
		json.RawMessage(`{"b": 1.0, "a": [1e400, 12345678901234567890123, "\ud800"]}`), json.RawMessage(nil), json.Number("1.5"), netip.MustParseAddr("10.1.2.3"),
		func(yield func([]byte) bool) { // it works once, and has one buffer
			for buffer := []byte{0}; !isUsed && buffer[0] < 2 && yield(buffer); {
				buffer[0]++
			}
			isUsed = true
		},
		typed("collections.Counter", map[string]int{"a": 1}), typed("collections.OrderedDict", map[string]int{"a": 1}),
		typed("collections.defaultdict", live.Builtin("list"), map[int]int{}), typed("collections.deque", []int{1}, 3), typed("bytearray", []int{1}),
		typed("fractions.Fraction", 1, 2), typed("uuid.UUID", word("12345678123456781234567812345678")), typed("range", 0, 3, 1), typed("slice", 1, nil, 2),
		typed("collections.namedtuple", "T", capy.Tuple{"a"}, capy.Tuple{1}), typed("re.compile", "a", 2), typed("Ellipsis"), live.NotImplemented{},
		typed("datetime.datetime", 2020, 1, 2, 0, 0, 0, 0, typed("datetime.timezone", time.Hour, "CET")), live.Builtin("float"), point,
		live.Instance{Class: point, Fields: []any{1, typed("range", 2)}}, live.Instance{Class: colour, Value: 1},
		live.Instance{Class: pair, Value: capy.Tuple{1, 2}}, live.Instance{Class: &live.Class{Name: "Point", Kind: live.Dataclass, Fields: []string{"z"}}, Fields: []any{1}},
		[]any{&live.Error{Class: soldOut, Message: "a value", Args: []any{1}}}, capy.Raise("KeyError", "k"),
		fmt.Errorf("wrapped: %w", &live.Error{Class: soldOut, Message: "no pens", Args: []any{1}, Attributes: map[string]any{"left": 0}}),
		make(chan int), cycle, capy.Opaque{Type: "T"}, json.RawMessage("{"), big.Float{}, live.Instance{}, typed("fractions.Fraction", 1, 0), capy.Set{[]int{1}},
	}
}

func TestAReplayGivesEveryKindOfResult(t *testing.T) {
	const start = "import asyncio\nasync def f(): pay(1)\nasync def caught():\n try: return await get()\n except Exception as e: return e\n"
	for i, kind := range everyKindOfResult() {
		for _, source := range []string{"v = await caught()\npay(1)", "v, _ = await asyncio.gather(caught(), f())"} {
			run := func(d *desk) string {
				config, result := d.config(), everyKindOfResult()[i]
				config.Tools = append(config.Tools, capy.Tool{Name: "get", Async: true, Func: func() (any, error) {
					err, _ := result.(error)
					return result, err
				}})
				runtime := openRuntime(t, config)
				executor := runtime.NewExecutor()
				if !d.approvesAtOnce {
					executor = pausable(t, runtime)
				}
				output, _ := runThrough(t, runtime, executor, start+source+"\nprint(type(v), repr(v), getattr(v, 'left', ''))", capy.Options{})
				return output
			}
			if got, want := run(&desk{}), run(&desk{approvesAtOnce: true}); got != want {
				t.Errorf("%T, in %q\ngot  %swant %s", kind, source, got, want)
			}
		}
	}
}

func TestClassesOfDataOutlastARestore(t *testing.T) {
	const checks = `new = things()
pay(old)
print(old == new, [type(a) is type(b) for a, b in zip(old, new)], type(look(old[2])) is type(new[2]))
try: sell()
except Raised: print('caught')`
	config := new(desk).config()
	point, pair, colour, soldOut := hostClasses()
	config.Tools = append(config.Tools, capy.Tool{Name: "sell", Func: func() error { return &live.Error{Class: soldOut} }}, capy.Tool{Name: "things", Func: func() any {
		return []any{live.Instance{Class: point, Fields: []any{1, 2}}, live.Instance{Class: pair, Value: capy.Tuple{1, 2}}, live.Instance{Class: colour, Value: 1}}
	}}, capy.Tool{Name: "is_own", Func: func(v any) bool { return v.(live.Instance).Class == point }})
	runtime := openRuntime(t, config)
	const start = "old = things()\ntry: sell()\nexcept LookupError as e: Raised = type(e)\n"
	executor := pausable(t, runtime)
	printed(t, executor, start)
	restored := must(executor.Fork(t.Context()))
	for source, executor := range map[string]*capy.Executor{
		start + "pay(0)\n" + checks: pausable(t, runtime), checks: executor, "assert is_own(things()[0])\n" + checks: restored,
	} {
		if got, _ := runThrough(t, runtime, executor, source, capy.Options{}); got != "True [True, True, True] True\ncaught\n" {
			t.Errorf("%.30q: %s", source, got)
		}
	}
}
