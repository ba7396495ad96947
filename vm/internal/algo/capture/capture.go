// Package capture keeps the head and the tail of a long text in bounded memory.
//
// It is how a run's output is capped without ending the run. Its limit counts characters, not
// bytes, and a cut never splits a character.
package capture

import (
	"strconv"

	"github.com/capy/capy/vm/internal/algo/wtf8"
)

// maxKept is the largest buffer that is kept for the next text.
const maxKept = 4 << 10

// Buffer collects WTF-8 text, which must arrive in whole characters.
type Buffer struct {
	limit int // in characters; zero is no limit
	// text is the head and then the tail, once anything has been omitted.
	text    []byte
	head    int
	omitted int64
	// settled is the size after the last squeeze. The next comes at twice that,
	// which keeps the work linear.
	settled int
}

// Reset empties the buffer, and sets how many characters it keeps. Zero keeps all.
func (b *Buffer) Reset(limit int) {
	if cap(b.text) > maxKept {
		b.text = nil
	}
	b.limit, b.text, b.omitted, b.settled = limit, b.text[:0], 0, limit
}

// Size returns the bytes held.
func (b *Buffer) Size() int { return len(b.text) }

// Add appends text.
func (b *Buffer) Add(text string) {
	b.text = append(b.text, text...)
	if b.limit > 0 && len(b.text)/2 > b.settled {
		b.squeeze()
	}
}

func (b *Buffer) squeeze() {
	head, tail := bounds(b.text, b.limit)
	if head < tail {
		for _, c := range b.text[head:tail] {
			if wtf8.IsStart(c) {
				b.omitted++
			}
		}
		b.head, b.text = head, append(b.text[:head], b.text[tail:]...)
	}
	b.settled = max(len(b.text), b.limit)
}

// Text returns what was kept, with a mark where the rest was, and whether any was cut.
func (b *Buffer) Text() (text string, cut bool) {
	if b.limit > 0 && len(b.text) > b.limit {
		b.squeeze()
	}
	if b.omitted == 0 {
		return string(b.text), false
	}
	return string(b.text[:b.head]) + mark(b.omitted) + string(b.text[b.head:]), true
}

// Cut returns what a Buffer with this limit would keep of text.
func Cut(text string, limit int) (kept string, cut bool) {
	if limit <= 0 || len(text) <= limit {
		return text, false
	}
	head, tail := bounds(text, limit)
	if head >= tail {
		return text, false
	}
	return text[:head] + mark(int64(wtf8.Count(text[head:tail]))) + text[tail:], true
}

// bounds returns where the first half of limit characters ends and the last half starts.
func bounds[T string | []byte](text T, limit int) (head, tail int) {
	for left := limit - limit/2; head < len(text); head++ {
		if wtf8.IsStart(text[head]) {
			if left--; left < 0 {
				break
			}
		}
	}
	tail = len(text)
	for left := limit / 2; left > 0 && tail > head; {
		if tail--; wtf8.IsStart(text[tail]) {
			left--
		}
	}
	return head, tail
}

func mark(omitted int64) string {
	return "\n... [" + strconv.FormatInt(omitted, 10) + " characters omitted] ...\n"
}
