package io

import (
	"iter"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
	"github.com/capy/capy/vm/internal/object"
)

const (
	pageLength = 512 // in characters
	sliceSize  = 24
)

// pages is text that can be read and overwritten anywhere, at a cost that does
// not depend on its length. Every page but the last holds pageLength characters
// of WTF-8. So a division finds a character's page, and replacing a character
// with a wider one moves only the rest of that page.
type pages struct {
	list   [][]byte
	length int // in characters
	room   int // the capacity of all pages, in bytes
	// recent is the last character that was looked for, from which the next search can go on.
	recent struct{ pos, offset int }
}

func (p *pages) size() int { return p.room + sliceSize*cap(p.list) }

// prefixSize returns the bytes in the first count characters of s.
func prefixSize(s string, count int) (size int) {
	for ; count >= 8 && size+8 <= len(s); size += 8 {
		count -= wtf8.CountWord(wtf8.Word(s[size:]))
	}
	for ; size < len(s); size++ {
		if wtf8.IsStart(s[size]) {
			if count--; count < 0 {
				break
			}
		}
	}
	return size
}

// locate returns the bytes that count characters from pos take up in their page.
// They must start in a page that exists, and may reach past the end of the text.
func (p *pages) locate(t *object.Thread, pos, count int) (from, to int) {
	page, start := object.ViewString(p.list[pos/pageLength]), pos-pos%pageLength
	end := min(start+pageLength, p.length)
	switch {
	case pos == end:
		return len(page), len(page)
	case len(page) == end-start:
		return pos - start, min(pos+count, end) - start
	case p.recent.pos < start || p.recent.pos > pos:
		p.recent.pos, p.recent.offset = start, 0
	}
	from = p.recent.offset + prefixSize(page[p.recent.offset:], pos-p.recent.pos)
	t.Spend((from - p.recent.offset) / 16)
	p.recent.pos, p.recent.offset = pos, from
	if pos+count >= end {
		return from, len(page)
	}
	return from, from + prefixSize(page[from:], count)
}

// pieces gives at most count characters from pos on, as views of one page each.
func (p *pages) pieces(t *object.Thread, pos, count int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for count = min(count, p.length-pos); count > 0; {
			taken := min(count, pageLength-pos%pageLength)
			from, to := p.locate(t, pos, taken)
			if !yield(object.ViewString(p.list[pos/pageLength][from:to])) {
				return
			}
			pos, count = pos+taken, count-taken
		}
	}
}

// read returns a str of at most count characters from pos on.
func (p *pages) read(t *object.Thread, pos, count int) (object.Value, error) {
	if count = min(count, p.length-pos); count <= 0 {
		return object.EmptyStr, nil
	}
	size := 0
	for piece := range p.pieces(t, pos, count) {
		if count <= pageLength-pos%pageLength {
			return t.NewStrOfLen(piece, count), t.TickBytes(len(piece))
		}
		size += len(piece)
	}
	s, room, err := t.ReserveStr(size, count)
	if err != nil {
		return object.Nil, err
	}
	for piece := range p.pieces(t, pos, count) {
		room = room[copy(room, piece):]
		if err := t.TickBytes(len(piece)); err != nil {
			return object.Nil, err
		}
	}
	return s.Value(), nil
}

// write puts content, which has count characters, at pos. Zeros fill any gap before it.
func (p *pages) write(t *object.Thread, pos int, content string, count int) error {
	if pos > p.length {
		if err := p.pad(t, pos); err != nil {
			return err
		}
	}
	for count > 0 {
		taken, size := min(count, pageLength-pos%pageLength), len(content)
		if size == count {
			size = taken
		} else if taken < count {
			size = prefixSize(content, taken)
		}
		if err := p.writeInPage(t, pos, content[:size], taken); err != nil {
			return err
		}
		pos, content, count = pos+taken, content[size:], count-taken
	}
	return nil
}

func (p *pages) pad(t *object.Thread, length int) error {
	// Asking for the whole gap first refuses a hopeless one at once.
	err := t.Reserve(min(length-p.length, meter.MaxAlloc+1))
	zeros := strings.Repeat("\x00", min(length-p.length, pageLength))
	for err == nil && p.length < length {
		count := min(length-p.length, pageLength)
		err = p.write(t, p.length, zeros[:count], count)
	}
	return err
}

func (p *pages) writeInPage(t *object.Thread, pos int, content string, count int) error {
	at := pos / pageLength
	if at == len(p.list) {
		t.Charge(2 * sliceSize)
		p.list = append(p.list, nil)
	}
	from, to := p.locate(t, pos, count)
	page := p.list[at]
	size := len(page) - (to - from) + len(content)
	if size > cap(page) {
		room := size
		if count < pageLength {
			// More is likely to follow, and to take as many bytes as the page before.
			room = max(size+min(size, pageLength/4), len(p.list[max(at-1, 0)])) + 16
		}
		if err := t.Reserve(room); err != nil {
			return err
		}
		p.room += room - cap(page)
		page = append(make([]byte, 0, room), page...)
	}
	moved := 0
	if to < len(page) && size != len(page) {
		moved = copy(page[from+len(content):size], page[to:])
	}
	copy(page[from:size], content)
	p.list[at], p.length = page[:size], max(p.length, pos+count)
	if p.recent.pos > pos {
		p.recent.pos, p.recent.offset = pos, from
	}
	return t.TickBytes(len(content) + moved)
}

// truncate drops all but the first length characters.
func (p *pages) truncate(t *object.Thread, length int) {
	if length >= p.length {
		return
	}
	last := length / pageLength
	end, _ := p.locate(t, length, 0)
	for _, page := range p.list[last+1:] {
		p.room -= cap(page)
	}
	p.list[last] = p.list[last][:end]
	p.list, p.length = slices.Delete(p.list, last+1, len(p.list)), length
	p.recent.pos, p.recent.offset = length, end
}
