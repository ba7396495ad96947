package io

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/object"
)

// newline is the newline argument of a text stream.
type newline struct {
	// ending is what ends a line, or "" if any of the three kinds does.
	ending string
	// translate is set for None: every kind of ending reads as "\n".
	translate bool
	// seen has a bit for each of the endings that have come by, when any kind ends a line.
	seen uint8
}

const (
	seenCR = 1 << iota
	seenLF
	seenCRLF
)

// parseNewline reports false for a str that is not a line ending.
func parseNewline(v object.Value) (newline, bool) {
	if v.IsAbsent() {
		return newline{translate: true}, true
	}
	endings := []string{"", "\n", "\r", "\r\n"}
	at := slices.Index(endings, v.AsStr().String())
	return newline{ending: endings[max(at, 0)]}, at >= 0
}

// lineLength returns the bytes in the first line of s, which is all of s if that has no ending.
func (n *newline) lineLength(t *object.Thread, s string) (int, error) {
	if n.ending != "" {
		at, err := text.Index(&t.Meter, s, n.ending)
		if at < 0 {
			return len(s), err
		}
		return at + len(n.ending), err
	}
	for at := range len(s) {
		if s[at] == '\r' && strings.HasPrefix(s[at:], "\r\n") {
			return at + 2, t.Tick(at % 4096 / 4)
		} else if s[at] == '\n' || s[at] == '\r' {
			return at + 1, t.Tick(at % 4096 / 4)
		} else if at%4096 == 4095 {
			if err := t.Tick(1024); err != nil {
				return 0, err
			}
		}
	}
	return len(s), t.Tick(len(s) % 4096 / 4)
}

// endsLine reports whether s ends with a line ending.
func (n *newline) endsLine(s string) bool {
	return strings.HasSuffix(s, cmp.Or(n.ending, "\n")) || n.ending == "" && strings.HasSuffix(s, "\r")
}

// incoming notes the endings in text that is being read, and translates them.
func (n *newline) incoming(t *object.Thread, s string) (string, error) {
	if err := n.noteEndings(t, s); err != nil {
		return "", err
	}
	return n.translated(t, s)
}

func (n *newline) noteEndings(t *object.Thread, s string) error {
	if n.ending != "" {
		return nil
	}
	for rest := s; rest != ""; {
		length, err := n.lineLength(t, rest)
		if err = cmp.Or(err, t.Tick(2)); err != nil {
			return err
		}
		switch line := rest[:length]; {
		case strings.HasSuffix(line, "\r\n"):
			n.seen |= seenCRLF
		case strings.HasSuffix(line, "\n"):
			n.seen |= seenLF
		case strings.HasSuffix(line, "\r"):
			n.seen |= seenCR
		}
		rest = rest[length:]
	}
	return nil
}

// translated turns each ending into "\n" if that is asked for. The endings must have been noted.
func (n *newline) translated(t *object.Thread, s string) (string, error) {
	if !n.translate || n.seen&^seenLF == 0 {
		return s, nil
	}
	s, err := text.Unicode.Replace(&t.Meter, s, "\r\n", "\n", math.MaxInt)
	if err != nil {
		return "", err
	}
	return text.Unicode.Replace(&t.Meter, s, "\r", "\n", math.MaxInt)
}

// outgoing translates the line feeds in text that is being written.
func (n *newline) outgoing(t *object.Thread, s string) (string, error) {
	if !strings.HasPrefix(n.ending, "\r") {
		return s, nil
	}
	return text.Unicode.Replace(&t.Meter, s, "\n", n.ending, math.MaxInt)
}

// kindsSeen returns the newlines attribute.
func (n *newline) kindsSeen(t *object.Thread) object.Value {
	var kinds []object.Value
	for i, ending := range []string{"\r", "\n", "\r\n"} {
		if n.seen>>i&1 != 0 {
			kinds = append(kinds, t.NewStr(ending))
		}
	}
	switch len(kinds) {
	case 0:
		return object.None
	case 1:
		return kinds[0]
	}
	return t.NewTuple(kinds...)
}
