package abc

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

var nameData = object.Intern("_abc_impl")

// Family maps the dotted name of a builtin class to the most derived abstract
// class that it counts as registered with, or to nil. Names spare a module of
// abstract classes from importing their members.
type Family func(name string) *object.Type

type builtinData struct {
	object.Header
	family Family
}

var builtinDataType = object.NewOpaqueType("_abc._abc_data")

func (*builtinData) Type() *object.Type { return builtinDataType }

func isBuiltinMember(class, base *object.Type) bool {
	data, ok := object.As[*builtinData](base.Own(nameData))
	return ok && base.IsShared() && slices.ContainsFunc(class.MRO(), func(ancestor *object.Type) bool {
		if !ancestor.IsShared() {
			return false
		}
		registered := data.family(ancestor.DottedName())
		return registered != nil && registered.IsSubtype(base)
	})
}

// Declare finishes the definition of a builtin abstract class, after its methods
// have been added. abstract lists all that it leaves abstract, separated by
// spaces. family may be nil.
func Declare(b *object.TypeBuilder, family Family, abstract string) {
	b.BareName()
	b.Const("__slots__", object.EmptyTuple)
	if family != nil {
		b.Const(nameData.String(), object.Ref(&builtinData{family: family}))
	}
	var names []object.Value
	for name := range strings.FieldsSeq(abstract) {
		names = append(names, object.Intern(name).Value())
	}
	b.Const(nameAbstractMethods.String(), object.InternFrozenSet(names))
}

// Structure adds a __subclasshook__ that accepts any class with these methods,
// separated by spaces. Subclasses do not inherit the rule.
func Structure(b *object.TypeBuilder, methods string) {
	owner := b.Class()
	var names []*object.Str
	for name := range strings.FieldsSeq(methods) {
		names = append(names, object.Intern(name))
	}
	b.ClassMethod(nameSubclassHook.String(), "def C", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		class := a[0].AsType()
		if self.AsType() != owner || class == nil ||
			slices.ContainsFunc(names, func(name *object.Str) bool { return class.Lookup(name).IsAbsent() }) {
			return object.NotImplemented, nil
		}
		return object.True, t.Tick(len(class.MRO()))
	})
}
