package capy_test

import (
	"encoding/json"
	"math/big"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/stubtest"
)

type orderLine struct {
	Item  string      `json:"item" jsonschema:"what to buy"`
	Count int         `json:"count,omitempty"`
	Date  capy.Date   `json:"date,omitzero"`
	Parts []orderLine `json:"parts,omitempty"`
}

type shipment struct {
	Lines []orderLine `json:"lines"`
	Note  *string     `json:"note" jsonschema:"for the \"driver\""`
	From  string      `json:"from"`
}

type endless []endless

const awkwardText = "Quotes \"\"\" and '''', a \\n that is two characters,\n\n\ta tab, \x00 and \u2028. It ends in \\ \""

func signedRuntime(t *testing.T) *capy.Runtime {
	return newRuntime(t, capy.Config{Tools: []capy.Tool{
		{Name: "search", Description: "Find pages.", Func: func(string, int, float64) []string { return nil }, Params: []string{"query", "limit=10", "boost="}},
		{Name: "ship", Description: awkwardText, Func: func(s shipment) (*shipment, error) { return &s, nil }},
		{Name: "total", Func: func(int, ...float64) float64 { return 0 }},
		{Name: "anything", Func: func(capy.Arguments) any { return nil }, Async: true},
		{Name: "loose", Func: func(string) {}, Params: []string{"text"}, Custom: true},
		{Name: "final_answer", Func: func(map[string]int) {}, Params: []string{`answer={"a": 1}`}},
		{Name: "price", Module: "shop", Description: "The price in cents.", Func: func(string, bool) int { return 5 }, Params: []string{"item", "taxed=true"}},
		{Name: "list", Module: "shop", Func: func() []capy.Tuple { return nil }},
		{Name: "time", Module: "shop", Params: []string{"a", "b", "c", "d", "e", "f", "g", "h", "i"},
			Func: func(time.Time, time.Duration, capy.TimeOfDay, *big.Int, netip.Addr, json.RawMessage, []byte, endless, *capy.Object) (r struct{ Price capy.Decimal }) {
				return r
			}},
	}})
}

func TestStubs(t *testing.T) {
	stubs := signedRuntime(t).Stubs()
	for _, want := range []string{
		"def search(query: str, limit: int = 10, boost: float = ...) -> list_[str]:\n    \"\"\"Find pages.\"\"\"\n",
		"def ship(lines: list_[OrderLine], note: str | None = None, *, from_: str) -> Shipment | None:",
		"def total(arg1: int, /, *args: float) -> float: ...",
		"async def anything(*args: Any, **kwargs: Any) -> Any: ...",
		`def final_answer(answer: dict[str, int] = {"a": 1}) -> NoReturn: ...`,
		"class OrderLine(TypedDict):\n    \"\"\"item: what to buy\"\"\"\n    item: str\n    count: NotRequired[int]\n",
		"(a: datetime, b: timedelta, c: time_, d: int | None, e: str, f: Any, g: bytes, h: list_[Any], i: Any) -> TimeResult",
	} {
		if !strings.Contains(stubs, want) {
			t.Errorf("no %s in\n%s", want, stubs)
		}
	}
	stubtest.Check(t, stubs, "ship", strings.ReplaceAll(awkwardText, "\n\t", "\n    \t")+"\n    note: for the \"driver\"")
}

func TestHelp(t *testing.T) {
	const search = "def search(query: str, limit: int = 10, boost: float = ...) -> list[str]:\n    \"\"\"Find pages.\"\"\"\n"
	for source, want := range map[string]string{
		"help(search)": search, "help('search')": search, "help('PAGES zebra')": search,
		"from shop import price\nhelp(price)": "    def price(item: str, taxed: bool = True) -> int:\n",
		"import shop\nhelp(shop)":             "def list()",
		"help()":                              "search, ship, shop.list", "help('zebra')": "No tool matches", "help(len)": "help() on anything but a tool",
		"ship([], from_='a')['from'], ship([], **{'from': 'b'})['from']": "('a', 'b')",
	} {
		if got := shown(signedRuntime(t).RunSource(t.Context(), source, capy.Options{Repr: true})); !strings.Contains(got, want) {
			t.Errorf("%s\ngot %s", source, got)
		}
	}
}

func TestCheckOfToolCalls(t *testing.T) {
	runtime := signedRuntime(t)
	for source, want := range map[string]string{
		"search('a', limt=3)":                      "search() got an unexpected keyword argument 'limt'. Did you mean 'limit'?",
		"def f(): return search(limit=1)":          "search() missing required argument: 'query'",
		"search(5)":                                "search() argument 'query' must be str, not int",
		"search('a', f'{x}')":                      "search() argument 'limit' must be int, not str",
		"search('a', -1.5)":                        "search() argument 'limit' must be int, not float",
		"search(None)":                             "search() argument 'query' must be str, not None",
		"search('a', 1, 2, 3)":                     "search() takes at most 3 positional arguments but 4 were given",
		"search('a', query='b')":                   "search() got multiple values for argument 'query'",
		"search(*x, colour=1)":                     "search() got an unexpected keyword argument 'colour'",
		"total(1, 2, 'x')":                         "total() argument '*args' must be float, not str",
		"total(arg1=1)":                            "total() got an unexpected keyword argument 'arg1'",
		"loose()":                                  "loose() missing required argument: 'text'",
		"ship([{'item': 1}], from_='a')":           `ship() argument 'lines'[0]["item"] must be str, not int`,
		"ship([{}], from_='a')":                    `ship() argument 'lines'[0] is missing the required key "item"`,
		"ship([{'item': 'a', 'n': 1}], from_='a')": `ship() argument 'lines'[0]["n"] is not a known key`,
		"import shop\nshop.price(1)":               "shop.price() argument 'item' must be str, not int",
		"import shop as s\ns.price()":              "shop.price() missing required argument: 'item'",
		"def f():\n from shop import price as p\n p('a', 'yes')": "shop.price() argument 'taxed' must be bool, not str",

		"search('a', boost=1), search('a', None), search(x, limit=y), total(1, 2, 3.5), anything(1, x=2)": "",
		"search(*x), search(**x), search(*x, 'a', 'b'), search('a', *x, limit=1)":                         "",
		"ship(None, from_='a'), ship(({**x}, {k: 1}, {'item': 1, **x}, *x), None, **y)":                   "",
		"def f(search): search()\n[search() for search in x]\nlambda search: search()":                    "",
		"class A:\n def search(): pass\n search()\nx.search()":                                            "",
		"loose = print\nloose()":                                                            "",
		"def f():\n global loose\n loose = print\nloose()":                                  "",
		"from math import *\nloose()":                                                       "",
		"price(), shop.price()":                                                             "",
		"import shop\nshop.price = print\nshop.price()":                                     "",
		"import shop\nsetattr(shop, 'price', print)\nshop.price()":                          "",
		"from shop import price\nif x: price = print\nprice()":                              "",
		"import shop\ndef f(shop): shop.price()":                                            "",
		"import shop\nshop.time('2020-01-01T00:00:00Z', x, x, 1, '::1', [1], [1], [[]], x)": "",
		"await anything()":                                                                  "",
	} {
		findings, err := capy.Check(t.Context(), runtime, "t.py", source)
		got := ""
		for _, finding := range findings {
			if got += finding.Message; finding.Line != strings.Count(source, "\n")+1 || !strings.Contains(finding.Hint, finding.Name+"(") {
				t.Errorf("%s: %+v", source, finding)
			}
		}
		if err != nil || got != want {
			t.Errorf("%s\ngot  %s %v\nwant %s", source, got, err, want)
		}
	}
}
