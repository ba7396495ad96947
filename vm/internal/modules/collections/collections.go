// Package collections is Python's collections module.
package collections

import (
	"github.com/capy/capy/vm/internal/modules/collectionsabc"
	"github.com/capy/capy/vm/internal/object"
)

// Module is collections.
var Module = object.NewModule("collections", define)

// The classes.
var (
	DequeType       = object.NewType("collections.deque", dequeClass{})
	DefaultDictType = object.NewType("collections.defaultdict", defaultDictClass{}, object.DictType)
	OrderedDictType = object.NewType("collections.OrderedDict", orderedDictClass{}, object.DictType)
	CounterType     = object.NewType("collections.Counter", counterClass{}, object.DictType)
	ChainMapType    = object.NewType("collections.ChainMap", chainMapClass{}, collectionsabc.MutableMapping)
	UserDictType    = object.NewType("collections.UserDict", userDictClass{}, collectionsabc.MutableMapping)
	UserListType    = object.NewType("collections.UserList", userListClass{}, collectionsabc.MutableSequence)
	UserStringType  = object.NewType("collections.UserString", userStringClass{}, collectionsabc.Sequence)
)

var (
	nameCopy   = object.Intern("copy")
	nameGet    = object.Intern("get")
	nameItems  = object.Intern("items")
	nameKeys   = object.Intern("keys")
	nameUpdate = object.Intern("update")
)

func define(b *object.ModuleBuilder) {
	b.Types(DequeType, DefaultDictType, OrderedDictType, CounterType, ChainMapType, UserDictType, UserListType, UserStringType)
	b.Function("namedtuple", "def typename, field_names, *, rename=, defaults=, module=", namedTuple)
	b.Submodule("abc")
}

// method adds a method without arguments.
func method(b *object.TypeBuilder, name string, fn object.UnaryFunc) {
	b.Method(name, "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) { return fn(t, self) })
}

// like returns type(self)(args...), held.
func like(t *object.Thread, self object.Value, args ...object.Value) (object.Value, error) {
	made, err := t.Call(self.Type().Value(), args...)
	return t.Hold(made), err
}

// eachPair calls visit with the two halves of each of pairs.
func eachPair(t *object.Thread, pairs object.Value, visit func(key, value object.Value) error) error {
	return t.Iterate(pairs, func(item object.Value) error {
		pair, err := t.Unpack(item, 2)
		if err != nil {
			return err
		}
		return visit(pair[0], pair[1])
	})
}

// eachItem calls visit with each of mapping.items().
func eachItem(t *object.Thread, mapping object.Value, visit func(key, value object.Value) error) error {
	items, err := t.CallMethod(mapping, nameItems)
	if err != nil {
		return err
	}
	return eachPair(t, items, visit)
}

// reduceWithItems returns the result of a mapping's __reduce__.
func reduceWithItems(t *object.Thread, self, args object.Value) (object.Value, error) {
	items := t.New(t.NewDictIterator(self.AsDict(), object.DictItems, false))
	return t.Reduction(self, args, object.None, items)
}
