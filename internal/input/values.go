package input

import (
	"bytes"
	"io"
)

// values splits JSON arrays into their items, or a run of indented objects into
// those. It only finds where each ends, and leaves the rest to whoever parses it.
// A fault in the structure ends the input, since what follows cannot be split.
type values struct {
	*Reader
	arrays          bool
	inArray, inList bool // after the '[', and after its first item
}

func (v *values) read(record *Record) error {
	c, err := v.token()
	switch {
	case err == io.EOF && v.inArray:
		return faultAt(v.line+1, "the input ends before the array's ']'")
	case err != nil:
		return err
	case !v.arrays && c == '{':
		return v.item(record)
	case !v.inArray && v.arrays && c == '[':
		v.inArray, v.inList = true, false
	case !v.inArray:
		return faultAt(v.line+1, "found %q after the end of a JSON document", c)
	case c == ']':
		v.inArray = false
	case !v.inList && c != ',':
		v.inList = true
		return v.item(record)
	case v.inList && c == ',':
		v.inList = false
	default:
		return faultAt(v.line+1, "found %q where the array needs a comma and an item, or its ']'", c)
	}
	_, err = v.text.Discard(1)
	return err
}

// token skips white space, and returns the next byte without taking it.
func (v *values) token() (byte, error) {
	for {
		c, err := v.text.ReadByte()
		if err != nil {
			return 0, err
		} else if !isSpace(c) {
			return c, v.text.UnreadByte()
		} else if c == '\n' {
			v.line++
		}
	}
}

func (v *values) item(record *Record) error {
	record.Line = v.line + 1
	for end, isWhole := (itemEnd{}), false; !isWhole; {
		if _, err := v.text.Peek(1); err == io.EOF {
			return faultAt(record.Line, "the input ends inside the JSON value that starts here")
		} else if err != nil {
			return err
		}
		piece := v.peek(v.text.Buffered())
		piece, isWhole = end.cut(piece)
		v.add(record, piece)
		v.line += bytes.Count(piece, []byte("\n"))
		if end.isBroken {
			return faultAt(v.line+1, "a JSON string is not closed on its line")
		}
		_, _ = v.text.Discard(len(piece)) // it is in the buffer
	}
	if v.join(record); len(record.Text) == 0 && record.Fault == nil {
		return faultAt(record.Line, "found '}' where the array needs an item")
	}
	return nil
}

// itemEnd follows the nesting of one JSON value.
type itemEnd struct {
	depth                         int
	inString, isEscaped, isBroken bool
}

// cut returns the start of text that belongs to the value, and whether that ends it.
func (e *itemEnd) cut(text []byte) ([]byte, bool) {
	for i, c := range text {
		switch {
		case e.isEscaped:
			e.isEscaped = false
		case e.inString && c == '\n':
			e.isBroken = true
			return text[:i], true
		case e.inString:
			e.isEscaped, e.inString = c == '\\', c != '"'
		case c == '"':
			e.inString = true
		case c == '{' || c == '[':
			e.depth++
		case e.depth == 0 && (c == ',' || c == ']' || c == '}' || isSpace(c)):
			return text[:i], true
		case c == '}' || c == ']':
			if e.depth--; e.depth == 0 {
				return text[:i+1], true
			}
		}
	}
	return text, false
}
