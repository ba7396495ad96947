package pprint

import (
	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// literals splits a long str or bytes into adjacent literals.
type literals struct {
	*printer
	at   place
	copy func(string) (value, error)
	// pieces has the contents, and is only made into literals at the end.
	pieces *object.List
}

// literalsAt starts a split. At the top level the literals need parentheses.
func (p *printer) literalsAt(at place, copy func(string) (value, error)) literals {
	if at.level == 1 {
		at = at.within(1, 1)
	}
	return literals{p, at, copy, p.T.NewList()}
}

func (l literals) fits(content string, isLast bool) bool {
	defer l.T.Release(l.T.Mark())
	room := l.width - l.at.column
	if isLast {
		room -= l.at.reserved
	}
	literal, err := l.T.Repr(l.Keep(l.copy(content)))
	return l.OK(err) && literal.Len() <= room
}

func (l literals) add(content string) { l.OK(l.pieces.Append(l.T, l.Keep(l.copy(content)))) }

// fill adds content in pieces that are as long as fit. next gives the end of the unit at an offset.
func (l literals) fill(content string, endsValue bool, next func(offset int) int) {
	start := 0
	for offset := 0; offset < len(content) && l.Err == nil; {
		end := next(offset)
		if offset > start && !l.fits(content[start:end], endsValue && end == len(content)) {
			l.add(content[start:offset])
			start = offset
		}
		offset = end
	}
	l.add(content[start:])
}

func (l literals) write(parenthesized bool) {
	if parenthesized {
		l.out.AddByte('(')
	}
	for i, piece := range l.pieces.Items {
		if i > 0 {
			l.newLine(l.at.column)
		}
		l.addRepr(piece)
	}
	if parenthesized {
		l.out.AddByte(')')
	}
}

func (p *printer) breakStr(v value, at place) {
	s, l := v.AsStr(), p.literalsAt(at, p.T.CopyStr)
	left := len(s.String())
	p.OK(s.TextKind().Lines(&p.T.Meter, s.String(), true, func(line string) error {
		if left -= len(line); l.fits(line, left == 0) {
			l.add(line)
		} else {
			l.fill(line, left == 0, func(offset int) int { return p.endOfWord(s.TextKind(), line, offset) })
		}
		return p.Err
	}))
	if len(l.pieces.Items) < 2 {
		p.addRepr(v)
	} else {
		l.write(at.level == 1)
	}
}

// endOfWord returns the end of the word at an offset, with the spaces after it.
func (p *printer) endOfWord(kind text.Kind, line string, offset int) int {
	for afterSpace := false; offset < len(line); {
		_, size := wtf8.Decode(line[offset:])
		isSpace, err := kind.Is(&p.T.Meter, line[offset:offset+size], text.IsSpace)
		if !p.OK(err) || !p.OK(p.T.Tick(2)) || afterSpace && !isSpace {
			break
		}
		offset, afterSpace = offset+size, isSpace
	}
	return offset
}

func (p *printer) breakBytes(v value, at place) {
	const unit = 4
	data, _ := v.AsBuffer()
	if len(data) <= unit {
		p.addRepr(v)
		return
	}
	l := p.literalsAt(at, p.T.CopyBytes)
	// CPython keeps room for what follows only after a partial unit.
	l.fill(data, len(data)%unit != 0, func(offset int) int { return min(offset+unit, len(data)) })
	l.write(at.level == 1)
}

func (p *printer) breakByteArray(v value, at place) {
	at.level++
	p.breakBytes(p.Keep(p.T.BytesOf(v)), p.openCall("bytearray", at))
	p.out.AddByte(')')
}
