package typing

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// form is a special form, such as Optional or ClassVar. All are shared.
type form struct {
	object.Header
	name  string
	takes subscript
}

// subscript says what a form takes in brackets.
type subscript uint8

const (
	noArguments subscript = iota
	oneType
	// qualified is oneType that may be another qualifier, as in ClassVar[Final[int]].
	qualified
	ownRule
)

var (
	formType = object.NewType("typing._SpecialForm", formClass{})

	annotated   = newForm("Annotated", ownRule)
	classVar    = newForm("ClassVar", qualified)
	concatenate = newForm("Concatenate", ownRule)
	final       = newForm("Final", qualified)
	literal     = newForm("Literal", ownRule)
	notRequired = newForm("NotRequired", oneType)
	optional    = newForm("Optional", ownRule)
	readOnly    = newForm("ReadOnly", oneType)
	required    = newForm("Required", oneType)
	unpack      = newForm("Unpack", oneType)
)

func newForm(name string, takes subscript) *form { return &form{name: name, takes: takes} }

func defineForms(b *object.ModuleBuilder) {
	for _, f := range []*form{
		annotated, classVar, concatenate, final, literal, notRequired, optional, readOnly, required, unpack,
		newForm("TypeGuard", oneType), newForm("TypeIs", oneType), newForm("LiteralString", noArguments),
		newForm("Never", noArguments), newForm("NoReturn", noArguments), newForm("Self", noArguments), newForm("TypeAlias", noArguments),
	} {
		b.Const(f.name, object.Ref(f))
	}
}

func (*form) Type() *object.Type { return formType }

// formOf returns the form that v is a subscription of, or nil.
func formOf(v object.Value) *form {
	if a, ok := v.Object().(*alias); ok {
		f, _ := a.head.Object().(*form)
		return f
	}
	return nil
}

// IsClassVar reports whether an annotation is ClassVar, with or without a type.
func IsClassVar(annotation object.Value) bool {
	return annotation == object.Ref(classVar) || formOf(annotation) == classVar
}

type formClass struct{}

func (formClass) Define(b *object.TypeBuilder) {
	b.CopiesAsItself()
	defineSpecial(b)
	b.Binary(object.OpOr, object.JoinTypes)
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.NewStr("typing." + object.Self[*form](self).name), nil
	}
	b.GetItem = func(t *object.Thread, self, item object.Value) (object.Value, error) {
		return object.Self[*form](self).subscribe(t, item)
	}
	b.Const("__iter__", object.None)
	for _, name := range []string{"__name__", "__qualname__"} {
		getter(b, name, func(f *form) object.Value { return object.Intern(f.name).Value() })
	}
	refuse(b, "__call__", "Cannot instantiate %r")
	refuse(b, "__mro_entries__", "Cannot subclass %r")
	refuse(b, "__instancecheck__", "%r cannot be used with isinstance()")
	refuse(b, "__subclasscheck__", "%r cannot be used with issubclass()")
}

func (f *form) subscribe(t *object.Thread, item object.Value) (_ object.Value, err error) {
	switch {
	case f.takes == noArguments:
		return object.Nil, t.TypeErrorf("typing.%s is not subscriptable", f.name)
	case f == literal:
		return newLiteral(t, object.SubscriptItems(item))
	case f == annotated:
		return newAnnotated(t, object.SubscriptItems(item))
	case f == concatenate:
		return newConcatenate(t, object.SubscriptItems(item))
	case f == optional:
		if item, err = checkType(t, item, "typing.Optional requires a single type."); err != nil {
			return object.Nil, err
		}
		return t.NewUnion(item, object.None)
	case f.takes == qualified && (formOf(item) != nil || item == object.Ref(final) || item == object.Ref(classVar)):
	default:
		article := ""
		if f == required || f == notRequired || f == readOnly {
			article = "a "
		}
		if item, err = checkType(t, item, "typing."+f.name+" accepts only "+article+"single type."); err != nil {
			return object.Nil, err
		}
	}
	return newAlias(t, object.Ref(f), item), nil
}

func newLiteral(t *object.Thread, items []object.Value) (object.Value, error) {
	values := t.NewList()
	for _, item := range items {
		parts := []object.Value{item}
		if formOf(item) == literal {
			parts = object.Self[*alias](item).args.Items()
		}
		for _, part := range parts {
			found, err := hasLiteral(t, values.Items, part)
			if err == nil && !found {
				err = values.Append(t, part)
			}
			if err != nil {
				return object.Nil, err
			}
		}
	}
	return newAlias(t, object.Ref(literal), values.Items...), nil
}

// hasLiteral tells 0 from False, as == does not.
func hasLiteral(t *object.Thread, values []object.Value, wanted object.Value) (bool, error) {
	for _, value := range values {
		if value.Type() == wanted.Type() {
			if same, err := t.Equal(value, wanted); same || err != nil {
				return same, err
			}
		}
	}
	return false, t.Tick(len(values))
}

func newAnnotated(t *object.Thread, items []object.Value) (_ object.Value, err error) {
	if len(items) < 2 {
		return object.Nil, complain(t, "Annotated[...] should be used with at least two arguments (a type and an annotation).")
	}
	subject, metadata := items[0], items[1:]
	if form, ok := object.As[object.TypeForm](subject); ok && form.IsUnpacked() {
		return object.Nil, complain(t, "Annotated[...] should not be used with an unpacked TypeVarTuple")
	}
	if formOf(subject) == annotated {
		inner := object.Self[*alias](subject)
		subject, metadata = inner.args.At(0), slices.Concat(inner.metadata.Items(), metadata)
	} else if subject, err = t.CheckTypeArgument(subject); err != nil {
		return object.Nil, err
	}
	made := newAlias(t, object.Ref(annotated), subject)
	object.Self[*alias](made).metadata = t.NewTuple(metadata...).ExactTuple()
	return made, nil
}

func newConcatenate(t *object.Thread, items []object.Value) (object.Value, error) {
	if len(items) == 0 {
		return object.Nil, complain(t, "Cannot take a Concatenate of no types.")
	}
	if last := items[len(items)-1]; last != object.Ellipsis && !last.IsTypeVariable(object.ParameterList) {
		return object.Nil, complain(t, "The last parameter to Concatenate should be a ParamSpec variable or ellipsis.")
	}
	args, err := checkTypes(t, items, "Concatenate[arg, ...]: each arg must be a type.")
	if err != nil {
		return object.Nil, err
	}
	return t.New(&alias{head: object.Ref(concatenate), args: args}), nil
}

var (
	anyMeta = object.NewType("typing._AnyMeta", anyMetaClass{}, object.TypeType)
	anyType = object.NewType("typing.Any", anyClass{}).WithMetaclass(anyMeta)
)

// Any returns typing.Any.
func Any() object.Value { return anyType.Value() }

type anyMetaClass struct{}

func (anyMetaClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		if self.AsType() == anyType {
			return t.NewStr("typing.Any"), nil
		}
		return object.TypeType.Slots().Repr(t, self)
	}
	b.Call = func(t *object.Thread, self object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
		if self.AsType() == anyType {
			return object.Nil, t.TypeErrorf("Any cannot be instantiated")
		}
		return t.Construct(self.AsType(), args, keywords)
	}
	b.Method("__instancecheck__", "def obj", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if self.AsType() == anyType {
			return object.Nil, t.TypeErrorf("typing.Any cannot be used with isinstance()")
		}
		return object.Bool(a[0].Is(self.AsType())), nil
	})
}

type anyClass struct{}

func (anyClass) Define(b *object.TypeBuilder) { b.WrittenInPython() }
