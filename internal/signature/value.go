package signature

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/capy/capy/internal/jsontext"
)

// Value is what is known of a value before anything runs.
type Value struct {
	// Kind is the name of its class, or None. It is empty if nothing is known.
	Kind string
	// Text is a scalar as Python writes it, or empty if only the Kind is known.
	Text string
	// Items are some of those of a collection, or the values of Keys in a dict.
	Keys, Items []Value
}

// WholeFloat is a kind for [Type.Tolerates]: a float such as 1.0, which JSON Schema counts as an integer.
const WholeFloat = "whole float"

// Str returns the value of a string.
func Str(text string) Value { return Value{Kind: "str", Text: strconv.Quote(text)} }

// maxLevels bounds the nesting of JSON that is read.
const maxLevels = 100

// Members calls visit for each member of a JSON object, in order.
func Members(object json.RawMessage, visit func(key string, value json.RawMessage)) {
	var s jsontext.Scanner
	s.Reset(object)
	for more := s.Peek() == '{' && s.Open('}'); more; more = s.More('}') {
		key := string(s.Key())
		visit(key, s.Skip(maxLevels))
	}
}

// FromJSON returns the value of JSON, which may be empty.
func FromJSON(text json.RawMessage) (v Value) {
	var items []json.RawMessage
	var str string
	switch word := strings.TrimSpace(string(text)); {
	case word == "":
	case word == "null":
		return Value{Kind: None, Text: None}
	case word == "true", word == "false":
		return Value{Kind: "bool", Text: strings.ToUpper(word[:1]) + word[1:]}
	case word[0] == '{':
		v.Kind = "dict"
		Members(text, func(key string, item json.RawMessage) {
			v.Keys, v.Items = append(v.Keys, Str(key)), append(v.Items, FromJSON(item))
		})
	case json.Unmarshal(text, &items) == nil:
		v.Kind = "list"
		for _, item := range items {
			v.Items = append(v.Items, FromJSON(item))
		}
	case json.Unmarshal(text, &str) == nil:
		return Str(str)
	case strings.ContainsAny(word, ".eE"):
		return Value{Kind: "float", Text: word}
	default:
		return Value{Kind: "int", Text: word}
	}
	return v
}

// String returns a value that came from JSON as Python writes it.
func (v Value) String() string {
	parts := make([]string, len(v.Items))
	for i, item := range v.Items {
		if parts[i] = item.String(); v.Keys != nil {
			parts[i] = v.Keys[i].String() + ": " + parts[i]
		}
	}
	switch v.Kind {
	case "dict":
		return "{" + strings.Join(parts, ", ") + "}"
	case "list":
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return v.Text
}

func (v Value) isWholeFloat() bool {
	f, err := strconv.ParseFloat(v.Text, 64)
	return v.Kind == "float" && (err != nil || f == math.Trunc(f))
}

// mayEqual reports whether v could be the scalar other.
func (v Value) mayEqual(other Value) bool {
	if v.Kind == "float" && other.Kind == "int" {
		return v.isWholeFloat()
	}
	return v.Kind == other.Kind && (v.Text == "" || v.Text == other.Text)
}

// matcher compares values with types.
type matcher struct {
	// isStrict holds a value to what a stub says, rather than to what the tool takes.
	isStrict bool
	// steps bounds the work, since unions of records that contain each other can take exponential time.
	steps int
}

// mismatch says why v cannot be of type t, starting with the path to the part at fault. It is empty if v may be.
func (m *matcher) mismatch(t *Type, v Value) string {
	const maxSteps = 10_000
	if m.steps++; v.Kind == "" || m.steps > maxSteps {
		return ""
	}
	var partial []string
	for _, choice := range t.Choices() {
		if m.tolerates(choice, v) {
			return ""
		} else if !m.isOfKind(choice, v) {
			continue
		}
		problem := m.partMismatch(choice, v)
		if problem == "" {
			return ""
		}
		partial = append(partial, problem)
	}
	if len(partial) > 0 {
		return slices.MinFunc(partial, func(a, b string) int { return len(a) - len(b) })
	}
	got := v.Kind
	if v.Text != "" && slices.ContainsFunc(t.Choices(), func(t *Type) bool { return t.Name == Literal }) {
		got = v.Text
	}
	return " must be " + t.String() + ", not " + got
}

func (m *matcher) tolerates(t *Type, v Value) bool {
	return t.Name == Any || !m.isStrict && slices.ContainsFunc(t.Tolerates, func(kind string) bool {
		return kind == Any || kind == v.Kind || kind == WholeFloat && v.isWholeFloat()
	})
}

func (m *matcher) isOfKind(t *Type, v Value) bool {
	switch t.Name {
	case Literal:
		return slices.ContainsFunc(t.Values, v.mayEqual) && (!m.isStrict || v.Kind != "float")
	case TypedDict:
		return v.Kind == "dict"
	case "list":
		return v.Kind == "list" || v.Kind == "tuple" || v.Kind == "set"
	case "complex":
		return v.Kind == "complex" || v.Kind == "float" || v.Kind == "int"
	case "float":
		return v.Kind == "float" || v.Kind == "int"
	}
	return t.Name == v.Kind
}

func (m *matcher) partMismatch(t *Type, v Value) string {
	if t.Record != nil {
		return m.fieldMismatch(t.Record, v)
	}
	for i, item := range v.Items {
		if len(t.Of) == 0 {
			break
		} else if problem := m.mismatch(t.Of[len(t.Of)-1], item); problem != "" && v.Kind == "dict" {
			return "[" + v.Keys[i].Text + "]" + problem
		} else if problem != "" {
			return "[" + strconv.Itoa(i) + "]" + problem
		}
	}
	return ""
}

func (m *matcher) fieldMismatch(r *Record, v Value) string {
	given, hasUnknownKeys := map[string]Value{}, false
	for i, key := range v.Keys {
		given[key.Text] = v.Items[i]
		if key.Text == "" { // it may replace any before it
			clear(given)
			hasUnknownKeys = true
		}
	}
	for _, field := range r.Fields {
		key := strconv.Quote(field.Key)
		item, isGiven := given[key]
		if delete(given, key); !isGiven && !field.IsOptional && !hasUnknownKeys {
			return " is missing the required key " + key
		} else if problem := m.argumentMismatch(&field, item); problem != "" {
			return "[" + key + "]" + problem
		}
	}
	for _, key := range v.Keys {
		if _, isOther := given[key.Text]; isOther && (r.IsClosed || m.isStrict) {
			return "[" + key.Text + "] is not a known key"
		}
	}
	return ""
}

func (m *matcher) argumentMismatch(p *Parameter, v Value) string {
	if !m.isStrict && (p.IsUnchecked || p.IsOptional && v.Kind == None) {
		return ""
	}
	return m.mismatch(p.Type, v)
}
