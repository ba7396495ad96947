package repl

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"golang.org/x/term"
)

const (
	keyInterrupt = 'C' - '@'
	keyEndOfLine = 'E' - '@'
	indent       = "    "
	// maxShown bounds a list of completions.
	maxShown = 200
)

var errInterrupted = errors.New("interrupted")

// editor reads lines, with history and completion.
type editor struct {
	Terminal
	lines   *term.Terminal
	keys    *bufio.Reader
	history *history
	// candidates returns the word that the text ends in, and the words that it could become.
	candidates    func(text string) (word string, words []string)
	width         int
	isInterrupted bool
}

func newEditor(terminal Terminal, keys io.Reader, history *history, candidates func(string) (string, []string)) *editor {
	e := &editor{Terminal: terminal, keys: bufio.NewReader(keys), history: history, candidates: candidates, width: 80}
	e.lines = term.NewTerminal(e, "")
	e.lines.History, e.lines.AutoCompleteCallback = history, e.complete
	return e
}

// Read gives term one key at a time. It would take Ctrl-C for the end of the
// input, so that becomes the end of a line, which readLine drops.
func (e *editor) Read(p []byte) (int, error) {
	key, err := e.keys.ReadByte()
	switch {
	case err != nil:
		return 0, err
	case key == keyInterrupt:
		e.isInterrupted = true
		return copy(p, []byte{keyEndOfLine, '\r'}), nil
	case key == '\r' && e.keys.Buffered() > 0:
		if next, _ := e.keys.Peek(1); next[0] == '\n' {
			_, _ = e.keys.Discard(1)
		}
	}
	return copy(p, []byte{key}), nil
}

// open readies the terminal for readLine.
func (e *editor) open() (restore func(), err error) {
	cook, err := e.MakeRaw()
	if err != nil {
		return nil, err
	}
	e.lines.SetBracketedPasteMode(true)
	return func() {
		e.lines.SetBracketedPasteMode(false)
		cook()
	}, nil
}

func (e *editor) readLine(prompt string) (line string, isPasted bool, err error) {
	if width, height, err := e.Size(); err == nil && width > 0 && width != e.width {
		e.width = width
		_ = e.lines.SetSize(width, height)
	}
	e.lines.SetPrompt(prompt)
	line, err = e.lines.ReadLine()
	if e.isInterrupted {
		e.isInterrupted = false
		return "", false, errInterrupted
	}
	e.history.keep(line)
	if errors.Is(err, term.ErrPasteIndicator) {
		return line, true, nil
	}
	return line, false, err
}

// complete makes Tab indent, finish a word as far as is certain, or list the choices.
func (e *editor) complete(line string, cursor int, key rune) (newLine string, newCursor int, ok bool) {
	if key != '\t' {
		return "", 0, false
	}
	before, added := line[:cursor], indent
	if strings.TrimSpace(before) != "" {
		word, words := e.candidates(before)
		if added = strings.TrimPrefix(commonPrefix(words), word); added == "" && len(words) > 1 {
			_, _ = io.WriteString(e.lines, columns(words, e.width))
		}
	}
	return before + added + line[cursor:], cursor + len(added), true
}

func commonPrefix(words []string) string {
	if len(words) == 0 {
		return ""
	}
	prefix := []rune(words[0])
	for _, word := range words {
		for !strings.HasPrefix(word, string(prefix)) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return string(prefix)
}

func columns(words []string, width int) string {
	if len(words) > maxShown {
		words = append(words[:maxShown:maxShown], "...")
	}
	cell := 0
	for _, word := range words {
		cell = max(cell, len(word)+2)
	}
	var b strings.Builder
	for i, word := range words {
		if (i+1)%max(width/cell, 1) == 0 || i == len(words)-1 {
			b.WriteString(word + "\n")
		} else {
			b.WriteString(word + strings.Repeat(" ", cell-len(word)))
		}
	}
	return b.String()
}
