package io

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("io.StringIO", &stringIO{})
	c.Kind("io.BytesIO", &bytesIO{})
	c.Kind("io.buffered", &buffered{})
	c.Kind("io.TextIOWrapper", &wrapper{})
}

func (n *newline) describe(s *object.Snapshot) {
	object.OneOf(s, &n.ending, "", "\n", "\r", "\r\n")
	s.Flags(&n.translate)
	object.Within(s, &n.seen, 0, seenCR|seenLF|seenCRLF)
}

func (f *stringIO) Describe(s *object.Snapshot) {
	content := strings.Join(slices.Collect(f.text.pieces(s.T, 0, f.text.length)), "")
	if s.Texts(&content); s.IsRestoring() {
		f.text = pages{}
		s.Must(f.text.write(s.T, 0, content, wtf8.Count(content)))
	}
	f.describe(s)
	s.Counts(&f.pos)
	s.Flags(&f.closed)
	s.Attrs(&f.Attrs)
}

func (f *bytesIO) Describe(s *object.Snapshot) {
	object.Pointer(s, "getbuffer()", &f.store, object.Required)
	s.Counts(&f.pos)
	s.Flags(&f.closed)
	s.Attrs(&f.Attrs)
}

func (f *buffered) Describe(s *object.Snapshot) {
	object.OneOf(s, &f.class, bufferedReaderType, bufferedWriterType, bufferedRandomType)
	s.Optional("raw", &f.stream)
	s.Counts(&f.size)
	if s.Binary(&f.ahead); s.IsRestoring() {
		f.last = s.T.NewBytes(f.ahead)
		f.ahead, _ = f.last.AsBuffer()
	}
	s.Attrs(&f.Attrs)
}

func (f *wrapper) Describe(s *object.Snapshot) {
	s.Optional("buffer", &f.stream)
	s.Value("encoding", &f.encoding)
	s.Value("errors", &f.errors)
	s.Expect(f.encoding, object.StrType)
	s.Expect(f.errors, object.StrType)
	f.describe(s)
	s.Flags(&f.lineBuffering, &f.writeThrough, &f.written)
	s.Attrs(&f.Attrs)
	a := &f.ahead
	s.Texts(&a.rest, &a.measured)
	s.Binary(&a.undecoded)
	if object.Numbers(s, &a.size); s.IsRestoring() {
		a.decoded = s.T.NewStr(cmp.Or(a.measured, a.rest)).ExactStr()
		whole := a.decoded.String()
		s.Require(strings.HasSuffix(whole, a.rest))
		a.rest, a.measured = whole[len(whole)-len(a.rest):], whole[:len(a.measured)]
	}
}
