package object

import (
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// defineTextual adds all that str, bytes and bytearray have in common.
func defineTextual(b *TypeBuilder) {
	b.Len = func(_ *Thread, self Value) (int, error) { return textualOf(self).length(), nil }
	b.Traits(MatchSelf)
	b.Compare = textCompare
	b.Repeat = textRepeat
	b.Binary(OpMod, func(t *Thread, format, args Value) (Value, error) {
		if !format.Is(b.class) {
			return NotImplemented, nil
		}
		if b.class == ByteArrayType {
			lockOf(format).use(1)
			defer lockOf(format).use(-1)
		}
		return textualOf(format).interpolate(t, args)
	})
	defineTextSearch(b)
	defineTextSplitting(b)
	defineTextLayout(b)
}

func textCompare(t *Thread, self, other Value, op CompareOp) (Value, error) {
	x := textualOf(self)
	data, ok := x.asOperand(other)
	if _, class := other.asByteString(); !ok || x.str == nil && !x.mutable && class != BytesType {
		return NotImplemented, nil
	}
	return Ordered(op, strings.Compare(x.data, data)), t.TickBytes(min(len(x.data), len(data)))
}

func textRepeat(t *Thread, self Value, count int) (Value, error) {
	x := textualOf(self)
	switch {
	case count == 1 && self.Type() == BytesType:
		return self, nil
	case count == 1:
		return x.part(t, x.data)
	case count <= 0 || x.length() <= math.MaxInt/count:
	case x.str != nil:
		return Nil, t.Errorf(OverflowError, "repeated string is too long")
	case !x.mutable:
		return Nil, t.Errorf(OverflowError, "repeated bytes are too long")
	}
	result, buffer, err := x.alloc(t, checked.Size(count, len(x.data)), checked.Size(count, x.length()))
	if err != nil {
		return Nil, err
	}
	return result, t.fillWith(buffer, x.data)
}

// fillWith fills buffer with copies of data.
func (t *Thread) fillWith(buffer []byte, data string) error {
	const maxLooped = 32
	if len(data) != 1 || len(buffer) > maxLooped {
		return t.replicate(buffer, copy(buffer, data))
	}
	for i := range buffer {
		buffer[i] = data[0]
	}
	return t.Tick(len(buffer) >> 3)
}

// replicate fills buffer with copies of its first bytes.
func (t *Thread) replicate(buffer []byte, filled int) error {
	const largestStep = 1 << 20
	for step := filled; filled < len(buffer); {
		if err := meter.Copy(&t.Meter, buffer[filled:], buffer[:step]); err != nil {
			return err
		}
		filled += step
		if err := t.TickBytes(step); err != nil {
			return err
		}
		if step < largestStep {
			step = filled
		}
	}
	return nil
}

// textSlice returns self[slice].
func textSlice(t *Thread, self Value, slice *Slice) (Value, error) {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return Nil, err
	}
	return textualOf(self).slice(t, bounds)
}

// SliceStr returns the part of s that bounds select.
func (t *Thread) SliceStr(s *Str, bounds Bounds) (Value, error) { return s.textual().slice(t, bounds) }

func (x textual) slice(t *Thread, bounds Bounds) (Value, error) {
	start, _, count := bounds.Fit(x.length())
	switch {
	case count == 0:
		return x.part(t, "")
	case bounds.Step == 1 || count == 1:
		return x.part(t, x.data[x.offset(start):x.offset(start+count)])
	case x.kind == text.ASCII && count <= smallCopy:
		s, buffer := t.AllocStr(count, count)
		for i := range buffer {
			buffer[i] = x.data[start+i*bounds.Step]
		}
		return s.Value(), t.Tick(count >> 2)
	}
	if x.kind == text.Unicode && bounds.Step == -1 && count <= smallCopy {
		return t.reversedWide(x.data[x.offset(start+1-count):x.offset(start+1)], count), t.Tick(count)
	}
	picked, err := x.kind.Stride(&t.Meter, x.data, x.offset(start), bounds.Step, count)
	return x.adopt(t, picked, err)
}

func (t *Thread) reversedWide(data string, length int) Value {
	s, buffer := t.AllocStr(len(data), length)
	for start, end := 0, 1; start < len(data); start, end = end, end+1 {
		for end < len(data) && !wtf8.IsStart(data[end]) {
			end++
		}
		for i, to := start, len(data)-end; i < end; i, to = i+1, to+1 {
			buffer[to] = data[i]
		}
	}
	return s.Value()
}

func strGetItem(t *Thread, self, key Value) (Value, error) {
	i := int(key.Int64())
	if !key.IsInt() {
		if slice := key.AsSlice(); slice != nil {
			return textSlice(t, self, slice)
		}
		if !key.HasIndex() {
			return Nil, t.TypeErrorf("string indices must be integers, not '%s'", key.TypeName())
		}
		var err error
		if i, err = t.ToIndex(key, IndexError); err != nil {
			return Nil, err
		}
	}
	s := self.AsStr()
	i, ok := FitIndex(i, s.length)
	if !ok {
		return Nil, t.Errorf(IndexError, "string index out of range")
	}
	return t.CharAt(s, i), nil
}

func strContains(t *Thread, self, item Value) (bool, error) {
	sub := item.AsStr()
	if sub == nil {
		return false, t.TypeErrorf("'in <string>' requires string as left operand, not %s", item.TypeName())
	}
	at, err := text.Index(&t.Meter, self.AsStr().text, sub.text)
	return at >= 0, err
}

func strConcat(t *Thread, self, other Value) (Value, error) {
	tail := other.AsStr()
	if tail == nil {
		return Nil, t.TypeErrorf(`can only concatenate str (not "%s") to str`, other.TypeName())
	}
	return t.ConcatStr(self.AsStr(), tail)
}

// StrIterator iterates over the characters of a str.
type StrIterator struct {
	Header
	source        *Str
	offset, index int
}

var (
	strIteratorType      = NewIteratorType("str_iterator")
	strASCIIIteratorType = NewIteratorType("str_ascii_iterator")
)

func strIter(t *Thread, self Value) (Value, error) {
	t.Charge(32)
	return Make[StrIterator](t).Start(self.AsStr()), nil
}

// Start makes it a new iterator over source, and returns it.
func (it *StrIterator) Start(source *Str) Value {
	it.Header, it.source, it.offset, it.index = Header{kind: KindStrIterator}, source, 0, 0
	return ref(it)
}

// Type returns one of the two classes that CPython has.
func (it *StrIterator) Type() *Type {
	if it.source.IsASCII() {
		return strASCIIIteratorType
	}
	return strIteratorType
}

// NextASCII returns the next character if it is ASCII. It makes no call.
func (it *StrIterator) NextASCII() (byte, bool) {
	if text := it.source.text; uint(it.offset) < uint(len(text)) && text[it.offset] < 0x80 {
		it.offset++
		it.index++
		return text[it.offset-1], true
	}
	return 0, false
}

// Next returns the next character.
func (it *StrIterator) Next(t *Thread) (Value, error) {
	rest := it.source.text[it.offset:]
	if rest == "" {
		return Nil, nil
	}
	it.index++
	if rest[0] < 0x80 {
		it.offset++
		return ASCIIChar(rest[0]), nil
	}
	r, size := wtf8.DecodeValid(rest)
	it.offset += size
	return t.NewChar(r), nil
}

// Fill gives the next characters.
func (it *StrIterator) Fill(t *Thread, room []Value) int {
	room = room[:min(len(room), it.Remaining())]
	if it.source.IsASCII() {
		for i, c := range []byte(it.source.text[it.offset:][:len(room)]) {
			room[i] = ASCIIChar(c)
		}
		it.offset += len(room)
		it.index += len(room)
		return len(room)
	}
	for i := range room {
		if c, ok := it.NextASCII(); ok {
			room[i] = ASCIIChar(c)
		} else {
			t.Spend(2)
			room[i], _ = it.Next(t)
		}
	}
	return len(room)
}

// Remaining returns the number of characters left.
func (it *StrIterator) Remaining() int { return it.source.length - it.index }
