package object

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/sorting"
)

const (
	// maxRadixDepth bounds the digits of a key that are looked at.
	maxRadixDepth = 48
	// radixTextBytes of a string go into one digit, along with how many are left.
	radixTextBytes = 7
)

// radixSorter sorts keys that are numbers, strings, or sequences of those,
// without comparing them: by one 64-bit digit, and each tie by the next. It runs
// no script code and moves nothing until it has succeeded, so it can give up
// wherever it meets keys that are not plainly in a total order.
type radixSorter struct {
	sorting.Radix
	keys []Value
	// areRows is set when the keys are tuples or lists, whose items are the columns.
	areRows bool
}

// SortWithoutComparing sorts keys, or values if there are any, and reports whether it could.
func (h sortHost) SortWithoutComparing(keys, values []Value) (bool, error) {
	const recordSize = 16
	n, kind := len(keys), keys[0].Kind()
	areRows := kind == KindTuple || kind == KindList
	if !FastPaths || !areRows && kind != KindStr && !keys[0].IsImmediate() {
		return false, nil
	}
	for _, key := range keys {
		if areRows && key.Kind() != kind {
			return false, nil
		}
	}
	// A sort that fits in memory must not fail for the sake of speed.
	if limit := h.Limits().MaxMemory; limit > 0 && int64(n)*2*recordSize > limit/3 {
		return false, nil
	}
	if err := h.Scratch(2 * n * recordSize); err != nil {
		return false, err
	}
	defer h.FreeScratch(2 * n * recordSize)
	records := make([]sorting.Record, 2*n)
	s := radixSorter{Radix: sorting.Radix{Meter: &h.Meter, Spare: records[n:]}, keys: keys, areRows: areRows}
	records = records[:n]
	for i := range records {
		records[i].Index = i
	}
	if !s.sortFrom(records, 0, 0, 0) {
		return false, h.Aborted()
	}
	if values == nil {
		values = keys
	}
	sorting.Permute(values, records)
	return true, h.Tick(n)
}

// sortFrom sorts records whose keys agree up to a byte offset in a column.
func (s *radixSorter) sortFrom(records []sorting.Record, column, offset, depth int) bool {
	first := s.cell(records[0], column)
	if first.IsNil() {
		return s.allEndAt(records, column)
	}
	isText := first.Kind() == KindStr
	if depth > maxRadixDepth || !s.readDigits(records, column, offset, isText) || !s.Sort(records) {
		return false
	}
	if !isText && !s.areRows {
		return true
	}
	for len(records) > 1 {
		digit, end := records[0].Digit, 1
		for end < len(records) && records[end].Digit == digit {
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
func (s *radixSorter) cell(record sorting.Record, column int) Value {
	key := s.keys[record.Index]
	if s.areRows {
		return key.ExactItem(column)
	} else if column == 0 {
		return key
	}
	return Nil
}

func (s *radixSorter) allEndAt(records []sorting.Record, column int) bool {
	for i := 0; i < len(records) && s.areRows; i++ {
		if !s.cell(records[i], column).IsNil() {
			return false
		}
	}
	return true
}

func (s *radixSorter) readDigits(records []sorting.Record, column, offset int, isText bool) bool {
	for i := range records {
		switch cell := s.cell(records[i], column); {
		case !s.KeepsGoing(i, len(records)) || isText != (cell.Kind() == KindStr):
			return false
		case isText:
			records[i].Digit = textDigit(cell.ExactStr().text[offset:])
		case cell.IsInt() || cell.IsBool():
			records[i].Digit = uint64(cell.Int64()) ^ 1<<63
		default:
			return s.readFloatDigits(records, column)
		}
	}
	return true
}

func (s *radixSorter) readFloatDigits(records []sorting.Record, column int) bool {
	const exactLimit = 1 << 53
	for i := range records {
		cell := s.cell(records[i], column)
		f := cell.Float()
		if n := cell.Int64(); (cell.IsInt() || cell.IsBool()) && -exactLimit <= n && n <= exactLimit {
			f = float64(n)
		} else if !cell.IsFloat() || math.IsNaN(f) {
			return false
		}
		if records[i].Digit = math.Float64bits(f) | 1<<63; f < 0 {
			records[i].Digit = ^math.Float64bits(f)
		}
		if !s.KeepsGoing(i, len(records)) {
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
