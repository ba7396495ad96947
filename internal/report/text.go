package report

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/capy/capy/capability"
)

// Text returns a failure as people and models read it: the traceback, the hint and any further denials.
func (f *Failure) Text() string {
	text := cmp.Or(f.Traceback, f.Type+": "+f.Message+"\n")
	if f.Hint != "" && f.Status != Error { // an exception's is in its traceback
		text += "Hint: " + f.Hint + "\n"
	}
	for i, other := range f.Others {
		if i == MaxOthers {
			return text + fmt.Sprintf("And %d more, which capy check lists.\n", len(f.Others)-i)
		}
		text += DenialText("Also at line ", other)
	}
	return text
}

// DenialText returns a denial's place, message and hint.
func DenialText(prefix string, d *capability.Denial) string {
	return fmt.Sprintf("%s%d:%d: %s\n  Hint: %s\n", prefix, d.Line, d.Column, d.Message, d.Hint)
}

// Printable escapes what a terminal would obey, since a script chooses the text of its errors.
func Printable(text string) string {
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
