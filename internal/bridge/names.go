package bridge

import (
	"math/big"
	"reflect"
	"time"

	"github.com/capy/capy/vm/live"
)

// TypeName returns the Python name of the type of a value that came from a script.
func TypeName(kit Kit, v any) string {
	switch read := kit.Read(v); {
	case v == nil:
		return "None"
	case read.Kind == Opaque:
		return read.Opaque.Type
	case read.Object != nil:
		return read.Object.Class
	}
	switch v := v.(type) {
	case live.Instance:
		return v.Class.Name
	case live.Typed:
		return live.Builtin(v.Class).Name
	}
	return describeType(kit, reflect.TypeOf(v))
}

// describeType returns the Python name for what a Go type holds.
func describeType(kit Kit, t reflect.Type) string {
	if name := SpecialName(kit, t); name != "" {
		return name
	}
	switch zero := reflect.Zero(t); {
	case zero.CanInt(), zero.CanUint():
		return "int"
	case zero.CanFloat():
		return "float"
	case zero.CanComplex():
		return "complex"
	case IsBytes(t):
		return "bytes"
	}
	switch t.Kind() {
	case reflect.String:
		return "str"
	case reflect.Slice, reflect.Array:
		return "list"
	case reflect.Map, reflect.Struct:
		return "dict"
	}
	return t.String()
}

// IsBytes reports whether t crosses as bytes.
func IsBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// SpecialName returns the Python name for a type whose kind does not say what it holds, and "" for any other.
func SpecialName(kit Kit, t reflect.Type) string {
	zero := reflect.Zero(t).Interface()
	switch zero.(type) {
	case *big.Int, big.Int:
		return "int"
	case time.Time:
		return "datetime"
	case time.Duration:
		return "timedelta"
	case live.Instance, live.Typed:
		return string(Object)
	}
	if kind := kit.Read(zero).Kind; kind != Opaque {
		return string(kind)
	}
	return ""
}
