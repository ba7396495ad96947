package object

import "math"

// Slice is a slice. Absent parts are None.
type Slice struct {
	Header
	Start, Stop, Step Value
}

// Type returns slice.
func (*Slice) Type() *Type { return SliceType }

// AsSlice returns v if it is a slice, or nil.
func (v Value) AsSlice() *Slice {
	s, _ := v.Object().(*Slice)
	return s
}

// Bounds are the parts of a slice as Go integers, not yet fitted to a length.
// Getting them may run script code, so take the length only afterwards.
type Bounds struct{ Start, Stop, Step int }

// Bounds converts the parts of s.
func (s *Slice) Bounds(t *Thread) (b Bounds, err error) {
	if b.Step, err = t.SliceBound(s.Step, 1); err != nil {
		return b, err
	}
	if b.Step == 0 {
		return b, t.ValueErrorf("slice step cannot be zero")
	}
	b.Step = max(b.Step, -math.MaxInt)
	start, stop := 0, math.MaxInt
	if b.Step < 0 {
		start, stop = math.MaxInt, math.MinInt
	}
	if b.Start, err = t.SliceBound(s.Start, start); err != nil {
		return b, err
	}
	b.Stop, err = t.SliceBound(s.Stop, stop)
	return b, err
}

// SliceBound converts one part of a slice, or a start or end argument.
func (t *Thread) SliceBound(v Value, fallback int) (int, error) {
	switch {
	case v.IsInt():
		return int(v.Int64()), nil
	case v.IsAbsent():
		return fallback, nil
	case !v.HasIndex():
		return 0, t.TypeErrorf("slice indices must be integers or None or have an __index__ method")
	}
	return t.ToClampedInt(v)
}

// Fit clips the bounds to a sequence's length, and counts the items they select.
func (b Bounds) Fit(length int) (start, stop, count int) {
	low, high := 0, length
	if b.Step < 0 {
		low, high = -1, length-1
	}
	start, stop = clipBound(b.Start, length, low, high), clipBound(b.Stop, length, low, high)
	switch {
	case b.Step == 1:
		count = max(stop-start, 0)
	case b.Step > 0 && start < stop:
		count = (stop-start-1)/b.Step + 1
	case b.Step < 0 && stop < start:
		count = (start-stop-1)/-b.Step + 1
	}
	return start, stop, count
}

// plainRange is Bounds and Fit for a step of one, where each bound is a machine integer or absent.
func plainRange(start, stop Value, length int) (from, to int, ok bool) {
	if to = length; start.IsInt() {
		from = clipBound(int(start.Int64()), length, 0, length)
	}
	if stop.IsInt() {
		to = clipBound(int(stop.Int64()), length, 0, length)
	}
	return from, max(from, to), (start.IsInt() || start.IsAbsent()) && (stop.IsInt() || stop.IsAbsent())
}

func clipBound(bound, length, low, high int) int {
	if bound < 0 {
		return max(bound+length, low)
	}
	return min(bound, high)
}

// FitIndex counts a negative index from the end, and reports whether it is in range.
func FitIndex(i, length int) (int, bool) {
	if i < 0 {
		i += length
	}
	return i, uint(i) < uint(length)
}
