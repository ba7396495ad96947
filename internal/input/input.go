// Package input splits a file, as it comes, into the JSON texts of its jobs or rows.
//
// Everything about the form of a file belongs here: compression, encodings, JSON Lines, arrays and
// CSV. What a job's fields mean does not. A reader holds a bounded amount of text, and reads no
// further ahead than it must, because the writer of a pipe may be waiting for a result.
package input

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	maxRecord = 64 << 20
	readSize  = 256 << 10
	space     = " \t\r\n"
	// mark is the byte order mark, which joined files have on any line.
	mark = "\uFEFF"
)

var errLongLine = longLine(maxRecord)

func longLine(limit int) error { return fmt.Errorf("the line is longer than %d MiB", limit>>20) }

// Record is the text of one job or row.
type Record struct {
	Index int // among the records, from zero
	Line  int // in the input, from one
	Text  []byte
	// Fault says why there is no text.
	Fault error
}

// Format says how an input is written.
type Format struct {
	// JSON and CSV are the forms that it may have. With both, its start decides.
	JSON, CSV bool
	// Delimiter separates CSV cells. If it is zero, the header shows it.
	Delimiter rune
	// MaxRecord, unless it is zero, replaces the usual limit on the size of a JSON record.
	MaxRecord int
}

// NewFormat returns the format of this name, which may be empty. Only rows, and not jobs, can be CSV.
func NewFormat(name string, delimiter rune, areRows bool) (Format, error) {
	format := Format{JSON: name != "csv", CSV: name != "json" && areRows, Delimiter: delimiter}
	switch {
	case name != "" && name != "json" && name != "csv":
		return format, fmt.Errorf("the format must be json or csv, not %q", name)
	case !format.CSV && (!format.JSON || delimiter != 0):
		return format, errors.New("CSV is only for the rows of one program")
	}
	return format, nil
}

// Count returns how many records a file has.
func Count(ctx context.Context, file io.Reader, format Format) (count int64, err error) {
	reader := NewReader(file, format)
	for record := new(Record); ctx.Err() == nil && reader.Next(record); {
		count++
	}
	return count, errors.Join(reader.Err(), ctx.Err())
}

// Reader yields records. It is not safe for concurrent use.
type Reader struct {
	source io.Reader
	format Format
	text   *bufio.Reader
	// read gives the next record, or one with neither text nor fault.
	read        func(*Record) error
	index, line int
	err         error
	// pieces is the rest of the present record's text, and size counts all of it.
	pieces [][]byte
	size   int
}

// NewReader returns a reader of source, which it does not read yet.
func NewReader(source io.Reader, format Format) *Reader {
	r := &Reader{source: source, format: format}
	r.read = r.start
	return r
}

// Next fills record, reusing its buffer, and reports whether there was another.
func (r *Reader) Next(record *Record) bool {
	for r.err == nil {
		record.Text, record.Fault = record.Text[:0], nil
		if r.err = r.read(record); r.Err() != nil {
			break
		}
		if record.Fault != nil || len(record.Text) > 0 {
			record.Index = r.index
			r.index++
			return true
		}
	}
	return false
}

// Err returns what ended the input, unless that was its end.
func (r *Reader) Err() error {
	if r.err == io.EOF {
		return nil
	}
	return r.err
}

// start finds the form of the input. It looks no further ahead than it must,
// because the writer of a pipe may be waiting for its first result.
func (r *Reader) start(*Record) (err error) {
	if r.text, err = decode(r.source); err != nil {
		return err
	}
	first, at := r.peekToken(0)
	second := func() (byte, int) { return r.peekToken(at + 1) }
	r.read = r.readLine
	switch {
	case !r.format.JSON || r.format.CSV && first != '{' && first != '[':
		return r.startCSV()
	case first == '[':
		next, end := second()
		if next == '{' || next == ']' && r.endsAt(end+1) {
			r.read = (&values{Reader: r, arrays: true}).read
		}
	case first == '{':
		// An opening brace alone on its line starts an indented object.
		if next, end := second(); next == '"' && bytes.Contains(r.peek(end)[at:], []byte("\n")) {
			r.read = (&values{Reader: r}).read
		}
	}
	return nil
}

// peek returns up to n unread bytes. An error will come again on reading.
func (r *Reader) peek(n int) []byte {
	ahead, _ := r.text.Peek(n)
	return ahead
}

// peekToken returns the first byte from an offset on that is not white space, or zero, and its offset.
func (r *Reader) peekToken(at int) (byte, int) {
	for ; len(r.peek(at+1)) > at; at++ {
		if c := r.peek(at + 1)[at]; !isSpace(c) {
			return c, at
		}
	}
	return 0, at
}

func (r *Reader) endsAt(at int) bool {
	next, _ := r.peekToken(at)
	return next == 0
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func (r *Reader) readLine(record *Record) error {
	r.line++
	record.Line = r.line
	err := bufio.ErrBufferFull
	for err == bufio.ErrBufferFull {
		var piece []byte
		if piece, err = r.text.ReadSlice('\n'); err != bufio.ErrBufferFull {
			piece = bytes.TrimRight(piece, "\r\n")
		}
		r.add(record, piece)
	}
	r.join(record)
	if text := bytes.TrimPrefix(record.Text, []byte(mark)); len(bytes.TrimLeft(text, space+"\x1A")) == 0 {
		record.Text = record.Text[:0]
	} else if len(text) < len(record.Text) {
		record.Text = append(record.Text[:0], text...)
	}
	return err
}

// add appends to a record's text, or drops it for good once it is too long. A long
// text is kept in pieces until join, because growing it would take thrice its size.
func (r *Reader) add(record *Record, piece []byte) {
	limit := cmp.Or(r.format.MaxRecord, maxRecord)
	switch r.size += len(piece); {
	case r.size > limit:
		record.Text, record.Fault, r.pieces = nil, longLine(limit), nil
	case r.size > readSize:
		r.pieces = append(r.pieces, bytes.Clone(piece))
	default:
		record.Text = append(record.Text, piece...)
	}
}

func (r *Reader) join(record *Record) {
	if r.pieces != nil {
		record.Text = slices.Concat(slices.Insert(r.pieces, 0, record.Text)...)
	}
	r.pieces, r.size = nil, 0
}

func faultAt(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}
