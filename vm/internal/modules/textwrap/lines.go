package textwrap

import (
	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/object"
)

// wrapping is one call of TextWrapper.wrap.
type wrapping struct {
	options
	t      *thread
	text   []rune
	chunks []chunk // those that are on no line yet
	lines  *object.List
	err    error // the meter's
}

// line is the line being filled.
type line struct {
	indent       *object.Str
	chunks       []chunk
	length, room int
}

func (l *line) add(c chunk) { l.chunks, l.length = append(l.chunks, c), l.length+len(c) }

func (l *line) last() chunk { return l.chunks[len(l.chunks)-1] }

func (l *line) dropLast() { l.chunks, l.length = l.chunks[:len(l.chunks)-1], l.length-len(l.last()) }

// step charges for a character, and reports whether the work may go on.
func (w *wrapping) step() bool {
	if w.err == nil {
		w.err = w.t.Tick(2)
	}
	return w.err == nil
}

func (w *wrapping) isBlank(c chunk) bool {
	for len(c) > 0 && ucd.IsSpace(c[0]) && w.step() {
		c = c[1:]
	}
	return len(c) == 0
}

func (w *wrapping) isDropped(c chunk) bool { return w.on[dropWhitespace] && w.isBlank(c) }

func (w *wrapping) indentOf(lineNumber int) *object.Str {
	if lineNumber == 0 {
		return w.strs[initialIndent]
	}
	return w.strs[subsequentIndent]
}

// strip returns s without the white space on one side.
func (w *wrapping) strip(s *object.Str, side text.Side) *object.Str {
	rest, err := s.TextKind().Strip(&w.t.Meter, s.String(), side)
	if err != nil {
		w.err = err
	}
	return w.t.Hold(w.t.NewStr(rest)).ExactStr()
}

func (w *wrapping) layOut() error {
	bareMarker := w.strip(w.strs[placeholder], text.Left)
	if !w.raw[maxLines].IsNone() && w.indentOf(max(w.numbers[maxLines]-1, 0)).Len()+bareMarker.Len() > w.numbers[width] {
		return w.t.ValueErrorf("placeholder too large for max width")
	}
	var l line
	for len(w.chunks) > 0 && w.step() {
		w.fill(&l)
		if len(l.chunks) == 0 {
			continue
		}
		isAll := len(w.chunks) == 0 || len(w.chunks) == 1 && w.isDropped(w.chunks[0])
		if len(w.lines.Items)+1 >= w.numbers[maxLines] && (!isAll || l.length > l.room) {
			return w.truncate(&l, bareMarker)
		}
		if err := w.emit(&l, ""); err != nil {
			return err
		}
	}
	return w.err
}

// fill starts l afresh and moves to it as much as fits.
func (w *wrapping) fill(l *line) {
	indent := w.indentOf(len(w.lines.Items))
	*l = line{indent: indent, chunks: l.chunks[:0], room: w.numbers[width] - indent.Len()}
	if len(w.lines.Items) > 0 && w.isDropped(w.chunks[0]) {
		w.chunks = w.chunks[1:]
	}
	for len(w.chunks) > 0 && l.length+len(w.chunks[0]) <= l.room && w.step() {
		l.add(w.chunks[0])
		w.chunks = w.chunks[1:]
	}
	if len(w.chunks) > 0 && len(w.chunks[0]) > l.room {
		w.placeLongWord(l)
	}
	if len(l.chunks) > 0 && w.isDropped(l.last()) {
		l.dropLast()
	}
}

// placeLongWord deals with a chunk that no line could hold.
func (w *wrapping) placeLongWord(l *line) {
	word, left := w.chunks[0], l.room-l.length
	if l.room < 1 {
		left = 1
	}
	switch {
	case w.on[breakLongWords] && left > 0 && len(word) > 0:
		cut := w.cutOf(word, left)
		l.add(word[:cut])
		w.chunks[0] = word[cut:]
	case len(l.chunks) == 0:
		l.add(word)
		w.chunks = w.chunks[1:]
	}
}

// cutOf returns where to cut a word: after the last hyphen that fits and follows
// something else, or failing that at the limit.
func (w *wrapping) cutOf(word chunk, limit int) int {
	if !w.on[breakOnHyphens] || len(word) <= limit {
		return min(limit, len(word))
	}
	cut, hasText := limit, false
	for i := 0; i < limit && w.step(); i++ {
		if word[i] != '-' {
			hasText = true
		} else if hasText {
			cut = i + 1
		}
	}
	return cut
}

func (w *wrapping) emit(l *line, suffix string) error {
	b := w.t.NewBuilder()
	b.Add(l.indent.String())
	for _, c := range l.chunks {
		for i := 0; i < len(c) && w.step(); i++ {
			b.AddRune(c[i])
		}
	}
	b.Add(suffix)
	finished, err := b.Str()
	if err != nil {
		return err
	}
	return w.lines.Append(w.t, finished)
}

// truncate ends the text with the placeholder: on l if a word fits beside it,
// or else on the line before, or else alone.
func (w *wrapping) truncate(l *line, bareMarker *object.Str) error {
	marker := w.strs[placeholder]
	for ; len(l.chunks) > 0 && w.step(); l.dropLast() {
		if !w.isBlank(l.last()) && l.length+marker.Len() <= l.room {
			return w.emit(l, marker.String())
		}
	}
	if n := len(w.lines.Items); n > 0 {
		previous := w.strip(w.lines.Items[n-1].ExactStr(), text.Right)
		if previous.Len()+marker.Len() <= w.numbers[width] {
			w.lines.Items = w.lines.Items[:n-1]
			return w.emit(&line{indent: previous}, marker.String())
		}
	}
	return w.emit(l, bareMarker.String())
}
