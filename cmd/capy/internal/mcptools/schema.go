package mcptools

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/capy/capy/internal/jsontext"
)

const (
	maxSchemaLevels = 100
	// maxTypeLevels bounds how deep an annotation goes, since a schema may refer to itself.
	maxTypeLevels = 4
)

// schema is the part of JSON Schema that a signature shows.
type schema struct {
	Type                      any
	Description               string
	Ref                       string `json:"$ref"`
	Required                  []string
	Enum, AllOf, AnyOf, OneOf []json.RawMessage
	Items, Default, Const     json.RawMessage
	If, Then, Else            json.RawMessage

	Properties, PatternProperties               json.RawMessage
	AdditionalProperties, UnevaluatedProperties json.RawMessage
	DependentSchemas, Dependencies              json.RawMessage

	// document is the text of a root schema, in which references are looked up.
	document json.RawMessage
	// children holds the members of each part of the document that a reference has led through, by its path.
	children map[string]map[string]json.RawMessage
}

// readSchema takes what it can: a schema may be true, or wrong in part, and the server does the checking.
func readSchema(text json.RawMessage) (s schema) {
	_ = json.Unmarshal(text, &s)
	return s
}

func readRoot(text json.RawMessage) schema {
	root := readSchema(text)
	root.document, root.children = text, map[string]map[string]json.RawMessage{}
	return root
}

// resolve returns the schema that a reference within root points at, or nil.
func (root *schema) resolve(reference string) json.RawMessage {
	target, err := url.Parse(reference)
	if err != nil || reference != "#" && !strings.HasPrefix(target.Fragment, "/") {
		return nil
	}
	text, path := root.document, ""
	for _, step := range strings.Split(target.Fragment, "/")[1:] {
		if root.children[path] == nil {
			root.children[path] = childrenOf(text)
		}
		text = root.children[path][strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		path += "/" + step
	}
	return text
}

// childrenOf returns an object's members, or an array's items by their index.
func childrenOf(text json.RawMessage) map[string]json.RawMessage {
	children := map[string]json.RawMessage{}
	members(text, func(key string, value json.RawMessage) { children[key] = value })
	var items []json.RawMessage
	if json.Unmarshal(text, &items) == nil {
		for i, item := range items {
			children[strconv.Itoa(i)] = item
		}
	}
	return children
}

// members calls visit for each of an object's, in order.
func members(object json.RawMessage, visit func(key string, value json.RawMessage)) {
	var s jsontext.Scanner
	s.Reset(object)
	for more := s.Peek() == '{' && s.Open('}'); more; more = s.More('}') {
		key := string(s.Key())
		visit(key, s.Skip(maxSchemaLevels))
	}
}

// literal returns a JSON value as Python writes it.
func literal(text json.RawMessage) string {
	var items []json.RawMessage
	var parts []string
	switch {
	case len(text) == 0:
		return ""
	case text[0] == '{':
		members(text, func(key string, value json.RawMessage) { parts = append(parts, quote(key)+": "+literal(value)) })
		return "{" + strings.Join(parts, ", ") + "}"
	case text[0] == '[' && json.Unmarshal(text, &items) == nil:
		return "[" + literals(items) + "]"
	}
	return cmp.Or(map[string]string{"null": "None", "true": "True", "false": "False"}[string(text)], string(text))
}

func literals(items []json.RawMessage) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = literal(item)
	}
	return strings.Join(parts, ", ")
}

func quote(text string) string { return string(jsontext.AppendString(nil, text)) }

func (root *schema) annotation(text json.RawMessage, levels int) string {
	return strings.Join(root.typesOf(text, levels), " | ")
}

// typesOf returns the Python types that a schema within root allows.
func (root *schema) typesOf(text json.RawMessage, levels int) (types []string) {
	s := readSchema(text)
	switch {
	case levels == 0:
		return []string{"Any"}
	case s.Ref != "":
		return root.typesOf(root.resolve(s.Ref), levels-1)
	case s.Const != nil && string(s.Const) != "null":
		return []string{"Literal[" + literal(s.Const) + "]"}
	case len(s.Enum) > 0:
		return []string{"Literal[" + literals(s.Enum) + "]"}
	}
	for _, choice := range slices.Concat(s.AnyOf, s.OneOf) {
		types = append(types, root.typesOf(choice, levels-1)...)
	}
	if len(types) > 0 {
		return slices.Compact(types)
	}
	kinds, _ := s.Type.([]any)
	if len(kinds) == 0 {
		kinds = []any{s.Type}
	}
	for _, kind := range kinds {
		types = append(types, root.typeOf(kind, &s, levels))
	}
	return types
}

func (root *schema) typeOf(kind any, s *schema, levels int) string {
	switch name, _ := kind.(string); name {
	case "array":
		return "list[" + root.annotation(s.Items, levels-1) + "]"
	case "object":
		var fields []string
		members(s.Properties, func(key string, field json.RawMessage) {
			annotation := root.annotation(field, levels-1)
			if !slices.Contains(s.Required, key) {
				annotation = "NotRequired[" + annotation + "]"
			}
			fields = append(fields, quote(key)+": "+annotation)
		})
		if len(fields) == 0 {
			return "dict"
		}
		return "{" + strings.Join(fields, ", ") + "}"
	default:
		return cmp.Or(map[string]string{"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}[name], "Any")
	}
}

// stub returns the function's signature and docstring.
func (f *function) stub(tool listing) string {
	var declared []string
	doc := strings.TrimSpace(cmp.Or(tool.Description, tool.Title))
	for i, p := range f.parameters.named {
		if i > 0 && p.fallback == "" && f.parameters.named[i-1].fallback != "" {
			declared = append(declared, "*") // only so can Python require a parameter after an optional one
		}
		declared = append(declared, strings.TrimSuffix(p.name+": "+p.annotation+" = "+p.fallback, " = "))
		if p.description != "" {
			doc += "\n" + p.name + ": " + p.description
		}
	}
	for _, pattern := range f.parameters.patterns {
		doc += "\nkwargs: names that match " + cmp.Or(pattern.String(), "the server's pattern")
	}
	if f.parameters.extras == extrasInvited || len(f.parameters.patterns) > 0 {
		declared = append(declared, "**kwargs")
	}
	returns := "str"
	if output := readRoot(tool.OutputSchema); output.Type != nil {
		returns = output.annotation(tool.OutputSchema, maxTypeLevels)
	}
	doc = strings.NewReplacer("\n", "\n    ", `"""`, `'''`).Replace(strings.TrimSpace(doc))
	signature := "def " + f.name + "(" + strings.Join(declared, ", ") + ") -> " + returns
	if doc == "" {
		return signature + ": ...\n"
	}
	return signature + ":\n    \"\"\"" + doc + "\"\"\"\n"
}
