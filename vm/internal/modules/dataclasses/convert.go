package dataclasses

import "github.com/capy/capy/vm/internal/object"

var (
	nameDeepCopy       = object.Intern("deepcopy")
	nameDefaultFactory = object.Intern("default_factory")
	nameItems          = object.Intern("items")
	nameTupleFields    = object.Intern("_fields")
)

// conversion is one call of asdict or astuple.
type conversion struct {
	t          *object.Thread
	keepsNames bool
	// factory is Nil for a plain dict or tuple.
	factory object.Value
}

func converter(function string, keepsNames bool) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if layoutOf(a[0].Type()) == nil {
			return object.Nil, t.TypeErrorf("%s() should be called on dataclass instances", function)
		}
		return conversion{t, keepsNames, a[1]}.value(a[0])
	}
}

// value returns a converted copy of v, held.
func (c conversion) value(v object.Value) (converted object.Value, err error) {
	t := c.t
	if kind := v.Kind(); v.Object() == nil || kind == object.KindStr || kind == object.KindBigInt {
		return v, t.Tick(1)
	}
	if err := t.Enter(); err != nil {
		return object.Nil, err
	}
	mark := t.Mark()
	switch l := layoutOf(t.Hold(v).Type()); {
	case l != nil:
		converted, err = c.instance(l, v)
	case v.Is(object.ListType) || v.AsTuple() != nil:
		converted, err = c.sequence(v)
	case v.AsDict() != nil:
		converted, err = c.mapping(v)
	default:
		converted, err = deepCopy(t, v)
	}
	t.Release(mark)
	t.Leave()
	return t.Hold(converted), err
}

func deepCopy(t *object.Thread, v object.Value) (object.Value, error) {
	module := t.Config.FindModule("copy")
	if module == nil {
		return object.Nil, t.Unsupported("copy.deepcopy")
	}
	return t.Call(module.Shared(nameDeepCopy), v)
}

func (c conversion) instance(l *layout, v object.Value) (object.Value, error) {
	t := c.t
	parts := t.NewList()
	for _, f := range l.stored {
		part, err := f.load(t, v)
		if err == nil {
			part, err = c.value(part)
		}
		if err == nil && c.keepsNames && !c.factory.IsNil() {
			part = t.NewTuple(f.name.Value(), part)
		}
		if err == nil {
			err = parts.Append(t, part)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	switch {
	case !c.factory.IsNil():
		return t.Call(c.factory, parts.Value())
	case !c.keepsNames:
		return t.NewTuple(parts.Items...), nil
	}
	byName := t.NewDict()
	for i, f := range l.stored {
		byName.SetStr(t, f.name, parts.Items[i])
	}
	return byName.Value(), nil
}

func (c conversion) sequence(v object.Value) (object.Value, error) {
	t := c.t
	items, err := t.Collect(v)
	for i := 0; err == nil && i < len(items.Items); i++ {
		items.Items[i], err = c.value(items.Items[i])
	}
	switch class := v.Type(); {
	case err != nil:
		return object.Nil, err
	case class == object.ListType:
		return items.Value(), nil
	case v.AsTuple() != nil && !class.Lookup(nameTupleFields).IsNil():
		return t.Call(class.Value(), items.Items...)
	}
	return t.Call(v.Type().Value(), items.Value())
}

func (c conversion) mapping(v object.Value) (object.Value, error) {
	t := c.t
	items, err := t.CallMethod(v, nameItems)
	if err != nil {
		return object.Nil, err
	}
	pairs, err := t.Collect(t.Hold(items))
	for i := 0; err == nil && i < len(pairs.Items); i++ {
		pairs.Items[i], err = c.value(pairs.Items[i])
	}
	if err != nil {
		return object.Nil, err
	}
	if v.Type().Lookup(nameDefaultFactory).IsNil() {
		return t.Call(v.Type().Value(), pairs.Value())
	}
	factory, err := t.GetAttr(v, nameDefaultFactory)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(v.Type().Value(), factory, pairs.Value())
}
