package object

import (
	"cmp"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/text"
)

// defineTextLayout adds the methods of str, bytes and bytearray that deal with
// padding, letter case and classes of characters.
func defineTextLayout(b *TypeBuilder) {
	b.Method("ljust", "width, fillchar=, /", textPadder("ljust", text.Right))
	b.Method("rjust", "width, fillchar=, /", textPadder("rjust", text.Left))
	b.Method("center", "width, fillchar=, /", textPadder("center", text.Both))
	b.Method("zfill", "width, /", textZeroFill)
	b.Method("expandtabs", "tabsize=", textExpandTabs)
	defineRecaser(b, "lower", text.Lower)
	defineRecaser(b, "upper", text.Upper)
	defineRecaser(b, "swapcase", text.SwapCase)
	defineRecaser(b, "title", text.Title)
	defineRecaser(b, "capitalize", text.Capitalize)
	defineClassTest(b, "isalnum", text.IsAlnum)
	defineClassTest(b, "isalpha", text.IsAlpha)
	defineClassTest(b, "isascii", text.IsASCII)
	defineClassTest(b, "isdigit", text.IsDigit)
	defineClassTest(b, "islower", text.IsLower)
	defineClassTest(b, "isspace", text.IsSpace)
	defineClassTest(b, "istitle", text.IsTitle)
	defineClassTest(b, "isupper", text.IsUpper)
}

func textPadder(method string, sides text.Side) Func {
	return func(t *Thread, self Value, a []Value) (Value, error) {
		width, err := t.ToInt(a[0])
		if err != nil {
			return Nil, err
		}
		x, fill := textualOf(self), " "
		if !a[1].IsNil() {
			if fill, err = x.fillCharacter(t, method, a[1]); err != nil {
				return Nil, err
			}
		}
		if width <= x.length() {
			return x.part(t, x.data)
		}
		left, missing := 0, width-x.length()
		switch sides {
		case text.Left:
			left = missing
		case text.Both:
			left = missing/2 + missing&width&1
		}
		return x.pad(t, fill, left, missing-left)
	}
}

// pad returns x between so many copies of one character.
func (x textual) pad(t *Thread, fill string, left, right int) (Value, error) {
	result, buffer, err := x.alloc(t, len(x.data)+checked.Size(left+right, len(fill)), x.length()+left+right)
	if err != nil {
		return Nil, err
	}
	start := left * len(fill)
	return result, cmp.Or(t.fillWith(buffer[:start], fill), t.CopyText(buffer[start:], x.data), t.fillWith(buffer[start+len(x.data):], fill))
}

func (x textual) fillCharacter(t *Thread, method string, v Value) (string, error) {
	if x.str != nil {
		fill := v.AsStr()
		if fill == nil {
			return "", t.TypeErrorf("The fill character must be a unicode character, not %s", v.TypeName())
		}
		if fill.length != 1 {
			return "", t.TypeErrorf("The fill character must be exactly one character long")
		}
		return fill.text, nil
	}
	const demand = "argument 2 must be a byte string of length 1"
	fill, class := v.asByteString()
	switch {
	case v.IsNone():
		return "", t.TypeErrorf("%s() %s, not None", method, demand)
	case class == nil:
		return "", t.TypeErrorf("%s() %s, not %s", method, demand, v.TypeName())
	case len(fill) != 1:
		return "", t.TypeErrorf("%s(): %s, not a %s object of length %d", method, demand, class.name, len(fill))
	}
	return fill, nil
}

func textZeroFill(t *Thread, self Value, a []Value) (Value, error) {
	width, err := t.ToInt(a[0])
	if err != nil {
		return Nil, err
	}
	x := textualOf(self)
	if width > x.length() && (x.data == "" || x.data[0] != '+' && x.data[0] != '-') {
		return x.pad(t, "0", width-x.length(), 0)
	}
	filled, err := text.ZeroFill(&t.Meter, x.data, max(width, 0)-x.length())
	return x.adopt(t, filled, err)
}

func textExpandTabs(t *Thread, self Value, a []Value) (Value, error) {
	size, err := t.textCInt(a[0], 8)
	if err != nil {
		return Nil, err
	}
	x := textualOf(self)
	if len(x.data) <= maxQuickText && text.IndexShort(x.data, "\t") < 0 {
		return x.part(t, x.data)
	}
	expanded, err := x.kind.ExpandTabs(&t.Meter, x.data, size)
	return x.adopt(t, expanded, err)
}

func defineRecaser(b *TypeBuilder, name string, casing text.Casing) {
	method := b.Method(name, "", textRecaser(casing))
	if b.class == StrType {
		method.Quick = quickRecaser(casing)
		method.tabulateChars(func(c byte) Value { return ASCIIChar(text.RecaseChar(c, casing)) })
	}
}

func defineClassTest(b *TypeBuilder, name string, class text.Class) {
	method := b.Method(name, "", textClassTest(class))
	switch {
	case b.class != StrType:
	case class != text.IsASCII && class < text.IsIdentifier:
		method.Quick = quickClassTest(class)
		method.tabulateChars(func(c byte) Value { return Bool(text.ASCII.HoldsASCII(c, class)) })
	case class == text.IsLower:
		method.tabulateChars(func(c byte) Value { return Bool('a' <= c && c <= 'z') })
	case class == text.IsUpper || class == text.IsTitle:
		method.tabulateChars(func(c byte) Value { return Bool('A' <= c && c <= 'Z') })
	}
}

func textRecaser(casing text.Casing) Func {
	return func(t *Thread, self Value, _ []Value) (Value, error) {
		x := textualOf(self)
		changed, err := x.kind.Recase(&t.Meter, x.data, casing)
		return x.adopt(t, changed, err)
	}
}

func textClassTest(class text.Class) Func {
	return func(t *Thread, self Value, _ []Value) (Value, error) {
		if s := self.ExactStr(); s != nil && class == text.IsASCII {
			return Bool(s.IsASCII()), nil
		}
		x := textualOf(self)
		holds, err := x.kind.Is(&t.Meter, x.data, class)
		return Bool(holds), err
	}
}
