package mcptools

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/signature"
	"github.com/capy/capy/internal/stubtest"
)

func TestSchemas(t *testing.T) {
	const (
		a = `"properties": {"a": {"type": "integer"}}`
		b = `"properties": {"b": {"type": "string"}}`
	)
	for _, c := range []struct {
		schema, signature string
		// accepted and refused are calls, each a list of keywords.
		accepted, refused []string
	}{
		{`{` + a + `, "anyOf": [{` + b + `, "required": ["b"]}, {"required": ["a"]}], "unevaluatedProperties": false}`,
			`(a: int | None = None, b: str | None = None)`, []string{"a", "b", "a b"}, []string{"c"}},
		{`{` + a + `, "allOf": [{` + b + `, "required": ["b"]}]}`, `(a: int | None = None, *, b: str)`, []string{"b"}, []string{"a"}},
		{`{"oneOf": [{"properties": {"kind": {"const": "x"}, "n": {}}, "required": ["kind", "n"], "additionalProperties": false},
			{"properties": {"kind": {"const": "y"}}, "required": ["kind"], "additionalProperties": false}]}`,
			`(kind: Literal["x", "y"], n: Any = None)`, []string{"kind", "kind n"}, []string{"n", "kind z"}},
		{`{"anyOf": [{` + a + `, "additionalProperties": false}, {` + b + `}]}`, `(a: int | None = None, b: str | None = None)`, []string{"b z"}, nil},
		{`{"$ref": "#/$defs/a~1b", "$defs": {"a/b": {` + a + `, "required": ["a"], "allOf": [{"$ref": "#/$defs/a~1b"}, {"$ref": "#"}]}}}`,
			`(a: int)`, []string{"a"}, []string{""}},
		{`{"properties": {"c": {"$ref": "#/anyOf/0/properties/a"}}, "anyOf": [{` + a + `}]}`, `(c: int | None = None, a: int | None = None)`, nil, nil},
		{`{` + a + `, "if": {"required": ["a"]}, "then": {` + b + `, "required": ["b"]}}`, `(a: int | None = None, b: str | None = None)`, []string{""}, nil},
		{`{` + a + `, "patternProperties": {"^x_": {}}, "additionalProperties": false}`,
			`(a: int | None = None, **kwargs: Any)`, []string{"x_1"}, []string{"y_1"}},
		{`{` + a + `, "patternProperties": {"^(?!y)": {}}, "additionalProperties": false}`, `(a: int | None = None, **kwargs: Any)`, []string{"x"}, nil},
		{`{` + a + `, "allOf": [{"additionalProperties": {"type": "string"}}]}`, `(a: int | None = None, **kwargs: Any)`, []string{"A"}, nil},
		{`{` + a + `, "required": ["z"]}`, `(a: int | None = None, *, z: Any)`, []string{"z"}, []string{"a"}},
		{`{"properties": {"limit": {}, "pageSize": {}}}`, `(limit: Any = None, pageSize: Any = None)`,
			[]string{"colour", "limit limits"}, []string{"limt", "limits", "liimt", "page_size"}},
		{`{"type": "object"}`, `(**kwargs: Any)`, []string{"x"}, nil},
	} {
		f := newFunction(nil, listing{InputSchema: json.RawMessage(c.schema)}, "f")
		if header := f.Header(); header != "f"+c.signature+" -> Any" {
			t.Errorf("%s\ngot  %s\nwant %s", c.schema, header, c.signature)
		}
		for i, call := range append(c.accepted, c.refused...) {
			if _, problem := f.Bind(signature.Call{Keywords: strings.Fields(call)}); (problem == "") != (i < len(c.accepted)) {
				t.Errorf("%s\nf(%s) gave %q", c.schema, call, problem)
			}
		}
	}
}

const orderSchema = `{"type": "object", "required": ["customer"], "$defs": {
		"Address": {"type": "object", "description": "Where to.", "required": ["city"], "additionalProperties": false, "properties": {
			"city": {"type": "string", "description": "in \"\"\"English\"\"\" \\"}, "zip-code": {"type": "string"}}},
		"Node": {"properties": {"children": {"type": "array", "items": {"$ref": "#/$defs/Node"}}, "depth": {"type": "integer", "default": 1}}},
		"Colour": {"enum": ["red", "a\/b", null], "description": "of the box"},
		"Loop": {"type": "array", "items": {"$ref": "#/$defs/Loop"}}},
	"properties": {
		"customer": {"allOf": [{"properties": {"name": {"type": "string"}}, "required": ["name"]}, {"properties": {"home": {"$ref": "#/$defs/Address"}}}]},
		"to": {"anyOf": [{"$ref": "#/$defs/Address"}, {"type": "null"}], "default": null},
		"bill": {"allOf": [{"$ref": "#/$defs/Address"}], "description": "who pays"},
		"tree": {"$ref": "#/$defs/Node"}, "colour": {"$ref": "#/$defs/Colour"}, "loop": {"$ref": "#/$defs/Loop"},
		"version": {"const": 2, "default": 2}, "ratio": {"enum": [0.5, 1.5]},
		"count": {"allOf": [{"type": "number"}, {"type": ["integer", "null"]}], "default": "5"},
		"mode": {"type": "string", "oneOf": [{"const": "x", "description": "fast"}, {"const": "y"}]},
		"tags": {"type": "array", "items": {"type": "string", "description": "one word"}, "default": []},
		"extra": {"type": "object", "additionalProperties": {"type": "number"}, "nullable": true}},
	"if": {"properties": {"mode": {"const": "x"}, "rush": {"const": true}}}}`

func orderRuntime(t *testing.T) *capy.Runtime {
	var tools []capy.Tool
	for _, tool := range []listing{
		{Name: "order", Description: "Orders.", InputSchema: []byte(orderSchema), OutputSchema: []byte(`{"$ref": "#/$defs/R", "$defs": {"R": {"properties": {"id": {"type": "integer"}}}}}`)},
		{Name: "again", InputSchema: []byte(orderSchema)},
		{Name: "marked", OutputSchema: []byte(`{"properties": {"result": {"type": "array", "items": {"type": "integer"}}}, "x-fastmcp-wrap-result": true}`)},
		{Name: "titled", OutputSchema: []byte(`{"properties": {"result": {"type": "string"}}, "title": "titledOutput"}`)},
		{Name: "plain", OutputSchema: []byte(`{"properties": {"result": {"type": "string"}}}`)},
	} {
		tools = append(tools, newFunction(nil, tool, tool.Name).tool())
	}
	runtime, err := capy.New(capy.Config{Tools: tools})
	if err != nil {
		t.Fatal(err)
	}
	return runtime
}

func TestSignaturesAreTrue(t *testing.T) {
	stubs := orderRuntime(t).Stubs()
	for _, want := range []string{
		`def order(customer: Customer, to: Address | None = None, bill: Address | None = None, tree: Node | None = None, ` +
			`colour: Literal["red", "a/b"] | None = None, loop: list[Any] | None = None, version: Literal[2] = 2, ratio: float | None = None, ` +
			`count: int = ..., mode: Literal["x", "y"] | None = None, tags: list[str] = [], extra: dict[str, float] | None = None, ` +
			`rush: Literal[True] | None = None) -> R:`,
		"class Customer(TypedDict):\n    name: str\n    home: NotRequired[Address]\n", "children: NotRequired[list[Node]]", "depth: (default: 1)",
		`Address = TypedDict("Address", {"city": "str", "zip-code": "NotRequired[str]"})` + "\n" + `"""Where to.` + "\ncity: in ",
		"def again(customer: Customer, to: Address |", "-> Any:", "-> list[int]: ...", "titled(**kwargs: Any) -> str", "-> PlainResult",
	} {
		if !strings.Contains(stubs, want) {
			t.Errorf("no %s in\n%s", want, stubs)
		}
	}
	stubtest.Check(t, stubs, "order", strings.Join([]string{
		"Orders.", "bill: who pays", "colour: of the box", `count: (default: "5")`, `mode: "x": fast`, "tags: one word",
	}, "\n    "))
}

func TestCheckKnowsSchemas(t *testing.T) {
	for arguments, want := range map[string]string{
		"count=2.0, version=2.0, ratio=1, to=None, rush=False, other=1, tags=('a',), tree={'children': [{}], 'x': 1}, extra={'a': 1}": "",
		"count=2.5":                        "argument 'count' must be int, not float",
		"count=-2.5":                       "argument 'count' must be int, not float",
		"version=-2":                       "argument 'version' must be Literal[2], not -2",
		"count=-2.0, version=+2, ratio=-1": "",
		"mode='z'":                         `argument 'mode' must be Literal["x", "y"], not "z"`,
		"to={'city': 'a', 'state': 'b'}":   `argument 'to'["state"] is not a known key`,
		"tree={'children': [1]}":           `argument 'tree'["children"][0] must be Node, not int`,
		"color='red'":                      "got an unexpected keyword argument 'color'. Did you mean 'colour'?",
	} {
		findings, err := capy.Check(t.Context(), orderRuntime(t), "", "order({'name': 'n'}, "+arguments+")")
		if err != nil || want == "" && len(findings) > 0 || want != "" && (len(findings) != 1 || findings[0].Message != "order() "+want) {
			t.Errorf("%s: %v %v", arguments, findings, err)
		}
	}
}
