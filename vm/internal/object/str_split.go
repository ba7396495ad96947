package object

import (
	"slices"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/meter"
)

// defineTextSplitting adds the methods of str, bytes and bytearray that cut and join.
func defineTextSplitting(b *TypeBuilder) {
	b.quickForStr(b.Method("split", "sep=, maxsplit=", textSplitter(text.Left)), quickSplit)
	b.Method("rsplit", "sep=, maxsplit=", textSplitter(text.Right))
	b.Method("splitlines", "keepends=", textSplitLines)
	b.Method("partition", "sep, /", textPartitioner(text.Left))
	b.Method("rpartition", "sep, /", textPartitioner(text.Right))
	b.quickForStr(b.Method("strip", "chars=, /", textStripper("strip", text.Both)), quickStripper(text.Both))
	b.quickForStr(b.Method("lstrip", "chars=, /", textStripper("lstrip", text.Left)), quickStripper(text.Left))
	b.quickForStr(b.Method("rstrip", "chars=, /", textStripper("rstrip", text.Right)), quickStripper(text.Right))
	b.Method("join", "iterable, /", textJoin)
}

// textParts gathers the parts of a textual. The first few wait on the stack, so
// that a short list is made at its final size.
type textParts struct {
	textual
	t       *Thread
	list    *List
	waiting [16]string
	count   int
}

// expect makes the list at its final size, where counting the separators costs less than growing it.
func (p *textParts) expect(sep string, limit int) error {
	if len(sep) != 1 || len(p.data) <= maxInlineText {
		return nil
	}
	n, err := p.kind.Count(&p.t.Meter, p.data, sep, limit)
	if err == nil {
		p.list, err = p.t.ReserveList(n + 1)
	}
	return err
}

func (p *textParts) add(data string) error {
	p.waiting[p.count] = data
	if p.count++; p.count < len(p.waiting) {
		return nil
	}
	return p.flush()
}

func (p *textParts) flush() error {
	if p.list == nil {
		p.list = p.t.newEmptyList(p.count)
	}
	if err := p.list.Grow(p.t, p.count); err != nil {
		return err
	}
	mark := p.t.Mark()
	for _, data := range p.waiting[:p.count] {
		item, err := p.part(p.t, data)
		if err != nil {
			return err
		}
		p.list.Items = append(p.list.Items, item)
	}
	p.t.Release(mark)
	ops := 4 * p.count
	p.count = 0
	return p.t.Tick(ops)
}

func (p *textParts) result(err error) (Value, error) {
	if err == nil {
		err = p.flush()
	}
	if err != nil {
		return Nil, err
	}
	return p.list.Value(), nil
}

// separator converts the argument of split or partition. expected is for the TypeError.
func (x textual) separator(t *Thread, v Value, expected string) (sep string, err error) {
	if x.str == nil {
		sep, err = t.ToBuffer(v)
	} else if s := v.AsStr(); s != nil {
		sep = s.text
	} else {
		err = t.TypeErrorf("must be %s, not %s", expected, v.TypeName())
	}
	if err == nil && sep == "" {
		err = t.ValueErrorf("empty separator")
	}
	return sep, err
}

func textSplitter(from text.Side) Func {
	return func(t *Thread, self Value, a []Value) (Value, error) {
		limit, err := t.textLimit(a[1])
		if err != nil {
			return Nil, err
		}
		if !a[0].IsNil() && a[0].Kind() == KindInstance { // its __buffer__ may run
			lock := lockOf(self)
			lock.use(1)
			defer lock.use(-1)
		}
		p := textParts{textual: textualOf(self), t: t}
		var sep string
		if a[0].IsAbsent() {
			err = p.kind.Fields(&t.Meter, p.data, limit, from, p.add)
		} else if sep, err = p.separator(t, a[0], "str or None"); err == nil {
			if err = p.expect(sep, limit); err == nil {
				err = text.Split(&t.Meter, p.data, sep, limit, from, p.add)
			}
		}
		list, err := p.result(err)
		if err == nil && from == text.Right {
			slices.Reverse(p.list.Items)
		}
		return list, err
	}
}

func textSplitLines(t *Thread, self Value, a []Value) (Value, error) {
	keepEnds, err := t.Flag(a[0], false)
	if err != nil {
		return Nil, err
	}
	p := textParts{textual: textualOf(self), t: t}
	return p.result(p.kind.Lines(&t.Meter, p.data, keepEnds, p.add))
}

func textPartitioner(from text.Side) Func {
	return func(t *Thread, self Value, a []Value) (Value, error) {
		x := textualOf(self)
		sep, err := x.separator(t, a[0], "str")
		if err != nil {
			return Nil, err
		}
		before, after, found, err := text.Cut(&t.Meter, x.data, sep, from)
		parts := [3]string{before, sep, after}
		if !found && from == text.Left {
			parts = [3]string{0: x.data}
		} else if !found {
			parts = [3]string{2: x.data}
		}
		var items [3]Value
		for i := 0; i < len(items) && err == nil; i++ {
			if i == 1 && found && !x.mutable {
				items[i] = a[0]
				continue
			}
			items[i], err = x.part(t, parts[i])
			t.Hold(items[i])
		}
		if err != nil {
			return Nil, err
		}
		return t.NewTuple(items[:]...), nil
	}
}

func textStripper(method string, sides text.Side) Func {
	return func(t *Thread, self Value, a []Value) (Value, error) {
		x := textualOf(self)
		var rest string
		var err error
		if a[0].IsAbsent() {
			rest, err = x.kind.Strip(&t.Meter, x.data, sides)
		} else if chars, ok := x.asOperand(a[0]); ok {
			rest, err = x.kind.StripChars(&t.Meter, x.data, chars, sides)
		} else if x.str == nil {
			_, err = t.ToBuffer(a[0])
		} else {
			err = t.TypeErrorf("%s arg must be None or str", method)
		}
		if err != nil {
			return Nil, err
		}
		return x.part(t, rest)
	}
}

func textJoin(t *Thread, self Value, a []Value) (Value, error) {
	items, ok := a[0].UnpackedItems()
	if a[0].IsPackedList() {
		items = []Value{a[0].ExactItem(0)} // a number, which is refused
	} else if !ok {
		if !a[0].IsIterable() {
			return Nil, t.TypeErrorf("can only join an iterable")
		}
		var err error
		lock := lockOf(self)
		lock.use(1)
		items, err = t.Items(a[0])
		if lock.use(-1); err != nil {
			return Nil, err
		}
	}
	if sep := self.AsStr(); sep != nil {
		return t.JoinStr(sep, items)
	}
	return textualOf(self).joinBuffers(t, items)
}

// JoinStr returns sep.join(items).
func (t *Thread) JoinStr(sep *Str, items []Value) (Value, error) {
	if len(items) == 1 && items[0].Kind() == KindStr {
		return items[0], nil
	}
	if joined := t.joinFew(sep, items); !joined.IsNil() {
		return joined, t.Tick(2 * len(items))
	}
	size, length := checked.Size(len(items)-1, len(sep.text)), checked.Size(len(items)-1, sep.length)
	for i, item := range items {
		s := item.AsStr()
		if s == nil {
			return Nil, t.TypeErrorf("sequence item %d: expected str instance, %s found", i, item.TypeName())
		}
		size, length = min(size+len(s.text), meter.MaxAlloc+1), length+s.length
		if err := t.Tick(1); err != nil {
			return Nil, err
		}
	}
	result, buffer, err := sep.textual().alloc(t, size, length)
	for i := 0; i < len(items) && err == nil; i++ {
		if i > 0 {
			buffer = fillFront(buffer, sep.text)
		}
		data := items[i].AsStr().text
		buffer = fillFront(buffer, data)
		err = t.Tick(1 + (len(data)+len(sep.text))>>5)
	}
	return result, err
}

// joinFew is JoinStr for a few exact strs that make a short one, and otherwise Nil.
func (t *Thread) joinFew(sep *Str, items []Value) Value {
	const maxFew = 64
	if len(items) == 0 || len(items) > maxFew {
		return Nil
	}
	size, length := -len(sep.text), -sep.length
	for _, item := range items {
		s := item.ExactStr()
		if s == nil {
			return Nil
		}
		size, length = size+len(sep.text)+len(s.text), length+sep.length+s.length
	}
	if size == 0 || size > smallCopy {
		return Nil
	}
	joined, buffer := t.AllocStr(size, length)
	for i, item := range items {
		if i > 0 && sep.length > 0 {
			buffer = fillFront(buffer, sep.text)
		}
		buffer = fillFront(buffer, item.ExactStr().text)
	}
	return joined.Value()
}

// fillFront copies data to the front of buffer, and returns the rest.
func fillFront(buffer []byte, data string) []byte {
	if len(data) == 1 {
		buffer[0] = data[0]
		return buffer[1:]
	} else if data == "" {
		return buffer
	}
	return buffer[copy(buffer, data):]
}

func (x textual) joinBuffers(t *Thread, items []Value) (Value, error) {
	size := checked.Size(len(items)-1, len(x.data))
	for i, item := range items {
		data, ok := item.AsBuffer()
		if !ok {
			return Nil, t.TypeErrorf("sequence item %d: expected a bytes-like object, %s found", i, item.TypeName())
		}
		size = min(size+len(data), meter.MaxAlloc+1)
		if err := t.Tick(2); err != nil {
			return Nil, err
		}
	}
	result, buffer, err := x.alloc(t, size, size)
	for i := 0; i < len(items) && err == nil; i++ {
		if i > 0 {
			buffer = fillFront(buffer, x.data)
		}
		data, _ := items[i].AsBuffer()
		buffer = fillFront(buffer, data)
		err = t.Tick(2 + (len(data)+len(x.data))>>5)
	}
	return result, err
}
