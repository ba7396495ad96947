package object

import "math"

// Truth returns bool(v).
func (t *Thread) Truth(v Value) (bool, error) {
	switch v.Kind() {
	case KindBool, KindInt:
		return v.n != 0, nil
	case KindNone, KindNil:
		return false, nil
	case KindFloat:
		return v.Float() != 0, nil
	case KindStr:
		return v.ExactStr().length != 0, nil
	case KindList:
		return (*List)(v.Pointer()).Len() != 0, nil
	case KindTuple:
		return v.ExactTuple().Len() != 0, nil
	}
	slots := v.Type().Slots()
	switch {
	case slots.Bool != nil:
		return slots.Bool(t, v)
	case slots.Len != nil:
		n, err := slots.Len(t, v)
		return n != 0, err
	}
	return true, nil
}

// Flag is Truth for an optional argument, with its default.
func (t *Thread) Flag(v Value, fallback bool) (bool, error) {
	if v.IsNil() {
		return fallback, nil
	}
	return t.Truth(v)
}

// Len returns len(v).
func (t *Thread) Len(v Value) (int, error) {
	if slot := v.Type().Slots().Len; slot != nil {
		return slot(t, v)
	}
	return 0, t.TypeErrorf("object of type '%s' has no len()", v.TypeName())
}

// HasIndex reports whether v is an integer or has __index__.
func (v Value) HasIndex() bool { return v.IsInteger() || v.Type().Slots().Index != nil }

// Index returns operator.index(v): exactly an int, of any size.
func (t *Thread) Index(v Value) (Value, error) {
	if !v.IsInteger() {
		slot := v.Type().Slots().Index
		if slot == nil {
			return Nil, t.TypeErrorf("'%s' object cannot be interpreted as an integer", v.TypeName())
		}
		var err error
		if v, err = slot(t, v); err != nil {
			return Nil, err
		}
		if err := t.checkConverted(v, IntType, "__index__"); err != nil {
			return Nil, err
		}
	}
	if n, ok := v.AsInt64(); ok {
		return Int64(n), nil
	}
	return v.Unwrap(), nil
}

// ToInt returns an integer argument as a Go int, or an OverflowError.
func (t *Thread) ToInt(v Value) (int, error) {
	if !v.IsInt() {
		var err error
		if v, err = t.Index(v); err != nil {
			return 0, err
		}
		if !v.IsInt() {
			return 0, t.Errorf(OverflowError, "Python int too large to convert to C ssize_t")
		}
	}
	return int(v.Int64()), nil
}

// ToIntOr is ToInt for an optional argument, with its default.
func (t *Thread) ToIntOr(v Value, fallback int) (int, error) {
	if v.IsNil() {
		return fallback, nil
	}
	return t.ToInt(v)
}

// ToIndex is ToInt for a subscript or repeat count: too large a number raises class.
func (t *Thread) ToIndex(v Value, class *Type) (int, error) {
	n, err := t.Index(v)
	if err == nil && !n.IsInt() {
		err = t.Errorf(class, "cannot fit '%s' into an index-sized integer", v.TypeName())
	}
	return int(n.Int64()), err
}

// ToClampedInt is ToInt for a bound, where too large a number is as good as the largest.
func (t *Thread) ToClampedInt(v Value) (int, error) {
	n, err := t.Index(v)
	switch {
	case err != nil:
		return 0, err
	case n.IsInt():
		return int(n.Int64()), nil
	case n.AsBigInt().Sign() < 0:
		return math.MinInt, nil
	}
	return math.MaxInt, nil
}

// ToFloat returns a real-number argument as a float64. It does not parse text.
func (t *Thread) ToFloat(v Value) (float64, error) {
	if f, ok := v.AsFloat(); ok {
		return f, nil
	}
	if v.IsInt() {
		return float64(v.Int64()), nil
	}
	slots := v.Type().Slots()
	if slots.Float == nil {
		if slots.Index == nil {
			return 0, t.TypeErrorf("must be real number, not %s", v.TypeName())
		}
		n, err := t.Index(v)
		if err != nil {
			return 0, err
		}
		return t.ToFloat(n)
	}
	result, err := slots.Float(t, v)
	if err != nil {
		return 0, err
	}
	if !result.IsFloat() {
		err = t.checkConverted(result, FloatType, v.TypeName()+".__float__")
	}
	f, _ := result.AsFloat()
	return f, err
}

// StrArg returns an argument that must be a str. what starts the TypeError, as
// in "replace() argument 1".
func (t *Thread) StrArg(v Value, what string) (*Str, error) {
	if s := v.AsStr(); s != nil {
		return s, nil
	}
	name := v.TypeName()
	if v.IsNone() {
		name = "None"
	}
	return nil, t.TypeErrorf("%s must be str, not %s", what, name)
}

// ToStr returns str(v).
func (t *Thread) ToStr(v Value) (*Str, error) {
	if s := v.ExactStr(); s != nil {
		return s, nil
	}
	if v.IsInt() {
		return t.decimal(v.Int64()).ExactStr(), t.Tick(2)
	}
	return t.text(v, v.Type().Slots().Str, "__str__")
}

func (t *Thread) text(v Value, slot UnaryFunc, method string) (*Str, error) {
	result, err := t.TextBy(v, slot, method)
	if err != nil {
		return nil, err
	}
	return result.AsStr(), nil
}

// TextBy returns what the slot of a method such as __repr__ gives, which may be of a subclass of str.
func (t *Thread) TextBy(v Value, slot UnaryFunc, method string) (Value, error) {
	result, err := t.nested(slot, v)
	if err == nil && result.AsStr() == nil {
		return Nil, t.TypeErrorf("%s returned non-string (type %s)", method, result.TypeName())
	}
	return result, err
}

// nested calls a slot that may come back for the parts of v.
func (t *Thread) nested(slot UnaryFunc, v Value) (Value, error) {
	if err := t.descend(); err != nil {
		return Nil, err
	}
	mark := t.Mark()
	t.Hold(v)
	result, err := slot(t, v)
	t.Release(mark)
	t.Leave()
	return result, err
}

// descend charges for one step of native recursion. On success the caller must Leave.
func (t *Thread) descend() error {
	if err := t.Tick(2); err != nil {
		return err
	}
	return t.Enter()
}

// ASCII returns ascii(v).
func (t *Thread) ASCII(v Value) (*Str, error) {
	s, err := t.Repr(v)
	if err != nil || s.IsASCII() {
		return s, err
	}
	return t.EscapeWide(s)
}

// EscapeWide replaces each character outside ASCII with its escape.
func (t *Thread) EscapeWide(s *Str) (*Str, error) {
	const hexDigits = "0123456789abcdef"
	b := t.NewBuilder()
	for i := range s.Len() {
		r := s.At(i)
		digits := 0
		switch {
		case r < 0x80:
			b.AddByte(byte(r))
		case r < 0x100:
			b.Add(`\x`)
			digits = 2
		case r < 0x10000:
			b.Add(`\u`)
			digits = 4
		default:
			b.Add(`\U`)
			digits = 8
		}
		for ; digits > 0; digits-- {
			b.AddByte(hexDigits[r>>(4*digits-4)&0xF])
		}
		if err := t.Tick(8); err != nil {
			return nil, err
		}
	}
	escaped, err := b.Str()
	return escaped.ExactStr(), err
}

// Format returns format(v, spec).
func (t *Thread) Format(v Value, spec *Str) (*Str, error) {
	if spec.length == 0 && (v.IsImmediate() || v.Kind() == KindStr) {
		return t.ToStr(v)
	}
	result, err := v.Type().Slots().Format(t, v, spec)
	if err != nil {
		return nil, err
	}
	s := result.AsStr()
	if s == nil {
		return nil, t.TypeErrorf("__format__ must return a str, not %s", result.TypeName())
	}
	return s, nil
}

// Describe returns repr(v) for an error message, or a stand-in if that fails.
func (t *Thread) Describe(v Value) string {
	s, err := t.Repr(v)
	if err != nil {
		return "<" + v.TypeName() + " object>"
	}
	return s.text
}

// ExpectStr returns the string in v, or a TypeError whose format takes the name of v's type.
func (t *Thread) ExpectStr(v Value, complaint string) (*Str, error) {
	if s := v.AsStr(); s != nil {
		return s, nil
	}
	return nil, t.TypeErrorf(complaint, v.TypeName())
}

// LengthHint returns operator.length_hint(v, fallback).
func (t *Thread) LengthHint(v Value, fallback int) (int, error) {
	if v.Type().Slots().Len != nil {
		if length, err := t.Len(v); Catch(err, TypeError) == nil {
			return length, err
		}
	}
	hint, err := t.CallSpecial(v, nameLengthHint)
	switch {
	case err != nil && Catch(err, TypeError) == nil:
		return 0, err
	case err != nil || hint.IsNil() || hint == NotImplemented:
		return fallback, nil
	case !hint.IsInteger():
		return 0, t.TypeErrorf("__length_hint__ must be an integer, not %s", hint.TypeName())
	}
	length, err := t.ToInt(hint)
	if err == nil && length < 0 {
		err = t.ValueErrorf("__length_hint__() should return >= 0")
	}
	return length, err
}

// ToList returns list(v), held. Unlike Collect it asks a script's object for its length, as CPython does.
func (t *Thread) ToList(v Value) (*List, error) {
	if v.Kind() != KindInstance {
		return t.Collect(v)
	}
	l := t.NewList()
	return l, l.Extend(t, v)
}
