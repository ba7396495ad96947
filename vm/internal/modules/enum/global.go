package enum

import (
	"strings"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
)

// defineGlobalStyle adds the functions for enums whose members are a module's constants.
func defineGlobalStyle(b *object.ModuleBuilder) {
	b.Function("global_enum", "def cls, update_str=", globalEnum)
	method := func(name, signature string, fn object.UnaryFunc) {
		b.Const(name, object.SharedMethod(enumType, name, signature, object.WithoutArguments(fn)))
	}
	method("global_enum_repr", "def ", globalRepr)
	method("global_flag_repr", "def ", globalRepr)
	method("global_str", "def ", func(t *object.Thread, self object.Value) (object.Value, error) {
		if nameOf(self).IsNone() {
			return t.Sprintf("%s(%r)", self.Type().Name(), self.OwnAttr(nameValue).Or(object.None))
		}
		return nameOf(self), nil
	})
	method("pickle_by_global_name", "def proto", func(_ *object.Thread, self object.Value) (object.Value, error) { return nameOf(self), nil })
	method("pickle_by_enum_name", "def proto", func(t *object.Thread, _ object.Value) (object.Value, error) {
		return object.Nil, t.Unsupported("pickling")
	})
}

// globalEnum exports the members to the module that calls it, which is where a decorated class is defined.
func globalEnum(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	class := a[0].AsType()
	if class == nil || !a[0].Is(metaType) {
		return object.Nil, t.NoAttribute(a[0], object.Intern("__members__"))
	}
	updatesStr, err := t.Truth(a[1])
	adopt := func(name *object.Str, function string) {
		if err == nil {
			err = t.SetClassAttr(class, name, t.Config.FindModule("enum").Shared(object.Intern(function)))
		}
	}
	if adopt(nameRepr, "global_enum_repr"); updatesStr || !class.IsSubtype(reprEnumType) {
		adopt(nameStr, "global_str")
	}
	for name, member := range rosterOf(t, class).byName.All() {
		if err == nil && name.AsStr() != nil {
			err = interp.BindGlobal(t, name.AsStr(), member)
		}
	}
	return a[0], err
}

func globalRepr(t *object.Thread, self object.Value) (object.Value, error) {
	module := self.Type().ModuleName()
	module = module[strings.LastIndexByte(module, '.')+1:]
	name := nameOf(self).AsStr()
	if name == nil {
		return t.Sprintf("%s.%s(%r)", module, self.Type().Name(), self.OwnAttr(nameValue).Or(object.None))
	}
	text := t.NewBuilder()
	for part := range strings.SplitSeq(name.String(), "|") {
		if text.Len() > 0 {
			text.AddByte('|')
		}
		if part == "" || part[0] > '9' {
			text.Add(module + ".")
		}
		text.Add(part)
	}
	return text.Str()
}
