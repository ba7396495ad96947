package mcptools

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/capy/capy/internal/signature"
)

// typeOf returns the Python type that a schema in the document allows. name is for a record that has none.
func (d *document) typeOf(text json.RawMessage, name string, levels int) *signature.Type {
	key := string(text)
	if t := d.types[key]; t != nil {
		return t
	}
	// This stands if the schema leads back to itself with no record on the way.
	d.types[key] = signature.Named(signature.Any)
	if levels == 0 {
		return d.types[key]
	}
	parts := d.conjuncts(text)
	t := d.typeOfAll(parts, name, levels-1)
	if slices.ContainsFunc(parts, func(s *schema) bool { return s.Nullable }) {
		t = signature.UnionOf(t, signature.Named(signature.None))
	}
	d.types[key] = t
	return t
}

// typeOfAll returns the type of the values that meet all the parts.
func (d *document) typeOfAll(parts []*schema, name string, levels int) *signature.Type {
	for _, s := range parts {
		if s.Const != nil {
			return typeOfValues(s.Const)
		} else if len(s.Enum) > 0 {
			return typeOfValues(s.Enum...)
		} else if s.Ref != "" && s.Ref != "#" {
			name = path.Base(s.Ref)
		}
	}
	var choices []*signature.Type
	hasProperties := slices.ContainsFunc(parts, func(s *schema) bool { return s.Properties != nil })
	if i := slices.IndexFunc(parts, func(s *schema) bool { return len(s.AnyOf)+len(s.OneOf) > 0 }); i >= 0 && !hasProperties {
		for _, choice := range slices.Concat(parts[i].AnyOf, parts[i].OneOf) {
			choices = append(choices, d.typeOf(choice, name, levels))
		}
		if t := signature.UnionOf(choices...); t.Name != signature.Any {
			return t
		}
	}
	choices = nil
	for _, kind := range kindsOf(parts, hasProperties) {
		choices = append(choices, d.typeOfKind(kind, parts, name, levels))
	}
	return signature.UnionOf(choices...)
}

// kindsOf returns the types of JSON that all the parts allow, or none if they do not say.
func kindsOf(parts []*schema, hasProperties bool) (kinds []string) {
	for _, s := range parts {
		own := s.kinds()
		if kinds == nil {
			kinds = own
		} else if own != nil {
			kinds = slices.DeleteFunc(slices.Concat(kinds, own), func(kind string) bool { return !allows(kinds, kind) || !allows(own, kind) })
			slices.Sort(kinds)
			kinds = slices.Compact(kinds)
		}
	}
	if kinds == nil && hasProperties {
		return []string{"object"}
	}
	return kinds
}

func allows(kinds []string, kind string) bool {
	return slices.Contains(kinds, kind) || kind == "integer" && slices.Contains(kinds, "number")
}

func (d *document) typeOfKind(kind string, parts []*schema, name string, levels int) *signature.Type {
	switch kind {
	case "string":
		return signature.Named("str")
	case "integer":
		return &signature.Type{Name: "int", Tolerates: []string{signature.WholeFloat}}
	case "number":
		return signature.Named("float")
	case "boolean":
		return signature.Named("bool")
	case "null":
		return signature.Named(signature.None)
	case "array":
		return signature.Named("list", d.typeOf(itemsOf(parts), name+"_item", levels))
	case "object":
		return d.typeOfObject(parts, name, levels)
	}
	return signature.Named(signature.Any)
}

// itemsOf returns the schema of all the items of an array, or nil.
func itemsOf(parts []*schema) json.RawMessage {
	for _, s := range parts {
		if s.Items != nil && s.PrefixItems == nil {
			return s.Items
		}
	}
	return nil
}

// typeOfValues returns a Literal of the values. That cannot hold a float or a collection, whose class stands for it.
func typeOfValues(values ...json.RawMessage) *signature.Type {
	var choices []*signature.Type
	for _, text := range values {
		switch v, anything := signature.FromJSON(text), signature.Named(signature.Any); v.Kind {
		case "list":
			choices = append(choices, signature.Named("list", anything))
		case "dict":
			choices = append(choices, signature.Named("dict", signature.Named("str"), anything))
		case "float", signature.None:
			choices = append(choices, signature.Named(v.Kind))
		default:
			choices = append(choices, &signature.Type{Name: signature.Literal, Values: []signature.Value{v}})
		}
	}
	return signature.UnionOf(choices...)
}

func (d *document) typeOfObject(parts []*schema, name string, levels int) *signature.Type {
	// A reference with only a description beside it is the record that it refers to.
	for len(parts) > 1 && parts[0].isAlias() {
		parts = parts[1:]
	}
	s := parts[0]
	key := string(s.text)
	if r := d.records[key]; r != nil {
		return &signature.Type{Name: signature.TypedDict, Record: r}
	}
	declared := d.declarationsOf(s.text)
	if len(declared.keys) == 0 {
		values := s.AdditionalProperties
		if len(declared.patterns) > 0 {
			values = nil
		}
		return signature.Named("dict", signature.Named("str"), d.typeOf(values, name+"_value", levels))
	}
	r := &signature.Record{Identity: key, Name: cmp.Or(s.Title, name), Doc: s.Description, IsClosed: declared.isClosed()}
	if strings.Contains(key, `"$ref"`) { // the same text may mean something else in another document
		r.Identity = [2]string{key, d.definitions()}
	}
	// What was being worked out may now come back to this record, and get further than Any.
	d.records[key], d.types = r, map[string]*signature.Type{}
	r.Fields = declared.parameters(declared.keys)
	return &signature.Type{Name: signature.TypedDict, Record: r}
}
