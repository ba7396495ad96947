package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/signature"
)

// maxParameters is what the argument binder can take.
const maxParameters = 64

// style says how a Go function receives a script's arguments.
type style uint8

const (
	separately style = iota // one Go parameter each
	inStruct                // as the fields of its one parameter
	unbound                 // as Arguments
)

type parameter struct {
	bridge.Field
	// spelling is the name, or one that stands for it if Python cannot write that.
	spelling string
	optional bool
	fallback string // JSON, or empty for the zero value
}

// shape is what reflection found out about a Go function.
type shape struct {
	style        style
	takesContext bool
	parameters   []parameter
	// rest is the type of a variadic function's last parameter, and record that of the struct.
	rest, record         reflect.Type
	positionalOnly       bool
	hasValue, hasFailure bool
}

func inspect(kit bridge.Kit, fn reflect.Type, names []string) (s shape, err error) {
	inputs := slices.Collect(fn.Ins())
	if s.takesContext = len(inputs) > 0 && inputs[0] == reflect.TypeFor[context.Context](); s.takesContext {
		inputs = inputs[1:]
	}
	if fn.IsVariadic() {
		s.rest, inputs = inputs[len(inputs)-1], inputs[:len(inputs)-1]
	}
	isSole := len(inputs) == 1 && len(names) == 0 && s.rest == nil
	switch {
	case isSole && inputs[0] == reflect.TypeOf(kit.Arguments(bridge.Arguments{})):
		s.style = unbound
	case isSole && bridge.IsRecord(kit, inputs[0]):
		s.useFields(kit, inputs[0])
	default:
		err = s.useNames(inputs, names)
	}
	s.spellParameters()
	return s, errors.Join(err, s.checkParameters(), s.useResults(fn))
}

func (s *shape) spellParameters() {
	taken := signature.Names{}
	for _, p := range s.parameters {
		taken[p.Name] = true
	}
	for i, p := range s.parameters {
		if s.parameters[i].spelling = p.Name; !signature.IsName(p.Name) {
			s.parameters[i].spelling = taken.Claim(signature.NearestName(p.Name))
		}
	}
}

func (s *shape) useFields(kit bridge.Kit, record reflect.Type) {
	s.style, s.record = inStruct, record
	for _, f := range bridge.Fields(kit, record) {
		s.parameters = append(s.parameters, parameter{Field: f, optional: f.IsOptional()})
	}
}

func (s *shape) useNames(inputs []reflect.Type, names []string) error {
	if s.positionalOnly = len(names) == 0; s.positionalOnly {
		for i := range inputs {
			names = append(names, fmt.Sprint("arg", i+1))
		}
	}
	if len(names) != len(inputs) {
		return fmt.Errorf("the function has %d parameters to name, but Params has %d", len(inputs), len(names))
	}
	for i, text := range names {
		p := parameter{Field: bridge.Field{Type: inputs[i]}}
		p.Name, p.fallback, p.optional = strings.Cut(text, "=")
		s.parameters = append(s.parameters, p)
	}
	return nil
}

func (s *shape) checkParameters() error {
	if len(s.parameters) > maxParameters {
		return fmt.Errorf("the function has more than %d parameters", maxParameters)
	}
	for i, p := range s.parameters {
		switch kind := p.Type.Kind(); {
		case p.Name == "" || strings.ContainsAny(p.Name, ",*/=. \t\n"):
			return fmt.Errorf("%q cannot name a parameter", p.Name)
		case slices.ContainsFunc(s.parameters[:i], func(earlier parameter) bool { return earlier.Name == p.Name }):
			return fmt.Errorf("two parameters are named %s", p.Name)
		case kind == reflect.Chan || kind == reflect.Func || kind == reflect.UnsafePointer:
			return fmt.Errorf("parameter %s: a Go %s has no Python form", p.Name, p.Type)
		case s.rest != nil && i > 0 && s.parameters[i-1].optional && !p.optional:
			return fmt.Errorf("parameter %s must be optional, as the one before it is", p.Name)
		}
		if err := p.setDefault(reflect.New(p.Type).Elem()); err != nil {
			return fmt.Errorf("the default of parameter %s: %w", p.Name, err)
		}
	}
	return nil
}

// setDefault parses the default anew, so that no call sees what another did to it.
func (p *parameter) setDefault(dst reflect.Value) error {
	if p.fallback == "" {
		return nil
	}
	return json.Unmarshal([]byte(p.fallback), dst.Addr().Interface())
}

func (s *shape) useResults(fn reflect.Type) error {
	values := fn.NumOut()
	if s.hasFailure = values > 0 && fn.Out(values-1) == reflect.TypeFor[error](); s.hasFailure {
		values--
	}
	if s.hasValue = values > 0; values > 1 {
		return errors.New("the function may return one value, one error, or both")
	}
	return nil
}

// signature returns the parameters as the argument binder takes them.
func (s *shape) signature() string {
	var parts []string
	seenOptional, keywordOnly := false, false
	for _, p := range s.parameters {
		if p.optional {
			parts, seenOptional = append(parts, p.Name+"="), true
			continue
		}
		if seenOptional && !keywordOnly {
			parts, keywordOnly = append(parts, "*"), true
		}
		parts = append(parts, p.Name)
	}
	if s.positionalOnly {
		parts = append(parts, "/")
	}
	if s.rest != nil {
		parts = append(parts, "*rest")
	}
	return "def " + strings.Join(parts, ", ")
}
