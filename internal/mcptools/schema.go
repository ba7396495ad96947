package mcptools

import (
	"cmp"
	"encoding/json"
	"slices"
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
	Type                 any
	Description          string
	Ref                  string `json:"$ref"`
	Required             []string
	Enum, AnyOf, OneOf   []json.RawMessage
	Items, Default       json.RawMessage
	Properties           json.RawMessage
	AdditionalProperties json.RawMessage
	Defs                 map[string]json.RawMessage `json:"$defs"`
	Definitions          map[string]json.RawMessage
}

// readSchema takes what it can: a schema may be true, or wrong in part, and the server does the checking.
func readSchema(text json.RawMessage) (s schema) {
	_ = json.Unmarshal(text, &s)
	return s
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

type parameter struct {
	// name is Python's, and key the server's.
	name, key               string
	annotation, description string
	// fallback is the default in Python, or empty if the parameter is required.
	fallback   string
	isNullable bool
}

// parameters are a tool's: the required ones first, and otherwise in the schema's order.
type parameters struct {
	named []parameter
	// isOpen is set if other keywords are passed on.
	isOpen bool
}

func parametersOf(text json.RawMessage) parameters {
	root, taken := readSchema(text), map[string]bool{}
	var required, optional []parameter
	members(root.Properties, func(key string, text json.RawMessage) {
		s := readSchema(text)
		types := root.typesOf(text, maxTypeLevels)
		p := parameter{
			name: claim(taken, identifier(key)), key: key, annotation: strings.Join(types, " | "), description: s.Description,
			isNullable: slices.Contains(types, "None"),
		}
		if slices.Contains(root.Required, key) {
			required = append(required, p)
			return
		}
		p.fallback = cmp.Or(literal(s.Default), "None")
		optional = append(optional, p)
	})
	extra := string(root.AdditionalProperties)
	return parameters{append(required, optional...), extra != "false" && (extra != "" || root.Properties == nil)}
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
		name := s.Ref[strings.LastIndexByte(s.Ref, '/')+1:]
		return root.typesOf(slices.Concat(root.Defs[name], root.Definitions[name]), levels-1)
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
	for _, p := range f.parameters.named {
		declared = append(declared, strings.TrimSuffix(p.name+": "+p.annotation+" = "+p.fallback, " = "))
		if p.description != "" {
			doc += "\n" + p.name + ": " + p.description
		}
	}
	if f.parameters.isOpen {
		declared = append(declared, "**kwargs")
	}
	returns := "str"
	if output := readSchema(tool.OutputSchema); output.Type != nil {
		returns = output.annotation(tool.OutputSchema, maxTypeLevels)
	}
	doc = strings.NewReplacer("\n", "\n    ", `"""`, `'''`).Replace(strings.TrimSpace(doc))
	signature := "def " + f.name + "(" + strings.Join(declared, ", ") + ") -> " + returns
	if doc == "" {
		return signature + ": ...\n"
	}
	return signature + ":\n    \"\"\"" + doc + "\"\"\"\n"
}
