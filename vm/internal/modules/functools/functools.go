// Package functools is the functools module: functions that make or wrap functions.
package functools

import (
	"cmp"

	"github.com/capy/capy/vm/internal/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

// Module is functools.
var Module = object.NewModule("functools", func(b *object.ModuleBuilder) {
	defineWraps(b)
	defineCaches(b)
	b.Const("_CacheInfo", cacheInfoType.Value()) // annotations name it
	b.Types(partialType, partialMethodType, cachedPropertyType, dispatchMethodType)
	b.Const("Placeholder", placeholder)
	b.Function("reduce", "function, iterable, /, initial=", reduce)
	b.Function("total_ordering", "def cls", totalOrdering)
	b.Function("singledispatch", "def func", func(t *thread, _ value, a []value) (value, error) {
		return newDispatcher(t, a[0]).function(t)
	})
	b.Function("cmp_to_key", "mycmp", func(t *thread, _ value, a []value) (value, error) {
		return t.New(&sortKey{compare: a[0]}), nil
	})
})

func reduce(t *thread, _ value, a []value) (value, error) {
	fn, iterable := a[0], a[1]
	if !iterable.IsIterable() {
		return object.Nil, t.TypeErrorf("reduce() arg 2 must support iteration")
	}
	total := t.NewCell(a[2]).AsCell()
	t.Hold(object.Ref(total))
	err := t.Iterate(iterable, func(item value) (err error) {
		if !total.Content.IsNil() {
			item, err = t.Call(fn, total.Content, item)
		}
		total.Content = item
		return err
	})
	if err == nil && total.Content.IsNil() {
		err = t.TypeErrorf("reduce() of empty iterable with no initial value")
	}
	return total.Content, err
}

// bindInstance is the Get slot of a callable that acts as a method.
func bindInstance(t *thread, self, instance value, _ *object.Type) (value, error) {
	if instance.IsNil() {
		return self, nil
	}
	return t.Bind(self, instance), nil
}

var nameIsAbstract = object.Intern("__isabstractmethod__")

// defineAbstractness makes an instance abstract if its function is.
func defineAbstractness(b *object.TypeBuilder, function func(self value) value) {
	b.Getter(nameIsAbstract.String(), func(t *thread, self value) (value, error) {
		mark, err := t.FindTrustedAttr(function(self), nameIsAbstract)
		return mark.Or(object.False), err
	})
}

var cachedPropertyType = object.NewType("functools.cached_property", cachedPropertyClass{})

var (
	nameFunc     = object.Intern("func")
	nameAttrName = object.Intern("attrname")
)

type cachedPropertyClass struct{}

func (cachedPropertyClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Generic()
	b.Init("def func", func(t *thread, self value, a []value) error {
		if err := t.SetAttr(self, nameFunc, a[0]); err != nil {
			return err
		}
		if err := t.SetAttr(self, nameAttrName, object.None); err != nil {
			return err
		}
		return cmp.Or(assign(t, self, a[0], nameDoc), assign(t, self, a[0], object.Intern("__module__")))
	})
	b.Method("__set_name__", "def owner, name", func(t *thread, self value, a []value) (value, error) {
		known := self.OwnAttr(nameAttrName)
		if known.IsAbsent() {
			return object.None, t.SetAttr(self, nameAttrName, a[1])
		}
		same, err := t.Equal(known, a[1])
		if err == nil && !same {
			err = t.TypeErrorf("Cannot assign the same cached_property to two different names (%s and %s).", t.Describe(known), t.Describe(a[1]))
		}
		return object.None, err
	})
	b.Get = cachedPropertyGet
}

func cachedPropertyGet(t *thread, self, instance value, _ *object.Type) (value, error) {
	name := self.OwnAttr(nameAttrName).AsStr()
	switch {
	case instance.IsNil():
		return self, nil
	case name == nil:
		return object.Nil, t.TypeErrorf("Cannot use cached_property instance without calling __set_name__ on it.")
	case instance.Kind() == object.KindType:
		return object.Nil, t.TypeErrorf("The '__dict__' attribute on '%s' instance does not support item assignment for caching %s property.",
			instance.Type().Name(), t.Describe(name.Value()))
	case !instance.Type().Has(object.HasDict) && t.OwnDict(instance) == nil:
		return object.Nil, t.TypeErrorf("No '__dict__' attribute on '%s' instance to cache %s property.",
			instance.Type().Name(), t.Describe(name.Value()))
	}
	// The script can choose the name.
	if err := t.Gate(name); err != nil {
		return object.Nil, err
	}
	if cached := instance.OwnAttr(name); !cached.IsNil() {
		return cached, nil
	}
	result, err := t.CallMethod(self, nameFunc, instance)
	if err != nil {
		return object.Nil, err
	}
	return result, t.SetOwnAttr(instance, name, t.Hold(result))
}
