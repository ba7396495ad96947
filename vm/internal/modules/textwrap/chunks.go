package textwrap

import (
	"slices"
	"strings"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// chunk is text that is kept on one line if it fits: a word, a part of a
// hyphenated one, a dash or white space.
type chunk []rune

// chunkCost covers a chunk's header in a slice that grows by doubling.
const chunkCost = 48

// isBreak reports whether r is white space at which a line may break.
func isBreak(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' }

func isWord(r rune) bool { return r == '_' || r > 0 && ucd.IsAlnum(r) }

func isLetter(r rune) bool { return isWord(r) && !ucd.IsDecimal(r) }

// split fills w.chunks.
func (w *wrapping) split(s *object.Str) error {
	if err := w.t.Scratch(checked.Size(s.Len(), 4)); err != nil {
		return err
	}
	w.text = make([]rune, 0, s.Len())
	for rest := s.String(); rest != "" && w.step(); {
		r, size := wtf8.Decode(rest)
		if w.on[replaceWhitespace] && isBreak(r) {
			r = ' '
		}
		w.text, rest = append(w.text, r), rest[size:]
	}
	for start := 0; start < len(w.text) && w.step(); {
		if err := w.t.Scratch(chunkCost); err != nil {
			return err
		}
		end := w.chunkEnd(start)
		next := chunk(w.text[start:end])
		if w.on[fixSentenceEndings] && len(next) == 1 && next[0] == ' ' && start > 0 && endsSentence(w.chunks[len(w.chunks)-1]) {
			next = chunk{' ', ' '}
		}
		w.chunks, start = append(w.chunks, next), end
	}
	return w.err
}

func endsSentence(c chunk) bool {
	n := len(c)
	if c[n-1] == '"' || c[n-1] == '\'' {
		n--
	}
	return n >= 2 && slices.Contains([]rune(".!?"), c[n-1]) && 'a' <= c[n-2] && c[n-2] <= 'z'
}

// at returns a character of the text, or -1 outside it.
func (w *wrapping) at(i int) rune {
	if uint(i) >= uint(len(w.text)) {
		return -1
	}
	return w.text[i]
}

func (w *wrapping) chunkEnd(start int) int {
	space := isBreak(w.text[start])
	hyphens := w.on[breakOnHyphens] && !space
	if dash := w.dashAt(start); hyphens && dash > 0 {
		return start + dash
	}
	end := start + 1
	for ; end < len(w.text) && isBreak(w.text[end]) == space && w.step(); end++ {
		if hyphens && w.joinsWords(end) {
			return end + 1
		}
		if hyphens && w.dashAt(end) > 0 {
			break
		}
	}
	return end
}

// dashAt returns the length of the run of two or more hyphens between words that starts at i, or 0.
func (w *wrapping) dashAt(i int) int {
	if w.at(i) != '-' || !isWord(w.at(i-1)) && !strings.ContainsRune(`!"'&.,?`, w.at(i-1)) {
		return 0
	}
	n := 1
	for w.at(i+n) == '-' && w.step() {
		n++
	}
	if n < 2 || !isWord(w.at(i+n)) {
		return 0
	}
	return n
}

// joinsWords reports whether i is a hyphen with two letters on each side, which
// may have a hyphen between them.
func (w *wrapping) joinsWords(i int) bool {
	twoLetters := func(way int) bool {
		second := w.at(i + 2*way)
		if second == '-' {
			second = w.at(i + 3*way)
		}
		return isLetter(w.at(i+way)) && isLetter(second)
	}
	return w.at(i) == '-' && twoLetters(-1) && twoLetters(1)
}
