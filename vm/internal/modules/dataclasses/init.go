package dataclasses

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

var namePostInit = object.Intern("__post_init__")

// initializer is a generated __init__.
type initializer struct {
	*layout
	class *object.Type
	// parameters has the positional ones first.
	parameters []*column
	positional int
	// sources gives the index in parameters of each of all, or -1.
	sources     []int
	hasPostInit bool
}

func newInitializer(l *layout, class *object.Type) *initializer {
	init := &initializer{layout: l, class: class, hasPostInit: !class.Lookup(namePostInit).IsNil()}
	init.sources = slices.Repeat([]int{-1}, len(l.all))
	for _, isKeywordOnly := range [...]object.Value{object.False, object.True} {
		init.positional = len(init.parameters)
		for i, c := range l.all {
			if c.role != classVariable && c.init && c.keywordOnly == isKeywordOnly {
				init.sources[i] = len(init.parameters)
				init.parameters = append(init.parameters, c)
			}
		}
	}
	return init
}

func (init *initializer) checkOrder(t *object.Thread) error {
	for i := 1; i < init.positional; i++ {
		if previous, c := init.parameters[i-1], init.parameters[i]; previous.hasDefault() && !c.hasDefault() {
			return t.TypeErrorf("non-default argument '%s' follows default argument '%s'", c.name, previous.name)
		}
	}
	return nil
}

func (init *initializer) call(t *object.Thread, self object.Value, args []object.Value, keywords []*object.Str) (_ object.Value, err error) {
	if len(keywords) > 0 || len(args) != len(init.parameters) || len(args) != init.positional {
		if args, err = init.bind(t, args, keywords); err != nil {
			return object.Nil, err
		}
	}
	var extras []object.Value
	for i, c := range init.all {
		value := object.Nil
		if source := init.sources[i]; source >= 0 {
			value = args[source].Or(c.fallback)
		} else if c.role == initVariable || init.options[withSlots] {
			value = c.fallback // otherwise the class's attribute serves
		}
		if value.IsNil() && !c.factory.IsNil() {
			value, err = t.Call(c.factory)
		}
		switch {
		case err != nil || value.IsNil():
		case c.role == storedField:
			err = c.stores.Store(t, self, c.name, value, init.options[frozen])
		case c.role == initVariable:
			extras = append(extras, value)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	if init.hasPostInit {
		if _, err := t.CallSpecial(self, namePostInit, extras...); err != nil {
			return object.Nil, err
		}
	}
	return object.None, t.Tick(2 * len(init.all))
}

func (init *initializer) name() string { return init.class.QualifiedName() + ".__init__" }

// bind returns a value for each parameter, Nil where it has a default that applies.
func (init *initializer) bind(t *object.Thread, args []object.Value, keywords []*object.Str) ([]object.Value, error) {
	given := len(args) - len(keywords)
	bound := t.HoldSlots(len(init.parameters))
	clear(bound[copy(bound, args[:min(given, init.positional)]):])
	for i, keyword := range keywords {
		at := -1
		if place := init.places.GetStr(keyword); !place.IsNil() {
			at = init.sources[place.Int64()]
		}
		switch {
		case at < 0:
			return nil, t.UnexpectedKeyword(init.name(), keyword.String(), namesOf(init.parameters))
		case !bound[at].IsNil():
			return nil, t.TypeErrorf("%s() got multiple values for argument '%s'", init.name(), keyword)
		}
		bound[at] = args[given+i]
	}
	if given > init.positional {
		required := columnsWhere(init.parameters[:init.positional], func(c *column) bool { return !c.hasDefault() })
		return nil, t.TooManyPositional(init.name(), len(required)+1, init.positional+1, given+1, len(keywords))
	}
	if err := init.checkGiven(t, "positional", bound, 0, init.positional); err != nil {
		return nil, err
	}
	return bound, init.checkGiven(t, "keyword-only", bound, init.positional, len(bound))
}

func (init *initializer) checkGiven(t *object.Thread, kind string, bound []object.Value, start, end int) error {
	var absent []string
	for i := start; i < end; i++ {
		if c := init.parameters[i]; bound[i].IsNil() && !c.hasDefault() {
			absent = append(absent, c.name.String())
		}
	}
	if absent != nil {
		return t.MissingArguments(init.name(), kind, absent)
	}
	return nil
}

func namesOf(columns []*column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name.String()
	}
	return names
}
