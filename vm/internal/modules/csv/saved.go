package csv

import (
	"unicode"

	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("csv.Dialect", &dialect{})
	c.Kind("csv.reader", &reader{})
	c.Kind("csv.writer", &writer{})
	c.Kind("csv.state", &state{})
	c.Classes("csv.", dialectType, readerType, writerType)
}

func (d *dialect) Describe(s *object.Snapshot) {
	object.Within(s, &d.delimiter, 0, unicode.MaxRune)
	object.Within(s, &d.quote, noChar, unicode.MaxRune)
	object.Within(s, &d.escape, noChar, unicode.MaxRune)
	s.Flags(&d.doubleQuote, &d.skipSpace, &d.strict)
	object.Within(s, &d.quoting, quoteMinimal, quoteNotNull)
	object.Pointer(s, "lineterminator", &d.terminator, object.Required)
}

func (r *reader) Describe(s *object.Snapshot) {
	s.Link("<lines>", &r.lines, object.Fixed)
	object.Pointer(s, "dialect", &r.dialect, object.Fixed)
	s.Counts(&r.lineNum)
}

func (w *writer) Describe(s *object.Snapshot) {
	s.Link("<write>", &w.write, object.Fixed)
	object.Pointer(s, "dialect", &w.dialect, object.Fixed)
}

func (st *state) Describe(s *object.Snapshot) {
	if object.Numbers(s, &st.fieldLimit); s.Flag(st.dialects != nil) {
		object.Own(s, &st.dialects)
		for _, d := range st.dialects.All() {
			s.Expect(d, dialectType)
		}
	}
}
