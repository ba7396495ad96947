package re

import (
	"math"
	"slices"
	"strconv"

	"github.com/capy/capy/vm/internal/algo/regex"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("re.Pattern", &pattern{})
	c.Kind("re.Match", &match{})
	c.Kind("re.scanner", &scanner{})
	c.Cache(&state{})
	c.Classes("re.", matchIteratorType, scannerType, flagMetaType)
	flagType.Slots()
	for n, flags := range sharedFlags() {
		c.Constant("re.RegexFlag "+strconv.Itoa(n), flags)
	}
}

func (p *pattern) Describe(s *object.Snapshot) {
	var flags regex.Flags
	if p.prog != nil {
		flags = p.prog.Flags() &^ regex.Unicode // which compiling adds
	}
	s.Link("pattern", &p.source, object.Fixed)
	object.Numbers(s, &flags)
	s.Expect(p.source, object.StrType, object.BytesType)
	s.Then(object.Remaking, func() {
		source, isBytes, err := textOf(s.T, p.source)
		s.Must(err)
		prog, err := regex.Compile(&s.T.Meter, source, isBytes, flags)
		if err != nil {
			s.Refuse("it has a pattern that does not compile: %v", err)
		}
		s.Reserve(prog.Size())
		cache := stateOf(s.T)
		*p = pattern{Header: p.Header, source: p.source, prog: prog, matcher: &cache.matcher}
		cache.remember(cacheKey{source, flags, isBytes}, p)
	})
}

// describe gives the subject, and checks that it suits a pattern and has each offset, which is in UTF-8.
func (sub *subject) describe(s *object.Snapshot, p *pattern, offsets ...int) {
	s.Link("string", &sub.value, object.Fixed)
	s.Check(func() bool {
		_, isBuffer := sub.value.AsBuffer()
		if sub.str = sub.value.AsStr(); sub.str == nil {
			return isBuffer && p.prog.IsBytes()
		}
		text := sub.str.String()
		return !p.prog.IsBytes() && !slices.ContainsFunc(offsets, func(at int) bool {
			return at > len(text) || 0 <= at && at < len(text) && !wtf8.IsStart(text[at])
		})
	})
}

func (m *match) Describe(s *object.Snapshot) {
	object.Pointer(s, "re", &m.pattern, object.Fixed)
	s.Counts(&m.pos, &m.endpos, &m.lastGroup)
	object.Each(s, &m.spans, func(at *int) { object.Within(s, at, -1, math.MaxInt) })
	m.describe(s, m.pattern, m.spans...)
	s.Check(func() bool { return len(m.spans) == 2*(m.pattern.prog.Groups()+1) })
}

func (c *scanner) Describe(s *object.Snapshot) {
	object.OneOf(s, &c.class, matchIteratorType, scannerType)
	object.Pointer(s, "pattern", &c.pattern, object.Fixed)
	s.Counts(&c.pos, &c.endpos, &c.at, &c.end)
	s.Flags(&c.afterEmpty, &c.done)
	c.describe(s, c.pattern, c.at, c.end)
}
