package object

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/text"
)

type byteArrayClass struct{}

func (byteArrayClass) Define(b *TypeBuilder) {
	b.New(AnyArguments, func(t *Thread, _ Value, _ []Value) (Value, error) { return ref(t.newByteArray()), nil })
	b.Init("source=, encoding=, errors=", byteArrayInit)
	defineByteString(b)
	b.Repr = func(t *Thread, self Value) (Value, error) {
		return t.AdoptStr(text.Bytes.Quote(&t.Meter, self.Type().name+"(b", textualOf(self).data, ")"))
	}
	b.Str = b.Repr
	b.SetItem = byteArraySetItem
	b.DelItem = func(t *Thread, self, key Value) error { return byteArraySetItem(t, self, key, Nil) }
	b.InPlace[OpAdd] = byteArrayAddInPlace
	b.InPlace[OpMul] = byteArrayRepeatInPlace
	for _, m := range []struct {
		name, signature string
		fn              func(*ByteArray, *Thread, []Value) (Value, error)
	}{
		{"__alloc__", "", (*ByteArray).allocated},
		{"append", "item, /", (*ByteArray).append},
		{"clear", "", (*ByteArray).clear},
		{"copy", "", (*ByteArray).copy},
		{"extend", "iterable_of_ints, /", (*ByteArray).extend},
		{"insert", "index, item, /", (*ByteArray).insert},
		{"pop", "index=, /", (*ByteArray).pop},
		{"remove", "value, /", (*ByteArray).remove},
		{"resize", "size, /", (*ByteArray).resize},
		{"reverse", "", (*ByteArray).reverse},
	} {
		b.Method(m.name, m.signature, func(t *Thread, self Value, a []Value) (Value, error) {
			return m.fn(Self[*ByteArray](self), t, a)
		})
	}
}

func (t *Thread) newByteArray() *ByteArray {
	b := &ByteArray{}
	t.New(b)
	return b
}

// checkSize refuses a new size while the content is in use.
func (b *ByteArray) checkSize(t *Thread, size int) error {
	if b.IsLocked() && size != len(b.Content) {
		return b.CheckResize(t, ResizeComplaint)
	}
	return nil
}

// Resize cuts the content short, or extends it with zeros.
func (b *ByteArray) Resize(t *Thread, size int) error {
	old := len(b.Content)
	if err := b.checkSize(t, size); err != nil {
		return err
	}
	if size <= cap(b.Content) {
		b.Content = b.Content[:size]
		clear(b.Content[min(old, size):])
		return t.TickBytes(max(size-old, 0))
	}
	room := size
	if size <= old+old/4+16 {
		room += size/4 + 16
	}
	if err := t.Reserve(room - cap(b.Content)); err != nil {
		return err
	}
	t.Charge(cap(b.Content))
	grown := make([]byte, size, room)
	copy(grown, b.Content)
	b.Content, b.dropped = grown, 0
	return nil
}

// splice replaces the content from start to stop with data, which must not be
// a view of the content unless it is added at the end.
func (b *ByteArray) splice(t *Thread, start, stop int, data string) error {
	old := len(b.Content)
	size := old + len(data) - (stop - start)
	if size > old {
		if err := b.Resize(t, size); err != nil {
			return err
		}
	} else if err := b.checkSize(t, size); err != nil {
		return err
	}
	moved := 0
	if size < old && start == 0 && b.dropped+old-size <= size {
		// Taking from the front, as from a queue, moves nothing.
		b.Content, b.dropped = b.Content[old-size:], b.dropped+old-size
	} else if size != old {
		moved = copy(b.Content[start+len(data):], b.Content[stop:old])
		b.Content = b.Content[:size]
	}
	copy(b.Content[start:], data)
	if size < old && b.dropped+cap(b.Content) > 2*size+smallCopy {
		b.Content, b.dropped = slices.Clone(b.Content), 0
		t.Charge(size)
	}
	return t.TickBytes(moved + len(data))
}

func (b *ByteArray) add(t *Thread, data string) error {
	return b.splice(t, len(b.Content), len(b.Content), data)
}

func byteArrayInit(t *Thread, self Value, a []Value) error {
	b := Self[*ByteArray](self)
	if _, err := b.clear(t, nil); err != nil {
		return err
	}
	source, err := t.encodedSource("bytearray", a)
	if err != nil {
		return err
	}
	source = t.Hold(source.Or(a[0]))
	if size, isSize, err := t.byteCount(source); err != nil {
		return err
	} else if isSize {
		return b.Resize(t, size)
	}
	return b.addAll(t, source)
}

func (b *ByteArray) addAll(t *Thread, source Value) error {
	data, err := t.gatherBytes(source, ByteArrayType)
	if err != nil {
		return err
	}
	return b.add(t, data)
}

// byteArraySetItem deletes when value is Nil.
func byteArraySetItem(t *Thread, self, key, value Value) error {
	b := Self[*ByteArray](self)
	if slice := key.AsSlice(); slice != nil {
		defer t.Release(t.Mark())
		return b.setSlice(t, slice, value)
	}
	i, err := t.byteSubscript(self, key)
	var c byte
	if err == nil && !value.IsNil() {
		c, err = t.toByte(value, ByteArrayType)
	}
	i, ok := FitIndex(i, len(b.Content))
	switch {
	case err != nil:
		return err
	case !ok:
		return t.Errorf(IndexError, "bytearray index out of range")
	case value.IsNil():
		return b.splice(t, i, i+1, "")
	}
	b.Content[i] = c
	return nil
}

// assignedBytes returns a private copy of what is assigned to a slice.
func (t *Thread) assignedBytes(value Value) (string, error) {
	if value.IsNil() {
		return "", nil
	}
	if slots := value.Type().Slots(); slots.Index != nil || slots.Float != nil || value.Is(ComplexType) || value.Is(StrType) {
		return "", t.TypeErrorf("can assign only bytes, buffers, or iterables of ints in range(0, 256)")
	}
	data, err := t.gatherBytes(value, ByteArrayType)
	if err != nil || value.Is(BytesType) {
		return data, err
	}
	if err := t.Scratch(len(data)); err != nil {
		return "", err
	}
	return strings.Clone(data), nil
}

func (b *ByteArray) setSlice(t *Thread, slice *Slice, value Value) error {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return err
	}
	data, err := t.assignedBytes(value)
	start, _, count := bounds.Fit(len(b.Content))
	switch {
	case err != nil:
		return err
	case bounds.Step == 1:
		return b.splice(t, start, start+count, data)
	case data == "":
		return b.deleteStride(t, start, bounds.Step, count)
	case len(data) != count:
		return t.ValueErrorf("attempt to assign bytes of size %d to extended slice of size %d", len(data), count)
	}
	for i := 0; i < count && err == nil; i++ {
		b.Content[start+i*bounds.Step], err = data[i], t.Tick(1)
	}
	return err
}

func (b *ByteArray) deleteStride(t *Thread, start, step, count int) error {
	if err := b.checkSize(t, len(b.Content)-count); err != nil || count == 0 {
		return err
	}
	if step < 0 {
		start, step = start+(count-1)*step, -step
	}
	for i := range count - 1 {
		gap := start + i*step
		copy(b.Content[gap-i:], b.Content[gap+1:gap+step])
		if err := t.Tick(1 + step>>5); err != nil {
			return err
		}
	}
	end := start + (count-1)*step + 1
	return b.splice(t, end-count, end, "")
}

func byteArrayAddInPlace(t *Thread, self, other Value) (Value, error) {
	tail, err := t.concatOperand(self, other)
	if err != nil {
		return Nil, err
	}
	return self, Self[*ByteArray](self).add(t, tail)
}

func byteArrayRepeatInPlace(t *Thread, self, times Value) (Value, error) {
	if !times.HasIndex() {
		return NotImplemented, nil
	}
	count, err := t.RepeatCount(times)
	if err != nil {
		return Nil, err
	}
	b := Self[*ByteArray](self)
	unit := len(b.Content)
	if err := b.Resize(t, checked.Size(count, unit)); err != nil {
		return Nil, err
	}
	return self, t.replicate(b.Content, unit)
}

func (b *ByteArray) append(t *Thread, a []Value) (Value, error) {
	c, err := t.toByte(a[0], ByteArrayType)
	if err == nil {
		err = b.Resize(t, len(b.Content)+1)
	}
	if err == nil {
		b.Content[len(b.Content)-1] = c
	}
	return None, err
}

func (b *ByteArray) clear(t *Thread, _ []Value) (Value, error) {
	if err := b.checkSize(t, 0); err != nil {
		return Nil, err
	}
	b.Content, b.dropped = nil, 0
	return None, nil
}

// allocated counts a final zero, as CPython does.
func (b *ByteArray) allocated(*Thread, []Value) (Value, error) {
	room := b.dropped + cap(b.Content)
	return Int(room + min(room, 1)), nil
}

func (b *ByteArray) copy(t *Thread, _ []Value) (Value, error) {
	return textualOf(ref(b)).copyOf(t, b.Data())
}

func (b *ByteArray) extend(t *Thread, a []Value) (Value, error) {
	switch s := a[0].AsStr(); {
	case s != nil && s.length > 0:
		return Nil, t.TypeErrorf("expected iterable of integers; got: 'str'")
	case s != nil:
		return None, nil
	case !a[0].IsIterable():
		return Nil, t.TypeErrorf("can't extend bytearray with %s", a[0].TypeName())
	case a[0].Kind() == KindInstance:
		if _, err := t.LengthHint(a[0], 0); err != nil {
			return Nil, err
		}
	}
	return None, b.addAll(t, a[0])
}

func (b *ByteArray) insert(t *Thread, a []Value) (Value, error) {
	i, err := t.ToInt(a[0])
	if err != nil {
		return Nil, err
	}
	c, err := t.toByte(a[1], ByteArrayType)
	if err != nil {
		return Nil, err
	}
	i = clipBound(i, len(b.Content), 0, len(b.Content))
	return None, b.splice(t, i, i, string([]byte{c}))
}

func (b *ByteArray) pop(t *Thread, a []Value) (Value, error) {
	i, err := t.ToIntOr(a[0], -1)
	i, ok := FitIndex(i, len(b.Content))
	switch {
	case err != nil:
		return Nil, err
	case len(b.Content) == 0:
		return Nil, t.Errorf(IndexError, "pop from empty bytearray")
	case !ok:
		return Nil, t.Errorf(IndexError, "pop index out of range")
	}
	item := Int(int(b.Content[i]))
	return item, b.splice(t, i, i+1, "")
}

func (b *ByteArray) remove(t *Thread, a []Value) (Value, error) {
	c, err := t.toByte(a[0], ByteArrayType)
	if err != nil {
		return Nil, err
	}
	switch i, err := text.Index(&t.Meter, b.Data(), string([]byte{c})); {
	case err != nil:
		return Nil, err
	case i < 0:
		return Nil, t.ValueErrorf("value not found in bytearray")
	default:
		return None, b.splice(t, i, i+1, "")
	}
}

func (b *ByteArray) resize(t *Thread, a []Value) (Value, error) {
	size, err := t.ToInt(a[0])
	switch {
	case err != nil:
		return Nil, err
	case size < 0:
		return Nil, t.ValueErrorf("Can only resize to positive sizes, got %d", size)
	case size < len(b.Content):
		return None, b.splice(t, size, len(b.Content), "")
	}
	return None, b.Resize(t, size)
}

func (b *ByteArray) reverse(t *Thread, _ []Value) (Value, error) {
	for i, j := 0, len(b.Content)-1; i < j; i, j = i+1, j-1 {
		b.Content[i], b.Content[j] = b.Content[j], b.Content[i]
		if err := t.Tick(1); err != nil {
			return Nil, err
		}
	}
	return None, nil
}
