package dataclasses

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules/typing"
	"github.com/capy/capy/vm/internal/object"
)

// options holds the decorator's arguments, in the order of optionParameters.
type options [weakrefSlot + 1]bool

const (
	withInit = iota
	withRepr
	withEq
	withOrder
	unsafeHash
	frozen
	matchArgs
	keywordOnly
	withSlots
	weakrefSlot
)

func optionNames() []string { return strings.Split(strings.TrimSuffix(optionParameters, "="), "=, ") }

func readOptions(t *object.Thread, given []object.Value) (o options, err error) {
	for i := range o {
		if o[i], err = t.Flag(given[i], i <= withEq || i == matchArgs); err != nil {
			break
		}
	}
	return o, err
}

// column is a field as one class uses it. It has a copy of the field's
// settings, since a script can give the same Field to another class.
type column struct {
	field *field
	settings
	loads, stores object.AttrSite
}

func (c *column) load(t *object.Thread, self object.Value) (object.Value, error) {
	if err := t.Tick(2); err != nil {
		return object.Nil, err
	}
	return c.loads.Load(t, self, c.name)
}

// layout is what is known about a dataclass. It is also its __dataclass_params__.
type layout struct {
	object.Header
	options
	// all has every annotated name, and stored the true fields.
	all, stored []*column
	// places maps a name to its index in all.
	places *object.Dict
}

var layoutType = object.NewType("dataclasses._DataclassParams", layoutClass{})

func (*layout) Type() *object.Type { return layoutType }

func (l *layout) Walk(w *object.Walker) {
	w.Bytes(240 * len(l.all))
	object.Visit(w, l.places)
	for _, c := range l.all {
		object.Visit(w, c.field)
		object.Visit(w, c.name)
		c.loads.Walk(w)
		c.stores.Walk(w)
		w.Values([]object.Value{c.fallback, c.factory, c.hash, c.keywordOnly})
	}
}

// ReportsAll makes it an [object.Accountable].
func (*layout) ReportsAll() bool { return true }

type layoutClass struct{}

func (layoutClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	for i, name := range optionNames() {
		b.Getter(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.Bool(object.Self[*layout](self).options[i]), nil
		})
	}
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		parts := optionNames()
		for i, isSet := range object.Self[*layout](self).options {
			parts[i] += "=" + t.Describe(object.Bool(isSet))
		}
		return t.NewStr("_DataclassParams(" + strings.Join(parts, ",") + ")"), nil
	}
}

// layoutOf returns the layout of the nearest dataclass among class and its ancestors, or nil.
func layoutOf(class *object.Type) *layout {
	for _, ancestor := range class.MRO() {
		if l, ok := object.Attached[*layout](ancestor); ok {
			return l
		}
	}
	return nil
}

func newLayout(t *object.Thread, class *object.Type, o options) (*layout, error) {
	l := &layout{options: o, places: t.NewDict()}
	t.New(l)
	if err := l.inherit(t, class); err != nil {
		return nil, err
	}
	if err := l.declare(t, class); err != nil {
		return nil, err
	}
	l.stored = columnsWhere(l.all, func(c *column) bool { return c.role == storedField })
	return l, nil
}

func columnsWhere(columns []*column, keep func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !keep(c) })
}

func (l *layout) add(t *object.Thread, f *field, s settings) error {
	c := &column{field: f, settings: s}
	if place := l.places.GetStr(s.name); !place.IsNil() {
		l.all[place.Int64()] = c
	} else {
		l.places.SetStr(t, s.name, object.Int(len(l.all)))
		l.all = append(l.all, c)
	}
	return t.Reserve(240)
}

func (l *layout) inherit(t *object.Thread, class *object.Type) error {
	var hasFrozen, hasThawed bool
	for _, base := range slices.Backward(class.MRO()[1:]) {
		inherited := layoutOf(base)
		if inherited == nil {
			continue
		}
		hasFrozen, hasThawed = hasFrozen || inherited.options[frozen], hasThawed || !inherited.options[frozen]
		for _, c := range inherited.all {
			if err := l.add(t, c.field, c.settings); err != nil {
				return err
			}
		}
	}
	switch {
	case hasFrozen && !l.options[frozen]:
		return t.TypeErrorf("cannot inherit non-frozen dataclass from a frozen one")
	case hasThawed && l.options[frozen]:
		return t.TypeErrorf("cannot inherit frozen dataclass from a non-frozen one")
	}
	return nil
}

// declare adds the fields of the class's own body.
func (l *layout) declare(t *object.Thread, class *object.Type) error {
	isPastMark := false
	for _, annotation := range class.Annotations() {
		hint, err := typing.Evaluate(t, annotation)
		if err != nil {
			return err
		}
		marker := markerOf(t, annotation, hint)
		if marker == keywordOnlyMark {
			if isPastMark {
				return t.TypeErrorf("'%s' is KW_ONLY, but KW_ONLY has already been specified", annotation.Name)
			}
			isPastMark = true
			continue
		}
		f, err := declaredField(t, class, annotation.Name, hint, roleOf(marker))
		if err == nil {
			err = f.settle(t, isPastMark || l.options[keywordOnly])
		}
		if err == nil {
			err = l.add(t, f, f.settings)
		}
		if err != nil {
			return err
		}
	}
	for name, value := range class.Namespace().All() {
		if value.Is(fieldType) {
			return t.Raisef(object.TypeError, "%r is a field but has no type annotation", name)
		}
	}
	return nil
}

// leadingName matches the name that an annotation starts with, after at most one other and a dot.
var leadingName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:([\pL\pN_]+)\s*\.\s*)?([\pL\pN_]+)`) })

// markerOf returns what tells whether an annotation is ClassVar, InitVar or KW_ONLY. For one that is text, that is
// the global or the member of typing or dataclasses that it starts with.
func markerOf(t *object.Thread, annotation object.Annotation, hint object.Value) object.Value {
	const longestStart = 200
	text := typing.Text(hint)
	if text == "" {
		return hint
	}
	t.Spend(longestStart)
	names := leadingName().FindStringSubmatch(text[:min(len(text), longestStart)])
	if names == nil {
		return hint
	}
	first := interp.GlobalOf(t, annotation.Thunk, t.NewStr(cmp.Or(names[1], names[2])).AsStr())
	module, isModule := first.Object().(*object.Module)
	for _, home := range [...]string{"typing", "dataclasses"} {
		// An annotation that failed to evaluate may have been written among locals, which are out of sight.
		if names[1] != "" && isModule && module.Name() == home || hint.AsStr() == nil && first.IsNil() {
			if member := t.Config.FindModule(home).Shared(t.NewStr(names[2]).AsStr()); !member.IsNil() {
				return member
			}
		}
	}
	if names[1] != "" {
		return hint
	}
	return first.Or(hint)
}

func roleOf(marker object.Value) role {
	switch {
	case typing.IsClassVar(marker):
		return classVariable
	case marker.AsType() == initVarType || marker.Is(initVarType):
		return initVariable
	}
	return storedField
}

// declaredField returns the field of an annotation, and leaves its default in the class.
func declaredField(t *object.Thread, class *object.Type, name *object.Str, hint object.Value, role role) (*field, error) {
	var declared object.Value
	var err error

	if role != classVariable || !name.IsDunder() { // the gate need not judge what is never read
		if declared, err = t.FindAttr(class.Value(), name); err != nil {
			return nil, err
		}
	}
	f, isField := object.As[*field](declared)
	if isField {
		if !f.fallback.IsNil() || !class.Own(name).IsNil() {
			err = t.SetClassAttr(class, name, f.fallback)
		}
	} else if f = plainField(unlessMissing(declared)); !declared.IsNil() && declared.Is(object.MemberType) {
		f.fallback = object.Nil
	}
	t.New(f)
	f.name, f.hint, f.role = name, hint, role
	return f, err
}

// settle checks a declared field, and decides whether it is keyword-only.
func (f *field) settle(t *object.Thread, keywordsByDefault bool) (err error) {
	switch {
	case f.role != storedField && !f.factory.IsNil():
		return t.TypeErrorf("field %s cannot have a default factory", f.name)
	case f.role == classVariable && !f.keywordOnly.IsNil():
		return t.TypeErrorf("field %s is a ClassVar but specifies kw_only", f.name)
	case f.role == classVariable:
		return nil
	case f.role == storedField && !f.fallback.IsNil() && f.fallback.Type().Lookup(nameHash).IsNone():
		return t.Raisef(object.ValueError, "mutable default %r for field %s is not allowed: use default_factory",
			f.fallback.Type().Value(), f.name.Value())
	}
	keywordsByDefault, err = t.Flag(f.keywordOnly, keywordsByDefault)
	f.keywordOnly = object.Bool(keywordsByDefault)
	return err
}
