package object

import (
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/algo/wtf8"
)

// The QuickFuncs of str, for the words and short lines that most calls are about.

// quickForStr sets the Quick of a method that bytes and bytearray are defined with too.
func (b *TypeBuilder) quickForStr(method *Builtin, quick QuickFunc) {
	if b.class == StrType {
		method.Quick = quick
	}
}

// maxQuickText covers most lines of text, and lets an offset fit a byte.
const maxQuickText = 255

// shortStr returns v's string if it is exactly a str and a pass over it takes no time, or nil.
func (v Value) shortStr() *Str {
	if s := v.ExactStr(); s != nil && len(s.text) <= maxQuickText {
		return s
	}
	return nil
}

func quickAffixTest(side text.Side) QuickFunc {
	return func(_ *Thread, self, affix, start Value) Value {
		s, part := self.ExactStr(), affix.shortStr()
		switch {
		case s == nil || part == nil || !start.IsNil():
			return Nil
		case len(part.text) > len(s.text):
			return False
		}
		data := s.text[:len(part.text)]
		if side == text.Right {
			data = s.text[len(s.text)-len(part.text):]
		}
		return Bool(len(data) == 0 || data[0] == part.text[0] && (len(data) == 1 || data == part.text))
	}
}

func quickFinder(from text.Side, raises bool) QuickFunc {
	return func(t *Thread, self, sub, start Value) Value {
		s, part := self.shortStr(), sub.shortStr()
		if s == nil || part == nil || !start.IsNil() {
			return Nil
		}
		t.Spend(2 + len(s.text)>>3)
		var at int
		if from == text.Left {
			at = text.IndexShort(s.text, part.text)
		} else {
			at = strings.LastIndex(s.text, part.text)
		}
		if at < 0 && raises {
			return Nil
		} else if at > 0 && !s.IsASCII() {
			at = wtf8.Count(s.text[:at])
		}
		return Int(at)
	}
}

func quickCount(t *Thread, self, sub, start Value) Value {
	s, part := self.shortStr(), sub.shortStr()
	if s == nil || part == nil || part.length == 0 || !start.IsNil() {
		return Nil
	}
	t.Spend(4 + len(s.text)>>2)
	return Int(strings.Count(s.text, part.text))
}

func quickStripper(sides text.Side) QuickFunc {
	return func(t *Thread, self, chars, extra Value) Value {
		s, listed := self.shortStr(), chars.shortStr()
		if s == nil || !extra.IsNil() || !chars.IsNil() && (listed == nil || !listed.IsASCII()) {
			return Nil
		}
		set := text.ASCIISpaces()
		if listed != nil {
			set = text.NewASCIISet(listed.text)
		}
		rest := set.Strip(s.text, sides)
		switch t.Spend(4 + (len(s.text)-len(rest))>>1); {
		case listed == nil && !s.IsASCII() && text.HasSpaceAtAnEnd(rest):
			return Nil
		case len(rest) < len(s.text):
			return t.NewStrOfLen(rest, s.length-(len(s.text)-len(rest)))
		}
		return self
	}
}

func quickRecaser(casing text.Casing) QuickFunc {
	return func(t *Thread, self, extra, _ Value) Value {
		s := self.shortStr()
		if s == nil || !extra.IsNil() {
			return Nil
		}
		t.Spend(4 + len(s.text)>>3)
		var scratch [maxQuickText]byte
		changed := scratch[:len(s.text)]
		if s.IsASCII() {
			text.RecaseShort(changed, s.text, casing)
		} else if t.Spend(s.length); text.RecaseAlone(changed, s.text, casing) < len(changed) {
			return Nil
		}
		if string(changed) == s.text {
			return self
		}
		return t.NewStrOfLen(ViewString(changed), s.length)
	}
}

func quickClassTest(class text.Class) QuickFunc {
	return func(t *Thread, self, extra, _ Value) Value {
		s := self.shortStr()
		if s == nil || s.length == 0 || !extra.IsNil() {
			return Nil
		}
		t.Spend(s.length)
		return Bool(text.AllHold(s.text, class))
	}
}

func quickSplit(t *Thread, self, separator, limit Value) Value {
	s, sep := self.shortStr(), separator.shortStr()
	if s == nil || !limit.IsNil() || !separator.IsNil() && (sep == nil || sep.length == 0) {
		return Nil
	}
	var ends [2*maxQuickText + 2]uint8
	var n int
	if sep != nil {
		n = text.PartEnds(ends[:], s.text, sep.text)
	} else if s.IsASCII() || !text.HasWideSpace(s.text) {
		n = text.FieldEnds(ends[:], s.text)
	} else {
		return Nil
	}
	t.Spend(len(s.text)>>2 + 2*n)
	list := t.AllocList(n / 2)
	for i := range list.Items {
		part := s.text[ends[2*i]:ends[2*i+1]]
		length := len(part)
		if !s.IsASCII() {
			length = wtf8.Count(part)
		}
		list.Items[i] = t.NewStrOfLen(part, length)
	}
	return list.Value()
}

func quickEncode(t *Thread, self, encoding, handler Value) Value {
	if s := self.shortStr(); s != nil && isOwnEncoding(s.text, encoding, handler) {
		t.Spend(8)
		return t.NewBytes(s.text)
	}
	return Nil
}

func quickDecode(t *Thread, self, encoding, handler Value) Value {
	if data, ok := self.ExactBuffer(); ok && len(data) <= maxQuickText && isOwnEncoding(data, encoding, handler) {
		t.Spend(8 + len(data)>>3)
		return t.NewStr(data)
	}
	return Nil
}

// isOwnEncoding reports whether a common encoding leaves these bytes as they are, in both directions.
func isOwnEncoding(data string, encoding, handler Value) bool {
	name := "utf-8"
	if s := encoding.ExactStr(); s != nil {
		name = s.text
	} else if !encoding.IsNil() {
		return false
	}
	switch name {
	case "utf-8", "utf8", "UTF-8":
		return handler.IsNil() && utf8.ValidString(data)
	case "ascii", "latin-1", "latin1":
		return handler.IsNil() && wtf8.IsASCII(data)
	}
	return false
}

// QuickChr is the QuickFunc of chr.
func QuickChr(t *Thread, x, y, _ Value) Value {
	if x.IsInt() && x.n <= utf8.MaxRune && y.IsNil() {
		return t.NewChar(rune(x.n))
	}
	return Nil
}

// QuickOrd is the QuickFunc of ord.
func QuickOrd(_ *Thread, x, y, _ Value) Value {
	if s := x.ExactStr(); s != nil && s.length == 1 && y.IsNil() {
		r, _ := wtf8.DecodeValid(s.text)
		return Int(int(r))
	}
	return Nil
}

// PeekContains returns item in container for a short str, and for an int or a
// short str among a few items of the same type.
func (t *Thread) PeekContains(container, item Value) (found, sure bool) {
	if s, part := container.shortStr(), item.shortStr(); FastPaths && s != nil && part != nil {
		t.Spend(2 + len(s.text)>>4)
		return text.IndexShort(s.text, part.text) >= 0, true
	}
	items, isSequence := container.UnpackedItems()
	if !FastPaths || !isSequence || len(items) > maxPlainItems {
		return false, false
	}
	t.Spend(len(items) >> 1)
	at := skipUnequal(items, item)
	return at < len(items), at == len(items) || items[at] == item || item.shortStr() != nil && items[at].p.kind == KindStr
}

// QuickSlice returns s[start:stop:step] for a short stretch, or the whole of a short ASCII str backwards, or Nil.
func (t *Thread) QuickSlice(s *Str, start, stop, step Value) Value {
	switch {
	case step.IsNone():
		switch from, to, ok := plainRange(start, stop, s.length); {
		case ok && to-from == s.length:
			return s.Value()
		case ok && to-from <= smallCopy && s.IsASCII():
			return t.NewStrOfLen(s.text[from:to], to-from)
		case ok && to-from <= 2*crumbStride:
			first := t.seek(s, from)
			t.Spend(2 + (to-from)>>3)
			return t.NewStrOfLen(s.text[first:s.advance(first, to-from)], to-from)
		}
	case !s.IsASCII():
	case step == Int(-1) && start.IsNone() && stop.IsNone() && s.length > 1 && s.length <= maxInlineText:
		reversed, buffer := t.AllocStr(s.length, s.length)
		for i := range buffer {
			buffer[i] = s.text[len(buffer)-1-i]
		}
		t.Spend(s.length >> 2)
		return reversed.Value()
	}
	return Nil
}
