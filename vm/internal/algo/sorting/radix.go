package sorting

import (
	"math/bits"

	"github.com/capy/capy/vm/internal/meter"
)

const (
	// maxRadixInsertion is the size up to which a bucket is sorted by insertion.
	maxRadixInsertion = 20
	maxRadixBits      = 11
	// radixStride is the number of records between two looks at the meter.
	radixStride = 1 << 14
)

// Record is the position of a key, and a number that orders one part of it.
type Record struct {
	Digit uint64
	Index int
}

// Radix sorts records by their digits. A method that reports false was stopped by the meter.
type Radix struct {
	Meter *meter.Meter
	// Spare has room for all the records.
	Spare  []Record
	counts []int
}

// KeepsGoing charges for a stretch of records once in a while.
func (s *Radix) KeepsGoing(i, n int) bool {
	return i%radixStride != 0 || s.Meter.Tick(min(n-i, radixStride)) == nil
}

// Sort sorts stably by digit, spreading the records over buckets by the
// top bits of the range that they cover.
func (s *Radix) Sort(records []Record) bool {
	if len(records) <= maxRadixInsertion {
		insertDigits(records)
		return true
	}
	low, high, disorder := records[0].Digit, records[0].Digit, uint64(0)
	for i := range records {
		digit := records[i].Digit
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
		bucket, end := (records[0].Digit-low)>>shift, 1
		for end < len(records) && (records[end].Digit-low)>>shift == bucket {
			end++
		}
		if end > 1 && !s.Sort(records[:end]) {
			return false
		}
		records = records[end:]
	}
	return true
}

func (s *Radix) distribute(records []Record, low uint64, shift, buckets int) bool {
	if buckets > len(s.counts) {
		s.counts = make([]int, buckets)
	}
	counts, total := s.counts[:buckets], 0
	clear(counts)
	for i := range records {
		counts[(records[i].Digit-low)>>shift]++
	}
	for bucket, count := range counts {
		counts[bucket] = total
		total += count
	}
	for i, record := range records {
		if !s.KeepsGoing(i, len(records)) {
			return false
		}
		next := &counts[(record.Digit-low)>>shift]
		s.Spare[*next] = record
		*next++
	}
	copy(records, s.Spare)
	return true
}

func insertDigits(records []Record) {
	for i := 1; i < len(records); i++ {
		record, at := records[i], i
		for ; at > 0 && records[at-1].Digit > record.Digit; at-- {
			records[at] = records[at-1]
		}
		records[at] = record
	}
}

// Permute moves each item to where its record is, one cycle at a time.
func Permute[T any](items []T, records []Record) {
	for start := range records {
		at, first := start, items[start]
		for from := records[at].Index; from != start && from != at; from = records[at].Index {
			items[at], records[at].Index = items[from], at
			at = from
		}
		items[at], records[at].Index = first, at
	}
}
