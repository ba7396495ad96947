package batch

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"
)

const (
	maxLine  = 64 << 20
	readSize = 256 << 10
)

var (
	errLongLine = errors.New("the line is longer than 64 MiB")
	errUTF16    = errors.New("the text is UTF-16, and must be UTF-8")
)

// record is the text of one job.
type record struct {
	index int // among the jobs, from zero
	line  int // in the input, from one
	text  []byte
	// fault says why there is no text.
	fault error
}

// lines splits an input into records. It is safe for concurrent use.
type lines struct {
	mutex       sync.Mutex
	reader      *bufio.Reader
	index, line int
	err         error // what ended the input
}

func newLines(input io.Reader) *lines { return &lines{reader: bufio.NewReaderSize(input, readSize)} }

// next fills r, reusing its buffer, and reports whether there was another job.
func (l *lines) next(r *record) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for l.err == nil {
		if l.read(r); l.err != nil && l.err != io.EOF {
			return false
		}
		if l.line == 1 && (bytes.HasPrefix(r.text, []byte("\xFF\xFE")) || bytes.HasPrefix(r.text, []byte("\xFE\xFF"))) {
			l.err = errUTF16
			return false
		}
		if r.fault != nil || len(bytes.TrimSpace(withoutMark(r.text))) > 0 {
			r.index, r.line = l.index, l.line
			l.index++
			return true
		}
	}
	return false
}

// withoutMark drops a byte order mark, which joined files have on any line.
func withoutMark(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }

func (l *lines) read(r *record) {
	r.text, r.fault = r.text[:0], nil
	l.line++
	for l.err = bufio.ErrBufferFull; l.err == bufio.ErrBufferFull; {
		var piece []byte
		piece, l.err = l.reader.ReadSlice('\n')
		if r.fault == nil && len(r.text)+len(bytes.TrimRight(piece, "\r\n")) > maxLine {
			r.text, r.fault = nil, errLongLine
		}
		if r.fault == nil {
			r.text = append(r.text, piece...)
		}
	}
}
