package object

import "slices"

// Union is int | str, which is also typing.Union[int, str].
type Union struct {
	Header
	Args *Tuple
}

// Type returns typing.Union.
func (*Union) Type() *Type { return UnionType }

// TypeArguments returns the members.
func (u *Union) TypeArguments() []Value { return u.Args.Items() }

// WithTypeArguments returns the union of args.
func (*Union) WithTypeArguments(t *Thread, args []Value) (Value, error) { return t.NewUnion(args...) }

// IsUnpacked returns false.
func (*Union) IsUnpacked() bool { return false }

// UnionOr is the | of classes and of their aliases.
func UnionOr(t *Thread, a, b Value) (Value, error) {
	if !a.joinsUnions() || !b.joinsUnions() {
		return NotImplemented, nil
	}
	return t.NewUnion(a, b)
}

func (v Value) joinsUnions() bool {
	_, isForm := As[TypeForm](v)
	return isForm || v.IsNone() || v.Kind() == KindType
}

// JoinTypes is the | of typing's objects, which accept any other operand.
func JoinTypes(t *Thread, a, b Value) (Value, error) { return t.NewUnion(a, b) }

// NewUnion returns Union[members], which is the member itself if there is only one.
func (t *Thread) NewUnion(members ...Value) (Value, error) {
	if len(members) == 0 {
		return Nil, t.TypeErrorf("Cannot take a Union of no types.")
	}
	distinct := t.NewList()
	for _, member := range members {
		member, err := t.CheckTypeArgument(member)
		if err != nil {
			return Nil, err
		}
		if member.Kind() == KindTuple {
			return Nil, t.Raisef(TypeError, "Union[arg, ...]: each arg must be a type. Got %r.", member)
		}
		if err := t.unionAdd(distinct, member); err != nil {
			return Nil, err
		}
	}
	if len(distinct.Items) == 1 {
		return distinct.Items[0], nil
	}
	return t.New(&Union{Args: t.NewTuple(distinct.Items...).ExactTuple()}), nil
}

func (t *Thread) unionAdd(distinct *List, member Value) error {
	parts := []Value{member}
	if nested, ok := member.Object().(*Union); ok {
		if parts = nested.Args.Items(); len(distinct.Items) == 0 {
			return distinct.AppendAll(t, parts)
		}
	}
	for _, part := range parts {
		found, err := t.unionHas(distinct.Items, part)
		if err == nil && !found {
			err = distinct.Append(t, part)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Thread) unionHas(members []Value, item Value) (bool, error) {
	if err := t.Tick(1 + len(members)); err != nil || item.Kind() == KindType && item.Type().IsShared() {
		return slices.Contains(members, item), err
	}
	for _, member := range members {
		if member.Kind() == KindType && member.Type().IsShared() {
			continue
		}
		if same, err := t.Equal(member, item); same || err != nil {
			return same, err
		}
	}
	return false, nil
}

type unionClass struct{}

func (unionClass) Define(b *TypeBuilder) {
	b.NoConstructor()
	b.DefineTypeForm()
	b.DefineEquality(unionEqual)
	b.Binary(OpOr, JoinTypes)
	b.Hash = unionHash
	b.Repr = func(t *Thread, self Value) (Value, error) {
		text := t.NewBuilder()
		if err := text.AddTypeList("", Self[*Union](self).Args.Items(), " | ", ""); err != nil {
			return Nil, err
		}
		return text.Str()
	}
	b.ClassMethod("__class_getitem__", "item, /", func(t *Thread, _ Value, a []Value) (Value, error) {
		return t.NewUnion(SubscriptItems(a[0])...)
	})
	b.Getter("__args__", func(_ *Thread, self Value) (Value, error) { return Self[*Union](self).Args.Value(), nil })
	b.Getter("__origin__", func(*Thread, Value) (Value, error) { return UnionType.Value(), nil })
	b.Getter("__name__", func(t *Thread, _ Value) (Value, error) { return t.NewStr("Union"), nil })
	b.Method("__mro_entries__", "bases, /", func(t *Thread, self Value, _ []Value) (Value, error) {
		return Nil, t.Raisef(TypeError, "Cannot subclass %r", self)
	})
	b.Method("__instancecheck__", "instance, /", func(t *Thread, self Value, a []Value) (Value, error) {
		found, err := t.IsInstance(a[0], Self[*Union](self).Args.Value())
		return Bool(found), err
	})
	b.Method("__subclasscheck__", "subclass, /", func(t *Thread, self Value, a []Value) (Value, error) {
		found, err := t.IsSubclass(a[0], Self[*Union](self).Args.Value())
		return Bool(found), err
	})
}

func unionEqual(t *Thread, self, other Value) (Value, error) {
	u, ok := other.Object().(*Union)
	if !ok {
		return NotImplemented, nil
	}
	members := Self[*Union](self).Args.Items()
	for _, member := range members {
		if found, err := t.unionHas(u.Args.Items(), member); !found || err != nil {
			return False, err
		}
	}
	return Bool(len(members) == u.Args.Len()), nil
}

// unionHash does not depend on the order of the members.
func unionHash(t *Thread, self Value) (int64, error) {
	return t.HashUnordered(0, Self[*Union](self).Args.Items())
}

// HashUnordered adds the hashes of members to sum, so that their order does not matter.
func (t *Thread) HashUnordered(sum int64, members []Value) (int64, error) {
	for _, member := range members {
		hash, err := t.Hash(member)
		if err != nil {
			return 0, err
		}
		sum += hash
	}
	return sum & (1<<62 - 1), nil
}
