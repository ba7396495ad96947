package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/report"
)

// exitFor returns the exit status of a failure, or nil for none.
func exitFor(failure *report.Failure) error {
	switch report.StatusOf(failure) {
	case report.OK:
		return nil
	case report.Error:
		return exitException
	case report.Denied:
		return exitDenied
	case report.Limit:
		return exitLimit
	}
	return exitInternal
}

// fail reports a run's error, which may be nil, and returns its exit status.
func (a *app) fail(err error) error {
	failure := report.Describe(err)
	if failure == nil {
		return nil
	}
	text := cmp.Or(failure.Traceback, err.Error()+"\n")
	if failure.Hint != "" && failure.Status != report.Error { // an exception's is in its traceback
		text += "Hint: " + failure.Hint + "\n"
	}
	for i, other := range failure.Others {
		if i == report.MaxOthers {
			text += fmt.Sprintf("And %d more, which capy check lists.\n", len(failure.Others)-i)
			break
		}
		text += describeDenial("Also at line ", other)
	}
	a.complain(text)
	return exitFor(failure)
}

func describeDenial(prefix string, d *capy.Denial) string {
	return fmt.Sprintf("%s%d:%d: %s\n  Hint: %s\n", prefix, d.Line, d.Column, d.Message, d.Hint)
}

func (a *app) complain(text string) {
	_, _ = io.WriteString(a.stderr, printable(text)) // there is nowhere else to report
}

// printable escapes what a terminal would obey, since a script chooses the text of its errors.
func printable(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, text[0])
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			fmt.Fprintf(&b, `\x%02x`, r)
		case unicode.Is(unicode.Bidi_Control, r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}
