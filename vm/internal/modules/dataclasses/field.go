package dataclasses

import "github.com/capy/capy/vm/internal/object"

var (
	fieldType   = object.NewType("dataclasses.Field", fieldClass{})
	initVarType = object.NewType("dataclasses.InitVar", initVarClass{})

	missing         = object.NewSingleton(object.NewOpaqueType("dataclasses._MISSING_TYPE"))
	keywordOnlyMark = object.NewSingleton(object.NewOpaqueType("dataclasses._KW_ONLY_TYPE"))

	nameSetName = object.Intern("__set_name__")
)

// role says what an annotation declares.
type role uint8

const (
	undeclared role = iota
	storedField
	classVariable
	initVariable
)

func (r role) String() string {
	return [...]string{"None", "_FIELD", "_FIELD_CLASSVAR", "_FIELD_INITVAR"}[r]
}

// field is a Field.
type field struct {
	object.Header
	settings
	hint, metadata, doc object.Value
}

// settings is what the generated methods need of a field. Nil stands for MISSING.
type settings struct {
	name                                 *object.Str
	role                                 role
	init, repr, compare                  bool
	fallback, factory, hash, keywordOnly object.Value
}

func plainField(fallback object.Value) *field {
	return &field{settings: settings{fallback: fallback, init: true, repr: true, compare: true, hash: object.None}}
}

func unlessMissing(v object.Value) object.Value {
	if v == missing {
		return object.Nil
	}
	return v
}

func newField(t *object.Thread, _ object.Value, a []object.Value) (_ object.Value, err error) {
	f := plainField(unlessMissing(a[0]))
	f.factory, f.keywordOnly, f.doc = unlessMissing(a[1]), unlessMissing(a[7]), a[8]
	if !f.fallback.IsNil() && !f.factory.IsNil() {
		return object.Nil, t.ValueErrorf("cannot specify both default and default_factory")
	}
	for i, flag := range [...]*bool{2: &f.init, 3: &f.repr, 5: &f.compare} {
		if flag != nil {
			if *flag, err = t.Flag(a[i], true); err != nil {
				return object.Nil, err
			}
		}
	}
	if !a[4].IsAbsent() {
		isHashed, err := t.Truth(a[4])
		if f.hash = object.Bool(isHashed); err != nil {
			return object.Nil, err
		}
	}
	if !a[6].IsAbsent() {
		f.metadata, err = t.Construct(object.MappingProxyType, a[6:7], nil)
	}
	return t.New(f), err
}

func (*field) Type() *object.Type { return fieldType }

func (s *settings) hasDefault() bool { return !s.fallback.IsNil() || !s.factory.IsNil() }

var fieldAttributes = [...]string{"name", "type", "default", "default_factory", "init", "repr", "hash", "compare", "metadata", "kw_only", "doc"}

// attributes returns the values of fieldAttributes.
func (f *field) attributes(t *object.Thread) [len(fieldAttributes)]object.Value {
	name := object.None
	if f.name != nil {
		name = f.name.Value()
	}
	if f.metadata.IsNil() {
		f.metadata = t.NewMappingProxy(t.NewDict().Value())
	}
	return [...]object.Value{
		name, f.hint.Or(object.None), f.fallback.Or(missing), f.factory.Or(missing), object.Bool(f.init), object.Bool(f.repr),
		f.hash, object.Bool(f.compare), f.metadata, f.keywordOnly.Or(missing), f.doc.Or(object.None),
	}
}

// set changes one of fieldAttributes. The methods of a class that has the field already stay as they are.
func (f *field) set(t *object.Thread, attribute string, v object.Value) (err error) {
	if v.IsNil() || attribute == "name" && v.AsStr() == nil && !v.IsNone() {
		return t.Unsupported("deleting an attribute of a Field, or giving it a name that is not a str,")
	}
	switch attribute {
	case "name":
		f.name = v.AsStr()
	case "type":
		f.hint = v
	case "default":
		f.fallback = unlessMissing(v)
	case "default_factory":
		f.factory = unlessMissing(v)
	case "init":
		f.init, err = t.Truth(v)
	case "repr":
		f.repr, err = t.Truth(v)
	case "compare":
		f.compare, err = t.Truth(v)
	case "hash":
		f.hash = v
	case "metadata":
		f.metadata = v
	case "kw_only":
		f.keywordOnly = unlessMissing(v)
	default:
		f.doc = v
	}
	return err
}

type fieldClass struct{}

func (fieldClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Generic()
	b.New("def default, default_factory, init, repr, hash, compare, metadata, kw_only, doc", newField)
	for i, name := range fieldAttributes {
		b.Property(name, func(t *object.Thread, self object.Value) (object.Value, error) {
			return object.Self[*field](self).attributes(t)[i], nil
		}, func(t *object.Thread, self, value object.Value) error {
			return object.Self[*field](self).set(t, name, value)
		})
	}
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		if !t.EnterRepr(self) {
			return t.NewStr("..."), nil
		}
		defer t.LeaveRepr(self)
		f, text := object.Self[*field](self), t.NewBuilder()
		text.Add("Field(")
		for i, value := range f.attributes(t) {
			text.Add(fieldAttributes[i] + "=")
			if err := text.AddRepr(value); err != nil {
				return object.Nil, err
			}
			text.AddByte(',')
		}
		text.Add("_field_type=" + f.role.String() + ")")
		return text.Str()
	}
	b.Method("__set_name__", "def owner, name", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		_, err := t.CallSpecial(object.Self[*field](self).fallback.Or(object.None), nameSetName, a...)
		return object.None, err
	})
}

type initVar struct {
	object.Header
	hint object.Value
}

func (*initVar) Type() *object.Type { return initVarType }

type initVarClass struct{}

func (initVarClass) Define(b *object.TypeBuilder) {
	create := func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return t.New(&initVar{hint: a[0]}), nil
	}
	b.BareName()
	b.New("def type", create)
	b.ClassMethod("__class_getitem__", "def type", create)
	b.Getter("type", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[*initVar](self).hint, nil
	})
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		hint := object.Self[*initVar](self).hint
		if class := hint.AsType(); class != nil {
			return t.Sprintf("dataclasses.InitVar[%s]", class.Name())
		}
		return t.Sprintf("dataclasses.InitVar[%r]", hint)
	}
}
