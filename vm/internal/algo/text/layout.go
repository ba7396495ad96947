package text

import (
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// Pad puts left and right copies of fill round s.
func Pad(m *meter.Meter, s, fill string, left, right int) (string, error) {
	if left <= 0 && right <= 0 {
		return s, nil
	}
	b := NewBuilder(m)
	b.Grow(len(s) + checked.Size(left+right, len(fill)))
	b.Repeat(fill, left)
	b.Add(s)
	b.Repeat(fill, right)
	return b.Finish()
}

// ZeroFill puts n zeros before s, after its sign.
func ZeroFill(m *meter.Meter, s string, n int) (string, error) {
	if n <= 0 || s == "" || s[0] != '+' && s[0] != '-' {
		return Pad(m, s, "0", n, 0)
	}
	b := NewBuilder(m)
	b.Grow(len(s) + checked.Size(n, 1))
	b.Add(s[:1])
	b.Repeat("0", n)
	b.Add(s[1:])
	return b.Finish()
}

// Repeat returns n copies of s.
func Repeat(m *meter.Meter, s string, n int) (string, error) {
	b := NewBuilder(m)
	b.Repeat(s, n)
	return b.Finish()
}

// ExpandTabs replaces each tab by spaces up to the next multiple of tabSize.
func (k Kind) ExpandTabs(m *meter.Meter, s string, tabSize int) (string, error) {
	b := NewBuilder(m)
	const roomForTabs = 32
	b.Grow(len(s) + roomForTabs)
	for column := 0; s != "" && b.Step(); {
		r, size := k.first(s)
		switch r {
		case '\t':
			if tabSize > 0 {
				b.Repeat(" ", tabSize-column%tabSize)
			}
			column = 0
		case '\n', '\r':
			b.Add(s[:size])
			column = 0
		default:
			// A run of ASCII is copied at once.
			for column++; size < min(len(s), stackBuffer) && ' ' <= s[size] && s[size] < utf8.RuneSelf; size++ {
				column++
			}
			b.m.Spend(size >> 1)
			b.Add(s[:size])
		}
		s = s[size:]
	}
	return b.Finish()
}

// Stride returns count characters of s, step apart, from the one at offset start.
// They must all exist.
func (k Kind) Stride(m *meter.Meter, s string, start, step, count int) (string, error) {
	var chunk [stackBuffer]byte
	b := NewBuilder(m)
	if k == Unicode {
		return strideWide(&b, s, start, step, count)
	}
	for left := count; left > 0 && b.tick(min(left, len(chunk))/4); left -= len(chunk) {
		part := chunk[:min(left, len(chunk))]
		for i := range part {
			part[i] = s[start]
			start += step
		}
		if count == len(part) {
			return string(part), nil
		}
		b.Grow(left)
		b.AddBytes(part)
	}
	return b.Finish()
}

func strideWide(b *Builder, s string, at, step, count int) (string, error) {
	var room [stackBuffer + utf8.UTFMax]byte
	for count > 0 && b.Err() == nil {
		chunk := room[:0]
		for ; count > 0 && len(chunk) < stackBuffer && b.Err() == nil; count-- {
			chunk = append(chunk, s[at])
			for i := at + 1; i < len(s) && !wtf8.IsStart(s[i]); i++ {
				chunk = append(chunk, s[i])
			}
			if count > 1 {
				at = stepWide(b, s, at, step)
			}
		}
		b.tick(len(chunk))
		b.Grow(len(chunk) + count)
		b.AddBytes(chunk)
	}
	return b.Finish()
}

// stepWide returns the offset that is step characters from at, where there must be one.
func stepWide(b *Builder, s string, at, step int) int {
	direction := max(min(step, 1), -1)
	for ; step != 0 && (step == direction || b.Step()); step -= direction {
		for at += direction; !wtf8.IsStart(s[at]); {
			at += direction
		}
	}
	return at
}
