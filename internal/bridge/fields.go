package bridge

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// Field is a struct's field, as its json tag presents it.
type Field struct {
	Name  string
	Index []int
	Type  reflect.Type
	// Doc is its jsonschema tag.
	Doc string
	// OmitEmpty and OmitZero are the options of the tag.
	OmitEmpty, OmitZero bool
}

// IsOptional reports whether a script may leave the field out.
func (f Field) IsOptional() bool {
	return f.OmitEmpty || f.OmitZero || f.Type.Kind() == reflect.Pointer
}

// Fields lists the exported fields of a struct and of the structs that it embeds.
// Of two with one name, the outer or earlier wins.
func Fields(kit Kit, t reflect.Type) []Field {
	all := collectFields(kit, nil, t, nil, nil)
	return slices.DeleteFunc(slices.Clone(all), func(f Field) bool {
		return slices.ContainsFunc(all, func(rival Field) bool {
			return rival.Name == f.Name && cmp.Or(len(rival.Index)-len(f.Index), slices.Compare(rival.Index, f.Index)) < 0
		})
	})
}

func collectFields(kit Kit, fields []Field, t reflect.Type, prefix []int, enclosing []reflect.Type) []Field {
	if slices.Contains(enclosing, t) {
		return fields
	}
	for i := range t.NumField() {
		f := t.Field(i)
		tag := f.Tag.Get("json")
		options := strings.Split(tag, ",")
		index := append(slices.Clip(prefix), i)
		inner := f.Type
		if inner.Kind() == reflect.Pointer && f.IsExported() {
			inner = inner.Elem()
		}
		switch {
		case tag == "-":
		case f.Anonymous && options[0] == "" && IsRecord(kit, inner):
			fields = collectFields(kit, fields, inner, index, append(enclosing, t))
		case f.IsExported():
			fields = append(fields, Field{
				Name: cmp.Or(options[0], f.Name), Index: index, Type: f.Type, Doc: f.Tag.Get("jsonschema"),
				OmitEmpty: slices.Contains(options[1:], "omitempty"), OmitZero: slices.Contains(options[1:], "omitzero"),
			})
		}
	}
	return fields
}

// IsRecord reports whether t is a struct that crosses as its fields.
func IsRecord(kit Kit, t reflect.Type) bool {
	return t.Kind() == reflect.Struct && SpecialName(kit, t) == ""
}

// In returns the field of a settable struct, making the embedded structs on the way.
func (f Field) In(record reflect.Value) reflect.Value {
	for _, i := range f.Index {
		if record.Kind() == reflect.Pointer {
			record = allocate(record)
		}
		record = record.Field(i)
	}
	return record
}

// allocate returns what a settable pointer points at, making that if need be.
func allocate(pointer reflect.Value) reflect.Value {
	if pointer.IsNil() {
		pointer.Set(reflect.New(pointer.Type().Elem()))
	}
	return pointer.Elem()
}

// FieldCache remembers Fields for the length of one conversion. A nil one remembers nothing.
type FieldCache map[reflect.Type][]Field

func (c FieldCache) of(kit Kit, t reflect.Type) []Field {
	fields, known := c[t]
	if !known {
		if fields = Fields(kit, t); c != nil {
			c[t] = fields
		}
	}
	return fields
}

// Pairs returns the names and values of a struct, but for the fields that their tags omit.
func (c FieldCache) Pairs(kit Kit, record reflect.Value) Pairs {
	fields := c.of(kit, record.Type())
	items := make(Pairs, 0, len(fields))
	for _, f := range fields {
		value, err := record.FieldByIndexErr(f.Index)
		if err == nil && !f.omits(value) {
			items = append(items, Pair{f.Name, value.Interface()})
		}
	}
	return items
}

func (f Field) omits(value reflect.Value) bool {
	switch kind := value.Kind(); {
	case f.OmitZero && value.IsZero():
		return true
	case !f.OmitEmpty || kind == reflect.Struct:
		return false
	case kind == reflect.Slice || kind == reflect.Map || kind == reflect.Array:
		return value.Len() == 0
	}
	return value.IsZero()
}
