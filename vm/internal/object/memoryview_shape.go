package object

import (
	"slices"

	"github.com/capy/capy/vm/internal/algo/checked"
)

// A cast can give a memoryview any number of dimensions. Its items are then in row-major order.

const (
	maxDimensions   = 64
	scalarComplaint = "invalid indexing of 0-dim memory"
)

func (v *memoryView) dimensions() int {
	if v.shape == nil {
		return 1
	}
	return v.shape.Len()
}

// lengths returns the length of each dimension.
func (v *memoryView) lengths() []int {
	lengths := make([]int, v.dimensions())
	for i := range lengths {
		if lengths[i] = v.count; i > 0 {
			lengths[i] = int(v.shape.At(i).Int64())
		}
	}
	return lengths
}

// rowSize returns the bytes of one step of the first dimension.
func (v *memoryView) rowSize() int {
	size := v.format.size()
	for i := 1; i < v.dimensions(); i++ {
		size *= int(v.shape.At(i).Int64())
	}
	return size
}

func (v *memoryView) strides() []int {
	strides, size := v.lengths(), v.format.size()
	for i, length := range slices.Backward(strides) {
		if strides[i], size = size, size*length; i == 0 {
			strides[i] = v.stride
		}
	}
	return strides
}

// offset returns where in the source an item is, from its position among those of all rows.
func (v *memoryView) offset(i int) int {
	if v.shape == nil {
		return v.start + i*v.stride
	}
	at, row := i*v.format.size(), v.rowSize()
	return v.start + at/row*v.stride + at%row
}

// isOneLine reports whether at most one dimension is longer than 1, so that all orders are the same.
func (v *memoryView) isOneLine() bool {
	return len(slices.DeleteFunc(v.lengths(), func(length int) bool { return length <= 1 })) <= 1
}

// checkFlat refuses to go through the items of a view that has not one dimension.
func (v *memoryView) checkFlat(t *Thread) error {
	switch v.dimensions() {
	case 0:
		return t.TypeErrorf(scalarComplaint)
	case 1:
		return nil
	}
	return t.Errorf(NotImplementedError, "multi-dimensional sub-views are not implemented")
}

func (t *Thread) tupleOfInts(numbers []int) Value {
	items := make([]Value, len(numbers))
	for i, n := range numbers {
		items[i] = Int(n)
	}
	return t.NewTuple(items...)
}

// reshape gives a flat, contiguous view a shape. It was cast from one of so many dimensions.
func (v *memoryView) reshape(t *Thread, shape Value, from int) error {
	lengths, ok := shape.Unwrap().ExactItems()
	switch {
	case !ok:
		return t.TypeErrorf("shape must be a list or a tuple")
	case v.count == 0:
		return t.TypeErrorf("memoryview: cannot cast view with zeros in shape or strides")
	case len(lengths) > maxDimensions:
		return t.ValueErrorf("memoryview: number of dimensions must not exceed %d", maxDimensions)
	case from != 1 && len(lengths) != 1:
		return t.TypeErrorf("memoryview: cast must be 1D -> ND or ND -> 1D")
	}
	product, numbers := 1, make([]int, len(lengths))
	for i, length := range lengths {
		if !length.IsInteger() {
			return t.TypeErrorf("memoryview.cast(): elements of shape must be integers")
		}
		var err error
		if numbers[i], err = t.ToInt(length); err != nil {
			return err
		} else if numbers[i] <= 0 {
			return t.ValueErrorf("memoryview.cast(): elements of shape must be integers > 0")
		}
		product = checked.Size(product, numbers[i])
	}
	if product != v.count {
		return t.TypeErrorf("memoryview: product(shape) * itemsize != buffer size")
	}
	if len(numbers) != 1 {
		v.shape = t.tupleOfInts(numbers).ExactTuple()
		v.stride = v.rowSize()
		v.count = product * v.format.size() / v.stride
	}
	return nil
}

// position converts a key that names one item.
func (v *memoryView) position(t *Thread, key Value) (at int, err error) {
	if key.IsInt() && v.shape == nil {
		if i, ok := FitIndex(int(key.Int64()), v.count); ok {
			return i, nil
		}
	}
	keys, dimensions := SubscriptItems(key), v.dimensions()
	t.Spend(len(keys))
	switch {
	case dimensions == 0 && (key == Ellipsis || len(keys) == 0):
		return 0, nil
	case dimensions == 0:
		return 0, t.TypeErrorf(scalarComplaint)
	case len(keys) > 0 && countFunc(keys, func(k Value) bool { return k.AsSlice() != nil }) == len(keys):
		return 0, t.Errorf(NotImplementedError, "multi-dimensional slicing is not implemented")
	case countFunc(keys, Value.HasIndex) < len(keys):
		return 0, t.TypeErrorf("memoryview: invalid slice key")
	case len(keys) > dimensions:
		return 0, t.TypeErrorf("cannot index %d-dimension view with %d-element tuple", dimensions, len(keys))
	case len(keys) < dimensions && key.AsTuple() == nil:
		return 0, v.checkFlat(t)
	case len(keys) < dimensions:
		return 0, t.Errorf(NotImplementedError, "sub-views are not implemented")
	}
	for dimension, part := range keys {
		length := v.count
		if dimension > 0 {
			length = int(v.shape.At(dimension).Int64())
		}
		i, err := t.ToIndex(part, IndexError)
		i, ok := FitIndex(i, length)
		if err != nil {
			return 0, err
		} else if !ok {
			return 0, t.Errorf(IndexError, "index out of bounds on dimension %d", dimension+1)
		}
		at = at*length + i
	}
	return at, nil
}

// nest returns the items as lists within lists. block numbers those of these lengths, in order.
func (v *memoryView) nest(t *Thread, lengths []int, block int) (Value, error) {
	if len(lengths) == 0 {
		return v.item(t, block)
	}
	list, err := t.ReserveList(lengths[0])
	for i := 0; i < lengths[0] && err == nil; i++ {
		var item Value
		if item, err = v.nest(t, lengths[1:], block*lengths[0]+i); err == nil {
			err = list.Append(t, item)
		}
	}
	if err != nil {
		return Nil, err
	}
	return list.Value(), nil
}

// transposed returns the bytes in column-major order.
func (v *memoryView) transposed(t *Thread) (Value, error) {
	lengths, strides, size := v.lengths(), v.strides(), v.format.size()
	result, data, err := t.ReserveBytes(v.byteSize())
	for i := 0; i*size < len(data) && err == nil; i, err = i+1, t.Tick(2*len(lengths)) {
		offset, rest := v.start, i
		for dimension, length := range lengths {
			offset, rest = offset+rest%length*strides[dimension], rest/length
		}
		copy(data[i*size:], v.whole()[offset:][:size])
	}
	return result, err
}
