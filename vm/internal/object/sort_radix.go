package object

import (
	"math"
	"math/bits"
)

const (
	minRadixSort = 16
	// maxRadixInsertion is the size up to which a bucket is sorted by insertion.
	maxRadixInsertion = 20
	maxRadixBits      = 11
	// maxRadixDepth bounds the digits of a key that are looked at.
	maxRadixDepth = 48
	// radixTextBytes of a string go into one digit, along with how many are left.
	radixTextBytes = 7
	// radixStride is the number of records between two looks at the meter.
	radixStride = 1 << 14
)

// radixRecord is the position of a key, and a number that orders one part of it.
type radixRecord struct {
	digit uint64
	index int
}

// radixSorter sorts keys that are numbers, strings, or sequences of those,
// without comparing them: by one 64-bit digit, and each tie by the next. It runs
// no script code and moves nothing until it has succeeded, so it can give up
// wherever it meets keys that are not plainly in a total order.
type radixSorter struct {
	t      *Thread
	keys   []Value
	spare  []radixRecord
	counts []int
	// areRows is set when the keys are tuples or lists, whose items are the columns.
	areRows bool
}

// radixSort sorts keys, or values if there are any, and reports whether it could.
func (t *Thread) radixSort(keys, values []Value) (bool, error) {
	const recordSize = 16
	n, kind := len(keys), keys[0].Kind()
	areRows := kind == KindTuple || kind == KindList
	if !areRows && kind != KindStr && !keys[0].IsImmediate() {
		return false, nil
	}
	for _, key := range keys {
		if areRows && key.Kind() != kind {
			return false, nil
		}
	}
	// A sort that fits in memory must not fail for the sake of speed.
	if limit := t.Limits().MaxMemory; limit > 0 && int64(n)*2*recordSize > limit/3 {
		return false, nil
	}
	if err := t.Scratch(2 * n * recordSize); err != nil {
		return false, err
	}
	defer t.FreeScratch(2 * n * recordSize)
	records := make([]radixRecord, 2*n)
	s := radixSorter{t: t, keys: keys, spare: records[n:], areRows: areRows}
	records = records[:n]
	for i := range records {
		records[i].index = i
	}
	if !s.sortFrom(records, 0, 0, 0) {
		return false, t.Aborted()
	}
	if values == nil {
		values = keys
	}
	permute(values, records)
	return true, t.Tick(n)
}

// permute moves each item to where its record is, one cycle at a time.
func permute(items []Value, records []radixRecord) {
	for start := range records {
		at, first := start, items[start]
		for from := records[at].index; from != start && from != at; from = records[at].index {
			items[at], records[at].index = items[from], at
			at = from
		}
		items[at], records[at].index = first, at
	}
}

// sortFrom sorts records whose keys agree up to a byte offset in a column.
func (s *radixSorter) sortFrom(records []radixRecord, column, offset, depth int) bool {
	first := s.cell(records[0], column)
	if first.IsNil() {
		return s.allEndAt(records, column)
	}
	isText := first.Kind() == KindStr
	if depth > maxRadixDepth || !s.readDigits(records, column, offset, isText) || !s.sortDigits(records) {
		return false
	}
	if !isText && !s.areRows {
		return true
	}
	for len(records) > 1 {
		digit, end := records[0].digit, 1
		for end < len(records) && records[end].digit == digit {
			end++
		}
		nextColumn, nextOffset := column+1, 0
		if isText && digit&0xFF > radixTextBytes {
			nextColumn, nextOffset = column, offset+radixTextBytes
		}
		if end > 1 && !s.sortFrom(records[:end], nextColumn, nextOffset, depth+1) {
			return false
		}
		records = records[end:]
	}
	return true
}

// cell returns a column of a key, or Nil past its end.
func (s *radixSorter) cell(record radixRecord, column int) Value {
	key := s.keys[record.index]
	if s.areRows {
		return key.ExactItem(column)
	} else if column == 0 {
		return key
	}
	return Nil
}

func (s *radixSorter) allEndAt(records []radixRecord, column int) bool {
	for i := 0; i < len(records) && s.areRows; i++ {
		if !s.cell(records[i], column).IsNil() {
			return false
		}
	}
	return true
}

// keepsGoing charges for a stretch of records once in a while.
func (s *radixSorter) keepsGoing(i, n int) bool {
	return i%radixStride != 0 || s.t.Tick(min(n-i, radixStride)) == nil
}

func (s *radixSorter) readDigits(records []radixRecord, column, offset int, isText bool) bool {
	for i := range records {
		switch cell := s.cell(records[i], column); {
		case !s.keepsGoing(i, len(records)) || isText != (cell.Kind() == KindStr):
			return false
		case isText:
			records[i].digit = textDigit(cell.ExactStr().text[offset:])
		case cell.IsInt() || cell.IsBool():
			records[i].digit = uint64(cell.Int64()) ^ 1<<63
		default:
			return s.readFloatDigits(records, column)
		}
	}
	return true
}

func (s *radixSorter) readFloatDigits(records []radixRecord, column int) bool {
	const exactLimit = 1 << 53
	for i := range records {
		cell := s.cell(records[i], column)
		f := cell.Float()
		if n := cell.Int64(); (cell.IsInt() || cell.IsBool()) && -exactLimit <= n && n <= exactLimit {
			f = float64(n)
		} else if !cell.IsFloat() || math.IsNaN(f) {
			return false
		}
		if records[i].digit = math.Float64bits(f) | 1<<63; f < 0 {
			records[i].digit = ^math.Float64bits(f)
		}
		if !s.keepsGoing(i, len(records)) {
			return false
		}
	}
	return true
}

func textDigit(text string) uint64 {
	digit := uint64(min(len(text), radixTextBytes+1))
	for i := range min(len(text), radixTextBytes) {
		digit |= uint64(text[i]) << (56 - 8*i)
	}
	return digit
}

// sortDigits sorts stably by digit, spreading the records over buckets by the
// top bits of the range that they cover.
func (s *radixSorter) sortDigits(records []radixRecord) bool {
	if len(records) <= maxRadixInsertion {
		insertDigits(records)
		return true
	}
	low, high, disorder := records[0].digit, records[0].digit, uint64(0)
	for i := range records {
		digit := records[i].digit
		low, high = min(low, digit), max(high, digit)
		disorder |= high ^ digit
	}
	if disorder == 0 {
		return true
	}
	shift := max(bits.Len64(high-low)-min(bits.Len(uint(len(records))), maxRadixBits), 0)
	if !s.distribute(records, low, shift, int((high-low)>>shift)+1) {
		return false
	}
	for shift > 0 && len(records) > 1 {
		bucket, end := (records[0].digit-low)>>shift, 1
		for end < len(records) && (records[end].digit-low)>>shift == bucket {
			end++
		}
		if end > 1 && !s.sortDigits(records[:end]) {
			return false
		}
		records = records[end:]
	}
	return true
}

func (s *radixSorter) distribute(records []radixRecord, low uint64, shift, buckets int) bool {
	if buckets > len(s.counts) {
		s.counts = make([]int, buckets)
	}
	counts, total := s.counts[:buckets], 0
	clear(counts)
	for i := range records {
		counts[(records[i].digit-low)>>shift]++
	}
	for bucket, count := range counts {
		counts[bucket] = total
		total += count
	}
	for i, record := range records {
		if !s.keepsGoing(i, len(records)) {
			return false
		}
		next := &counts[(record.digit-low)>>shift]
		s.spare[*next] = record
		*next++
	}
	copy(records, s.spare)
	return true
}

func insertDigits(records []radixRecord) {
	for i := 1; i < len(records); i++ {
		record, at := records[i], i
		for ; at > 0 && records[at-1].digit > record.digit; at-- {
			records[at] = records[at-1]
		}
		records[at] = record
	}
}
