// Package sorting has the algorithms behind list.sort: a merge sort of any items,
// and a radix sort of 64-bit digits. Both are stable and charge for their work. If
// one fails, each item is still there once.
package sorting

import (
	"math/bits"
	"slices"
)

// Host orders the items of a merge sort, and accounts for its work and memory.
type Host[T any] interface {
	// Before reports whether a is less than b.
	Before(a, b T) (bool, error)
	// Spend charges for moving items.
	Spend(operations int)
	// NewSpare returns a function that copies keys, then values, into memory that it reuses.
	NewSpare() func(keys, values []T) ([]T, error)
	// SortWithoutComparing may sort values by their keys, or keys if there are no values, in a quicker way.
	SortWithoutComparing(keys, values []T) (done bool, err error)
}

const (
	// minRadixSort is the least number of keys that are offered to SortWithoutComparing.
	minRadixSort = 16
	// maxShifted is the most items that a loop moves sooner than copy does.
	maxShifted = 8
)

// Stable sorts values by their keys, or keys if values is nil.
func Stable[T any](host Host[T], keys, values []T, reverse bool) error {
	s := mergeSorter[T]{host: host, keys: keys, values: values, minGallop: sortGallop}
	if reverse {
		// Reversing before and after keeps equal items in their order.
		s.reverse(0, len(keys))
		if values == nil {
			values = keys
		}
		defer slices.Reverse(values)
	}
	return s.sort()
}

// mergeSorter is an adaptive merge sort that finds natural runs, lengthens the
// short ones by binary insertion, and merges them in the order of powersort. It
// asks its questions in the order that CPython does, which shows in error
// messages and in the results for partial orders.
type mergeSorter[T any] struct {
	host Host[T]
	// values moves along with keys. It is nil when the keys are the items.
	keys, values []T
	spare        func(keys, values []T) ([]T, error)
	minGallop    int
	// mirrored is set while a merge works on reversed runs.
	mirrored bool
	// err is the first error. After it every comparison is false, so that the
	// step in progress ends with each item still there once.
	err error
}

type sortRun struct{ start, power int }

// sortGallop is how often one run must win in a row before a merge searches ahead in it.
const sortGallop = 7

func (s *mergeSorter[T]) less(a, b T) (less bool) {
	if s.err != nil {
		return false
	}
	if s.mirrored {
		a, b = b, a
	}
	less, s.err = s.host.Before(a, b)
	return less
}

func (s *mergeSorter[T]) reverse(start, end int) {
	s.host.Spend((end - start) >> 1)
	slices.Reverse(s.keys[start:end])
	if s.values != nil {
		slices.Reverse(s.values[start:end])
	}
}

func (s *mergeSorter[T]) sort() error {
	n := len(s.keys)
	end := s.findRun(0)
	if end == n || s.err != nil {
		return s.err
	}
	if n >= minRadixSort && end < n-n/8 {
		if done, err := s.host.SortWithoutComparing(s.keys, s.values); done || err != nil {
			return err
		}
	}
	shift := max(bits.Len(uint(n))-6, 0)
	minRun := (n + 1<<shift - 1) >> shift
	var buffer [bits.UintSize + 1]sortRun
	pending := buffer[:0]
	for start := 0; start < n && s.err == nil; start = end {
		if start > 0 {
			end = s.findRun(start)
		}
		for ; end < min(start+minRun, n); end++ {
			s.insert(start, end)
		}
		power := 0
		if start > 0 {
			power = sortPower(pending[len(pending)-1].start, start, end, n)
			pending = s.collapse(pending, power, start)
		}
		pending = append(pending, sortRun{start, power})
	}
	s.finish(pending, n)
	return s.err
}

// finish merges all the pending runs, the second last always with its shorter neighbour.
func (s *mergeSorter[T]) finish(pending []sortRun, end int) {
	for last := len(pending) - 1; last > 0 && s.err == nil; last-- {
		if last > 1 && pending[last-1].start-pending[last-2].start < end-pending[last].start {
			s.merge(pending[last-2].start, pending[last-1].start, pending[last].start)
			pending[last-1] = pending[last]
		} else {
			s.merge(pending[last-1].start, pending[last].start, end)
		}
	}
}

// collapse merges the pending runs, which reach to end, across every boundary deeper than power.
func (s *mergeSorter[T]) collapse(pending []sortRun, power, end int) []sortRun {
	for last := len(pending) - 1; last > 0 && pending[last].power > power && s.err == nil; last-- {
		s.merge(pending[last-1].start, pending[last].start, end)
		pending = pending[:last]
	}
	return pending
}

// sortPower returns the depth of the boundary between two runs in a balanced
// tree over n items: the first bit in which their relative midpoints differ.
func sortPower(start, middle, end, n int) int {
	left, _ := bits.Div64(uint64(start+middle), 0, uint64(2*n))
	right, _ := bits.Div64(uint64(middle+end), 0, uint64(2*n))
	return bits.LeadingZeros64(left^right) + 1
}

// findRun returns the end of the run at start, which it turns round if it descends.
func (s *mergeSorter[T]) findRun(start int) int {
	keys := s.keys
	end := s.ascend(start + 1)
	if end == len(keys) || end-start > 1 && s.less(keys[start], keys[end-1]) {
		return end
	}
	// Each stretch of equal keys is reversed twice, and so keeps its order.
	s.reverse(start, end)
	equalFrom := end
	for end++; end < len(keys) && s.err == nil; end++ {
		if s.less(keys[end], keys[end-1]) {
			s.reverse(equalFrom, end)
			equalFrom = end
		} else if s.less(keys[end-1], keys[end]) {
			break
		}
	}
	s.reverse(equalFrom, end)
	s.reverse(start, end)
	return s.ascend(end)
}

func (s *mergeSorter[T]) ascend(end int) int {
	for end < len(s.keys) && !s.less(s.keys[end], s.keys[end-1]) {
		end++
	}
	return end
}

// insert moves the item at end into the sorted stretch before it.
func (s *mergeSorter[T]) insert(low, end int) {
	for high := end; low < high; {
		if middle := (low + high) >> 1; s.less(s.keys[end], s.keys[middle]) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	if moveLastToFront(s.keys[low : end+1]); s.values != nil {
		moveLastToFront(s.values[low : end+1])
	}
}

func moveLastToFront[T any](items []T) {
	last := items[len(items)-1]
	if len(items) > maxShifted {
		copy(items[1:], items)
	} else {
		for i := len(items) - 1; i > 0; i-- {
			items[i] = items[i-1]
		}
	}
	items[0] = last
}

// gallop counts the leading keys that belong before key. Equal keys do if they win ties.
func (s *mergeSorter[T]) gallop(keys []T, key T, winTies bool) int {
	return countLeading(len(keys), s.mirrored, func(i int) bool {
		if winTies {
			return !s.less(key, keys[i])
		}
		return s.less(keys[i], key)
	})
}

// countLeading counts the positions below n that pass before the first that
// does not, in time logarithmic in that count. If the positions run backwards
// through the list, the search rounds the other way.
func countLeading(n int, backwards bool, passes func(i int) bool) int {
	low, high := 0, 0
	for high < n && passes(high) {
		low, high = high+1, 2*high+1
	}
	for high = min(high, n); low < high; {
		middle := (low + high) >> 1
		if backwards {
			middle = (low + high - 1) >> 1
		}
		if passes(middle) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// merge merges two neighbouring runs, with a copy of only the shorter.
func (s *mergeSorter[T]) merge(start, middle, end int) {
	if start += s.gallop(s.keys[start:middle], s.keys[middle], true); start == middle {
		return
	}
	right := s.keys[middle:end]
	end -= countLeading(len(right), true, func(i int) bool { return !s.less(right[len(right)-1-i], s.keys[middle-1]) })
	if end == middle {
		return
	}
	if middle-start <= end-middle {
		s.mergeForward(start, middle, end)
		return
	}
	s.reverse(start, end)
	s.mirrored = true
	s.mergeForward(start, start+end-middle, end)
	s.mirrored = false
	s.reverse(start, end)
}

// sortMerge is a merge in progress, of a run that was set aside with one still in place.
type sortMerge[T any] struct {
	*mergeSorter[T]
	leftKeys, leftValues []T
	right, end           int
}

// mergeForward takes runs of which the second has the least item and the first the greatest.
func (s *mergeSorter[T]) mergeForward(start, middle, end int) {
	if s.err != nil {
		return
	}
	if s.spare == nil {
		s.spare = s.host.NewSpare()
	}
	var values, aside []T
	if s.values != nil {
		values = s.values[start:middle]
	}
	if aside, s.err = s.spare(s.keys[start:middle], values); s.err != nil {
		return
	}
	m := sortMerge[T]{s, aside[:middle-start], aside[middle-start:], middle, end}
	for m.takeRight(1); m.isOpen(); {
		m.alternate()
		m.leap()
	}
	m.takeRight(m.end - m.right)
	m.takeLeft(len(m.leftKeys))
}

func (m *sortMerge[T]) isOpen() bool { return len(m.leftKeys) > 1 && m.right < m.end }

func (m *sortMerge[T]) takeLeft(n int) {
	to := m.right - len(m.leftKeys)
	m.leftKeys = m.leftKeys[copy(m.keys[to:to+n], m.leftKeys):]
	if m.values != nil {
		m.leftValues = m.leftValues[copy(m.values[to:to+n], m.leftValues):]
	}
}

func (m *sortMerge[T]) takeRight(n int) {
	to := m.right - len(m.leftKeys)
	copy(m.keys[to:to+n], m.keys[m.right:])
	if m.values != nil {
		copy(m.values[to:to+n], m.values[m.right:])
	}
	m.right += n
}

// alternate takes one item at a time, until one run keeps winning.
func (m *sortMerge[T]) alternate() {
	for leftWins, rightWins := 0, 0; m.isOpen() && leftWins+rightWins < m.minGallop; {
		if m.less(m.keys[m.right], m.leftKeys[0]) {
			m.takeRight(1)
			leftWins, rightWins = 0, rightWins+1
		} else {
			m.takeLeft(1)
			leftWins, rightWins = leftWins+1, 0
		}
	}
}

// leap takes whole stretches from each run in turn, for as long as they are long.
func (m *sortMerge[T]) leap() {
	if !m.isOpen() {
		return
	}
	for m.minGallop++; m.isOpen(); {
		m.minGallop = max(m.minGallop-1, 1)
		longest := m.takeStretch(!m.mirrored)
		if m.isOpen() {
			longest = max(longest, m.takeStretch(m.mirrored))
		}
		if longest < sortGallop && m.isOpen() {
			m.minGallop++
			return
		}
	}
}

// takeStretch takes what one run has before the other's next item, then that item.
func (m *sortMerge[T]) takeStretch(fromLeft bool) (n int) {
	if fromLeft {
		n = m.gallop(m.leftKeys, m.keys[m.right], true)
		if m.takeLeft(n); m.isOpen() {
			m.takeRight(1)
		}
		return n
	}
	n = m.gallop(m.keys[m.right:m.end], m.leftKeys[0], false)
	if m.takeRight(n); m.isOpen() {
		m.takeLeft(1)
	}
	return n
}
