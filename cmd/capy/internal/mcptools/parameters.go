package mcptools

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

type parameter struct {
	// name is Python's, and key the server's.
	name, key               string
	annotation, description string
	// fallback is the default in Python, or empty if the parameter is required.
	fallback   string
	isNullable bool
}

// extras is what a schema says of the properties that it does not name.
type extras int

const (
	// extrasTolerated is JSON Schema's default. Many such servers ignore what they do not know.
	extrasTolerated extras = iota
	extrasInvited
	extrasForbidden
)

// parameters are a tool's, in the order of its signature.
type parameters struct {
	named  []parameter
	extras extras
	// patterns match the other names that the schema declares.
	patterns []*regexp.Regexp
}

// declarations gathers the properties of a root schema and of the schemas that it is composed of.
type declarations struct {
	root     schema
	keys     []string
	schemas  map[string][]json.RawMessage
	patterns []*regexp.Regexp
	// referred holds what each reference came to, so that it is followed once.
	referred map[string]demands
}

// demands is what one schema asks of the arguments as a whole.
type demands struct {
	required []string
	extras   extras
}

func parametersOf(text json.RawMessage) parameters {
	d := declarations{root: readRoot(text), schemas: map[string][]json.RawMessage{}, referred: map[string]demands{}}
	whole, taken := d.gather(text, maxSchemaLevels), map[string]bool{}
	if len(d.keys) == 0 && d.root.Properties == nil && whole.extras == extrasTolerated {
		whole.extras = extrasInvited
	}
	var own, others []string
	members(d.root.Properties, func(key string, _ json.RawMessage) { own = append(own, key) })
	for _, key := range d.keys {
		if !slices.Contains(own, key) {
			others = append(others, key)
		}
	}
	// The root's own properties come first and go by its own list, so that a branch cannot shift them.
	named := append(d.parameters(own, d.root.Required, taken), d.parameters(others, whole.required, taken)...)
	return parameters{named, whole.extras, d.patterns}
}

// parameters returns those of keys, the required ones first, under names that are not yet taken.
func (d *declarations) parameters(keys, requiredKeys []string, taken map[string]bool) []parameter {
	var required, optional []parameter
	for _, key := range keys {
		p := d.parameter(key)
		if p.name = claim(taken, identifier(key)); slices.Contains(requiredKeys, key) {
			p.fallback = ""
			required = append(required, p)
		} else {
			optional = append(optional, p)
		}
	}
	return append(required, optional...)
}

// gather records the properties that a schema declares for the arguments.
func (d *declarations) gather(text json.RawMessage, levels int) demands {
	if len(text) == 0 || levels == 0 {
		return demands{}
	}
	s := readSchema(text)
	members(s.Properties, d.declare)
	members(s.PatternProperties, func(pattern string, _ json.RawMessage) {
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
			d.referred[s.Ref] = d.gather(d.root.resolve(s.Ref), levels-1)
		}
		own = own.and(d.referred[s.Ref])
	}
	for _, part := range s.AllOf {
		own = own.and(d.gather(part, levels-1))
	}
	own = own.and(d.gatherChoices(s.AnyOf, levels-1)).and(d.gatherChoices(s.OneOf, levels-1))
	for _, conditional := range []json.RawMessage{s.If, s.Then, s.Else} {
		d.gather(conditional, levels-1)
	}
	for _, dependents := range []json.RawMessage{s.DependentSchemas, s.Dependencies} {
		members(dependents, func(_ string, dependent json.RawMessage) { d.gather(dependent, levels-1) })
	}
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
		if common.extras == extrasForbidden || next.extras == extrasInvited {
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

func (s *schema) extras() extras {
	switch cmp.Or(string(s.AdditionalProperties), string(s.UnevaluatedProperties)) {
	case "":
		return extrasTolerated
	case "false":
		return extrasForbidden
	}
	return extrasInvited
}

// declare records a property. One that is only required has no schema.
func (d *declarations) declare(key string, text json.RawMessage) {
	known, isKnown := d.schemas[key]
	if !isKnown {
		d.keys = append(d.keys, key)
	}
	if text != nil {
		known = append(known, text)
	}
	d.schemas[key] = known
}

// parameter merges what the branches say of a property.
func (d *declarations) parameter(key string) parameter {
	var types []string
	p := parameter{key: key}
	for _, text := range d.schemas[key] {
		s := readSchema(text)
		p.description, p.fallback = cmp.Or(p.description, s.Description), cmp.Or(p.fallback, literal(s.Default))
		for _, name := range d.root.typesOf(text, maxTypeLevels) {
			if !slices.Contains(types, name) {
				types = append(types, name)
			}
		}
	}
	p.annotation, p.fallback = cmp.Or(strings.Join(types, " | "), "Any"), cmp.Or(p.fallback, "None")
	p.isNullable = slices.Contains(types, "None")
	return p
}

func (ps *parameters) declaresPatternFor(key string) bool {
	return slices.ContainsFunc(ps.patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(key) })
}

// isSlip reports whether typed looks like a mistyping of name: the same but for case and
// underscores, and in a name of some length for one letter or one swap.
func isSlip(typed, name string) bool {
	const leastLength = 4
	fold := func(text string) string { return strings.ToLower(strings.ReplaceAll(identifier(text), "_", "")) }
	a, b := fold(typed), fold(name)
	if a == b || len(b) < leastLength {
		return a == b && a != ""
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
