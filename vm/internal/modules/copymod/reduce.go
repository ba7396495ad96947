package copymod

import (
	"cmp"

	"github.com/capy/capy/vm/internal/object"
)

var (
	nameReduceEx     = object.Intern("__reduce_ex__")
	nameReduce       = object.Intern("__reduce__")
	nameNew          = object.Intern("__new__")
	nameNewArgs      = object.Intern("__getnewargs__")
	nameNewArgsEx    = object.Intern("__getnewargs_ex__")
	nameGetState     = object.Intern("__getstate__")
	nameSetState     = object.Intern("__setstate__")
	nameAppend       = object.Intern("append")
	nameGetAttribute = object.Intern("__getattribute__")
)

// recipe is an object taken apart, as __reduce__ describes it.
type recipe struct {
	// maker is called with args. When it is Nil, the class's __new__ is, with keywords too.
	maker, args, keywords value
	state, items, pairs   value
}

// overrides reports whether v's class has a method of its own in place of object's.
func overrides(v value, name *object.Str) bool {
	method := v.Type().Lookup(name)
	return !method.IsAbsent() && method != object.ObjectType.Lookup(name)
}

// rebuild takes v apart and builds another from what copyPart makes of the
// parts. It calls created as soon as the new object exists.
func rebuild(t *thread, v value, copyPart func(value) (value, error), created func(value) error) (value, error) {
	if copied, err := copyIterator(t, v, copyPart); !copied.IsNil() || err != nil {
		return copied, err
	}
	r, err := reduce(t, v)
	if r == nil || err != nil {
		return v, err
	}
	copied, err := r.create(t, v.Type(), copyPart)
	if err == nil {
		err = created(t.Hold(copied))
	}
	if err == nil && !r.state.IsAbsent() {
		if r.state, err = copyPart(r.state); err == nil {
			err = setState(t, copied, t.Hold(r.state))
		}
	}
	if err == nil {
		err = r.fill(t, copied, copyPart)
	}
	return copied, err
}

func (r *recipe) create(t *thread, class *object.Type, copyPart func(value) (value, error)) (value, error) {
	args, err := t.Collect(r.args)
	for i := 0; err == nil && i < len(args.Items); i++ {
		args.Items[i], err = copyPart(args.Items[i])
	}
	if err == nil && !r.keywords.IsNil() {
		r.keywords, err = copyPart(r.keywords)
	}
	if err != nil {
		return object.Nil, err
	}
	if !r.maker.IsNil() {
		return t.Call(r.maker, args.Items...)
	}
	constructor, err := t.GetTrustedAttr(class.Value(), nameNew)
	if err != nil {
		return object.Nil, err
	}
	all, names, err := t.Spread(args.Items, r.keywords.AsDict())
	if err != nil {
		return object.Nil, err
	}
	if t.IsGuarded(constructor) && constructor != class.Lookup(nameNew) && constructor.Kind() != object.KindFunction {
		return t.InvokeOn(constructor, class.Value(), all, names) // a metaclass has put something else in its place
	}
	return t.InvokeTrusted(constructor, class.Value(), all, names)
}

func (r *recipe) fill(t *thread, copied value, copyPart func(value) (value, error)) error {
	if !r.items.IsAbsent() {
		err := t.Iterate(r.items, func(item value) error {
			item, err := copyPart(item)
			if err == nil {
				_, err = t.CallMethod(copied, nameAppend, item)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	if r.pairs.IsAbsent() {
		return nil
	}
	return t.Iterate(r.pairs, func(pair value) error {
		parts, err := t.Unpack(pair, 2)
		if err != nil {
			return err
		}
		key, item := parts[0], parts[1]
		if key, err = copyPart(key); err == nil {
			item, err = copyPart(item)
		}
		if err != nil {
			return err
		}
		return t.SetItem(copied, key, item)
	})
}

// reduce returns v's recipe, or nil if v names itself as the only one of its kind.
func reduce(t *thread, v value) (_ *recipe, err error) {
	const protocol = 4
	var reduced value
	if v.Kind() == object.KindInstance && overrides(v, nameGetAttribute) { // which may hide both methods
		hasNew, newErr := t.HasAttr(v, nameReduceEx)
		hasOld, oldErr := t.HasAttr(v, nameReduce)
		if err := cmp.Or(newErr, oldErr); err != nil || !hasNew && !hasOld {
			return nil, cmp.Or(err, t.Raisef(errorType, "un(shallow)copyable object of type %s", v.Type().Value()))
		}
	}
	switch {
	case overrides(v, nameReduceEx):
		reduced, err = t.CallSpecial(v, nameReduceEx, object.Int(protocol))
	case overrides(v, nameReduce):
		reduced, err = t.CallSpecial(v, nameReduce)
	default:
		return reducePlain(t, v)
	}
	if err != nil || reduced.AsStr() != nil {
		return nil, err
	}
	list, err := t.Collect(t.Hold(reduced))
	if err != nil {
		return nil, err
	}
	var parts [5]value
	if len(list.Items) < 2 || len(list.Items) > len(parts) {
		return nil, t.TypeErrorf("__reduce__ must return a string or a tuple of 2 to 5 items")
	}
	copy(parts[:], list.Items)
	return &recipe{maker: parts[0], args: parts[1], state: parts[2], items: parts[3], pairs: parts[4]}, nil
}

// reducePlain is the recipe of an object that has no __reduce__ of its own.
func reducePlain(t *thread, v value) (_ *recipe, err error) {
	r := &recipe{}
	if r.args, r.keywords, err = newArguments(t, v); err != nil {
		return nil, err
	}
	switch payload := v.Unwrap(); {
	case payload.Kind() == object.KindList:
		r.items = payload
	case payload.Kind() == object.KindDict:
		r.pairs = t.NewDictView(payload, object.DictItems)
	case payload.Is(object.ByteArrayType):
		r.maker, r.args = v.Type().Value(), t.NewTuple(payload)
		if data, _ := payload.AsBuffer(); v == payload {
			frozen, err := t.CopyBytes(data)
			r.args = t.NewTuple(frozen)
			return r, err
		}
	case r.args.IsNil() && payload.Kind() != object.KindInstance && !overrides(v, nameGetState):
		err := t.TypeErrorf("cannot pickle '%s' object", v.TypeName())
		// Of the iterators, CPython cannot copy generators and those of itertools either.
		if class := v.Type(); class.Slots().Next != nil && v.Kind() != object.KindGenerator && class.ModuleName() != "itertools" {
			return nil, t.Lacking("copying an iterator of a module", err)
		}
		return nil, err
	}
	r.args = r.args.Or(object.EmptyTuple)
	if overrides(v, nameGetState) {
		r.state, err = t.CallSpecial(v, nameGetState)
	} else {
		r.state, err = plainState(t, v)
	}
	t.Hold(r.state)
	return r, err
}

// newArguments returns what v's class asks to have passed to __new__, or Nil.
func newArguments(t *thread, v value) (args, keywords value, err error) {
	both, err := t.CallSpecial(v, nameNewArgsEx)
	if err != nil {
		return object.Nil, object.Nil, err
	}
	if both.IsNil() {
		if args, err = t.CallSpecial(v, nameNewArgs); err == nil && !args.IsNil() && args.AsTuple() == nil {
			err = t.TypeErrorf("__getnewargs__ should return a tuple, not '%s'", args.TypeName())
		}
		return t.Hold(args), object.Nil, err
	}
	pair := t.Hold(both).AsTuple()
	if pair == nil || pair.Len() != 2 || pair.At(0).AsTuple() == nil || pair.At(1).AsDict() == nil {
		return object.Nil, object.Nil, t.TypeErrorf("__getnewargs_ex__ should return a tuple of a tuple and a dict")
	}
	return pair.At(0), pair.At(1), nil
}

// plainState returns v's attributes, paired with its slots if it has any, or None.
func plainState(t *thread, v value) (value, error) {
	attrs, err := t.CopyOwnAttrs(v)
	if err != nil {
		return object.Nil, err
	}
	state, slots := object.None, t.NewDict()
	if attrs.Len() > 0 {
		state = attrs.Value()
	}
	mro := v.Type().MRO()
	for _, class := range mro[:len(mro)-1] {
		if err := t.Tick(class.Namespace().Len()); err != nil {
			return object.Nil, err
		}
		for name, attr := range class.Namespace().All() {
			if attr.Type() != object.MemberType || name.AsStr() == nil {
				continue
			}
			content, err := t.BindAttr(attr, v, class)
			if err == nil {
				slots.SetStr(t, name.AsStr(), content)
			} else if object.Catch(err, object.AttributeError) == nil {
				return object.Nil, err
			}
		}
	}
	if slots.Len() > 0 {
		state = t.NewTuple(state, slots.Value())
	}
	return state, nil
}

func setState(t *thread, v, state value) error {
	if overrides(v, nameSetState) {
		_, err := t.CallSpecial(v, nameSetState, state)
		return err
	}
	slots := object.None
	if pair := state.AsTuple(); pair != nil && pair.Len() == 2 {
		state, slots = pair.At(0), pair.At(1)
	}
	// An instance's own dict is open to scripts through vars(), whatever the names in it.
	isOpen := v.Kind() == object.KindInstance || v.AsException() != nil
	err := eachAttr(t, state, func(name *object.Str, attr value) error {
		if !isOpen {
			if err := t.Gate(name); err != nil {
				return err
			}
		}
		return t.SetOwnAttr(v, name, attr)
	})
	if err != nil {
		return err
	}
	return eachAttr(t, slots, func(name *object.Str, attr value) error { return t.SetAttr(v, name, attr) })
}

func eachAttr(t *thread, attrs value, set func(name *object.Str, attr value) error) error {
	if attrs.IsNone() {
		return nil
	}
	own := t.NewDict()
	if err := own.Update(t, attrs); err != nil {
		return err
	}
	for key, attr := range own.All() {
		name, err := t.AttrName(key)
		if err == nil {
			err = set(name, attr)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
