package mcptools

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/capy/capy/internal/signature"
)

// declarations gathers the properties of a schema and of the schemas that it is composed of.
type declarations struct {
	document *document
	// whole is what the schema asks, whichever of its branches is taken.
	whole      demands
	keys       []string
	properties map[string]*property
	patterns   []signature.Pattern
	// referred holds what each reference came to, so that it is followed once.
	referred map[string]demands
	// branches counts the choices and conditions that gather is inside.
	branches int
}

// property holds the schemas that a property must meet, and those that only some branch asks of it.
type property struct{ always, sometimes []json.RawMessage }

// demands is what one schema asks of an object as a whole.
type demands struct {
	required []string
	extras   signature.Extras
}

func (d *document) declarationsOf(text json.RawMessage) *declarations {
	declared := &declarations{document: d, properties: map[string]*property{}, referred: map[string]demands{}}
	declared.whole = declared.gather(text, maxSchemaLevels)
	return declared
}

func (d *declarations) isClosed() bool {
	return d.whole.extras == signature.ExtrasForbidden && len(d.patterns) == 0
}

// parametersOf returns a signature with the parameters of an input schema.
func parametersOf(text json.RawMessage) signature.Function {
	root := readDocument(text)
	d := root.declarationsOf(text)
	f := signature.Function{Extras: d.whole.extras, Patterns: d.patterns}
	if len(d.keys) == 0 && root.Properties == nil && f.Extras == signature.ExtrasTolerated {
		f.Extras = signature.ExtrasInvited
	}
	var own []string
	signature.Members(root.Properties, func(key string, _ json.RawMessage) {
		if !slices.Contains(own, key) {
			own = append(own, key)
		}
	})
	others := slices.DeleteFunc(slices.Clone(d.keys), func(key string) bool { return slices.Contains(own, key) })
	taken := signature.Names{}
	// The root's own properties come first and go by its own list, so that a branch cannot shift them.
	for _, group := range [][2][]string{{own, root.Required}, {others, d.whole.required}} {
		var required, optional []signature.Parameter
		for _, p := range d.parameters(group[0]) {
			if p.Default.Kind == "" {
				p.Default = signature.FromJSON([]byte("null"))
			}
			if p.Name = taken.Claim(signature.NearestName(p.Key)); slices.Contains(group[1], p.Key) {
				required = append(required, p)
			} else {
				optional = append(optional, p)
			}
		}
		f.Parameters = slices.Concat(f.Parameters, required, optional)
	}
	return f
}

// gather records the properties that a schema declares.
func (d *declarations) gather(text json.RawMessage, levels int) demands {
	if len(text) == 0 || levels == 0 {
		return demands{}
	}
	s := readSchema(text)
	signature.Members(s.Properties, d.declare)
	signature.Members(s.PatternProperties, func(pattern string, _ json.RawMessage) {
		matcher, err := regexp.Compile(pattern)
		if err != nil { // Go has no lookaround, so the server must judge
			matcher = regexp.MustCompile("")
		}
		d.patterns = append(d.patterns, matcher)
	})
	own := demands{required: s.Required}
	if s.Ref != "" {
		if _, isKnown := d.referred[s.Ref]; !isKnown {
			d.referred[s.Ref] = demands{} // it may lead back to itself
			d.referred[s.Ref] = d.gather(d.document.resolve(s.Ref), levels-1)
		}
		own = own.and(d.referred[s.Ref])
	}
	for _, part := range s.AllOf {
		own = own.and(d.gather(part, levels-1))
	}
	d.branches++
	own = own.and(d.gatherChoices(s.AnyOf, levels-1)).and(d.gatherChoices(s.OneOf, levels-1))
	for _, conditional := range []json.RawMessage{s.If, s.Then, s.Else} {
		d.gather(conditional, levels-1)
	}
	for _, dependents := range []json.RawMessage{s.DependentSchemas, s.Dependencies} {
		signature.Members(dependents, func(_ string, dependent json.RawMessage) { d.gather(dependent, levels-1) })
	}
	d.branches--
	for _, key := range s.Required {
		d.declare(key, nil)
	}
	return own.and(demands{extras: s.extras()})
}

// gatherChoices returns what holds whichever of the choices is taken.
func (d *declarations) gatherChoices(choices []json.RawMessage, levels int) (common demands) {
	for i, choice := range choices {
		next := d.gather(choice, levels)
		if i == 0 {
			common = next
		}
		common.required = slices.DeleteFunc(slices.Clone(common.required), func(key string) bool { return !slices.Contains(next.required, key) })
		if common.extras == signature.ExtrasForbidden || next.extras == signature.ExtrasInvited {
			common.extras = next.extras
		}
	}
	return common
}

func (a demands) and(b demands) demands {
	required := slices.Concat(a.required, b.required)
	slices.Sort(required)
	return demands{slices.Compact(required), max(a.extras, b.extras)}
}

func (s *schema) extras() signature.Extras {
	switch cmp.Or(string(s.AdditionalProperties), string(s.UnevaluatedProperties)) {
	case "":
		return signature.ExtrasTolerated
	case "false":
		return signature.ExtrasForbidden
	}
	return signature.ExtrasInvited
}

// declare records a property. One that is only required has no schema.
func (d *declarations) declare(key string, text json.RawMessage) {
	if d.properties[key] == nil {
		d.keys, d.properties[key] = append(d.keys, key), &property{}
	}
	if p := d.properties[key]; text != nil && d.branches == 0 {
		p.always = append(p.always, text)
	} else if text != nil {
		p.sometimes = append(p.sometimes, text)
	}
}

// parameters returns the properties of keys, without their Python names.
func (d *declarations) parameters(keys []string) []signature.Parameter {
	parameters := make([]signature.Parameter, len(keys))
	for i, key := range keys {
		p, declared := &parameters[i], d.properties[key]
		p.Key, p.IsOptional = key, !slices.Contains(d.whole.required, key)
		if p.Type = d.document.typeOf(allOf(declared.always), key, maxTypeLevels); p.Type.Name == signature.Any {
			var choices []*signature.Type
			for _, text := range declared.sometimes {
				choices = append(choices, d.document.typeOf(text, key, maxTypeLevels))
			}
			p.Type, p.IsUnchecked = signature.UnionOf(choices...), true // another branch may allow anything
		}
		d.describe(p, slices.Concat(declared.always, declared.sometimes))
	}
	return parameters
}

// allOf returns the schema that joins some.
func allOf(schemas []json.RawMessage) json.RawMessage {
	if len(schemas) == 1 {
		return schemas[0]
	}
	text, _ := json.Marshal(map[string]any{"allOf": schemas}) // each is valid JSON
	return text
}

// describe gives p the first description and default in its schemas. It adds the descriptions of
// choices and of items, but not those of records, which have their own.
func (d *declarations) describe(p *signature.Parameter, schemas []json.RawMessage) {
	var inner []json.RawMessage
	for _, text := range schemas {
		for _, s := range d.document.conjuncts(text) {
			if p.Doc = cmp.Or(p.Doc, s.Description); p.Default.Kind == "" {
				p.Default = signature.FromJSON(s.Default)
			}
			inner = append(slices.Concat(inner, s.AnyOf, s.OneOf), s.Items)
		}
	}
	for _, text := range inner {
		for _, s := range d.document.conjuncts(text) {
			if s.Properties == nil && s.Description != "" && !strings.Contains(p.Doc, s.Description) {
				p.Doc = strings.TrimSpace(p.Doc + " " + labelled(s))
			}
		}
	}
	if r := p.Type.Record; r != nil && r.Doc == p.Doc {
		p.Doc = ""
	}
}

// labelled returns a schema's description, after its value if it has only one.
func labelled(s *schema) string {
	if s.Const != nil {
		return signature.FromJSON(s.Const).String() + ": " + s.Description
	}
	return s.Description
}
