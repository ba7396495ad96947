package object

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/text"
)

// TypedBuffer is a bytes-like object whose items are not plain bytes.
type TypedBuffer interface {
	Buffer
	// ItemFormat returns the struct module's code for an item.
	ItemFormat() byte
}

// memoryView is a memoryview. Its lock on its source is not certain, so it checks the bounds on each use.
type memoryView struct {
	Header
	BufferLock
	source Value // Nil once released
	// shape is what the view was cast to, or nil if it has one dimension. Only the first can be sliced.
	shape *Tuple
	// start, stride and count describe the rows of the first dimension. start and stride are in bytes.
	start, stride, count int
	format               itemFormat
	readOnly             bool
	// hash, once isHashed is set, outlasts a release.
	isHashed bool
	hash     uint32
}

func (*memoryView) Type() *Type { return MemoryViewType }

func (v *memoryView) whole() string { return Self[Buffer](v.source).Data() }

func (v *memoryView) byteSize() int { return v.count * v.rowSize() }

func (v *memoryView) isContiguous() bool { return v.count == 1 || v.stride == v.rowSize() }

func (v *memoryView) isStale() bool {
	return v.source.IsNil() || v.count > 0 && max(v.start, v.start+(v.count-1)*v.stride)+v.rowSize() > len(v.whole())
}

// check returns the error for using a view that is stale. Any callback can make it so.
func (v *memoryView) check(t *Thread) error {
	switch {
	case v.source.IsNil():
		return t.ValueErrorf("operation forbidden on released memoryview object")
	case v.isStale():
		return t.Errorf(BufferError, "memoryview: the underlying object was re-sized")
	}
	return nil
}

// Data is empty for a view that is stale or not contiguous, which AsBuffer refuses.
func (v *memoryView) Data() string {
	if v.count == 0 || v.isStale() || !v.isContiguous() {
		return ""
	}
	return v.whole()[v.start:][:v.byteSize()]
}

func (v *memoryView) WritableData() []byte {
	if v.readOnly || v.Data() == "" {
		return nil
	}
	return Self[WritableBuffer](v.source).WritableData()[v.start:][:v.byteSize()]
}

// gather returns the bytes of any view.
func (v *memoryView) gather(t *Thread) (string, error) {
	if err := v.check(t); err != nil || v.isContiguous() {
		return v.Data(), err
	}
	b := text.NewBuilder(&t.Meter)
	b.Grow(v.byteSize())
	for i, whole := 0, v.whole(); i < v.count && b.Step(); i++ {
		b.Add(whole[v.start+i*v.stride:][:v.rowSize()])
	}
	return b.Finish()
}

// item returns an item by its position among those of all rows.
func (v *memoryView) item(t *Thread, i int) (Value, error) {
	if err := v.check(t); err != nil {
		return Nil, err
	}
	return v.format.unpack(t, v.whole()[v.offset(i):]), t.Tick(4)
}

func (v *memoryView) derive(t *Thread) *memoryView {
	derived := *v
	derived.Header, derived.BufferLock, derived.isHashed = Header{}, BufferLock{}, false
	lockOf(v.source).countView(1)
	t.New(&derived)
	return &derived
}

func (t *Thread) newMemoryView(source Value) (*memoryView, error) {
	if view, ok := As[*memoryView](source); ok {
		return view.derive(t), view.check(t)
	}
	buffer, ok := As[Buffer](source)
	if !ok {
		if !source.Type().Lookup(nameReleaseBuffer).IsNil() {
			return nil, t.Unsupported("a memoryview of an object with __release_buffer__")
		}
		if view, err := t.borrowBuffer(source); err != nil {
			return nil, err
		} else if !view.IsNil() {
			return t.newMemoryView(view)
		}
		return nil, t.TypeErrorf("memoryview: a bytes-like object is required, not '%s'", source.TypeName())
	}
	_, writable := buffer.(WritableBuffer)
	view := &memoryView{source: source, format: 'B', readOnly: !writable}
	if typed, ok := buffer.(TypedBuffer); ok && itemFormat(typed.ItemFormat()).size() > 0 {
		view.format = itemFormat(typed.ItemFormat())
	}
	view.stride, view.count = view.format.size(), len(buffer.Data())/view.format.size()
	lockOf(source).countView(1)
	t.New(view)
	return view, nil
}

// exportBuffer returns memoryview(self).
func exportBuffer(t *Thread, self Value, _ []Value) (Value, error) {
	view, err := t.newMemoryView(self)
	if err != nil {
		return Nil, err
	}
	return ref(view), nil
}

type memoryViewClass struct{}

func (memoryViewClass) Define(b *TypeBuilder) {
	b.Traits(Final | Sequence)
	b.Generic()
	b.New("object", func(t *Thread, _ Value, a []Value) (Value, error) { return exportBuffer(t, a[0], nil) })
	b.Repr = func(t *Thread, self Value) (Value, error) {
		kind := "memory"
		if Self[*memoryView](self).source.IsNil() {
			kind = "released memory"
		}
		return t.NewStr(fmt.Sprintf("<%s at %#x>", kind, t.ID(self))), nil
	}
	b.Len = func(t *Thread, self Value) (int, error) {
		if Self[*memoryView](self).dimensions() == 0 {
			return 0, t.TypeErrorf("0-dim memory has no length")
		}
		return Self[*memoryView](self).count, Self[*memoryView](self).check(t)
	}
	b.Iter = func(t *Thread, self Value) (Value, error) {
		v := Self[*memoryView](self)
		return t.New(&memoryIterator{view: v}), cmp.Or(v.check(t), v.checkFlat(t))
	}
	b.GetItem, b.SetItem, b.Compare, b.Hash = viewGetItem, viewSetItem, viewCompare, viewHash
	b.DelItem = func(t *Thread, self, key Value) error { return viewSetItem(t, self, key, Nil) }
	defineViewMethods(b)
	defineViewAttributes(b)
}

func defineViewMethods(b *TypeBuilder) {
	method := func(name, signature string, fn func(*memoryView, *Thread, []Value) (Value, error)) {
		b.Method(name, signature, func(t *Thread, self Value, a []Value) (Value, error) {
			if err := Self[*memoryView](self).check(t); err != nil {
				return Nil, err
			}
			return fn(Self[*memoryView](self), t, a)
		})
	}
	release := func(t *Thread, self Value, _ []Value) (Value, error) {
		v := Self[*memoryView](self)
		if v.users > 0 {
			return Nil, t.Errorf(BufferError, "memoryview has 1 exported buffer")
		}
		lockOf(v.source).countView(-1)
		v.source = Nil
		return None, nil
	}
	b.Method("__buffer__", "flags, /", exportBuffer)
	b.Method("release", "", release)
	b.Method("__exit__", "*exc_info", release)
	b.Method("hex", "sep=, bytes_per_sep=", bytesHex)
	method("__enter__", "", func(v *memoryView, _ *Thread, _ []Value) (Value, error) { return ref(v), nil })
	method("cast", "format, shape=", (*memoryView).cast)
	method("count", "value, /", (*memoryView).countItems)
	method("index", "value, start=, stop=, /", (*memoryView).index)
	method("tobytes", "order=", (*memoryView).toBytes)
	method("tolist", "", func(v *memoryView, t *Thread, _ []Value) (Value, error) {
		return v.nest(t, v.lengths(), 0)
	})
	method("toreadonly", "", func(v *memoryView, t *Thread, _ []Value) (Value, error) {
		derived := v.derive(t)
		derived.readOnly = true
		return ref(derived), nil
	})
}

func defineViewAttributes(b *TypeBuilder) {
	attribute := func(name string, get func(t *Thread, v *memoryView) Value) {
		b.Getter(name, func(t *Thread, self Value) (Value, error) {
			return get(t, Self[*memoryView](self)), Self[*memoryView](self).check(t)
		})
	}
	attribute("f_contiguous", func(_ *Thread, v *memoryView) Value { return Bool(v.isContiguous() && v.isOneLine()) })
	for _, name := range []string{"contiguous", "c_contiguous"} {
		attribute(name, func(_ *Thread, v *memoryView) Value { return Bool(v.isContiguous()) })
	}
	attribute("format", func(_ *Thread, v *memoryView) Value { return ASCIIChar(byte(v.format)) })
	attribute("itemsize", func(_ *Thread, v *memoryView) Value { return Int(v.format.size()) })
	attribute("nbytes", func(_ *Thread, v *memoryView) Value { return Int(v.byteSize()) })
	attribute("ndim", func(_ *Thread, v *memoryView) Value { return Int(v.dimensions()) })
	attribute("obj", func(_ *Thread, v *memoryView) Value { return v.source })
	attribute("readonly", func(_ *Thread, v *memoryView) Value { return Bool(v.readOnly) })
	attribute("shape", func(t *Thread, v *memoryView) Value { return t.tupleOfInts(v.lengths()) })
	attribute("strides", func(t *Thread, v *memoryView) Value { return t.tupleOfInts(v.strides()) })
	attribute("suboffsets", func(t *Thread, _ *memoryView) Value { return t.NewTuple() })
}

func (v *memoryView) slice(t *Thread, slice *Slice) (*memoryView, error) {
	if v.dimensions() == 0 {
		return nil, t.TypeErrorf(scalarComplaint)
	}
	part := v.derive(t) // which outlasts a release by __index__
	bounds, err := slice.Bounds(t)
	if err != nil {
		return nil, err
	}
	start, _, count := bounds.Fit(v.count)
	part.start, part.stride, part.count = v.start+start*v.stride, v.stride*bounds.Step, count
	return part, part.check(t)
}

func viewGetItem(t *Thread, self, key Value) (Value, error) {
	v := Self[*memoryView](self)
	if slice := key.AsSlice(); slice != nil {
		part, err := v.slice(t, slice)
		if err != nil {
			return Nil, err
		}
		return ref(part), nil
	}
	i, err := v.position(t, key)
	if err != nil {
		return Nil, err
	}
	return v.item(t, i)
}

func viewSetItem(t *Thread, self, key, value Value) error {
	defer t.Release(t.Mark())
	v := Self[*memoryView](self)
	switch err := v.check(t); {
	case err != nil:
		return err
	case v.readOnly:
		return t.TypeErrorf("cannot modify read-only memory")
	case value.IsNil():
		return t.TypeErrorf("cannot delete memory")
	case key.AsSlice() != nil:
		return v.setSlice(t, key.AsSlice(), value)
	}
	i, err := v.position(t, key)
	if err != nil {
		return err
	}
	packed, err := v.format.pack(t, value)
	if err != nil {
		return err
	}
	return v.store(t, i, string(packed[:v.format.size()]))
}

// store writes the items in data from position i on.
func (v *memoryView) store(t *Thread, i int, data string) error {
	err := v.check(t)
	if err != nil {
		return err
	}
	whole, size := Self[WritableBuffer](v.source).WritableData(), v.format.size()
	if v.isContiguous() && data != "" {
		return t.TickBytes(copy(whole[v.start+i*size:], data))
	}
	for ; data != "" && err == nil; i, data, err = i+1, data[size:], t.Tick(2) {
		copy(whole[v.offset(i):], data[:size])
	}
	return err
}

func (v *memoryView) setSlice(t *Thread, slice *Slice, value Value) error {
	if v.dimensions() > 1 {
		return t.Errorf(NotImplementedError, "memoryview slice assignments are currently restricted to ndim = 1")
	}
	if _, ok := As[Buffer](value); !ok {
		lent, err := t.ToBuffer(value)
		if err != nil {
			return err
		}
		value = t.Hold(t.NewBytes(lent))
	}
	target, err := v.slice(t, slice)
	if err = cmp.Or(err, v.check(t)); err != nil {
		return err
	}
	source, err := t.newMemoryView(value)
	if err != nil {
		return err
	}
	if source.format != target.format || source.count != target.count || source.shape != nil {
		return t.ValueErrorf("memoryview assignment: lvalue and rvalue have different structures")
	}
	data, err := t.assignedBytes(value)
	if err != nil {
		return err
	}
	return target.store(t, 0, data)
}

func viewCompare(t *Thread, self, other Value, op CompareOp) (Value, error) {
	v := Self[*memoryView](self)
	if _, ok := As[Buffer](other); !ok || op != OpEq && op != OpNe {
		return NotImplemented, nil
	}
	if w, ok := As[*memoryView](other); v.source.IsNil() || ok && w.source.IsNil() {
		return Bool((self == other) == (op == OpEq)), nil
	}
	w, err := t.newMemoryView(other)
	equal := err == nil && slices.Equal(v.lengths(), w.lengths())
	for i, total := 0, v.byteSize()/v.format.size(); equal && i < total; i++ {
		x, errX := v.item(t, i)
		y, errY := w.item(t, i)
		if err = cmp.Or(errX, errY); err != nil {
			break
		}
		equal, err = t.CompareBool(OpEq, x, y)
	}
	return Bool(equal == (op == OpEq)), err
}

func viewHash(t *Thread, self Value) (int64, error) {
	v := Self[*memoryView](self)
	if v.isHashed {
		return int64(v.hash), nil
	}
	data, err := v.gather(t)
	switch {
	case err != nil:
		return 0, err
	case !v.readOnly:
		return 0, t.ValueErrorf("cannot hash writable memoryview object")
	case !v.format.isByte():
		return 0, t.ValueErrorf("memoryview: hashing is restricted to formats 'B', 'b' or 'c'")
	}
	v.use(1)
	_, err = t.Hash(v.source)
	v.use(-1)
	v.hash, v.isHashed = HashText(data), err == nil
	return int64(v.hash), cmp.Or(err, t.TickBytes(len(data)))
}

func (v *memoryView) toBytes(t *Thread, a []Value) (Value, error) {
	if order := a[0].AsStr(); order == nil && !a[0].IsAbsent() {
		return Nil, t.TypeErrorf("tobytes() argument 'order' must be str or None, not %s", a[0].TypeName())
	} else if order != nil && (order.length != 1 || !strings.Contains("CFA", order.text)) {
		return Nil, t.ValueErrorf("order must be 'C', 'F' or 'A'")
	}
	if a[0].AsStr() != nil && a[0].AsStr().text == "F" && !v.isOneLine() {
		return v.transposed(t)
	}
	return t.BytesOf(ref(v))
}

func (v *memoryView) cast(t *Thread, a []Value) (Value, error) {
	name, err := t.StrArg(a[0], "cast() argument 'format'")
	if err != nil {
		return Nil, err
	}
	var format itemFormat
	if code := strings.TrimPrefix(name.text, "@"); len(code) == 1 {
		format = itemFormat(code[0])
	}
	switch {
	case !v.isContiguous():
		return Nil, t.TypeErrorf("memoryview: casts are restricted to C-contiguous views")

	case format.size() == 0:
		return Nil, t.ValueErrorf("memoryview: destination format must be a native single character format prefixed with an optional '@'")
	case !format.isByte() && !v.format.isByte():
		return Nil, t.TypeErrorf("memoryview: cannot cast between two non-byte formats")
	case v.byteSize()%format.size() != 0:
		return Nil, t.TypeErrorf("memoryview: length is not a multiple of itemsize")
	}
	cast := v.derive(t)
	cast.format, cast.shape, cast.stride, cast.count = format, nil, format.size(), v.byteSize()/format.size()
	if a[1].IsNil() {
		return ref(cast), nil
	}
	return ref(cast), cast.reshape(t, a[1], v.dimensions())
}

// find returns the position of the first item from start to stop that equals value, or -1.
func (v *memoryView) find(t *Thread, value Value, start, stop int) (int, error) {
	if err := v.checkFlat(t); err != nil {
		return -1, err
	}
	for i := start; i < stop; i++ {
		item, err := v.item(t, i)
		if err != nil {
			return -1, err
		}
		if found, err := t.Equal(item, value); found || err != nil {
			return i, err
		}
	}
	return -1, nil
}

func (v *memoryView) countItems(t *Thread, a []Value) (Value, error) {
	for n, at := 0, -1; ; n++ {
		var err error
		if at, err = v.find(t, a[0], at+1, v.count); at < 0 || err != nil {
			return Int(n), err
		}
	}
}

func (v *memoryView) index(t *Thread, a []Value) (Value, error) {
	bounds, err := (&Slice{Start: a[1], Stop: a[2]}).Bounds(t)
	if err != nil {
		return Nil, err
	}
	start, stop, _ := bounds.Fit(v.count)
	at, err := v.find(t, a[0], start, stop)
	if at < 0 && err == nil {
		err = t.ValueErrorf("memoryview.index(x): x not found")
	}
	return Int(at), err
}
