package object

import (
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/algo/wtf8"
)

func strTranslate(t *Thread, self Value, a []Value) (Value, error) {
	var seen asciiTranslation
	var room [128]byte
	b, table := t.NewBuilder(), a[0].ExactDict()
	for rest := self.AsStr().text; rest != ""; {
		known, size := seen.apply(room[:0], rest, table)
		if size > 0 {
			b.AddBytes(known)
		} else {
			var r rune
			r, size = wtf8.DecodeValid(rest)
			mapped, err := t.translateChar(a[0], r)
			if err != nil {
				return Nil, err
			}
			if seen.learn(r, mapped); mapped.IsInt() {
				b.AddRune(rune(mapped.Int64()))
			} else if s := mapped.AsStr(); s != nil {
				b.Add(s.text)
			}
		}
		if err := t.Tick(2 + size); err != nil {
			return Nil, err
		}
		rest = rest[size:]
	}
	return b.Str()
}

// asciiTranslation remembers the ASCII characters that map to another or to
// nothing. An entry is zero until then, translationDrops, or one more than the result.
type asciiTranslation [256]byte

const translationDrops = 0xFF

func (table *asciiTranslation) learn(r rune, mapped Value) {
	switch {
	case r >= utf8.RuneSelf:
	case mapped.IsNone():
		table[r] = translationDrops
	case mapped.IsInt() && mapped.Int64() < utf8.RuneSelf:
		table[r] = byte(mapped.Int64()) + 1
	}
}

// apply appends, within out's room, the translation of the leading characters of s that are
// known, or that d surely lacks. d may be nil. It returns how many bytes of s they are.
func (table *asciiTranslation) apply(out []byte, s string, d *Dict) (_ []byte, n int) {
	for limit := min(len(s), cap(out)-utf8.UTFMax); n < limit; {
		if c := table[s[n]]; c != 0 {
			if n++; c != translationDrops {
				out = append(out, c-1)
			}
			continue
		}
		if d == nil {
			break
		}
		r, size := wtf8.DecodeValid(s[n:])
		if entry, _, sure := d.peek(Int(int(r))); entry != nil || !sure {
			break
		}
		table.learn(r, Int(int(r)))
		for end := n + size; n < end; n++ {
			out = append(out, s[n])
		}
	}
	return out, n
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
