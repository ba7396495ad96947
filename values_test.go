package capy_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/capy/capy"
)

func run(t *testing.T, runtime *capy.Runtime, source string, options capy.Options) capy.Result {
	t.Helper()
	result, err := runtime.RunSource(t.Context(), source, options)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return result
}

func errorAs[E error](t *testing.T, err error) E {
	t.Helper()
	found, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("the error is %T (%v), want %T", err, err, found)
	}
	return found
}

func wantLimit(t *testing.T, err error, kind string) {
	t.Helper()
	if got := errorAs[*capy.LimitError](t, err).Kind; string(got) != kind {
		t.Errorf("the limit is %s, want %s", got, kind)
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	sameInteger := cmp.Comparer(func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
	if diff := cmp.Diff(want, got, cmpopts.EquateNaNs(), sameInteger); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func withInput(x any) capy.Options { return capy.Options{Inputs: map[string]any{"x": x}, Repr: true} }

func TestValuesCrossIntact(t *testing.T) {
	moment := time.Date(2024, 2, 29, 13, 4, 5, 6000, time.UTC)
	runtime := newRuntime(t, capy.Config{})
	for repr, value := range map[string]any{
		"":                        nil,
		"True":                    true,
		"-7":                      int64(-7),
		"1180591620717411303424":  new(big.Int).Lsh(big.NewInt(1), 70),
		"nan":                     math.NaN(),
		"(1+2j)":                  complex(1, 2),
		`'é\ud800'`:               "é\xed\xa0\x80",
		`b'\xff'`:                 []byte{255},
		"[[], ()]":                []any{[]any{}, capy.Tuple{}},
		"{1, 2}":                  capy.Set{int64(1), int64(2)},
		"frozenset({'a'})":        capy.FrozenSet{"a"},
		"{'z': None, (1,): True}": capy.Dict{{Key: "z"}, {Key: capy.Tuple{int64(1)}, Value: true}},
		"Decimal('1.10')":         capy.Decimal("1.10"),

		"datetime.date(2024, 2, 29)":                  capy.Date{Time: moment.Truncate(24 * time.Hour)},
		"datetime.time(1, 2)":                         capy.TimeOfDay{Time: time.Date(1, 1, 1, 1, 2, 0, 0, time.UTC)},
		"datetime.timedelta(days=-1, seconds=86399)":  -time.Second,
		"datetime.datetime(2024, 2, 29, 13, 4, 5, 6)": capy.NaiveTime{Time: moment},

		"datetime.datetime(2024, 2, 29, 14, 4, 5, 6, tzinfo=datetime.timezone(datetime.timedelta(seconds=3600)))": moment.In(time.FixedZone("", 3600)),
	} {
		result := run(t, runtime, "x", withInput(value))
		equal(t, result.Repr, repr)
		equal(t, result.Value, value)
	}
}

type (
	base struct {
		ID     uint64 `json:"id"`
		Shadow int    `json:"name"`
	}
	record struct {
		base
		Name   string  `json:"name"`
		Note   *string `json:"note,omitempty"`
		Secret string  `json:"-"`
		Plain  float32
		hidden int
	}
	redacted struct{ Password string }
)

func (redacted) MarshalJSON() ([]byte, error) { return []byte(`"***"`), nil }

func TestGoValuesBecomePython(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	for repr, value := range map[string]any{
		"{'id': 18446744073709551615, 'name': 'n', 'Plain': 0.5}": &record{base{ID: math.MaxUint64}, "n", nil, "s", 0.5, 1},

		"{2: 'a', 10: 'b'}":      map[int]string{10: "b", 2: "a"},
		"[[], {}, None, [1, 2]]": []any{[]int(nil), map[string]int(nil), (*int)(nil), [2]int8{1, 2}},
		"['***']":                []redacted{{"secret"}},
		"{'b': 1, 'a': [2.0]}":   json.RawMessage(`{"b": 1, "a": [2.0]}`),
		"'a\ufffdb'":             "a\xffb",
	} {
		equal(t, run(t, runtime, "x", withInput(value)).Repr, repr)
	}
}

func TestInputsWithoutAPythonForm(t *testing.T) {
	cycle := []any{nil, nil}
	cycle[0], cycle[1] = cycle, cycle
	var loop any
	loop = &loop
	runtime := newRuntime(t, capy.Config{})
	for want, value := range map[string]any{
		"chan int": []any{make(chan int)}, "cyclic": cycle, "recursion": loop, "unhashable": capy.Set{[]int{}},
	} {
		_, err := runtime.RunSource(t.Context(), "x", withInput(value))
		if e := errorAs[*capy.InputError](t, err); e.Name != "x" || !strings.Contains(e.Message, want) {
			t.Errorf("got %v, want %q", e, want)
		}
	}
}

func TestValuesAreCopies(t *testing.T) {
	numbers := []int{1}
	run(t, newRuntime(t, capy.Config{}), "x[0] = 2", withInput(numbers))
	equal(t, numbers, []int{1})
}

func TestObjectsThatCannotBeCopied(t *testing.T) {
	const source = `
class A:
    def __repr__(self):
        items.clear()
        return "a"
items = [A(), 1, 2]
items`
	equal(t, run(t, newRuntime(t, capy.Config{}), source, capy.Options{}).Value, []any{capy.Opaque{Type: "A", Repr: "a"}})
}

func TestResultsAreBounded(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.MaxResult = 1 << 16
	runtime := newRuntime(t, capy.Config{Limits: &limits})
	const nest = "x = 0\nfor _ in range(n): x = [x]\nx"
	for _, form := range []capy.ValueForm{capy.GoValue, capy.JSONValue} {
		run(t, runtime, "n = 200\n"+nest, capy.Options{Value: form})
		for _, source := range []string{"n = 201\n" + nest, "x = 0\nfor _ in range(40): x = [x, x]\nx", "['x' * 1000] * 1000", "1 << 10**6"} {
			result, err := runtime.RunSource(t.Context(), "print(1)\n"+source, capy.Options{Value: form})
			wantLimit(t, err, "ResultSize")
			equal(t, []any{result.Value, len(result.JSON), result.Stdout}, []any{nil, 0, "1\n"})
			run(t, runtime, source, capy.Options{Value: capy.NoValue})
		}
	}
}

func TestJSONHoldsAValueWholeOrNotAtAll(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	for source, want := range map[string]string{
		"{'b': (1, 2.0), 'a': [None, True]}": `{"b":[1,2.0],"a":[null,true]}`,
		`'\ud800\x1b\u2028é"'`:               `"\ud800\u001b\u2028é\""`,
		"-10**5000":                          "-1" + strings.Repeat("0", 5000),
		"x = [1]\n[x, x]":                    "[[1],[1]]",
		"[{1}]":                              "",
		"{1: 2}":                             "",
		"[float('inf')]":                     "",
		"x = []\nx.append(x)\nx":             "",
	} {
		equal(t, string(run(t, runtime, source, capy.Options{Value: capy.JSONValue}).JSON), want)
	}
}

func TestDictMarshalsInOrder(t *testing.T) {
	result := run(t, newRuntime(t, capy.Config{}), "{'z': {'b': 1, 'a': 2}, 'y': ()}", capy.Options{})
	equal(t, string(must(json.Marshal(result.Value))), `{"z":{"b":1,"a":2},"y":[]}`)
}

func TestHostObjectsShowOnlyTheirMembers(t *testing.T) {
	image := &record{Name: "image"}
	handle := must(capy.NewObject(capy.ObjectConfig{Class: "Image", Value: image}))
	runtime := newRuntime(t, capy.Config{Tools: []capy.Tool{
		{Name: "again", Func: func() *capy.Object { return handle }},
		{Name: "is_same", Func: func(r *record) bool { return r == image }},
	}})
	result := run(t, runtime, `
print(x, dir(x), hasattr(x, "Name"), x == again(), type(x) is type(again()), len({x, again()}), is_same(x), x is again())
try:
    x.y = 1
except AttributeError:
    print("read-only")
x`, withInput(handle))
	equal(t, result.Stdout, "<Image object> [] False True True 1 True True\nread-only\n")
	if result.Value != handle {
		t.Errorf("got back %v", result.Value)
	}
}
