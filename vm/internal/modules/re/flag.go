package re

import (
	"fmt"
	"math/bits"
	"strings"
	"sync"

	"github.com/capy/capy/vm/internal/algo/regex"
	"github.com/capy/capy/vm/internal/modules/enum"
	"github.com/capy/capy/vm/internal/object"
)

// RegexFlag is an IntFlag that all runs share.
var (
	flagMetaType = object.NewType("enum.EnumType", flagMetaClass{}, enum.SharedMeta)
	flagType     = object.NewType("re.RegexFlag", flagClass{}, enum.IntFlag).WithMetaclass(flagMetaType)
)

// allFlags covers every bit up to the highest flag.
const allFlags = 2*int64(regex.ASCII) - 1

type flagName struct {
	long, short string
	bit         regex.Flags
}

// flagNames lists the flags in the order that repr gives them.
func flagNames() []flagName {
	return []flagName{
		{"ASCII", "A", regex.ASCII}, {"IGNORECASE", "I", regex.IgnoreCase}, {"LOCALE", "L", regex.Locale},
		{"UNICODE", "U", regex.Unicode}, {"MULTILINE", "M", regex.Multiline}, {"DOTALL", "S", regex.DotAll},
		{"VERBOSE", "X", regex.Verbose}, {"DEBUG", "DEBUG", regex.Debug},
	}
}

// sharedFlags holds every combination, so that equal flags are the same object.
var sharedFlags = sync.OnceValue(func() []object.Value {
	flags := make([]object.Value, allFlags+1)
	for n := range flags {
		flags[n] = object.SharedInstance(flagType, object.Int(n))
	}
	return flags
})

func addFlags(add func(name string, flag object.Value)) {
	add("NOFLAG", sharedFlags()[0])
	for _, flag := range flagNames() {
		add(flag.long, sharedFlags()[flag.bit])
		add(flag.short, sharedFlags()[flag.bit])
	}
}

func newFlag(t *object.Thread, n int64) object.Value {
	if n < 0 {
		n &= max(allFlags, 1<<bits.Len64(uint64(^n))-1)
	}
	if n <= allFlags {
		return sharedFlags()[n]
	}
	return t.Wrap(flagType, object.Int64(n))
}

func flagBits(flag object.Value) int64 { return flag.Unwrap().Int64() }

// spellFlags joins the names of the bits in n, then the unknown bits.
func spellFlags(n int64, prefix string, order []flagName) string {
	var parts []string
	for _, flag := range order {
		if n&int64(flag.bit) != 0 {
			parts = append(parts, prefix+flag.long)
			n &^= int64(flag.bit)
		}
	}
	if n != 0 {
		parts = append(parts, fmt.Sprintf("%#x", n))
	}
	return strings.Join(parts, "|")
}

func hasKnownFlag(n int64) bool { return n&allFlags&^1 != 0 }

func iterateFlags(t *object.Thread, n int64) (object.Value, error) {
	members := t.NewList()
	for _, flag := range flagNames() {
		if n&int64(flag.bit) != 0 {
			if err := members.Append(t, sharedFlags()[flag.bit]); err != nil {
				return object.Nil, err
			}
		}
	}
	return t.Iter(members.Value())
}

type flagClass struct{}

func (flagClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Traits(object.Final)
	addFlags(b.Const)
	b.PlainNew("def value", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		n, ok := a[0].AsInt64()
		if !ok {
			return object.Nil, t.ValueErrorf("%s is not a valid RegexFlag", t.Describe(a[0]))
		}
		return newFlag(t, n), nil
	})
	b.Repr, b.Str = flagRepr, flagRepr
	b.Getter("_value_", func(_ *object.Thread, self object.Value) (object.Value, error) { return self.Unwrap(), nil })
	b.Getter("_name_", func(t *object.Thread, self object.Value) (object.Value, error) {
		switch n := flagBits(self); {
		case n == 0:
			return t.NewStr("NOFLAG"), nil
		case hasKnownFlag(n):
			return t.NewStr(spellFlags(n, "", flagNames())), nil
		}
		return object.None, nil
	})
	b.Binary(object.OpOr, flagOperator(func(x, y int64) int64 { return x | y }))
	b.Binary(object.OpAnd, flagOperator(func(x, y int64) int64 { return x & y }))
	b.Binary(object.OpXor, flagOperator(func(x, y int64) int64 { return x ^ y }))
	b.Invert = func(t *object.Thread, self object.Value) (object.Value, error) {
		return newFlag(t, ^flagBits(self)), nil
	}
	b.Iter = func(t *object.Thread, self object.Value) (object.Value, error) {
		return iterateFlags(t, flagBits(self))
	}
	b.Len = func(_ *object.Thread, self object.Value) (int, error) {
		return bits.OnesCount64(uint64(flagBits(self))), nil
	}
	b.Contains = func(t *object.Thread, self, item object.Value) (bool, error) {
		if !item.Is(flagType) {
			return false, t.TypeErrorf("unsupported operand type(s) for 'in': '%s' and 'RegexFlag'", item.Type().QualifiedName())
		}
		return flagBits(item)&^flagBits(self) == 0, nil
	}

}

func flagRepr(t *object.Thread, self object.Value) (object.Value, error) {
	switch n := flagBits(self); {
	case n == 0:
		return t.NewStr("re.NOFLAG"), nil
	case hasKnownFlag(n):
		return t.NewStr(spellFlags(n, "re.", flagNames())), nil
	default:
		return t.NewStr(fmt.Sprintf("re.RegexFlag(%d)", n)), nil
	}
}

func flagOperator(op func(x, y int64) int64) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		x, okA := a.AsInt64()
		y, okB := b.AsInt64()
		if !okA || !okB {
			return object.NotImplemented, nil
		}
		return newFlag(t, op(x, y)), nil
	}
}

type flagMetaClass struct{}

func (flagMetaClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Traits(object.Final)
	b.PlainNew(object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, t.TypeErrorf("cannot extend <flag 'RegexFlag'>")
	})

	b.Iter = func(t *object.Thread, _ object.Value) (object.Value, error) { return iterateFlags(t, allFlags) }
	b.Len = func(*object.Thread, object.Value) (int, error) { return len(flagNames()), nil }
	b.GetItem = func(t *object.Thread, _, key object.Value) (object.Value, error) {
		if name := key.AsStr(); name != nil {
			if flag := flagType.Own(name); !flag.IsNil() && flag.Is(flagType) {
				return flag, nil
			}
		}
		return object.Nil, t.MissingKey(object.Nil, key)
	}
}
