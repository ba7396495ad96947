package html

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) { c.Kind("html.parser.HTMLParser", &parser{}) }

func (p *parser) Describe(s *object.Snapshot) {
	if unread := s.Text(object.ViewString(p.unread)); s.IsRestoring() {
		p.unread = []byte(unread)
	}
	s.Counts(&p.retryAt, &p.line, &p.column)
	s.Optional("get_starttag_text()", &p.startTag)
	s.Texts(&p.rawElement)
	s.Flags(&p.isEscapable)
	s.Attrs(&p.Attrs)
}
