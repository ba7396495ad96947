package object

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/text"
)

// defineTextSearch adds the methods of str, bytes and bytearray that look for a part.
func defineTextSearch(b *TypeBuilder) {
	const signature = "sub, start=, end=, /"
	finder := func(name string, from text.Side, raises bool) {
		b.quickForStr(b.Method(name, signature, textFinder(name, from, raises)), quickFinder(from, raises))
	}
	finder("find", text.Left, false)
	finder("rfind", text.Right, false)
	finder("index", text.Left, true)
	finder("rindex", text.Right, true)
	b.quickForStr(b.Method("count", signature, textCount), quickCount)
	b.quickForStr(b.Method("startswith", signature, textAffixTest("startswith", text.Left)), quickAffixTest(text.Left))
	b.quickForStr(b.Method("endswith", signature, textAffixTest("endswith", text.Right)), quickAffixTest(text.Right))
	b.Method("removeprefix", "prefix, /", textAffixRemover("removeprefix", text.Left))
	b.Method("removesuffix", "suffix, /", textAffixRemover("removesuffix", text.Right))
}

// textWindow is the part of a textual that start and end arguments select.
type textWindow struct {
	textual
	view     string
	start    int  // the offset of view
	inverted bool // start is past end, so that not even "" is found
}

func (w *textWindow) open(t *Thread, self, startArg, endArg Value) error {
	if startArg.IsNil() {
		w.textual = textualOf(self)
		w.view = w.data
		return nil
	}
	start, err := t.SliceBound(startArg, 0)
	if err != nil {
		return err
	}
	end, err := t.SliceBound(endArg, math.MaxInt)
	w.textual = textualOf(self)
	length := w.length()
	start, end = clipBound(start, length, 0, math.MaxInt), clipBound(end, length, 0, length)
	if w.inverted = start > end; !w.inverted {
		w.start = w.offset(start)
		w.view = w.data[w.start:w.offset(end)]
	}
	return err
}

// openSearch is open for a method that has a needle too, which it returns.
func (w *textWindow) openSearch(t *Thread, method string, self Value, a []Value) (string, error) {
	if self.AsStr() != nil {
		sub := a[0].AsStr()
		if sub == nil {
			return textualOf(self).operand(t, a[0], method, "argument 1")
		}
		return sub.text, w.open(t, self, a[1], a[2])
	}
	if err := w.open(t, self, a[1], a[2]); err != nil {
		return "", err
	}
	if _, ok := As[Buffer](a[0]); !ok && !a[0].HasIndex() && a[0].Type().Lookup(nameBuffer).IsNil() {
		return "", t.TypeErrorf("argument should be integer or bytes-like object, not '%s'", a[0].TypeName())
	}
	return t.bytesNeedle(self, a[0])
}

func textFinder(method string, from text.Side, raises bool) Func {
	search := text.Index
	if from == text.Right {
		search = text.LastIndex
	}
	return func(t *Thread, self Value, a []Value) (Value, error) {
		var w textWindow
		sub, err := w.openSearch(t, method, self, a)
		at := -1
		if err == nil && !w.inverted {
			at, err = search(&t.Meter, w.view, sub)
		}
		switch {
		case err != nil:
			return Nil, err
		case at >= 0 && w.kind == text.Unicode:
			return Int(w.str.Index(w.start + at)), nil
		case at >= 0:
			return Int(w.start + at), nil
		case !raises:
			return Int(-1), nil
		case w.str == nil:
			return Nil, t.ValueErrorf("subsection not found")
		}
		return Nil, t.ValueErrorf("substring not found")
	}
}

func textCount(t *Thread, self Value, a []Value) (Value, error) {
	var w textWindow
	sub, err := w.openSearch(t, "count", self, a)
	if err != nil || w.inverted {
		return Int(0), err
	}
	n, err := w.kind.Count(&t.Meter, w.view, sub, math.MaxInt)
	return Int(n), err
}

func (t *Thread) hasAffix(data, affix string, side text.Side) (bool, error) {
	if len(affix) > len(data) {
		return false, t.Tick(1)
	}
	if side == text.Right {
		data = data[len(data)-len(affix):]
	}
	if len(affix) == 1 {
		return data[0] == affix[0], t.Tick(1)
	}
	return data[:len(affix)] == affix, t.Tick(1 + len(affix)>>5)
}

func textAffixTest(method string, side text.Side) Func {
	return func(t *Thread, self Value, a []Value) (Value, error) {
		var w textWindow
		if err := w.open(t, self, a[1], a[2]); err != nil {
			return Nil, err
		}
		choices, tuple := a[:1], a[0].AsTuple()
		if tuple != nil {
			choices = tuple.Items()
		}
		for _, choice := range choices {
			affix, ok := w.asOperand(choice)
			if !ok {
				return Nil, w.badAffix(t, method, choice, tuple != nil)
			}
			if found, err := t.hasAffix(w.view, affix, side); found && !w.inverted || err != nil {
				return True, err
			}
		}
		return False, nil
	}
}

func (x textual) badAffix(t *Thread, method string, affix Value, inTuple bool) error {
	family := "str"
	if x.str == nil {
		family = "bytes"
	}
	switch {
	case !inTuple:
		return t.TypeErrorf("%s first arg must be %s or a tuple of %[2]s, not %s", method, family, affix.TypeName())
	case x.str != nil:
		return t.TypeErrorf("tuple for %s must only contain str, not %s", method, affix.TypeName())
	}
	_, err := t.ToBuffer(affix)
	return err
}

func textAffixRemover(method string, side text.Side) Func {
	return func(t *Thread, self Value, a []Value) (Value, error) {
		x := textualOf(self)
		affix, err := x.operand(t, a[0], method, "argument")
		if err != nil {
			return Nil, err
		}
		switch found, err := t.hasAffix(x.data, affix, side); {
		case err != nil:
			return Nil, err
		case !found:
			return x.part(t, x.data)
		case side == text.Left:
			return x.part(t, x.data[len(affix):])
		}
		return x.part(t, x.data[:len(x.data)-len(affix)])
	}
}

// textLimit converts a count argument, where a negative one means no limit.
func (t *Thread) textLimit(v Value) (int, error) {
	limit, err := t.ToIntOr(v, -1)
	if limit < 0 {
		limit = math.MaxInt
	}
	return limit, err
}

func textReplace(t *Thread, self Value, a []Value) (Value, error) {
	x := textualOf(self)
	old, err := x.operand(t, a[0], "replace", "argument 1")
	if err != nil {
		return Nil, err
	}
	replacement, err := x.operand(t, a[1], "replace", "argument 2")
	if err != nil {
		return Nil, err
	}
	limit, err := t.textLimit(a[2])
	if err != nil {
		return Nil, err
	}
	if x.kind == text.ASCII && len(old) == 1 && len(replacement) == 1 && len(x.data) <= min(limit, maxInlineText) {
		if text.IndexShort(x.data, old) < 0 {
			return x.str.Value(), nil
		}
		s, buffer := t.AllocStr(len(x.data), len(x.data))
		from, to := old[0], replacement[0]
		for i, c := range []byte(x.data[:len(buffer)]) {
			if c == from {
				c = to
			}
			buffer[i] = c
		}
		return s.Value(), nil
	}
	if FastPaths && x.str != nil && old != "" && max(len(x.data), len(replacement)) <= maxQuickText {
		return t.replaceShort(x.str, old, replacement, limit)
	}
	result, err := x.kind.Replace(&t.Meter, x.data, old, replacement, limit)
	if err == nil && x.str != nil && result == x.data {
		return x.str.Value(), nil
	}
	return x.adopt(t, result, err)
}

// replaceShort is replace for short strs. It finds the places first, so that it can write straight into the result.
func (t *Thread) replaceShort(s *Str, old, replacement string, limit int) (Value, error) {
	var places [maxQuickText]uint8
	count := 0
	for from := 0; count < limit; count++ {
		at := text.IndexShort(s.text[from:], old)
		if at < 0 {
			break
		}
		places[count], from = uint8(from+at), from+at+len(old)
	}
	if t.Spend(len(s.text)>>3 + 2*count); count == 0 {
		return s.Value(), nil
	}
	size, length := len(s.text)+count*(len(replacement)-len(old)), s.length+count*(codePoints(replacement)-codePoints(old))
	result, buffer, err := s.textual().alloc(t, size, length)
	if err != nil {
		return Nil, err
	}
	from := 0
	for _, at := range places[:count] {
		buffer, from = fillFront(fillFront(buffer, s.text[from:at]), replacement), int(at)+len(old)
	}
	copy(buffer, s.text[from:])
	return result, nil
}
