package input

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/capy/capy/internal/jsontext"
)

const delimiters = ",;\t|"

var errNotUTF8 = errors.New("the text is not UTF-8: save the file as UTF-8 or UTF-16")

// table turns CSV rows into JSON objects of strings.
type table struct {
	*Reader
	rows  *csv.Reader
	names []string
	// left is how much more may be read for the present row.
	left int
}

func (r *Reader) startCSV() error {
	t := &table{Reader: r}
	delimiter, err := t.findDelimiter()
	if err != nil {
		return err
	}
	t.rows = csv.NewReader(t)
	t.rows.Comma, t.rows.FieldsPerRecord, t.rows.ReuseRecord = delimiter, -1, true
	r.read = t.readHeader
	return nil
}

// Read bounds what encoding/csv holds for a row.
func (t *table) Read(p []byte) (int, error) {
	if t.left <= 0 {
		return 0, errLongLine
	}
	n, err := t.text.Read(p)
	t.left -= n
	return n, err
}

// findDelimiter takes Excel's "sep=" line, or else the commonest candidate in the header.
func (t *table) findDelimiter() (rune, error) {
	delimiter := t.format.Delimiter
	if startsWith(t.text, "sep=") {
		line, _ := t.text.ReadSlice('\n')
		if t.line++; delimiter == 0 {
			delimiter, _ = utf8.DecodeRune(line[len("sep="):])
		}
	}
	if delimiter != 0 {
		return delimiter, nil
	}
	var counts [len(delimiters)]int
	_, at := t.peekToken(0)
	for isQuoted := false; len(t.peek(at+1)) > at; at++ {
		c := t.peek(at + 1)[at]
		if isQuoted = isQuoted != (c == '"'); isQuoted {
			continue
		} else if c == '\n' {
			break
		} else if i := strings.IndexByte(delimiters, c); i >= 0 {
			counts[i]++
		}
	}
	most := slices.Max(counts[:])
	best := slices.Index(counts[:], most)
	if rival := slices.Index(counts[best+1:], most); most > 0 && rival >= 0 {
		line := t.line + 1 + bytes.Count(t.peek(at), []byte("\n"))
		return 0, faultAt(line, "the header has as many %q as %q: say which is the delimiter", delimiters[best], delimiters[best+1+rival])
	}
	return rune(delimiters[best]), nil
}

// cells returns the next row, or none if it is blank or has a fault.
func (t *table) cells(record *Record) ([]string, error) {
	t.left = maxRecord
	cells, err := t.rows.Read()
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		if record.Line = t.line + fault.StartLine; fault.Err != csv.ErrBareQuote || fault.Line != fault.StartLine {
			// Where this row ends is in doubt, and so is every row after it.
			return nil, faultAt(record.Line, "a quoted cell is not closed, or has text after its closing quote")
		}
		record.Fault = errors.New(`a cell has a '"' but does not start with one: quote the cell, and double the '"'`)
		return nil, nil
	} else if err == errLongLine {
		return nil, faultAt(record.Line+1, "a row from here on is longer than 64 MiB, or has a quote that is not closed")
	} else if err != nil {
		return nil, err
	}
	line, _ := t.rows.FieldPos(0)
	record.Line = t.line + line
	if slices.ContainsFunc(cells, func(cell string) bool { return !utf8.ValidString(cell) }) {
		record.Fault = errNotUTF8
		return nil, nil
	}
	// Blank lines never get here, so one empty cell was written as "" on purpose.
	if isQuotedEmpty := len(cells) == 1 && cells[0] == ""; !isQuotedEmpty && !slices.ContainsFunc(cells, hasText) {
		return nil, nil
	}
	return cells, nil
}

func hasText(cell string) bool { return strings.Trim(cell, space+"\x1A") != "" }

func (t *table) readHeader(record *Record) error {
	cells, err := t.cells(record)
	if record.Fault != nil {
		return faultAt(record.Line, "%w", record.Fault)
	} else if cells == nil {
		return err
	}
	seen := map[string]bool{}
	for _, cell := range cells {
		name := strings.TrimSpace(cell)
		if seen[name] && name != "" {
			return faultAt(record.Line, "the header has two columns named %.40q", name)
		}
		seen[name], t.names = true, append(t.names, name)
	}
	if !slices.ContainsFunc(t.names, isName) {
		return faultAt(record.Line, "CSV must start with a header of variable names, but starts with %.40q", cells[0])
	}
	// A header written as "a, b" shows that the space belongs to the delimiter.
	isTight := func(cell string) bool { return cell != "" && cell[0] != ' ' }
	t.rows.TrimLeadingSpace = len(cells) > 1 && cells[1] != "" && !slices.ContainsFunc(cells[1:], isTight) && !unicode.IsSpace(t.rows.Comma)
	t.read = t.readRow
	return nil
}

func isName(text string) bool {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r) && !unicode.IsMark(r)) {
			return false
		}
	}
	return text != ""
}

func (t *table) readRow(record *Record) error {
	cells, err := t.cells(record)
	if cells == nil {
		return err
	}
	if record.Fault = t.check(cells); record.Fault != nil {
		return nil
	}
	separator := byte('{')
	for i, name := range t.names {
		if name != "" {
			record.Text = jsontext.AppendString(append(record.Text, separator), name)
			record.Text = jsontext.AppendString(append(record.Text, ':'), cells[i])
			separator = ','
		}
	}
	record.Text = append(record.Text, '}')
	return nil
}

// check lets a column have no name only if it is empty, or is the first, where pandas and R number the rows.
func (t *table) check(cells []string) error {
	isNamed := func(name string) bool { return name != "" }
	shared := min(len(cells), len(t.names))
	if slices.ContainsFunc(t.names[shared:], isNamed) || slices.ContainsFunc(cells[shared:], hasText) {
		return fmt.Errorf("the row has %d cells, and the header has %d", len(cells), len(t.names))
	}
	for i := 1; i < shared; i++ {
		if t.names[i] == "" && hasText(cells[i]) {
			return fmt.Errorf("column %d has no name in the header, which must be the first row", i+1)
		}
	}
	if strings.TrimPrefix(cells[0], mark) == t.names[0] && len(cells) > 1 && slices.Equal(cells[1:], t.names[1:]) {
		return errors.New("the row repeats the header")
	}
	return nil
}
