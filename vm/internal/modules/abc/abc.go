// Package abc is the abc module, and the means to write abstract classes in Go.
package abc

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// Module is abc.
var Module = object.NewModule("abc", define)

// The module's classes.
var (
	ABCMeta = object.NewType("abc.ABCMeta", metaClass{}, object.TypeType)
	ABC     = object.NewType("abc.ABC", helperClass{}).WithMetaclass(ABCMeta)
)

var (
	nameAbstractMethods = object.Intern("__abstractmethods__")
	nameIsAbstract      = object.Intern("__isabstractmethod__")
	nameNew             = object.Intern("__new__")
)

func define(b *object.ModuleBuilder) {
	b.Types(ABCMeta, ABC)
	b.Types(
		object.NewType("abc.abstractclassmethod", decoratorClass{}, object.ClassMethodType),
		object.NewType("abc.abstractstaticmethod", decoratorClass{}, object.StaticMethodType),
		object.NewType("abc.abstractproperty", decoratorClass{}, object.PropertyType),
	)
	b.Function("abstractmethod", "def funcobj", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return a[0], t.SetTrustedAttr(a[0], nameIsAbstract, object.True)
	})
	b.Function("get_cache_token", "", func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return object.Int(registryOf(t).registrations), nil
	})
	b.Function("update_abstractmethods", "def cls", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if class := a[0].AsType(); class != nil {
			return a[0], UpdateAbstractMethods(t, class)
		}
		return a[0], nil
	})
}

type helperClass struct{}

func (helperClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Const("__slots__", object.EmptyTuple)
}

// decoratorClass defines the old spellings of abstractmethod under another decorator.
type decoratorClass struct{}

func (decoratorClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Const(nameIsAbstract.String(), object.True)
}

type metaClass struct{}

func (metaClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.PlainNew("def name, bases, namespace, /, **kwargs", newClass)
	b.Method("register", "def subclass", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return a[0], register(t, self.AsType(), a[0])
	})
	b.Method("_abc_registry_clear", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		r := registryOf(t)
		clear(r.verdicts)
		r.entries = slices.DeleteFunc(r.entries, func(entry kinship) bool { return entry.base == self.AsType() })
		return object.None, t.Tick(len(r.entries))
	})
	b.Method("_abc_caches_clear", "def ", func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		clear(registryOf(t).verdicts)
		return object.None, nil
	})
	b.Method("__instancecheck__", "def instance", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		found, err := IsInstance(t, a[0], self.AsType())
		return object.Bool(found), err
	})
	b.Method("__subclasscheck__", "def subclass", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if a[0].AsType() == nil {
			return object.Nil, t.TypeErrorf("issubclass() arg 1 must be a class")
		}
		found, err := IsSubclass(t, a[0].AsType(), self.AsType())
		return object.Bool(found), err
	})
}

// newClass is ABCMeta.__new__. a holds the name, the bases, the namespace and the keywords or Nil.
func newClass(t *object.Thread, meta object.Value, a []object.Value) (object.Value, error) {
	made, err := t.CallInherited(ABCMeta, meta, nameNew, []object.Value{meta, a[0], a[1], a[2]}, a[3].ExactDict())
	if err != nil || made.AsType() == nil {
		return made, err
	}
	return made, findAbstractMethods(t, t.Hold(made).AsType())
}

// UpdateAbstractMethods works out again what a class leaves abstract, after it has changed.
func UpdateAbstractMethods(t *object.Thread, class *object.Type) error {
	if class.IsShared() || class.Own(nameAbstractMethods).IsNil() {
		return nil
	}
	return findAbstractMethods(t, class)
}

func findAbstractMethods(t *object.Thread, class *object.Type) error {
	candidates, err := t.Collect(class.Namespace().Value())
	if err != nil {
		return err
	}
	for _, base := range class.Bases() {
		if inherited := base.Own(nameAbstractMethods); !inherited.IsNil() {
			if err := candidates.Extend(t, inherited); err != nil {
				return err
			}
		}
	}
	abstract := t.NewList()
	for _, name := range candidates.Items {
		isAbstract, err := isAbstract(t, class, name.AsStr())
		if isAbstract && err == nil {
			err = abstract.Append(t, name)
		}
		if err != nil {
			return err
		}
	}
	names, err := t.Construct(object.FrozenSetType, []object.Value{abstract.Value()}, nil)
	if err != nil {
		return err
	}
	return t.SetClassAttr(class, nameAbstractMethods, names)
}

// isAbstract reports whether the attribute that class has for name, which may be nil, is abstract.
func isAbstract(t *object.Thread, class *object.Type, name *object.Str) (bool, error) {
	if err := t.Tick(len(class.MRO())); err != nil || name == nil {
		return false, err
	}
	at := slices.IndexFunc(class.MRO(), func(base *object.Type) bool { return !base.Own(name).IsNil() })
	if at < 0 {
		return false, nil
	}
	owner := class.MRO()[at]
	if owner.IsShared() {
		// A method written in Go carries no mark, but its class lists it.
		if names := owner.Own(nameAbstractMethods); !names.IsNil() {
			return t.Contains(names, name.Value())
		}
		return false, nil
	}
	mark, err := t.FindTrustedAttr(owner.Own(name), nameIsAbstract)
	if err != nil {
		return false, err
	}
	return t.Truth(mark)
}
