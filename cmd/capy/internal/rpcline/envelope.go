package rpcline

import (
	"bytes"
	"encoding/json"

	"github.com/capy/capy/internal/jsontext"
)

// Envelope is what can be told of a message that is too long, or too wrong, to decode.
// It lets the one request that the message belongs to fail, where it would wait for ever.
type Envelope struct {
	// ID is the JSON of a string or a number, or nil.
	ID json.RawMessage
	// HasVersion is set if it says "jsonrpc": "2.0".
	HasVersion bool
	// IsReply is set if it has a result or an error, and no method.
	IsReply bool
}

// EnvelopeOf returns the envelope of a line.
func EnvelopeOf(line []byte) Envelope {
	var o outline
	o.add(line)
	return o.envelope()
}

const (
	maxOutline       = 16 << 10
	maxOutlineString = 1 << 10
)

// outline keeps the top level of a JSON text that comes in pieces. What is nested is left
// empty, and a long string becomes null.
type outline struct {
	text               []byte
	depth              int
	inString, isEscape bool
	// stringStart is where in text the latest string begins.
	stringStart int
}

func (o *outline) add(piece []byte) {
	for _, c := range piece {
		isKept := o.depth <= 1
		switch {
		case o.isEscape:
			o.isEscape = false
		case o.inString:
			o.isEscape, o.inString = c == '\\', c != '"'
			if isKept && !o.inString && o.isStringLong() {
				o.text, isKept = append(o.text[:o.stringStart], "null"...), false
			}
		case c == '"':
			o.inString, o.stringStart = true, len(o.text)
		case c == '{' || c == '[':
			o.depth++
		case c == '}' || c == ']':
			o.depth--
			isKept = o.depth <= 1
		case c == ' ' || c == '\t':
			isKept = false
		}
		if isKept && len(o.text) < maxOutline && (!o.inString || !o.isStringLong()) {
			o.text = append(o.text, c)
		}
	}
}

func (o *outline) isStringLong() bool { return len(o.text)-o.stringStart >= maxOutlineString }

// envelope reads the members up to the first fault.
func (o *outline) envelope() (e Envelope) {
	const levels = 1
	var s jsontext.Scanner
	s.Reset(bytes.ToValidUTF8(bytes.TrimPrefix(o.text, []byte("\uFEFF")), []byte("?")))
	hasMethod, hasOutcome := false, false
	for more := s.Peek() == '{' && s.Open('}'); more; more = s.More('}') {
		switch key, value := string(s.Key()), s.Skip(levels); key {
		case "id":
			if json.Valid(value) && bytes.ContainsAny(value[:1], `"-0123456789`) {
				e.ID = value
			}
		case "jsonrpc":
			e.HasVersion = string(value) == `"2.0"`
		case "method":
			hasMethod = true
		case "result", "error":
			hasOutcome = true
		}
	}
	e.IsReply = hasOutcome && !hasMethod
	return e
}
