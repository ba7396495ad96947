package collections

import (
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

type userStringClass struct{}

func (userStringClass) Define(b *object.TypeBuilder) {
	defineWrapper(b)
	defineComparisons(b)
	defineSequenceArithmetic(b, converting(object.StrType))
	defineStringMethods(b)
	b.Init("def seq", func(t *object.Thread, self object.Value, a []object.Value) error {
		data, err := unwrapped(t, UserStringType, a[0])
		if err == nil && data.AsStr() == nil {
			data, err = t.Sprintf("%s", data)
		}
		if err != nil {
			return err
		}
		return t.SetAttr(self, nameData, data)
	})
	for _, class := range []*object.Type{object.StrType, object.IntType, object.FloatType, object.ComplexType} {
		dataMethod(b, "__"+class.Name()+"__", "", func(t *object.Thread, _, data object.Value, _ []object.Value) (object.Value, error) {
			return t.Construct(class, []object.Value{data}, nil)
		})
	}
	dataMethod(b, "__hash__", "", func(t *object.Thread, _, data object.Value, _ []object.Value) (object.Value, error) {
		hash, err := t.Hash(data)
		return object.Int64(hash), err
	})
	dataMethod(b, "__getnewargs__", "", func(t *object.Thread, _, data object.Value, _ []object.Value) (object.Value, error) {
		return t.NewTuple(data), nil
	})
	dataMethod(b, "__contains__", "char", unwrapping(UserStringType, dataContains))
	dataMethod(b, "__getitem__", "index", rewrapping(dataItem))
	dataMethod(b, "__mod__", "args", rewrapping(operator(object.OpMod, false)))
	dataMethod(b, "__rmod__", "template", rewrapping(converting(object.StrType)(
		func(t *object.Thread, self, _ object.Value, a []object.Value) (object.Value, error) {
			return t.Binary(object.OpMod, a[0], self)
		})))
}

func defineStringMethods(b *object.TypeBuilder) {
	// each adds the methods of some names, which forward to data through wrap.
	each := func(names, parameters string, wrap func(dataFunc) dataFunc) {
		for name := range strings.FieldsSeq(names) {
			dataMethod(b, name, parameters, wrap(forwarded(name)))
		}
	}
	plain := func(fn dataFunc) dataFunc { return fn }
	unwrap := func(fn dataFunc) dataFunc { return unwrapping(UserStringType, fn) }
	each("capitalize casefold lower swapcase title upper", "", rewrapping)
	each("center ljust rjust", "width, *args", rewrapping)
	each("strip lstrip rstrip", "chars=", rewrapping)
	each("expandtabs", "tabsize=", rewrapping)
	each("translate", "*args", rewrapping)
	each("zfill", "width", rewrapping)
	each("removeprefix removesuffix", "affix, /", func(fn dataFunc) dataFunc { return rewrapping(unwrap(fn)) })
	each("count find rfind index rindex", "sub, start=, end=", unwrap)
	each("isalpha isalnum isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper", "", plain)
	each("startswith", "prefix, start=, end=", plain)
	each("endswith", "suffix, start=, end=", plain)
	each("partition rpartition", "sep", plain)
	each("split rsplit", "sep=, maxsplit=", plain)
	each("splitlines", "keepends=", plain)
	each("format_map", "mapping", plain)
	each("join", "seq", plain)
	each("replace", "old, new, maxsplit=", func(fn dataFunc) dataFunc {
		return rewrapping(unwrap(func(t *object.Thread, self, data object.Value, a []object.Value) (object.Value, error) {
			replacement, err := unwrapped(t, UserStringType, a[1])
			if err != nil {
				return object.Nil, err
			}
			return fn(t, self, data, []object.Value{a[0], replacement, a[2]})
		}))
	})
	forwardAll(b, "format")
	dataMethod(b, "encode", "encoding=, errors=", func(t *object.Thread, _, data object.Value, a []object.Value) (object.Value, error) {
		args := []object.Value{t.NewStr("utf-8"), t.NewStr("strict")}
		for i := range args {
			if !a[i].IsAbsent() {
				args[i] = a[i]
			}
		}
		return t.CallMethod(data, object.Intern("encode"), args...)
	})
	b.Const("maketrans", object.StrType.Lookup(object.Intern("maketrans")))
}
