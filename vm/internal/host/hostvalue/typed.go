package hostvalue

import (
	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

const (
	namedTupleClass = "collections.namedtuple"
	ellipsisClass   = "Ellipsis"
	missingClass    = "dict.__missing__"
)

var nameFields, nameMissing = object.Intern("_fields"), object.Intern("__missing__")

// recipe says how a value of a standard class is made: from its items, from attributes, or from both.
type recipe struct {
	before   string
	hasItems bool
	after    []string
	// isLentOnly is set for what only an operation on a host's object needs as itself.
	isLentOnly bool
}

func recipeFor(class string) (r recipe, ok bool) {
	switch class {
	case "collections.Counter", "collections.OrderedDict":
		r.hasItems = true
	case "collections.defaultdict":
		r.before, r.hasItems = "default_factory", true
	case "collections.deque":
		r.hasItems, r.after = true, []string{"maxlen"}
	case "fractions.Fraction":
		r.after = []string{"numerator", "denominator"}
	case "uuid.UUID":
		r.after = []string{"hex"}
	case "range", "slice":
		r.after = []string{"start", "stop", "step"}
	case "re.Pattern":
		r.after, r.isLentOnly = []string{"pattern", "flags"}, true
	case "zoneinfo.ZoneInfo":
		r.after, r.isLentOnly = []string{"key"}, true
	default:
		return r, false
	}
	return r, true
}

// typed returns the form that keeps a value's class, or nil if it has none.
func (e *Exporter) typed(v object.Value) (any, error) {
	if !e.lends && !sharedBy(e.Thread).KeepTypes {
		return nil, nil
	}
	t, class := e.Thread, ownClassOf(v.Type())
	s, name := t.Steps(), class.DottedName()
	r, hasRecipe := recipeFor(name)
	var parts []object.Value
	switch {
	case v == object.NotImplemented:
		return live.NotImplemented{}, e.count(0)
	case !e.lends && v.AsType() != nil && v.AsType().IsShared():
		return live.Builtin(v.AsType().DottedName()), e.count(0)
	case v == object.Ellipsis:
		name = ellipsisClass
	case e.lends && v.AsDict() != nil && v.Type().Lookup(nameMissing) != class.Lookup(nameMissing):
		items, err := e.container(v.Unwrap())
		return live.Typed{Class: missingClass, Args: []any{items, lend(t, v)}}, err
	case name == "datetime.timezone":
		parts = append(parts, s.CallMethod(v, object.Intern("utcoffset"), object.None))
	case class == object.ByteArrayType && e.lends:
		data, _ := v.AsBuffer()
		parts = append(parts, t.Hold(t.NewBytes(data)))
	case class == object.TupleType && !v.Type().Lookup(nameFields).IsNil():
		name = namedTupleClass
		parts = append(parts, t.Hold(t.NewStr(v.Type().Name())), v.Type().Lookup(nameFields), v.Unwrap())
	case !hasRecipe || r.isLentOnly && !e.lends:
		return nil, nil
	}
	if e.depth >= capability.MaxResultDepth {
		return nil, ErrTooLarge
	}
	typed := live.Typed{Class: name, Args: []any{}}
	add := func(part any, err error) {
		if s.OK(err) {
			typed.Args = append(typed.Args, part)
		}
	}
	if r.before != "" {
		add(e.Export(s.GetAttr(v, object.Intern(r.before))))
	}
	if r.hasItems {
		add(e.collection(v))
	}
	for _, attribute := range r.after {
		parts = append(parts, s.GetAttr(v, object.Intern(attribute)))
	}
	e.depth++
	for _, part := range parts {
		add(e.Export(part))
	}
	e.depth--
	s.OK(e.count(len(name)))
	return typed, s.Err
}

// ownClassOf returns the nearest of a class's ancestors that is capy's own.
func ownClassOf(class *object.Type) *object.Type {
	for _, ancestor := range class.MRO() {
		if ancestor.IsShared() && ancestor != standInType {
			return ancestor
		}
	}
	return object.ObjectType
}

func (in importer) typed(v live.Typed) (object.Value, error) {
	t, class := in.t, live.Builtin(v.Class)
	args, err := in.items(v.Args)
	switch {
	case err != nil:
		return object.Nil, err
	case v.Class == ellipsisClass:
		return object.Ellipsis, nil
	case v.Class != namedTupleClass || len(args) != 3:
		return construct(t, class.Module, class.Name, args...)
	}
	s := t.Steps()
	made := s.CallMethod(s.Keep(construct(t, class.Module, class.Name, args[:2]...)), object.Intern("_make"), args[2])
	return made, s.Err
}
