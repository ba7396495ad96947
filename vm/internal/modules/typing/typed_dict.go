package typing

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

var (
	typedDictMeta = object.NewType("typing._TypedDictMeta", typedDictMetaClass{}, object.TypeType)
	typedDictBase = object.NewOpaqueType("typing.TypedDict").WithMetaclass(typedDictMeta)

	nameTotal = object.Intern("__total__")
)

// totality maps each key of a TypedDict to the total of the class that declared it.
type totality struct {
	object.Header
	totals *object.Dict
}

func (*totality) Type() *object.Type { return object.ObjectType }

type typedDictMetaClass struct{}

func (typedDictMetaClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.PlainNew("def name, bases, ns, total=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		name, bases, namespace, err := classParts(t, a)
		if err != nil {
			return object.Nil, err
		}
		return newTypedDict(t, name, bases, namespace, checkedAnnotations(t, namespace), a[3])
	})
	b.Call = func(t *object.Thread, _ object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
		return t.Construct(object.DictType, args, keywords)
	}
	for _, method := range []string{"__instancecheck__", "__subclasscheck__"} {
		refuse(b, method, "TypedDict does not support instance and class checks")
	}
	b.Getter("__required_keys__", keysWhere(func(isRequired, _ bool) bool { return isRequired }))
	b.Getter("__optional_keys__", keysWhere(func(isRequired, _ bool) bool { return !isRequired }))
	b.Getter("__readonly_keys__", keysWhere(func(_, isReadOnly bool) bool { return isReadOnly }))
	b.Getter("__mutable_keys__", keysWhere(func(_, isReadOnly bool) bool { return !isReadOnly }))
}

func callTypedDict(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	name, err := t.StrArg(a[0], "type.__new__() argument 1")
	if err != nil {
		return object.Nil, err
	}
	fields, err := givenFields(t, "TypedDict", a[0], a[1])
	if err != nil {
		return object.Nil, err
	}
	annotations, err := annotationsOf(t, fields)
	if err != nil {
		return object.Nil, err
	}
	class, err := newTypedDict(t, name, nil, t.NewDict(), annotations, a[2])
	if err != nil {
		return object.Nil, err
	}
	return class, recordFactory(t, class.AsType(), "TypedDict")
}

func newTypedDict(t *object.Thread, name *object.Str, bases []object.Value, namespace *object.Dict,
	own []object.Annotation, total object.Value,
) (object.Value, error) {
	isTotal, err := t.Flag(total, true)
	if err != nil {
		return object.Nil, err
	}
	keys := mergedKeys{places: t.NewDict(), totals: t.NewDict()}
	realBases := []object.Value{object.DictType.Value()}
	for _, base := range bases {
		if base.AsType() != genericType && !base.Is(typedDictMeta) {
			return object.Nil, t.TypeErrorf("cannot inherit from both a TypedDict type and a non-TypedDict base class")
		}
		if base.AsType().IsSubtype(genericType) {
			realBases = []object.Value{genericType.Value(), object.DictType.Value()}
		}
		if inherited, ok := object.Attached[*totality](base.AsType()); ok {
			if err := keys.add(t, base.AsType().Annotations(), inherited.totals.GetStr); err != nil {
				return object.Nil, err
			}
		}
	}
	if err := keys.checkOverrides(t, own); err != nil {
		return object.Nil, err
	}
	if err := keys.add(t, own, func(*object.Str) object.Value { return object.Bool(isTotal) }); err != nil {
		return object.Nil, err
	}
	namespace.SetStr(t, nameTotal, total.Or(object.True))
	writesBases := namespace.GetStr(nameOrigBases).IsNil()
	class, err := t.MakeClass(typedDictMeta, name, realBases, namespace, nil)
	if err != nil {
		return object.Nil, err
	}
	class.SetAnnotations(keys.annotations)
	object.Attach(class, &totality{totals: keys.totals})
	if writesBases { // the real bases are not those that were written
		return class.Value(), t.SetClassAttr(class, nameOrigBases, t.NewTuple(bases...))
	}
	return class.Value(), nil
}

// mergedKeys gathers the keys of a TypedDict and of its bases.
type mergedKeys struct {
	annotations    []object.Annotation
	places, totals *object.Dict
}

func (m *mergedKeys) add(t *object.Thread, annotations []object.Annotation, total func(*object.Str) object.Value) error {
	for _, annotation := range annotations {
		m.totals.SetStr(t, annotation.Name, total(annotation.Name).Or(object.True))
		if place := m.places.GetStr(annotation.Name); !place.IsNil() {
			m.annotations[place.Int64()] = annotation
			continue
		}
		m.places.SetStr(t, annotation.Name, object.Int(len(m.annotations)))
		m.annotations = append(m.annotations, annotation)
	}
	return t.Reserve(48 * len(annotations))
}

// checkOverrides refuses to make an inherited key read-only.
func (m *mergedKeys) checkOverrides(t *object.Thread, annotations []object.Annotation) error {
	isReadOnly := func(annotation object.Annotation) (bool, error) {
		hint, err := Evaluate(t, annotation)
		return slices.Contains(qualifiers(hint), readOnly), err
	}
	for _, annotation := range annotations {
		place := m.places.GetStr(annotation.Name)
		if place.IsNil() {
			continue
		}
		is, err := isReadOnly(annotation)
		if is && err == nil {
			if is, err = isReadOnly(m.annotations[place.Int64()]); !is && err == nil {
				err = t.Raisef(object.TypeError, "Cannot override mutable key %r with read-only key", annotation.Name.Value())
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// keysWhere is an attribute that lists some keys. It evaluates the annotations
// only when it is read, as few programs do.
func keysWhere(test func(isRequired, isReadOnly bool) bool) object.UnaryFunc {
	return func(t *object.Thread, self object.Value) (object.Value, error) {
		record, ok := object.Attached[*totality](self.AsType())
		if !ok {
			return object.Nil, nil
		}
		keys := t.NewFrozenSet()
		for _, annotation := range self.AsType().Annotations() {
			hint, err := Evaluate(t, annotation)
			if err != nil {
				return object.Nil, err
			}
			marks := qualifiers(hint)
			isRequired := slices.Contains(marks, required) ||
				!slices.Contains(marks, notRequired) && record.totals.GetStr(annotation.Name) == object.True
			if test(isRequired, slices.Contains(marks, readOnly)) {
				if err := keys.Add(t, annotation.Name.Value()); err != nil {
					return object.Nil, err
				}
			}
		}
		return keys.Value(), nil
	}
}

// qualifiers returns the outer forms of a hint that only say something about the type inside.
func qualifiers(hint object.Value) (forms []*form) {
	const most = 16
	for f := formOf(hint); isQualifier(f) && len(forms) < most; f = formOf(hint) {
		forms, hint = append(forms, f), object.Self[*alias](hint).args.At(0)
	}
	return forms
}

func isQualifier(f *form) bool {
	return f == annotated || f == required || f == notRequired || f == readOnly
}
