package typing

import (
	"math"
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// alias is anything of this module's that has been subscripted.
type alias struct {
	object.Header
	// head is what stood before the brackets: a form, a classAlias or a generic class.
	head object.Value
	args *object.Tuple
	// metadata follows the one argument of Annotated.
	metadata *object.Tuple
}

var aliasType = object.NewType("typing._GenericAlias", aliasClass{})

func newAlias(t *object.Thread, head object.Value, args ...object.Value) object.Value {
	return t.New(&alias{head: head, args: t.NewTuple(args...).ExactTuple()})
}

func (*alias) Type() *object.Type { return aliasType }

func (a *alias) TypeArguments() []object.Value { return a.args.Items() }

func (a *alias) WithTypeArguments(t *object.Thread, args []object.Value) (object.Value, error) {
	switch last := len(args) - 1; {
	case declaresParameters(object.Ref(a)):
		return object.Nil, t.Raisef(object.TypeError, "Cannot subscript already-subscripted %r", object.Ref(a))
	case a.metadata != nil:
		return newAnnotated(t, slices.Concat(args, a.metadata.Items()))
	case last != 0 && a.takesOneType():
		return object.Nil, t.Raisef(object.TypeError, "%r accepts only a single type", a.head)
	case a.isCallable():
		args = t.SpliceParameterLists(args)
	case a.IsConcatenation() && last >= 0:
		if rest, isList := args[last].ExactItems(); isList {
			return t.NewTuple(slices.Concat(args[:last], rest)...), nil
		}
		if formOf(args[last]) == concatenate {
			args = slices.Concat(args[:last], object.Self[*alias](args[last]).args.Items())
		}
	}
	return newAlias(t, a.head, args...), nil
}

func (a *alias) IsUnpacked() bool { return a.head == object.Ref(unpack) }

// IsConcatenation tells the object model that a can stand for a list of parameters.
func (a *alias) IsConcatenation() bool { return a.head == object.Ref(concatenate) }

func (a *alias) takesOneType() bool {
	f, ok := a.head.Object().(*form)
	return ok && f.takes != ownRule
}

func (a *alias) isCallable() bool {
	c, ok := a.head.Object().(*classAlias)
	return ok && c.name == "Callable"
}

// subject is what calls, attributes and subclasses of the alias go to.
func (a *alias) subject() object.Value {
	if a.metadata != nil {
		return a.args.At(0)
	}
	return a.head
}

type aliasClass struct{}

func (aliasClass) Define(b *object.TypeBuilder) {
	defineStandIn(b, func(self object.Value) object.Value { return object.Self[*alias](self).subject() })
	b.DefineTypeForm()
	b.DefineEquality(aliasEqual)
	b.Hash, b.Repr, b.Iter = aliasHash, aliasRepr, iterateUnpacked
	b.GetAttribute = func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		if class := object.Self[*alias](self).head.AsType(); class != nil && name.Equal(nameModule) { // a getter would replace the class's own
			return t.NewStr(class.ModuleName()), nil
		}
		return object.GenericGetAttr(t, self, name)
	}
	getter(b, "__args__", func(a *alias) object.Value { return a.args.Value() })
	getter(b, "__metadata__", func(a *alias) object.Value {
		if a.metadata == nil {
			return object.Nil
		}
		return a.metadata.Value()
	})
	b.Getter("__origin__", func(t *object.Thread, self object.Value) (object.Value, error) {
		return resolve(t, object.Self[*alias](self).subject())
	})
	for _, method := range []string{"__instancecheck__", "__subclasscheck__"} {
		refuse(b, method, "Subscripted generics cannot be used with class and instance checks")
	}
}

func iterateUnpacked(t *object.Thread, self object.Value) (object.Value, error) {
	if a, ok := self.Object().(*alias); ok && (a.isCallable() || a.metadata != nil) {
		return object.Nil, t.TypeErrorf("'%s' object is not iterable", self.TypeName())
	}
	return t.Iter(t.NewTuple(newAlias(t, object.Ref(unpack), self)))
}

// defineStandIn defines a class whose instances stand in for what subject gives.
func defineStandIn(b *object.TypeBuilder, subject func(self object.Value) object.Value) {
	defineSpecial(b)
	b.Binary(object.OpOr, object.JoinTypes)
	b.Call = func(t *object.Thread, self object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
		if c, ok := subject(self).Object().(*classAlias); ok && c.module == "builtins" {
			return object.Nil, t.TypeErrorf("Type %s cannot be instantiated; use %s() instead", c.name, c.class)
		}
		origin, err := resolve(t, subject(self))
		if err != nil {
			return object.Nil, err
		}
		return t.CallAlias(self, origin, args, keywords)
	}
	b.GetMissing = func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		isName := name.Equal(nameName) || name.Equal(nameQualName)
		if c, ok := subject(self).Object().(*classAlias); ok && isName {
			return t.NewStr(c.name), nil
		}
		origin, err := resolve(t, subject(self))
		if err != nil || name.IsDunder() && !isName {
			return object.Nil, err
		}
		return t.GetTrustedAttr(origin, name) // whoever asked has gated the name
	}
	b.SetAttr = func(t *object.Thread, self object.Value, name *object.Str, value object.Value) error {
		if name.IsDunder() {
			return object.GenericSetAttr(t, self, name, value)
		}
		origin, err := resolve(t, subject(self))
		if err != nil {
			return err
		}
		return t.SetAttr(origin, name, value)
	}
	b.Method("__dir__", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		origin, err := resolve(t, subject(self))
		if err != nil {
			return object.Nil, err
		}
		return t.AliasNames(self, origin, func(name *object.Str) bool { return !name.IsDunder() })
	})
	b.Method("__mro_entries__", "def bases", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return baseEntries(t, self, subject(self), object.SubscriptItems(a[0]))
	})
}

// baseEntries returns the classes that take self's place among the bases of a class statement.
func baseEntries(t *object.Thread, self, subject object.Value, bases []object.Value) (object.Value, error) {
	origin, err := resolve(t, subject)
	switch {
	case err != nil:
		return object.Nil, err
	case origin.Is(formType):
		return object.Nil, t.Raisef(object.TypeError, "Cannot subclass %r", self)
	case origin.AsType() != genericType && origin == subject:
		return t.NewTuple(origin), nil
	}
	// Generic must come last, so it is left to any later base that brings it along.
	comesLater := slices.ContainsFunc(bases[slices.Index(bases, self)+1:], func(base object.Value) bool {
		if subscripted, ok := object.As[*object.GenericAlias](base); ok {
			base = subscripted.Origin
		}
		return base.Is(aliasType) || base.Is(classAliasType) || base.AsType() != nil && base.AsType().IsSubtype(genericType)
	})
	entries := t.NewList()
	if origin.AsType() != genericType && !slices.Contains(bases, origin) {
		entries.Items = append(entries.Items, origin)
	}
	if !comesLater && !slices.Contains(bases, protocolType.Value()) {
		entries.Items = append(entries.Items, genericType.Value())
	}
	return t.NewTuple(entries.Items...), t.Tick(len(bases))
}

func aliasEqual(t *object.Thread, self, other object.Value) (object.Value, error) {
	a := object.Self[*alias](self)
	b, ok := other.Object().(*alias)
	switch {
	case !ok:
		return object.NotImplemented, nil
	case a.head != b.head || a.args.Len() != b.args.Len():
		return object.False, nil
	case formOf(self) == literal:
		for _, value := range a.args.Items() {
			if found, err := hasLiteral(t, b.args.Items(), value); !found || err != nil {
				return object.False, err
			}
		}
		return object.True, nil
	}
	same, err := t.Equal(a.args.Value(), b.args.Value())
	if same && err == nil && a.metadata != nil {
		same, err = t.Equal(a.metadata.Value(), b.metadata.Value())
	}
	return object.Bool(same), err
}

// aliasHash ignores the order of the arguments, as the equality of Literal does.
func aliasHash(t *object.Thread, self object.Value) (int64, error) {
	a := object.Self[*alias](self)
	if a.metadata != nil {
		return t.HashItems(a.subscript(t))
	}
	return t.HashUnordered(t.IdentityHash(a.head), a.args.Items())
}

// subscript returns the arguments as they were written.
func (a *alias) subscript(t *object.Thread) []object.Value {
	switch {
	case a.metadata != nil:
		return slices.Concat(a.args.Items(), a.metadata.Items())
	case a.isCallable():
		return t.CallableSubscript(a.args.Items())
	}
	return a.args.Items()
}

func aliasRepr(t *object.Thread, self object.Value) (object.Value, error) {
	a, text := object.Self[*alias](self), t.NewBuilder()
	if err := text.AddTypeRepr(a.head); err != nil {
		return object.Nil, err
	}
	var err error
	switch {
	case a.args.Len() == 0:
		text.Add("[()]")
	case a.metadata != nil:
		err = addArguments(t, &text, a.subscript(t), 1)
	case formOf(self) == literal:
		err = addArguments(t, &text, a.subscript(t), 0)
	default:
		err = addArguments(t, &text, a.subscript(t), math.MaxInt)
	}
	if err != nil {
		return object.Nil, err
	}
	return text.Str()
}

// addArguments appends args in brackets. Only the first few of them are shown as types.
func addArguments(t *object.Thread, text *object.Builder, args []object.Value, types int) (err error) {
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	text.AddByte('[')
	for i, arg := range t.NewList(args...).Items {
		if i > 0 {
			text.Add(", ")
		}
		switch items, isList := arg.ExactItems(); {
		case i >= types && (types > 0 || arg.Kind() != object.KindType):
			err = text.AddRepr(arg)
		case isList:
			err = addArguments(t, text, items, math.MaxInt)
		case arg.AsType() == object.NoneType:
			text.Add("NoneType")
		default:
			err = text.AddTypeRepr(arg)
		}
		if err != nil {
			return err
		}
	}
	text.AddByte(']')
	return t.Tick(4 + len(args))
}
