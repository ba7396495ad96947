// Package collectionsabc is collections.abc: the abstract containers and their mixin methods.
package collectionsabc

import (
	"github.com/capy/capy/vm/internal/modules/abc"
	"github.com/capy/capy/vm/internal/object"
)

// Module is collections.abc.
var Module = object.NewModule("collections.abc", func(b *object.ModuleBuilder) {
	b.Types(Awaitable, Coroutine, AsyncIterable, AsyncIterator, AsyncGenerator, Hashable, Iterable, Iterator, Generator,
		Reversible, Sized, Container, Callable, Collection, Set, MutableSet, Mapping, MutableMapping, MappingView,
		KeysView, ItemsView, ValuesView, Sequence, MutableSequence, ByteString, Buffer)
})

// The abstract classes.
var (
	Awaitable       = declare("Awaitable", "__await__")
	Coroutine       = declare("Coroutine", "__await__ send throw", Awaitable)
	AsyncIterable   = declare("AsyncIterable", "__aiter__")
	AsyncIterator   = declare("AsyncIterator", "__anext__", AsyncIterable)
	AsyncGenerator  = declare("AsyncGenerator", "asend athrow", AsyncIterator)
	Hashable        = declare("Hashable", "__hash__")
	Iterable        = declare("Iterable", "__iter__")
	Iterator        = declare("Iterator", "__next__", Iterable)
	Generator       = declare("Generator", "send throw", Iterator)
	Reversible      = declare("Reversible", "__iter__ __reversed__", Iterable)
	Sized           = declare("Sized", "__len__")
	Container       = declare("Container", "__contains__")
	Callable        = declare("Callable", "__call__")
	Buffer          = declare("Buffer", "__buffer__")
	Collection      = declare("Collection", "__contains__ __iter__ __len__", Sized, Iterable, Container)
	Set             = declare("Set", "__contains__ __iter__ __len__", Collection)
	MutableSet      = declare("MutableSet", "__contains__ __iter__ __len__ add discard", Set)
	Mapping         = declare("Mapping", "__getitem__ __iter__ __len__", Collection)
	MutableMapping  = declare("MutableMapping", "__delitem__ __getitem__ __iter__ __len__ __setitem__", Mapping)
	MappingView     = declare("MappingView", "", Sized)
	KeysView        = declare("KeysView", "", MappingView, Set)
	ItemsView       = declare("ItemsView", "", MappingView, Set)
	ValuesView      = declare("ValuesView", "", MappingView, Collection)
	Sequence        = declare("Sequence", "__getitem__ __len__", Reversible, Collection)
	MutableSequence = declare("MutableSequence", "__delitem__ __getitem__ __len__ __setitem__ insert", Sequence)
	ByteString      = declare("ByteString", "__getitem__ __len__", Sequence).WithMetaclass(deprecatedMeta)
)

type abstractClass struct{ abstract string }

func declare(name, abstract string, bases ...*object.Type) *object.Type {
	return object.NewType("collections.abc."+name, abstractClass{abstract}, bases...).WithMetaclass(abc.ABCMeta)
}

func (c abstractClass) Define(b *object.TypeBuilder) {
	family := registeredWith
	switch b.Class() {
	case Set:
		defineSet(b)
	case MutableSet:
		defineMutableSet(b)
	case Mapping:
		defineMapping(b)
	case MutableMapping:
		defineMutableMapping(b)
	case MappingView:
		defineMappingView(b)
	case KeysView, ItemsView, ValuesView:
		defineView(b)
	case Sequence:
		defineSequence(b)
	case MutableSequence:
		defineMutableSequence(b)
	case ByteString, Buffer:
		family = bytesRegisteredWith(b.Class())
		fallthrough
	default:
		defineProtocol(b)
	}
	abc.Declare(b, family, c.abstract)
}

func registeredWith(name string) *object.Type {
	switch name {
	case "list", "bytearray", "collections.deque", "array.array":
		return MutableSequence
	case "tuple", "str", "bytes", "range", "memoryview":
		return Sequence
	case "dict":
		return MutableMapping
	case "mappingproxy":
		return Mapping
	case "set":
		return MutableSet
	case "frozenset":
		return Set
	case "dict_keys", "odict_keys":
		return KeysView
	case "dict_items", "odict_items":
		return ItemsView
	case "dict_values", "odict_values":
		return ValuesView
	case "generator":
		return Generator
	case "coroutine":
		return Coroutine
	case "async_generator":
		return AsyncGenerator
	}
	return nil
}

func bytesRegisteredWith(class *object.Type) abc.Family {
	return func(name string) *object.Type {
		if name == "bytes" || name == "bytearray" || class == Buffer && (name == "memoryview" || name == "array.array") {
			return class
		}
		return nil
	}
}

// raises is a method that raises class.
func raises(class *object.Type) object.Func {
	return func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, t.NewException(class)
	}
}

// predicate is a method that takes one argument and answers yes or no.
func predicate(test func(t *object.Thread, self, other object.Value) (bool, error)) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		verdict, err := test(t, self, a[0])
		return object.Bool(verdict), err
	}
}

// anyItem reports whether test holds for some item of iterable.
func anyItem(t *object.Thread, iterable object.Value, test func(item object.Value) (bool, error)) (found bool, err error) {
	err = t.Iterate(iterable, func(item object.Value) (err error) {
		if found, err = test(item); found && err == nil {
			return object.Break
		}
		return err
	})
	return found, err
}

// callWithEach calls a method of self with each item of iterable.
func callWithEach(t *object.Thread, self object.Value, method *object.Str, iterable object.Value) error {
	return t.Iterate(iterable, func(item object.Value) error {
		_, err := t.CallMethod(self, method, item)
		return err
	})
}

// clearWith is a clear method that calls another until that raises empty.
func clearWith(method *object.Str, empty *object.Type) object.Func {
	return func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		for {
			if _, err := t.CallMethod(self, method); err != nil {
				return object.None, ignore(err, empty)
			}
		}
	}
}

// ignore returns err unless it is an exception of class.
func ignore(err error, class *object.Type) error {
	if object.Catch(err, class) != nil {
		return nil
	}
	return err
}

// first returns the first item of iterable, or raises KeyError.
func first(t *object.Thread, iterable object.Value) (object.Value, error) {
	iterator, err := t.Iter(iterable)
	if err != nil {
		return object.Nil, err
	}
	item, err := t.Next(t.Hold(iterator))
	if item.IsNil() && err == nil {
		return object.Nil, t.NewException(object.KeyError).From(nil)
	}
	return t.Hold(item), err
}

var deprecatedMeta = object.NewType("collections.abc._DeprecateByteStringMeta", deprecatedMetaClass{}, abc.ABCMeta)

// deprecatedMetaClass warns of each subclass of ByteString and each isinstance.
type deprecatedMetaClass struct{}

func (deprecatedMetaClass) Define(b *object.TypeBuilder) {
	const warning = "'collections.abc.ByteString' is deprecated and slated for removal in Python 3.17"
	b.BareName()
	b.Init(object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) error { return t.Deprecate(warning) })
	b.Method("__instancecheck__", "def instance", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if err := t.Deprecate(warning); err != nil {
			return object.Nil, err
		}
		found, err := abc.IsInstance(t, a[0], self.AsType())
		return object.Bool(found), err
	})
}
