package mcptools

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/capy/capy"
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
			`(a: int = None, b: str = None)`, []string{"a", "b", "a b"}, []string{"c"}},
		{`{` + a + `, "allOf": [{` + b + `, "required": ["b"]}]}`, `(a: int = None, *, b: str)`, []string{"b"}, []string{"a"}},
		{`{"oneOf": [{"properties": {"kind": {"const": "x"}, "n": {}}, "required": ["kind", "n"], "additionalProperties": false},
			{"properties": {"kind": {"const": "y"}}, "required": ["kind"], "additionalProperties": false}]}`,
			`(kind: Literal["x"] | Literal["y"], n: Any = None)`, []string{"kind", "kind n"}, []string{"n", "kind z"}},
		{`{"anyOf": [{` + a + `, "additionalProperties": false}, {` + b + `}]}`, `(a: int = None, b: str = None)`, []string{"b z"}, nil},
		{`{"$ref": "#/$defs/a~1b", "$defs": {"a/b": {` + a + `, "required": ["a"], "allOf": [{"$ref": "#/$defs/a~1b"}, {"$ref": "#"}]}}}`,
			`(a: int)`, []string{"a"}, []string{""}},
		{`{"properties": {"c": {"$ref": "#/anyOf/0/properties/a"}}, "anyOf": [{` + a + `}]}`, `(c: int = None, a: int = None)`, nil, nil},
		{`{` + a + `, "if": {"required": ["a"]}, "then": {` + b + `, "required": ["b"]}}`, `(a: int = None, b: str = None)`, []string{""}, nil},
		{`{` + a + `, "patternProperties": {"^x_": {}}, "additionalProperties": false}`,
			`(a: int = None, **kwargs)`, []string{"x_1"}, []string{"y_1"}},
		{`{` + a + `, "patternProperties": {"^(?!y)": {}}, "additionalProperties": false}`, `(a: int = None, **kwargs)`, []string{"x"}, nil},
		{`{` + a + `, "allOf": [{"additionalProperties": {"type": "string"}}]}`, `(a: int = None, **kwargs)`, []string{"A"}, nil},
		{`{` + a + `, "required": ["z"]}`, `(a: int = None, *, z: Any)`, []string{"z"}, []string{"a"}},
		{`{"properties": {"limit": {}, "pageSize": {}}}`, `(limit: Any = None, pageSize: Any = None)`,
			[]string{"colour", "limit limits"}, []string{"limt", "limits", "liimt", "page_size"}},
		{`{"type": "object"}`, `(**kwargs)`, []string{"x"}, nil},
	} {
		f := &function{name: "f", parameters: parametersOf(json.RawMessage(c.schema))}
		if stub := f.stub(listing{}); !strings.HasPrefix(stub, "def f"+c.signature) {
			t.Errorf("%s\ngot  %swant %s", c.schema, stub, c.signature)
		}
		for i, call := range append(c.accepted, c.refused...) {
			var given capy.Arguments
			for key := range strings.FieldsSeq(call) {
				given.Keywords = append(given.Keywords, capy.Item{Key: key, Value: "v"})
			}
			sent, err := f.bind(given)
			if isPassed := err == nil && len(sent) == len(given.Keywords); isPassed != (i < len(c.accepted)) {
				t.Errorf("%s\nf(%s) gave %v, %v", c.schema, call, sent, err)
			}
		}
	}
}
