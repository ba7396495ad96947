package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// decode undoes compression, UTF-16, a byte order mark and lone carriage returns.
func decode(source io.Reader) (*bufio.Reader, error) {
	raw := bufio.NewReaderSize(&sticky{source: source}, readSize)
	if startsWith(raw, "\x1F\x8B") {
		unzipped, err := gzip.NewReader(raw)
		if err != nil {
			return nil, fmt.Errorf("gzip: %w", err)
		}
		raw = bufio.NewReaderSize(&sticky{source: unzipped, context: "the gzip data is damaged or cut short"}, readSize)
	}
	if name := foreignFormat(raw); name != "" {
		return nil, fmt.Errorf("the input is %s, and must be UTF-8 or UTF-16 text, plain or in gzip", name)
	}
	if order := byteOrder(raw); order != nil {
		raw = bufio.NewReaderSize(&sticky{source: &utf16Reader{source: raw, order: order}}, readSize)
	}
	for startsWith(raw, mark) {
		_, _ = raw.Discard(len(mark)) // it is in the buffer
	}
	return bufio.NewReaderSize(&lineEnds{source: raw}, readSize), nil
}

// startsWith reads only as far as the input agrees with prefix.
func startsWith(r *bufio.Reader, prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		if ahead, _ := r.Peek(n); string(ahead) != prefix[:n] {
			return false
		}
	}
	return true
}

func foreignFormat(r *bufio.Reader) string {
	for _, format := range [][2]string{
		{"PK\x03\x04", "a zip archive or a spreadsheet"}, {"\xD0\xCF\x11\xE0", "a spreadsheet"}, {"PAR1\x15", "Parquet"},
		{"\x28\xB5\x2F\xFD", "compressed with zstd"}, {"\xFD7zXZ", "compressed with xz"}, {"BZh91AY", "compressed with bzip2"},
		{"\xFF\xFE\x00\x00", "UTF-32"}, {"\x00\x00\xFE\xFF", "UTF-32"},
	} {
		if startsWith(r, format[0]) {
			return format[1]
		}
	}
	return ""
}

// byteOrder returns that of UTF-16, which shows by its mark or by a first character that is ASCII.
func byteOrder(r *bufio.Reader) binary.ByteOrder {
	switch head, _ := r.Peek(2); {
	case len(head) < 2:
	case string(head) == "\xFF\xFE" || head[0] != 0 && head[1] == 0:
		return binary.LittleEndian
	case string(head) == "\xFE\xFF" || head[0] == 0 && head[1] != 0:
		return binary.BigEndian
	}
	return nil
}

// sticky repeats its source's first error, so that looking ahead cannot lose it.
type sticky struct {
	source  io.Reader
	context string
	err     error
}

func (s *sticky) Read(p []byte) (n int, _ error) {
	if s.err == nil {
		if n, s.err = s.source.Read(p); s.err != nil && s.err != io.EOF && s.context != "" {
			s.err = fmt.Errorf("%s: %w", s.context, s.err)
		}
	}
	return n, s.err
}

// utf16Reader gives UTF-8. Where x/text would quietly put U+FFFD for a lone
// surrogate, it puts a byte that makes that one record invalid.
type utf16Reader struct {
	source *bufio.Reader
	order  binary.ByteOrder
	// unread is decoded text, in buffer.
	unread, buffer []byte
}

func (u *utf16Reader) Read(p []byte) (int, error) {
	if len(u.unread) == 0 {
		u.buffer = u.buffer[:0]
		for len(u.buffer) == 0 || u.source.Buffered() >= 2 && len(u.buffer) < readSize {
			if err := u.decodeOne(); err != nil {
				return 0, err
			}
		}
		u.unread = u.buffer
	}
	n := copy(p, u.unread)
	u.unread = u.unread[n:]
	return n, nil
}

func (u *utf16Reader) decodeOne() error {
	unit, err := u.source.Peek(2)
	if len(unit) == 1 && err == io.EOF {
		return errors.New("the UTF-16 text ends in the middle of a character")
	} else if err != nil {
		return err
	}
	r, size := rune(u.order.Uint16(unit)), 2
	if utf16.IsSurrogate(r) {
		if pair, _ := u.source.Peek(4); len(pair) == 4 {
			if whole := utf16.DecodeRune(r, rune(u.order.Uint16(pair[2:]))); whole != utf8.RuneError {
				r, size = whole, 4
			}
		}
	}
	if utf16.IsSurrogate(r) {
		u.buffer = append(u.buffer, 0xFF)
	} else {
		u.buffer = utf8.AppendRune(u.buffer, r)
	}
	_, err = u.source.Discard(size)
	return err
}

// lineEnds turns carriage returns into newlines, if the first line ends in one alone.
type lineEnds struct {
	source              *bufio.Reader
	isKnown, translates bool
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.source.Read(p)
	if !l.isKnown {
		l.learn(p[:n])
	}
	if l.translates {
		for i, c := range p[:n] {
			if c == '\r' {
				p[i] = '\n'
			}
		}
	}
	return n, err
}

func (l *lineEnds) learn(text []byte) {
	at := bytes.IndexAny(text, "\r\n")
	if l.isKnown = at >= 0; !l.isKnown {
		return
	}
	next := bytes.TrimLeft(text[at:], "\r")
	if len(next) == 0 {
		next, _ = l.source.Peek(1)
	}
	l.translates = len(next) == 0 || next[0] != '\n'
}
