package functools

import (
	"fmt"
	"slices"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameName        = object.Intern("__name__")
	nameQualName    = object.Intern("__qualname__")
	nameDoc         = object.Intern("__doc__")
	nameAnnotate    = object.Intern("__annotate__")
	nameAnnotations = object.Intern("__annotations__")
	nameDict        = object.Intern("__dict__")
	nameWrapped     = object.Intern("__wrapped__")
	nameUpdate      = object.Intern("update")

	// assignments are the only dunders that a function takes over without the policy's leave.
	assignments = object.InternTuple(object.Intern("__module__").Value(), nameName.Value(), nameQualName.Value(),
		nameDoc.Value(), nameAnnotate.Value(), object.Intern("__type_params__").Value())
	updates = object.InternTuple(nameDict.Value())
)

func defineWraps(b *object.ModuleBuilder) {
	b.Const("WRAPPER_ASSIGNMENTS", assignments)
	b.Const("WRAPPER_UPDATES", updates)
	update := b.Function("update_wrapper", "def wrapper, wrapped, assigned=, updated=", func(t *thread, _ value, a []value) (value, error) {
		return a[0], updateWrapper(t, a[0], a[1], a[2].Or(assignments), a[3].Or(updates))
	})
	names := []*object.Str{object.Intern("wrapped"), object.Intern("assigned"), object.Intern("updated")}
	b.Function("wraps", "def wrapped, assigned=, updated=", func(t *thread, _ value, a []value) (value, error) {
		_, keywords := t.KeywordDict([]value{a[0], a[1].Or(assignments), a[2].Or(updates)}, names)
		return t.New(&partial{class: partialType, fn: update.Value(), args: object.EmptyTuple.AsTuple(), keywords: keywords}), nil
	})
}

func updateWrapper(t *thread, wrapper, wrapped, assigned, updated value) error {
	for _, pass := range []struct {
		names value
		apply func(t *thread, wrapper, wrapped value, name *object.Str) error
	}{{assigned, assign}, {updated, update}} {
		err := t.Iterate(pass.names, func(item value) error {
			name, err := t.AttrName(item)
			if err != nil {
				return err
			}
			return pass.apply(t, wrapper, wrapped, name)
		})
		if err != nil {
			return err
		}
	}
	return t.SetTrustedAttr(wrapper, nameWrapped, wrapped)
}

func assign(t *thread, wrapper, wrapped value, name *object.Str) error {
	if name.Equal(nameAnnotate) || name.Equal(nameAnnotations) {
		interp.CopyLazyAnnotations(t, wrapper, wrapped)
		return nil
	}
	if !slices.ContainsFunc(assignments.AsTuple().Items(), func(known value) bool { return known.AsStr().Equal(name) }) {
		if err := t.Gate(name); err != nil {
			return err
		}
	} else if wrapper.Kind() != object.KindFunction && !t.Config.Policy.AllowsAttribute(name.String()) {
		return nil // vars() or a __setattr__ of any other wrapper would show the value
	}
	found, err := findThroughWrappers(t, wrapped, name)
	if found.IsNil() || err != nil {
		return err
	}
	return t.SetTrustedAttr(wrapper, name, found)
}

// findThroughWrappers is FindTrustedAttr that looks past the wrappers which were not given the attribute.
func findThroughWrappers(t *thread, fn value, name *object.Str) (value, error) {
	for {
		inner := fn.OwnAttr(nameWrapped)
		if inner.IsNil() || fn.Kind() == object.KindFunction || !name.IsDunder() || !fn.OwnAttr(name).IsNil() {
			return t.FindTrustedAttr(fn, name)
		}
		if err := t.Tick(8); err != nil {
			return object.Nil, err
		}
		fn = inner
	}
}

func update(t *thread, wrapper, wrapped value, name *object.Str) error {
	if name.Equal(nameDict) {
		return updateAttrs(t, wrapper, wrapped)
	}
	target, err := t.GetAttr(wrapper, name)
	if err != nil {
		return err
	}
	t.Hold(target)
	source, err := t.FindAttr(wrapped, name)
	if err == nil {
		_, err = t.CallMethod(target, nameUpdate, source.Or(t.NewDict().Value()))
	}
	return err
}

func updateAttrs(t *thread, wrapper, wrapped value) error {
	target := t.OwnDict(wrapper)
	switch {
	case wrapper.AsType() != nil:
		return t.Errorf(object.AttributeError, "'mappingproxy' object has no attribute 'update'")
	case target == nil:
		return t.NoAttribute(wrapper, nameDict)
	case wrapped.AsMethod() != nil:
		wrapped = wrapped.AsMethod().Func
	case wrapped.AsType() != nil:
		// vars() of the wrapper must not show what vars() of the class would not.
		for key, attr := range wrapped.AsType().Namespace().All() {
			if name := key.AsStr(); name != nil && t.Config.Policy.AllowsAttribute(name.String()) {
				target.SetStr(t, name, attr)
			}
		}
		return t.Tick(4 * wrapped.AsType().Namespace().Len())
	}
	source, err := t.CopyOwnAttrs(wrapped)
	if err != nil {
		return err
	}
	return target.Merge(t, source)
}

// function is a Go closure that acts as a Python function: it binds as a method and takes attributes.
type function struct {
	object.Header
	object.Attrs
	call *object.Builtin
}

var functionType = object.NewType("function", functionClass{})

// Wrap returns a function that passes for wrapped, as under functools.wraps. It runs call, which NewRawFunction made.
func Wrap(t *thread, wrapped, call value) (value, error) {
	wrapper := t.New(&function{call: call.AsBuiltin()})
	return wrapper, updateWrapper(t, wrapper, wrapped, assignments, updates)
}

func (*function) Type() *object.Type { return functionType }

type functionClass struct{}

func (functionClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Traits(object.HasDict)
	b.Get = bindInstance
	b.Call = func(t *thread, self value, args []value, keywords []*object.Str) (value, error) {
		return object.Self[*function](self).call.Apply(t, object.Nil, args, keywords)
	}
	b.Repr = func(t *thread, self value) (value, error) {
		name, err := nameOf(t, self, nameQualName, "wrapper")
		return t.NewStr(fmt.Sprintf("<function %s at %#x>", name, t.ID(self))), err
	}
	b.CopiesAsItselfWith("", "memo, /")
}

// nameOf returns the __name__ or __qualname__ of fn, for a message.
func nameOf(t *thread, fn value, attr *object.Str, fallback string) (string, error) {
	name, err := findThroughWrappers(t, fn, attr)
	if err != nil || name.AsStr() == nil {
		return fallback, err
	}
	return name.AsStr().String(), nil
}
