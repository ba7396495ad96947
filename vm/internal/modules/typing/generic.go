package typing

import (
	"cmp"
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

var (
	genericType = object.NewType("typing.Generic", genericClass{})
	ioType      = object.NewType("typing.IO", ioClass{}, genericType)

	nameInitSubclass = object.Intern("__init_subclass__")
)

type genericClass struct{}

func (genericClass) Define(b *object.TypeBuilder) {
	b.ClassMethod("__class_getitem__", "item, /", subscribeGeneric)
	b.ClassMethod("__init_subclass__", "**kwargs", func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
		if err := announceSubclass(t, genericType, class, a[0]); err != nil {
			return object.Nil, err
		}
		return object.None, setParameters(t, class.AsType(), class.AsType().Own(nameOrigBases))
	})
}

// announceSubclass is super().__init_subclass__(**keywords) in a method of owner.
func announceSubclass(t *object.Thread, owner *object.Type, class, keywords object.Value) error {
	_, err := t.CallInherited(owner, class, nameInitSubclass, nil, keywords.ExactDict())
	return err
}

// setParameters gives class the type variables of its bases as they were written, which may be Nil.
func setParameters(t *object.Thread, class *object.Type, written object.Value) error {
	bases, _ := written.ExactItems()
	if written.IsNil() && class.Name() != "Protocol" && slices.Contains(class.Bases(), genericType) && !class.Value().Is(typedDictMeta) ||
		slices.Contains(bases, genericType.Value()) {
		return t.TypeErrorf("Cannot inherit from plain Generic")
	}
	used, err := t.TypeParameters(bases)
	if err != nil {
		return err
	}
	declared := object.Nil
	for _, base := range bases {
		if a, ok := base.Object().(*alias); ok && declaresParameters(base) {
			if !declared.IsNil() && a.head.AsType() == genericType {
				return complain(t, "Cannot inherit from Generic[...] multiple times.")
			}
			if declared, err = t.TypeParameters(a.args.Items()); err != nil {
				return err
			}
			if err := checkAllListed(t, used.ExactTuple().Items(), declared.ExactTuple().Items(), a.head.AsType()); err != nil {
				return err
			}
		}
	}
	parameters := declared.Or(used)
	if err := checkDefaultOrder(t, parameters.ExactTuple().Items()); err != nil {
		return err
	}
	return t.SetClassAttr(class, nameParameters, parameters)
}

// checkDefaultOrder refuses type parameters whose defaults could not be told from the arguments.
func checkDefaultOrder(t *object.Thread, parameters []object.Value) error {
	var followsDefault, followsVariadic bool
	for _, parameter := range parameters {
		v, ok := parameter.Object().(*variable)
		switch {
		case !ok:
			continue
		case v.fallback.isAbsent() && followsDefault:
			return t.Raisef(object.TypeError, "Type parameter %r without a default follows type parameter with a default", parameter)
		case !v.fallback.isAbsent() && followsVariadic:
			return t.TypeErrorf("Type parameter with a default follows TypeVarTuple")
		}
		followsDefault, followsVariadic = !v.fallback.isAbsent(), followsVariadic || v.variety == object.ManyTypes
	}
	return nil
}

func checkAllListed(t *object.Thread, used, declared []object.Value, base *object.Type) error {
	if err := t.Tick(len(used) * len(declared)); err != nil {
		return err
	}
	missing := slices.DeleteFunc(slices.Clone(used), func(v object.Value) bool { return slices.Contains(declared, v) })
	if len(missing) == 0 {
		return nil
	}
	text := t.NewBuilder()
	if err := text.AddTypeList("Some type variables (", missing, ", ", ") are not listed in "+base.Name()); err != nil {
		return err
	}
	if err := text.AddTypeList("[", declared, ", ", "]"); err != nil {
		return err
	}
	return complain(t, text.View())
}

func subscribeGeneric(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
	items := object.SubscriptItems(a[0])
	if base := class.AsType(); base == genericType || base == protocolType {
		return newAlias(t, class, items...), checkDeclaration(t, base.Name(), items)
	}
	parameters, _ := class.AsType().Lookup(nameParameters).ExactItems()
	if class.AsType().Lookup(nameParameters).IsNil() { // an __init_subclass__ has not called Generic's
		return object.Nil, noParameters(t, class.AsType())
	}
	if len(parameters) == 0 {
		return object.Nil, t.Raisef(object.TypeError, "%r is not a generic class", class)
	}
	parameters = t.NewList(parameters...).Items
	values, err := t.BindTypeArguments(class, parameters, items)
	if err != nil {
		return object.Nil, err
	}
	if at := slices.IndexFunc(parameters, func(v object.Value) bool { return v.IsTypeVariable(object.ManyTypes) }); at >= 0 {
		values = slices.Concat(values[:at], object.SubscriptItems(values[at]), values[at+1:])
	}
	return newAlias(t, class, values...), nil
}

// noParameters is the error for a class that Generic.__init_subclass__ never saw. It names the likely cause.
func noParameters(t *object.Thread, class *object.Type) error {
	err := t.NoAttribute(class.Value(), nameParameters)
	for _, base := range class.MRO()[1:] {
		if !base.IsShared() && !base.Own(nameInitSubclass).IsNil() {
			return cmp.Or(t.AddNote(err.(*object.Exception), t.NewStr("Note: this exception may have been caused by '"+base.QualifiedName()+
				".__init_subclass__' (or the '__init_subclass__' method on a superclass) not calling 'super().__init_subclass__()'")), err)
		}
	}
	return err
}

// checkDeclaration checks the subscript of Generic or Protocol.
func checkDeclaration(t *object.Thread, base string, items []object.Value) error {
	if len(items) == 0 {
		return t.TypeErrorf("Parameter list to %s[...] cannot be empty", base)
	}
	for i, item := range items {
		if !item.IsTypeVariable(object.OneType) && !item.IsTypeVariable(object.ParameterList) && formOf(item) != unpack {
			return complain(t, "Parameters to "+base+"[...] must all be type variables or parameter specification variables.")
		}
		isSame := func(other object.Value) bool {
			return other == item || formOf(item) == unpack && formOf(other) == unpack &&
				object.Self[*alias](item).args.At(0) == object.Self[*alias](other).args.At(0)
		}
		if slices.ContainsFunc(items[:i], isSame) {
			return t.TypeErrorf("Parameters to %s[...] must all be unique", base)
		}
		if err := t.Tick(i); err != nil {
			return err
		}
	}
	parameters, err := t.TypeParameters(items)
	if err != nil {
		return err
	}
	return checkDefaultOrder(t, parameters.ExactTuple().Items())
}

type ioClass struct{}

func (ioClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Const("__parameters__", object.InternTuple(anyStr))
}

type concreteIOClass struct{}

func (concreteIOClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Const("__parameters__", object.EmptyTuple)
}
