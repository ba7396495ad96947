package functools

import "github.com/capy/capy/vm/internal/object"

// sortKey is what cmp_to_key returns, and with a subject what that returns.
type sortKey struct {
	object.Header
	compare, subject value
}

var sortKeyType = object.NewType("functools.KeyWrapper", sortKeyClass{})

func (*sortKey) Type() *object.Type { return sortKeyType }

type sortKeyClass struct{}

func (sortKeyClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Call = func(t *thread, self value, args []value, keywords []*object.Str) (value, error) {
		switch {
		case len(args) > 1:
			return object.Nil, t.TypeErrorf("K() takes at most 1 argument (%d given)", len(args))
		case len(args) == 0 || len(keywords) == 1 && keywords[0].String() != "obj":
			return object.Nil, t.TypeErrorf("K() missing required argument 'obj' (pos 1)")
		}
		return t.New(&sortKey{compare: object.Self[*sortKey](self).compare, subject: args[0]}), nil
	}
	b.Getter("obj", func(_ *thread, self value) (value, error) {
		return object.Self[*sortKey](self).subject.Or(object.None), nil
	})
	b.Compare = func(t *thread, self, other value, op object.CompareOp) (value, error) {
		left := object.Self[*sortKey](self)
		right, ok := object.As[*sortKey](other)
		switch {
		case !ok:
			return object.Nil, t.TypeErrorf("other argument must be K instance")
		case left.subject.IsNil() || right.subject.IsNil():
			return object.Nil, t.Errorf(object.AttributeError, "object")
		}
		order, err := t.Call(left.compare, left.subject, right.subject)
		if err != nil {
			return object.Nil, err
		}
		return t.Compare(op, order, object.Int(0))
	}
}

// ordering is one of the four comparisons that total_ordering derives from each other.
type ordering struct {
	name             *object.Str
	isLess, isStrict bool
}

func totalOrdering(t *thread, _ value, a []value) (value, error) {
	class := a[0].AsType()
	var root ordering
	var missing []ordering
	for _, o := range orderings() {
		if class == nil || class.Lookup(o.name) == object.ObjectType.Lookup(o.name) {
			missing = append(missing, o)
		} else if root.name == nil {
			root = o
		}
	}
	if root.name == nil {
		return object.Nil, t.ValueErrorf("must define at least one ordering operation: < > <= >=")
	}
	for _, o := range missing {
		if err := t.SetTrustedAttr(a[0], o.name, o.method(t, class, root)); err != nil {
			return object.Nil, err
		}
	}
	return a[0], nil
}

func (o ordering) derivedFrom(root ordering) object.Func {
	return func(t *thread, self value, a []value) (value, error) {
		answer, err := t.CallSpecial(self, root.name, a[0])
		if err != nil || answer.IsNil() || answer == object.NotImplemented {
			return object.NotImplemented, err
		}
		holds, err := t.Truth(answer)
		opposite := o.isLess != root.isLess
		holds = holds != opposite
		// holds now answers for o's direction, and only equality can be left to settle.
		switch isStrict := root.isStrict != opposite; {
		case err != nil || isStrict == o.isStrict || holds == isStrict:
			return object.Bool(holds), err
		case o.isStrict:
			return t.Compare(object.OpNe, self, a[0])
		}
		return t.Compare(object.OpEq, self, a[0])
	}
}

func orderings() []ordering {
	return []ordering{
		{object.Intern("__lt__"), true, true}, {object.Intern("__le__"), true, false},
		{object.Intern("__gt__"), false, true}, {object.Intern("__ge__"), false, false},
	}
}

func (o ordering) method(t *thread, class *object.Type, root ordering) value {
	return object.Remade(orderingRecipe, object.Accounted(t.NewMethod(class, o.name.String(), "def other", o.derivedFrom(root), root.name.Value())))
}
