package stringmod

import (
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("string.parser", &parser{})
	c.Classes("string.", parserType)
}

func (p *parser) Describe(s *object.Snapshot) {
	object.Pointer(s, "<template>", &p.template, object.Fixed)
	text := p.template.String()
	object.Within(s, &p.offset, 0, len(text))
	s.Require(p.offset == len(text) || wtf8.IsStart(text[p.offset]))
}
