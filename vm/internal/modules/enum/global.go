package enum

import (
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// defineGlobalStyle adds the functions for enums whose members are a module's constants.
func defineGlobalStyle(b *object.ModuleBuilder) {
	b.Function("global_enum", "def cls, update_str=", func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, t.Unsupported("enum.global_enum, which assigns to a module's globals,")
	})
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
