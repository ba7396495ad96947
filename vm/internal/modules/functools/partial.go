package functools

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

var (
	partialType       = object.NewType("functools.partial", partialClass{})
	partialMethodType = object.NewType("functools.partialmethod", partialMethodClass{})
	placeholderType   = object.NewType("functools._PlaceholderType", placeholderClass{})
	placeholder       = object.NewSingleton(placeholderType)
)

var nameCall, nameSelf = object.Intern("__call__"), object.Intern("__self__")

type placeholderClass struct{}

func (placeholderClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	b.New("", func(*thread, value, []value) (value, error) { return placeholder, nil })
	b.Repr = func(t *thread, _ value) (value, error) { return t.NewStr("Placeholder"), nil }
}

// partial is a partial or a partialmethod.
type partial struct {
	object.Header
	object.Attrs
	class    *object.Type
	fn       value
	args     *object.Tuple
	keywords *object.Dict
}

func (p *partial) Type() *object.Type { return p.class }

// newPartial applies fn in part. keywords, which may be nil, becomes the result's own.
func newPartial(t *thread, class *object.Type, fn value, args []value, keywords *object.Dict) (_ value, err error) {
	if err := checkTrailing(t, args); err != nil {
		return object.Nil, err
	}
	if keywords == nil {
		keywords = t.NewDict()
	}
	for _, named := range keywords.All() {
		if named == placeholder {
			return object.Nil, t.TypeErrorf("Placeholder cannot be passed as a keyword argument")
		}
	}
	inner, isPartial := object.As[*partial](fn)
	if isPartial && inner.class == class && fn.Type().Lookup(nameCall) == class.Lookup(nameCall) && !fn.HasOwnAttrs() {
		if keywords, err = inner.mergeKeywords(t, keywords); err != nil {
			return object.Nil, err
		}
		fn = inner.fn
		args, _ = inner.mergeArgs(t, args)
	}
	return t.New(&partial{class: class, fn: fn, args: t.NewTuple(args...).AsTuple(), keywords: keywords}), nil
}

// mergeArgs puts args in the place of the placeholders and after the rest, and counts the placeholders.
func (p *partial) mergeArgs(t *thread, args []value) (merged []value, placeholders int) {
	merged = t.HoldSlots(p.args.Len() + len(args))
	t.Spend(len(merged))
	clear(merged[copy(merged, p.args.Items()):])
	for i, arg := range p.args.Items() {
		if arg != placeholder {
			continue
		}
		if placeholders++; len(args) > 0 {
			merged[i], args = args[0], args[1:]
		}
	}
	return append(merged[:p.args.Len()], args...), placeholders
}

func (p *partial) mergeKeywords(t *thread, keywords *object.Dict) (*object.Dict, error) {
	merged, err := p.keywords.Copy(t)
	if err == nil && keywords != nil {
		err = merged.Merge(t, keywords)
	}
	return merged, err
}

// call calls the function, with self in front unless that is Nil.
func (p *partial) call(t *thread, self value, args []value, names []*object.Str) (_ value, err error) {
	args, keywords := t.KeywordDict(args, names)
	merged, placeholders := p.mergeArgs(t, args)
	if placeholders > len(args) {
		return object.Nil, t.TypeErrorf("missing positional arguments in '%s' call; expected at least %d, got %d",
			p.class.Name(), placeholders, len(args))
	}
	if keywords == nil {
		keywords = p.keywords
	} else if keywords, err = p.mergeKeywords(t, keywords); err != nil {
		return object.Nil, err
	}
	if names = nil; keywords.Len() > 0 {
		if merged, names, err = t.Spread(merged, keywords); err != nil {
			return object.Nil, err
		}
	}
	return t.InvokeOn(p.fn, self, merged, names)
}

func definePartial(b *object.TypeBuilder) {
	b.Traits(object.HasDict)
	b.Generic()
	b.Repr = partialRepr
	b.Getter("func", func(_ *thread, self value) (value, error) { return object.Self[*partial](self).fn, nil })
	b.Getter("args", func(_ *thread, self value) (value, error) { return object.Self[*partial](self).args.Value(), nil })
	b.Getter("keywords", func(_ *thread, self value) (value, error) { return object.Self[*partial](self).keywords.Value(), nil })
	b.Method("__reduce__", "", func(t *thread, self value, _ []value) (value, error) {
		p := object.Self[*partial](self)
		attrs, err := t.CopyOwnAttrs(self)
		if err != nil {
			return object.Nil, err
		}
		return t.NewTuple(self.Type().Value(), t.NewTuple(p.fn), t.NewTuple(p.fn, p.args.Value(), p.keywords.Value(), attrs.Value())), nil
	})
	b.Method("__setstate__", "state, /", partialSetState)
}

func partialSetState(t *thread, self value, a []value) (value, error) {
	if a[0].AsTuple() == nil || a[0].AsTuple().Len() != 4 {
		return object.Nil, t.TypeErrorf("invalid partial state")
	}
	state := a[0].AsTuple().Items()
	if !state[0].IsCallable() || state[1].AsTuple() == nil ||
		slices.ContainsFunc(state[2:], func(v value) bool { return !v.IsNone() && v.AsDict() == nil }) {
		return object.Nil, t.TypeErrorf("invalid partial state")
	}
	if err := checkTrailing(t, state[1].AsTuple().Items()); err != nil {
		return object.Nil, err
	}
	p := object.Self[*partial](self)
	if p.fn, p.args, p.keywords = state[0], state[1].AsTuple(), state[2].AsDict(); p.keywords == nil {
		p.keywords = t.NewDict()
	}
	attrs := t.OwnDict(self)
	if state[3].AsDict() == attrs {
		return object.None, nil
	}
	if attrs.Clear(); state[3].IsNone() {
		return object.None, nil
	}
	return object.None, attrs.Merge(t, state[3].AsDict())
}

func checkTrailing(t *thread, args []value) error {
	if len(args) > 0 && args[len(args)-1] == placeholder {
		return t.TypeErrorf("trailing Placeholders are not allowed")
	}
	return nil
}

func partialRepr(t *thread, self value) (value, error) {
	if !t.EnterRepr(self) {
		return t.NewStr("..."), nil
	}
	defer t.LeaveRepr(self)
	p := object.Self[*partial](self)
	args := t.Hold(p.args.Value()).AsTuple()
	keywords, err := p.keywords.Copy(t) // a repr may change them
	if err != nil {
		return object.Nil, err
	}
	out := t.NewBuilder()
	out.Add(self.Type().DottedName() + "(")
	err = out.AddRepr(p.fn)
	for i := 0; i < args.Len() && err == nil; i++ {
		out.Add(", ")
		err = out.AddRepr(args.At(i))
	}
	for name, arg := range keywords.All() {
		if out.Add(", "); err == nil {
			err = out.AddStr(name)
		}
		if out.AddByte('='); err == nil {
			err = out.AddRepr(arg)
		}
	}
	if err != nil {
		return object.Nil, err
	}
	out.AddByte(')')
	return out.Str()
}

type partialClass struct{}

func (partialClass) Define(b *object.TypeBuilder) {
	definePartial(b)
	b.New("*args, **keywords", func(t *thread, _ value, a []value) (value, error) {
		switch {
		case len(a) == 1:
			return object.Nil, t.TypeErrorf("type 'partial' takes at least one argument")
		case !a[1].IsCallable():
			return object.Nil, t.TypeErrorf("the first argument must be callable")
		}
		return newPartial(t, partialType, a[1], a[2:], a[0].AsDict())
	})
	b.Get = bindInstance
	b.Call = func(t *thread, self value, args []value, keywords []*object.Str) (value, error) {
		return object.Self[*partial](self).call(t, object.Nil, args, keywords)
	}
}

type partialMethodClass struct{}

func (partialMethodClass) Define(b *object.TypeBuilder) {
	definePartial(b)
	b.BareName()
	b.New("def func, /, *args, **keywords", func(t *thread, _ value, a []value) (value, error) {
		if !a[0].IsCallable() && a[0].Type().Slots().Get == nil {
			return object.Nil, t.TypeErrorf("the first argument %s must be a callable or a descriptor", t.Describe(a[0]))
		}
		return newPartial(t, partialMethodType, a[0], a[2:], a[1].AsDict())
	})
	b.Get = partialMethodGet
	defineAbstractness(b, func(self value) value { return object.Self[*partial](self).fn })
}

func partialMethodGet(t *thread, self, instance value, owner *object.Type) (value, error) {
	if err := t.Enter(); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	p := object.Self[*partial](self)
	bound, err := t.BindAttr(p.fn, instance, owner)
	if err != nil {
		return object.Nil, err
	}
	if bound != p.fn {
		keywords, err := p.keywords.Copy(t)
		if err != nil {
			return object.Nil, err
		}
		applied, err := newPartial(t, partialType, bound, p.args.Items(), keywords)
		if method := bound.AsMethod(); method != nil && err == nil && t.Config.Policy.AllowsAttribute(nameSelf.String()) {
			err = t.SetOwnAttr(applied, nameSelf, method.Self)
		}
		return applied, err
	}
	unbound := t.New(&function{call: unboundCall(t, p).AsBuiltin()})
	if mark, err := t.FindTrustedAttr(p.fn, nameIsAbstract); err != nil {
		return object.Nil, err
	} else if mark == object.True {
		t.OwnDict(unbound).SetStr(t, nameIsAbstract, mark)
	}
	return bindInstance(t, unbound, instance, owner)
}

func unboundCall(t *thread, p *partial) value {
	return object.Remade(unboundRecipe, t.NewRawFunction("_method", func(t *thread, _ value, args []value, keywords []*object.Str) (value, error) {
		if len(args) == len(keywords) {
			return object.Nil, t.MissingArguments("partialmethod", "positional", []string{"cls_or_self"})
		}
		return p.call(t, args[0], args[1:], keywords)
	}, object.Ref(p)))
}
