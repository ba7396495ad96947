package object

import (
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/wtf8"
)

func strTranslate(t *Thread, self Value, a []Value) (Value, error) {
	// seen remembers what ASCII characters map to, once that is a number or None.
	var seen [utf8.RuneSelf]Value
	b := t.NewBuilder()
	for rest := self.AsStr().text; rest != ""; {
		r, size := wtf8.DecodeValid(rest)
		char := rest[:size]
		rest = rest[size:]
		var mapped Value
		if r < utf8.RuneSelf {
			mapped = seen[r]
		}
		if mapped.IsNil() {
			var err error
			if mapped, err = t.translateChar(a[0], r); err != nil {
				return Nil, err
			}
			if r < utf8.RuneSelf && mapped.IsImmediate() {
				seen[r] = mapped
			}
		}
		if mapped == Int(int(r)) && size > 1 {
			b.Add(char)
		} else if mapped.IsInt() && mapped.Int64() < utf8.RuneSelf {
			b.AddByte(byte(mapped.Int64()))
		} else if mapped.IsInt() {
			b.AddRune(rune(mapped.Int64()))
		} else if s := mapped.AsStr(); s != nil {
			b.Add(s.text)
		}
		if err := t.Tick(2); err != nil {
			return Nil, err
		}
	}
	return b.Str()
}

// translateChar returns what table maps r to: a valid code point, a str or None.
func (t *Thread) translateChar(table Value, r rune) (mapped Value, err error) {
	key := Int(int(r))
	if d := table.ExactDict(); d != nil {
		mapped, err = d.Get(t, key)
	} else if mapped, err = t.GetItem(table, key); Catch(err, LookupError) != nil {
		return key, nil
	}
	switch {
	case err != nil || mapped.IsAbsent() || mapped.AsStr() != nil:
		return mapped.Or(key), err
	case !mapped.IsInteger():
		return Nil, t.TypeErrorf("character mapping must return integer, None or str")
	}
	if code, ok := mapped.AsInt64(); ok && uint64(code) <= utf8.MaxRune {
		return Int64(code), nil
	}
	return Nil, t.ValueErrorf("character mapping must be in range(0x110000)")
}

func strMakeTrans(t *Thread, _ Value, a []Value) (Value, error) {
	if a[1].IsNil() {
		return t.translationFromDict(a[0])
	}
	to, err := t.StrArg(a[1], "maketrans() argument 2")
	if err != nil {
		return Nil, err
	}
	deleted, err := t.StrArg(a[2].Or(EmptyStr), "maketrans() argument 3")
	from := a[0].AsStr()
	switch {
	case err != nil:
		return Nil, err
	case from == nil:
		return Nil, t.TypeErrorf("first maketrans argument must be a string if there is a second argument")
	case from.length != to.length:
		return Nil, t.ValueErrorf("the first two maketrans arguments must have equal length")
	}
	table := t.NewDict()
	set := func(r rune, value Value) error {
		if err := t.Tick(8); err != nil {
			return err
		}
		return table.Set(t, Int(int(r)), value)
	}
	for i := 0; i < from.length && err == nil; i++ {
		err = set(from.At(i), Int(int(to.At(i))))
	}
	for i := 0; i < deleted.length && err == nil; i++ {
		err = set(deleted.At(i), None)
	}
	return table.Value(), err
}

func (t *Thread) translationFromDict(source Value) (Value, error) {
	d := source.ExactDict()
	if d == nil {
		return Nil, t.TypeErrorf("if you give only one argument to maketrans it must be a dict")
	}
	table := t.NewDict()
	for key, value := range d.All() {
		switch s := key.AsStr(); {
		case s != nil && s.length == 1:
			key = Int(int(s.At(0)))
		case s != nil:
			return Nil, t.ValueErrorf("string keys in translatetable must be of length 1")
		case !key.IsInteger():
			return Nil, t.TypeErrorf("keys in translate table mustbe strings or integers")
		}
		if err := t.Tick(4); err != nil {
			return Nil, err
		}
		if err := table.Set(t, key, value); err != nil {
			return Nil, err
		}
	}
	return table.Value(), nil
}
