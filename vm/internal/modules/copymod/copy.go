// Package copymod is the copy module: shallow and deep copies of any object.
package copymod

import "github.com/capy/capy/vm/internal/object"

type (
	thread = object.Thread
	value  = object.Value
)

var errorType = object.NewExceptionType("copy.Error", object.ExceptionType)

var (
	nameCopy     = object.Intern("__copy__")
	nameDeepCopy = object.Intern("__deepcopy__")
	nameReplace  = object.Intern("__replace__")
)

// Module is copy.
var Module = object.NewModule("copy", func(b *object.ModuleBuilder) {
	b.Types(errorType)
	b.Const("error", errorType.Value())
	b.Function("copy", "def x", func(t *thread, _ value, a []value) (value, error) { return shallow(t, a[0]) })
	b.Function("deepcopy", "def x, memo=", func(t *thread, _ value, a []value) (value, error) { return deepCopy(t, a[0], a[1]) })
	b.Function("replace", "def obj, /, **changes", replace)
})

func replace(t *thread, _ value, a []value) (value, error) {
	subject := a[0]
	method := subject.Type().Lookup(nameReplace)
	if method.IsAbsent() {
		return object.Nil, t.TypeErrorf("replace() does not support %s objects", subject.Type().Name())
	}
	args, keywords, err := t.Spread(nil, a[1].AsDict())
	if err != nil {
		return object.Nil, err
	}
	return t.InvokeSpecial(method, subject, args, keywords)
}

// isAtomic reports whether v is its own copy, however deep.
func isAtomic(v value) bool {
	switch v.Kind() {
	case object.KindInt, object.KindFloat, object.KindBool, object.KindNone, object.KindBigInt, object.KindStr,
		object.KindType, object.KindFunction, object.KindBuiltin:
		return true
	case object.KindMethod, object.KindOther:
	default:
		return false
	}
	switch class := v.Type(); class {
	case object.BytesType, object.ComplexType, object.RangeType, object.PropertyType, object.BuiltinFunctionType, object.MethodWrapperType,
		object.GenericAliasType, object.UnionType:
		return true
	default:
		return v.Object().(interface{ IsShared() bool }).IsShared() || class.IsShared() && class.ModuleName() == "typing"
	}
}

func shallow(t *thread, v value) (value, error) {
	switch class := v.Type(); {
	case class == object.DictType:
		copied, err := v.ExactDict().Copy(t)
		return copied.Value(), err
	case class == object.ListType || class == object.SetType || class == object.ByteArrayType:
		return t.Call(class.Value(), v)
	case isAtomic(v) || class == object.TupleType || class == object.FrozenSetType || class == object.SliceType || class == object.SuperType:
		return v, nil
	case class == object.MethodType:
		return t.Bind(v.AsMethod().Func, v.AsMethod().Self), nil
	case !class.Lookup(nameCopy).IsAbsent():
		return t.CallSpecial(v, nameCopy)
	}
	return rebuild(t, v, func(part value) (value, error) { return part, nil }, func(value) error { return nil })
}

// copier makes one deep copy.
type copier struct {
	t *thread
	// copies maps originals to their copies, and pairs holds both. Once a
	// __deepcopy__ needs to see them, they move to memo, which goes by id().
	copies map[value]value
	pairs  *object.List
	memo   *object.Dict
}

func deepCopy(t *thread, v, memo value) (value, error) {
	if !memo.IsAbsent() && memo.AsDict() == nil {
		return object.Nil, t.TypeErrorf("deepcopy() memo must be a dict, not %s", memo.TypeName())
	}
	c := copier{t: t, copies: map[value]value{}, pairs: t.NewList(), memo: memo.AsDict()}
	return c.copy(v)
}

func (c *copier) recall(v value) (value, error) {
	if c.memo == nil {
		return c.copies[v], nil
	}
	return c.memo.Get(c.t, object.Int64(c.t.ID(v)))
}

func (c *copier) remember(original, copied value) error {
	const entrySize = 80
	if c.memo != nil {
		return c.note(original, copied)
	}
	c.t.Charge(entrySize)
	c.copies[original] = copied
	return c.pairs.AppendAll(c.t, []value{original, copied})
}

// note enters a copy in the memo. The memo lists the originals under its own id, to keep them alive.
func (c *copier) note(original, copied value) error {
	t := c.t
	id := object.Int64(t.ID(c.memo.Value()))
	if known, err := c.memo.Get(t, object.Int64(t.ID(original))); known == copied || err != nil {
		return err
	}
	if err := c.memo.Set(t, object.Int64(t.ID(original)), copied); err != nil {
		return err
	}
	kept, err := c.memo.Get(t, id)
	switch {
	case err != nil:
		return err
	case kept.AsList() == nil:
		return c.memo.Set(t, id, t.NewList(original).Value())
	}
	return kept.AsList().Append(t, original)
}

func (c *copier) visibleMemo() (value, error) {
	if c.memo == nil {
		c.memo, c.copies = c.t.AllocDict(0), nil
		for i := 0; i < len(c.pairs.Items); i += 2 {
			if err := c.remember(c.pairs.Items[i], c.pairs.Items[i+1]); err != nil {
				return object.Nil, err
			}
		}
		c.pairs.Items = append(c.pairs.Items, c.memo.Value())
	}
	return c.memo.Value(), nil
}

// copy returns a deep copy of v, which the memo keeps alive.
func (c *copier) copy(v value) (value, error) {
	t := c.t
	if isAtomic(v) {
		return v, t.Tick(1)
	}
	if known, err := c.recall(v); !known.IsNil() || err != nil {
		return known, err
	}
	if err := t.Tick(32); err != nil {
		return object.Nil, err
	}
	if err := t.Enter(); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	defer t.Release(t.Mark())
	switch t.Hold(v).Kind() {
	case object.KindList:
		return c.copyList(v.ListToRead())
	case object.KindDict:
		return c.copyDict(v.ExactDict())
	}
	copied, err := c.copyOther(v)
	if err != nil || copied == v {
		return copied, err
	}
	return copied, c.remember(v, t.Hold(copied))
}

func (c *copier) copySuper(v value) (value, error) {
	s := c.t.Steps()
	class := s.Keep(c.t.GetTrustedAttr(v, object.Intern("__thisclass__")))
	self := s.Keep(c.t.GetTrustedAttr(v, object.Intern("__self__")))
	self = s.Try(func() (value, error) { return c.copy(self) })
	return s.Try(func() (value, error) { return c.t.Construct(object.SuperType, []value{class, self}, nil) }), s.Err
}

func (c *copier) copyOther(v value) (value, error) {
	switch {
	case v.Kind() == object.KindTuple:
		return c.copyTuple(v.ExactTuple())
	case v.Kind() == object.KindMethod:
		self, err := c.copy(v.AsMethod().Self)
		return c.t.Bind(v.AsMethod().Func, self), err
	case v.Type() == object.SuperType:
		return c.copySuper(v)
	case v.Type().Lookup(nameDeepCopy).IsAbsent():
		return rebuild(c.t, v, c.copy, func(copied value) error { return c.remember(v, copied) })
	}
	memo, err := c.visibleMemo()
	if err != nil {
		return object.Nil, err
	}
	return c.t.CallSpecial(v, nameDeepCopy, memo)
}

func (c *copier) copyList(list *object.List) (value, error) {
	if list.IsPacked() {
		copied, err := list.Packed().Copy(c.t)
		if err != nil {
			return object.Nil, err
		}
		return copied, c.remember(list.Value(), c.t.Hold(copied))
	}
	copied := c.t.NewList()
	err := copied.Grow(c.t, len(list.Items))
	if err == nil {
		err = c.remember(list.Value(), copied.Value())
	}
	for i := 0; i < len(list.Items) && err == nil; i++ {
		var item value
		if item, err = c.copy(list.Items[i]); err == nil {
			err = copied.Append(c.t, item)
		}
	}
	return copied.Value(), err
}

func (c *copier) copyDict(d *object.Dict) (value, error) {
	copied, entries := c.t.NewDict(), c.t.NewDictIterator(d, object.DictItems, false)
	err := c.remember(d.Value(), copied.Value())
	for err == nil {
		key, item, _, stop := entries.NextPair(c.t)
		if key.IsNil() || stop != nil {
			return copied.Value(), stop
		}
		if item, err = c.copy(item); err == nil {
			key, err = c.copy(key)
		}
		if err == nil {
			err = copied.Set(c.t, key, item)
		}
	}
	return object.Nil, err
}

func (c *copier) copyTuple(tuple *object.Tuple) (value, error) {
	items, changed := c.t.NewList(), false
	for _, item := range tuple.Items() {
		copied, err := c.copy(item)
		if err == nil {
			err = items.Append(c.t, copied)
		}
		if err != nil {
			return object.Nil, err
		}
		changed = changed || copied != item
	}
	// A cycle through a mutable item has copied the tuple already.
	if known, err := c.recall(tuple.Value()); !known.IsNil() || err != nil || !changed {
		return known.Or(tuple.Value()), err
	}
	return c.t.ToTuple(items.Value())
}
