package templatelib

import "github.com/capy/capy/vm/internal/object"

var templateType = object.NewType("string.templatelib.Template", templateClass{})

// template has one more string than it has interpolations.
type template struct {
	object.Header
	strings, interpolations *object.Tuple
}

func (*template) Type() *object.Type { return templateType }

type templateClass struct{}

func (templateClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	b.Generic()
	b.New("*args", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return newTemplate(t, a)
	})
	b.Getter("strings", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[*template](self).strings.Value(), nil
	})
	b.Getter("interpolations", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[*template](self).interpolations.Value(), nil
	})
	b.Getter("values", templateValues)
	b.Concat = concatTemplates
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		tm := object.Self[*template](self)
		return t.Sprintf("Template(strings=%r, interpolations=%r)", tm.strings.Value(), tm.interpolations.Value())
	}
	b.Iter = func(t *object.Thread, self object.Value) (object.Value, error) {
		parts := t.NewList()
		if err := object.Self[*template](self).appendParts(t, parts); err != nil {
			return object.Nil, err
		}
		return t.Iter(parts.Value())
	}
}

// newTemplate joins adjacent strings, and puts an empty one between adjacent interpolations.
func newTemplate(t *object.Thread, parts []object.Value) (object.Value, error) {
	empty := t.NewStr("")
	strings, interpolations := t.NewList(empty), t.NewList()
	for _, part := range parts {
		var err error
		switch last := &strings.Items[len(strings.Items)-1]; {
		case part.AsStr() != nil:
			*last, err = t.ConcatStr(last.AsStr(), part.AsStr())
		case !part.Is(interpolationType):
			err = t.TypeErrorf("Template.__new__ *args need to be of type 'str' or 'Interpolation', got %s", part.TypeName())
		default:
			if err = interpolations.Append(t, part); err == nil {
				err = strings.Append(t, empty)
			}
		}
		if err == nil {
			err = t.Tick(4)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return t.New(&template{
		strings:        t.NewTuple(strings.Items...).ExactTuple(),
		interpolations: t.NewTuple(interpolations.Items...).ExactTuple(),
	}), nil
}

// appendParts adds the interpolations and the strings that are not empty, in order.
func (tm *template) appendParts(t *object.Thread, parts *object.List) error {
	if err := parts.Grow(t, 2*tm.strings.Len()); err != nil {
		return err
	}
	for i, text := range tm.strings.Items() {
		if s := text.AsStr(); s == nil || s.Len() > 0 {
			parts.Items = append(parts.Items, text)
		}
		if i < tm.interpolations.Len() {
			parts.Items = append(parts.Items, tm.interpolations.At(i))
		}
	}
	return t.Tick(tm.strings.Len())
}

func templateValues(t *object.Thread, self object.Value) (object.Value, error) {
	values := t.NewList(object.Self[*template](self).interpolations.Items()...)
	for i, item := range values.Items {
		if part, ok := object.As[*interpolation](item); ok {
			values.Items[i] = part.parts[0]
		}
	}
	return t.NewTuple(values.Items...), nil
}

func concatTemplates(t *object.Thread, a, b object.Value) (object.Value, error) {
	parts := t.NewList()
	for _, operand := range []object.Value{a, b} {
		tm, ok := object.As[*template](operand)
		if !ok {
			return object.Nil, t.TypeErrorf(`can only concatenate string.templatelib.Template (not "%s") to string.templatelib.Template`,
				operand.TypeName())
		}
		if err := tm.appendParts(t, parts); err != nil {
			return object.Nil, err
		}
	}
	return newTemplate(t, parts.Items)
}
