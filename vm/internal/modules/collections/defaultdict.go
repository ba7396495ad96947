package collections

import "github.com/capy/capy/vm/internal/object"

// factoryField is the slot in which a defaultdict keeps its default_factory.
type factoryField int32

func (f factoryField) of(self object.Value) *object.Value { return self.AsInstance().Slot(int32(f)) }

// firstKeys is the room that a new defaultdict or Counter has in its own allocation.
const firstKeys = 8

type defaultDictClass struct{}

func (defaultDictClass) Define(b *object.TypeBuilder) {
	b.PlainItems()
	f := factoryField(b.Field("default_factory"))
	b.PlainNew(object.AnyArguments, func(t *object.Thread, class object.Value, _ []object.Value) (object.Value, error) {
		made := t.Wrap(class.AsType(), t.AllocDict(0).Value())
		*f.of(made) = object.None
		return made, nil
	})
	b.Init("*args, **kwargs", f.init)
	b.Shortcut(func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
		made := t.Wrap(class.AsType(), t.AllocDict(firstKeys).Value())
		return made, f.init(t, made, []object.Value{object.Nil, a[0].Or(object.None)})
	})
	b.Repr = f.repr
	b.Binary(object.OpOr, f.union)
	b.Method("__missing__", "key, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return f.missing(t, self, a[0])
	})
	inherited := object.DictType.Slots().GetItem
	b.GetItem = func(t *object.Thread, self, key object.Value) (object.Value, error) {
		if self.Type() != DefaultDictType {
			return inherited(t, self, key)
		}
		if value, err := self.AsDict().Get(t, key); !value.IsNil() || err != nil {
			return value, err
		}
		return f.missing(t, self, key)
	}
	for _, name := range []string{"copy", "__copy__"} {
		method(b, name, func(t *object.Thread, self object.Value) (object.Value, error) {
			return like(t, self, f.of(self).Or(object.None), self)
		})
	}
	method(b, "__reduce__", func(t *object.Thread, self object.Value) (object.Value, error) {
		if f.of(self).IsAbsent() {
			return reduceWithItems(t, self, object.EmptyTuple)
		}
		return reduceWithItems(t, self, t.NewTuple(*f.of(self)))
	})
}

func (f factoryField) init(t *object.Thread, self object.Value, a []object.Value) error {
	keywords, args, factory := a[0], a[1:], object.None
	if len(args) > 0 {
		factory, args = args[0], args[1:]
	}
	switch {
	case !factory.IsNone() && !factory.IsCallable():
		return t.TypeErrorf("first argument must be callable or None")
	case len(args) > 1:
		return t.TypeErrorf("dict expected at most 1 argument, got %d", len(args))
	}
	*f.of(self) = factory
	if len(args) > 0 {
		if err := self.AsDict().Update(t, args[0]); err != nil {
			return err
		}
	}
	if keywords.IsNil() {
		return nil
	}
	return self.AsDict().Update(t, keywords)
}

func (f factoryField) missing(t *object.Thread, self, key object.Value) (value object.Value, err error) {
	factory := *f.of(self)
	if factory.IsAbsent() {
		return object.Nil, t.MissingKey(self, key)
	}
	switch class := factory.AsType(); {
	case class == object.IntType && !t.IsGuarded(factory):
		value = object.Int(0)
	case class == object.ListType && !t.IsGuarded(factory):
		value = t.AllocList(0).Value()
	default:
		if value, err = t.Call(factory); err != nil {
			return object.Nil, err
		}
	}
	// The factory may have stored the key itself, and then its value stands.
	place, err := self.AsDict().Place(t, key, value)
	if err != nil {
		return object.Nil, err
	}
	return *place, nil
}

func (f factoryField) repr(t *object.Thread, self object.Value) (object.Value, error) {
	entries, err := t.ReprDict(self, self.AsDict(), "{", "}", "{...}")
	if err != nil {
		return object.Nil, err
	}
	t.Hold(entries)
	text := t.NewBuilder()
	text.Add(self.Type().Name() + "(")
	if factory := f.of(self).Or(object.None); t.EnterRepr(factory) {
		err = text.AddRepr(factory)
		if t.LeaveRepr(factory); err != nil {
			return object.Nil, err
		}
	} else {
		text.Add("...")
	}
	text.Add(", ")
	text.Add(entries.AsStr().String())
	text.AddByte(')')
	return text.Str()
}

func (f factoryField) union(t *object.Thread, left, right object.Value) (object.Value, error) {
	if left.AsDict() == nil || right.AsDict() == nil {
		return object.NotImplemented, nil
	}
	self := left
	if !left.Is(DefaultDictType) {
		self = right
	}
	merged, err := like(t, self, f.of(self).Or(object.None), left)
	if err != nil {
		return object.Nil, err
	}
	if merged.AsDict() == nil {
		return object.Nil, t.TypeErrorf("%s() must return a dict, not %s", self.TypeName(), merged.TypeName())
	}
	return merged, merged.AsDict().Update(t, right)
}
