package mcptools

import (
	"bytes"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/capy/capy/internal/signature"
)

const (
	maxSchemaLevels = 100
	// maxTypeLevels bounds how deep one annotation goes. Each record starts afresh, since it is written once.
	maxTypeLevels = 8
)

// schema is the part of JSON Schema that a signature shows.
type schema struct {
	Type                               any
	Title, Description                 string
	Ref                                string `json:"$ref"`
	Required                           []string
	Enum, AllOf, AnyOf, OneOf          []json.RawMessage
	Items, PrefixItems, Default, Const json.RawMessage
	If, Then, Else                     json.RawMessage

	Properties, PatternProperties               json.RawMessage
	AdditionalProperties, UnevaluatedProperties json.RawMessage
	DependentSchemas, Dependencies              json.RawMessage

	// Nullable is OpenAPI's, and WrapsResult is FastMCP's.
	Nullable    bool
	WrapsResult bool `json:"x-fastmcp-wrap-result"`

	text json.RawMessage
}

// readSchema takes what it can: a schema may be true, or wrong in part, and the server does the checking.
func readSchema(text json.RawMessage) *schema {
	s := &schema{text: text}
	_ = json.Unmarshal(text, s)
	return s
}

// kinds returns the names of the types that s lists, or nil.
func (s *schema) kinds() (kinds []string) {
	listed, isList := s.Type.([]any)
	if !isList {
		listed = []any{s.Type}
	}
	for _, kind := range listed {
		if name, ok := kind.(string); ok {
			kinds = append(kinds, name)
		}
	}
	return kinds
}

// isAlias reports whether s says no more of an object than one other schema, to which it refers.
func (s *schema) isAlias() bool {
	isOne := s.Ref != "" && s.AllOf == nil || s.Ref == "" && len(s.AllOf) == 1
	return isOne && s.Properties == nil && s.Required == nil && s.AnyOf == nil && s.OneOf == nil && s.If == nil
}

// document is a root schema, in which references are looked up.
type document struct {
	*schema
	// children holds the members of each part of the document that a reference has led through, by its path.
	children map[string]map[string]json.RawMessage
	// types and records hold what the text of each schema came to.
	types   map[string]*signature.Type
	records map[string]*signature.Record
	// shared is what definitions returns.
	shared string
}

func readDocument(text json.RawMessage) *document {
	return &document{
		schema: readSchema(text), children: map[string]map[string]json.RawMessage{},
		types: map[string]*signature.Type{}, records: map[string]*signature.Record{},
	}
}

// resolve returns the schema that a reference within the document points at, or nil.
func (d *document) resolve(reference string) json.RawMessage {
	target, err := url.Parse(reference)
	if err != nil || reference != "#" && !strings.HasPrefix(target.Fragment, "/") {
		return nil
	}
	text, path := d.text, ""
	for _, step := range strings.Split(target.Fragment, "/")[1:] {
		if d.children[path] == nil {
			d.children[path] = childrenOf(text)
		}
		text = d.children[path][strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		path += "/" + step
	}
	return text
}

// definitions returns the text of all that the document's references can lead to.
func (d *document) definitions() string {
	if whole := d.text; d.shared != "" {
		return d.shared
	} else if bytes.Count(whole, []byte(`"#`)) == bytes.Count(whole, []byte(`"#/$defs/`)) {
		d.shared = "$defs" + string(d.resolve("#/$defs"))
	} else {
		d.shared = string(whole)
	}
	return d.shared
}

// conjuncts returns a schema and those that it takes in by $ref and allOf. A value must meet them all.
func (d *document) conjuncts(text json.RawMessage) []*schema {
	parts, followed := []*schema{readSchema(text)}, map[string]bool{"": true}
	for i := 0; i < min(len(parts), maxSchemaLevels); i++ {
		if reference := parts[i].Ref; !followed[reference] {
			parts, followed[reference] = append(parts, readSchema(d.resolve(reference))), true
		}
		for _, part := range parts[i].AllOf {
			parts = append(parts, readSchema(part))
		}
	}
	return parts
}

// childrenOf returns an object's members, or an array's items by their index.
func childrenOf(text json.RawMessage) map[string]json.RawMessage {
	children := map[string]json.RawMessage{}
	signature.Members(text, func(key string, value json.RawMessage) { children[key] = value })
	var items []json.RawMessage
	if json.Unmarshal(text, &items) == nil {
		for i, item := range items {
			children[strconv.Itoa(i)] = item
		}
	}
	return children
}
