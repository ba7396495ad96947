package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/capy/capy/internal/utf16text"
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
	if order, isUTF16 := byteOrder(raw); isUTF16 {
		// A lone surrogate makes only its own record invalid.
		raw = bufio.NewReaderSize(&sticky{source: transform.NewReader(raw, utf16text.NewDecoder(order))}, readSize)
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
func byteOrder(r *bufio.Reader) (_ unicode.Endianness, isUTF16 bool) {
	switch head, _ := r.Peek(2); {
	case len(head) < 2:
	case string(head) == "\xFF\xFE" || head[0] != 0 && head[1] == 0:
		return unicode.LittleEndian, true
	case string(head) == "\xFE\xFF" || head[0] == 0 && head[1] != 0:
		return unicode.BigEndian, true
	}
	return unicode.BigEndian, false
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
