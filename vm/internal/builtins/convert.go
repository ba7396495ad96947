package builtins

import (
	"strconv"
	"unicode"

	"github.com/capy/capy/vm/internal/object"
)

var (
	nameRound = object.Intern("__round__")
	nameRPow  = object.Intern("__rpow__")
)

func defineConversions(b *object.ModuleBuilder) {
	abs := unary(b, "abs", (*object.Thread).Abs)
	abs.Shortcut, abs.Quick = object.ShortcutAbs, object.QuickAbs
	codePoint := unary(b, "ord", ord)
	codePoint.Shortcut, codePoint.Quick = object.ShortcutOrd, object.QuickOrd
	unary(b, "chr", chr).Quick = object.QuickChr
	unary(b, "bin", inBase(2, "b"))
	unary(b, "oct", inBase(8, "o"))
	unary(b, "hex", inBase(16, "x"))
	unary(b, "repr", repr).Quick = object.QuickRepr
	unary(b, "ascii", func(t *object.Thread, v object.Value) (object.Value, error) {
		shown, err := repr(t, v)
		if err != nil || shown.AsStr().IsASCII() {
			return shown, err
		}
		return strResult(t.EscapeWide(t.Hold(shown).AsStr()))
	})
	b.Function("format", "value, format_spec=, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		spec, err := t.StrArg(a[1].Or(object.EmptyStr), "format() argument 2")
		if err != nil {
			return object.Nil, err
		}
		return strResult(t.Format(a[0], spec))
	})
	b.Function("divmod", "x, y, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return t.Binary(object.OpDivMod, a[0], a[1])
	})
	b.Function("pow", "base, exp, mod=", pow)
	b.Function("round", "number, ndigits=", round)
}

// repr keeps the class of what a script's __repr__ returns.
func repr(t *object.Thread, v object.Value) (object.Value, error) {
	if v.Kind() == object.KindInstance {
		return t.TextBy(v, v.Type().Slots().Repr, "__repr__")
	}
	return strResult(t.Repr(v))
}

func strResult(s *object.Str, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

func ord(t *object.Thread, v object.Value) (object.Value, error) {
	var length int
	if s := v.AsStr(); s != nil {
		if length = s.Len(); length == 1 {
			return object.Int(int(s.At(0))), nil
		}
	} else if v.Is(object.BytesType) || v.Is(object.ByteArrayType) {
		data, _ := v.AsBuffer()
		if length = len(data); length == 1 {
			return object.Int(int(data[0])), nil
		}
	} else {
		return object.Nil, t.TypeErrorf("ord() expected string of length 1, but %s found", v.TypeName())
	}
	return object.Nil, t.TypeErrorf("ord() expected a character, but string of length %d found", length)
}

func chr(t *object.Thread, v object.Value) (object.Value, error) {
	n, err := t.ToClampedInt(v)
	if err != nil {
		return object.Nil, err
	}
	if n < 0 || n > unicode.MaxRune {
		return object.Nil, t.ValueErrorf("chr() arg not in range(0x110000)")
	}
	return t.NewChar(rune(n)), nil
}

func inBase(base int, letter string) object.UnaryFunc {
	spec := object.Intern("#" + letter)
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		n, err := t.Index(v)
		if err != nil {
			return object.Nil, err
		}
		if !n.IsInt() || n.Int64() < 0 {
			return strResult(t.Format(n, spec))
		}
		var buffer [2 + 64]byte
		digits := strconv.AppendInt(append(buffer[:0], '0', letter[0]), n.Int64(), base)
		return t.NewStr(object.ViewString(digits)), nil
	}
}

func round(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	if a[0].IsFloat() {
		return t.RoundFloat(a[0].Float(), a[1])
	} else if a[0].IsInt() && a[1].IsAbsent() {
		return a[0], nil
	}
	args := a[1:2]
	if a[1].IsAbsent() {
		args = nil
	}
	result, err := t.CallSpecial(a[0], nameRound, args...)
	if result.IsNil() && err == nil {
		return object.Nil, t.TypeErrorf("type %s doesn't define __round__ method", a[0].TypeName())
	}
	return result, err
}

func pow(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	base, exponent, modulus := a[0], a[1], a[2]
	if modulus.IsAbsent() {
		return t.Binary(object.OpPow, base, exponent)
	}
	order := [...]int{0, 1, 2}
	if exponent.Is(base.Type()) && exponent.Type().Lookup(nameRPow) != base.Type().Lookup(nameRPow) {
		order = [...]int{1, 0, 2} // a subclass's own reflected method goes first
	}
	for _, i := range order {
		result, err := object.NotImplemented, error(nil)
		class := a[i].Type()
		if slot := class.Slots().PowMod; slot != nil && (i == 0 || class.IsShared()) {
			result, err = slot(t, base, exponent, modulus)
		} else if i == 1 && class != base.Type() && class.Lookup(nameRPow).Kind() == object.KindFunction {
			result, err = t.CallSpecial(exponent, nameRPow, base, modulus)
		}
		if result != object.NotImplemented || err != nil {
			return result, err
		}
	}
	return object.Nil, t.TypeErrorf("unsupported operand type(s) for ** or pow(): '%s', '%s', '%s'",
		base.TypeName(), exponent.TypeName(), modulus.TypeName())
}
